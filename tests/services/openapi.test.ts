import { readFileSync } from 'node:fs'
import { parseProfile } from 'tickworld/formats'
import { packOf } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { isGap } from '../../systems/services/kit/errors.ts'
import { type Data, reading } from './openapi-support.ts'
import { office, servedOffice } from './support.ts'

const LIBRARY = readFileSync(new URL('../../examples/services/library.openapi.yaml', import.meta.url), 'utf8')

const json = (schema: object) => ({ content: { 'application/json': { schema } } })
const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required })
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` })
const gives = (schema: object, more = {}) => ({ responses: { 200: json(schema) }, ...more })
const takes = (body: object, schema = body) => gives(schema, { requestBody: json(body) })
const query = (name: string, type = 'string', required = false) => ({ name, in: 'query', required, schema: { type } })
const [text, integer] = [{ type: 'string' }, { type: 'integer' }]

function documentOf(paths: object, schemas = {}) {
  return { openapi: '3.0.3', info: { title: 'Shop' }, paths, components: { schemas } }
}

/** Each reply is held to the document's own schema for it. */
async function serving(document: Data, base = '', header = 'Authorization') {
  const { url, token } = await servedOffice({ packs: [packOf(parseProfile(document))] })
  const { faults, replySchema } = reading(document)
  return async (route: string, values: Data[] = [], body?: object): Promise<{ status: number; body: Data }> => {
    const [method, written] = route.split(' ')
    const left = [...values]
    const path = written.replace(/\{\w+\}/g, () => left.shift())
    const headers = { [header]: header === 'Authorization' ? `Bearer ${token}` : token }
    const response = await fetch(url + base + path, { method, headers, body: JSON.stringify(body) })
    const reply = { status: response.status, body: await response.json().catch(() => undefined) }
    expect(faults(replySchema(method, written.split('?')[0], reply.status), reply.body)).toEqual([])
    return reply
  }
}

describe('the sample library', () => {
  const library = () => serving(parse(LIBRARY), '/library/v2', 'X-Library-Key')

  test('keeps books, on its own paths and in its own shapes', async () => {
    const send = await library()
    const shelf = { label: 'a', parent: { label: 'b', parent: { label: 'c', parent: {} } } }
    const given = { title: 'Dune', genre: 'fiction', shelf, edition: { minutes: 9 } }
    const book = {
      ...given,
      id: 1,
      copies: 1,
      subtitle: null,
      added_by: '',
      created_at: expect.stringMatching(/^2024-/),
    }
    expect(await send('POST /books', [], given)).toEqual({ status: 201, body: book })
    expect((await send('GET /books/{bookId}', [1])).body).toEqual(book)
    const replaced = await send('PUT /books/{bookId}', [1], { title: 'Emma', copies: 3 })
    expect(replaced.body).toEqual({
      ...book,
      title: 'Emma',
      copies: 3,
      genre: undefined,
      shelf: undefined,
      edition: undefined,
    })
    for (const bad of [{}, { title: '' }, { title: 'a', genre: 'verse' }, { title: 'a', shelf: { label: 4 } }])
      expect((await send('POST /books', [], bad)).body).toEqual({ status: 400, detail: expect.any(String) })
    expect((await send('DELETE /books/{bookId}', [1])).status).toBe(204)
    expect((await send('GET /books/{bookId}', [1])).body).toEqual({ status: 404, detail: 'there is no book 1' })
  })

  test('filters and pages a list, in its envelope', async () => {
    const send = await library()
    for (const genre of ['fiction', 'history', 'fiction', 'fiction'])
      await send('POST /books', [], { title: 't', genre })
    const { body: first } = await send('GET /books?genre=fiction')
    expect(first).toMatchObject({ count: 3, results: [{ id: 1 }, { id: 3 }] })
    expect(first.next).toMatch(/^http:.*\/library\/v2\/books\?genre=fiction&page=2$/)
    expect((await send('GET /books?genre=fiction&page=2')).body).toMatchObject({ results: [{ id: 4 }], next: null })
  })

  test('keeps a nested resource under its parent', async () => {
    const send = await library()
    for (const title of 'ab') await send('POST /books', [], { title })
    const { body } = await send('POST /books/{bookId}/reviews', [2], { review: { stars: 4, email: 'a@b.example' } })
    expect(body).toEqual({ data: { id: expect.stringMatching(/^[\da-f-]{36}$/), stars: 4 } })
    expect((await send('GET /books/{bookId}/reviews', [2])).body).toEqual([body.data])
    expect((await send('GET /books/{bookId}/reviews', [1])).body).toEqual([])
    expect((await send('POST /books/{bookId}/reviews', [3], { review: { stars: 4 } })).status).toBe(404)
  })

  test('reports what it cannot infer, and refuses it as a capability gap', async () => {
    const notes: string[] = []
    const pack = packOf(parseProfile(LIBRARY, { onWarning: note => notes.push(note) }))
    expect(notes).toEqual([
      expect.stringContaining('how Book gets its added_by'),
      'GET /books: a call that gives sort is refused',
      expect.stringMatching(/^GET \/books\/recommended: unsupported/),
      expect.stringMatching(/^POST \/books\/{bookId}\/lend: unsupported/),
    ])
    const { act } = await office({ packs: [pack] })
    const calls = { lend_book: { bookId: 1 }, list_books: { sort: 'title' }, get_book: { bookId: 1 } }
    const gaps = Object.entries(calls).map(([name, input]) => isGap({ outcome: act(`library_${name}`, input) }))
    expect(gaps).toEqual([true, true, false])
    const send = await library()
    expect((await send('GET /books/recommended')).body).toEqual({
      status: 501,
      detail: expect.stringContaining('not supported'),
    })
  })

  test('gives the same profile from JSON, and that profile reads back as itself', () => {
    const profile = parseProfile(LIBRARY)
    expect(parseProfile(JSON.stringify(parse(LIBRARY)), { name: 'library.json' })).toEqual(profile)
    expect(parseProfile(profile)).toEqual(profile)
  })

  test('may have numbers in quotes, and a parameter in no known place is not passed over', () => {
    const quoted = LIBRARY.replace(/(minimum|maximum|minLength|default): (\d+)/g, '$1: "$2"')
    expect(parseProfile(quoted)).toEqual(parseProfile(LIBRARY))
    const { operations } = parseProfile(LIBRARY.replace('in: query', 'in: Query'))
    expect(operations?.list_books.unsupported).toMatch(/its parameter "genre" is in "Query"/)
  })
})

describe('a document', () => {
  test('can find records by a name, within parents, and by paths with an ending', async () => {
    const Repo = object({ id: { ...integer, readOnly: true }, name: text, about: { ...text, nullable: true } })
    const Issue = object({ id: integer, number: integer, title: text }, ['id', 'number', 'title'])
    const send = await serving(
      documentOf(
        {
          '/repos/{owner}/{repo}': {
            get: gives(ref('Repo')),
            put: takes(ref('Repo')),
            delete: { responses: { 204: {} } },
          },
          '/repos/{owner}/{repo}/issues.json': { post: takes(object({ title: text }, ['title']), ref('Issue')) },
          '/repos/{owner}/{repo}/issues/{issue_number}.json': { get: gives(ref('Issue')) },
        },
        { Repo, Issue },
      ),
    )
    const issue = 'GET /repos/{owner}/{repo}/issues/{issue_number}.json'
    for (const owner of ['ann', 'bob']) await send('PUT /repos/{owner}/{repo}', [owner, 'x'], { about: owner })
    expect((await send('GET /repos/{owner}/{repo}', ['bob', 'x'])).body).toEqual({ id: 2, name: 'x', about: 'bob' })
    await send('POST /repos/{owner}/{repo}/issues.json', ['bob', 'x'], { title: 'Slow' })
    expect((await send(issue, ['ann', 'x', 1])).status).toBe(404)
    await send('DELETE /repos/{owner}/{repo}', ['ann', 'x'])
    expect((await send(issue, ['bob', 'x', 1])).body).toEqual({ id: 1, number: 1, title: 'Slow' })
  })

  test('can show one kind of record at two paths, and page by a cursor', async () => {
    const Order = object({ id: text, customerId: integer, total: integer })
    const page = object({ data: { type: 'array', items: ref('Order') }, meta: object({ next_cursor: text }) })
    const listing = gives(page, { parameters: [query('cursor'), query('limit', 'integer')] })
    const send = await serving(
      documentOf(
        {
          '/customers': { post: takes(ref('Customer')) },
          '/customers/{id}': { get: gives(ref('Customer')) },
          '/customers/{id}/orders': { get: listing, post: takes(object({ total: integer }), ref('Order')) },
          '/orders/{id}': { get: gives(ref('Order')), patch: takes(ref('Order')) },
        },
        { Order, Customer: object({ id: integer, name: text }) },
      ),
    )
    expect((await send('POST /customers', [], { id: 2 })).body.id).toBe(2)
    expect((await send('POST /customers', [], {})).body.id).toBe(3)
    for (const [id, total] of [2, 3, 2].map((id, at) => [id, at]))
      await send('POST /customers/{id}/orders', [id], { total })
    const { data, meta } = (await send('GET /customers/{id}/orders?limit=1', [2])).body
    expect((await send('PATCH /orders/{id}', [data[0].id], { total: 7 })).body).toMatchObject({
      customerId: 2,
      total: 7,
    })
    const last = await send(`GET /customers/{id}/orders?cursor=${meta.next_cursor}`, [2])
    expect(last.body).toEqual({ data: [expect.objectContaining({ total: 2 })], meta: {} })
  })

  test('can have names in any alphabet, escaped in its references', () => {
    const list = {
      content: { 'application/*+json': { schema: { type: 'array', items: ref('Page%C2%AB100%25%C2%BB') } } },
    }
    const paths = { '/items': { get: { responses: { 200: list }, parameters: [query('色')] } } }
    const { operations } = parseProfile(documentOf(paths, { 'Page«100%»': object({ id: text, 名前: text, 色: text }) }))
    expect(operations).toMatchObject({ list_items: { list: 'Item', filters: ['色'] } })
  })

  test('can have an object where a word belongs', () => {
    const odd = { toString: 1 }
    const Item = { ...object({ id: { ...text, example: odd, format: odd }, size: { type: odd } }), required: [odd] }
    const document = { ...documentOf({ '/items/{id}': { get: gives(Item) } }), servers: [{ url: odd }] }
    expect(parseProfile(document).entities).toMatchObject({ Item: { id: 'item_', fields: { size: { type: 'json' } } } })
  })

  test('has no procedure, search or upload taken for a record', () => {
    const Item = object({ id: integer, name: text })
    const { operations = {} } = parseProfile(
      documentOf({
        '/items': { get: gives({ type: 'array', items: Item }, { parameters: [query('near', 'string', true)] }) },
        '/items/{id}': {
          put: { requestBody: { content: { 'image/png': {} } } },
          post: takes(object({ dollars: integer }), Item),
        },
        '/translations': { post: takes(object({ text }), object({ result: text })) },
      }),
    )
    expect(Object.values(operations).map(({ unsupported }) => unsupported)).toEqual([
      'it needs near, whose meaning cannot be inferred',
      'it takes image/png',
      'its body has none of the fields of Item',
      expect.stringContaining('does not plainly'),
    ])
  })
})

describe('a document is refused', () => {
  const getting = (schemas: object) => documentOf({ '/a/{id}': { get: gives(ref('S0')) } }, schemas)
  const chain = (length: number, link: (next: object) => object) =>
    getting(
      Object.fromEntries(
        Array.from({ length }, (_, at) => [`S${at}`, at + 1 < length ? link(ref(`S${at + 1}`)) : object({ id: text })]),
      ),
    )

  test.each([
    ['https://example.test/genre.yaml', /is in another document, and none is fetched/],
    ['../genre.yaml#/Genre', /is in another document/],
    ['#/components/schemas/Genera', /nothing is at/],
  ])('for the reference %s, with its line', (reference, message) => {
    const read = () => parseProfile(LIBRARY.replace('#/components/schemas/Genre', reference), { name: 'l.yaml' })
    expect(read).toThrow(message)
    expect(read).toThrow('l.yaml: line 12: paths["/books"].get.parameters[0].schema.$ref: ')
  })

  test('if it is Swagger 2, has no paths, or is too large or too deep', () => {
    expect(() => parseProfile('swagger: "2.0"')).toThrow(/line 1: swagger: found version "2.0"; expected OpenAPI 3/)
    expect(() => parseProfile('openapi: 3.1.0')).toThrow(/expected at least one path/)
    expect(() => parseProfile(' '.repeat(2 ** 24 + 1))).toThrow(/at most 16 MiB/)
    const deep = `{"openapi":"3.0.0","paths":${'['.repeat(600_000)}${']'.repeat(600_000)}}`
    expect(() => parseProfile(deep, { name: 'deep.json' })).toThrow(/nested more than 32/)
    expect(() => parseProfile(chain(40, next => ({ allOf: [next] })))).toThrow(/more than 32 levels/)
  })

  test('but not for schemas that double at each level, or are made of themselves', () => {
    const doubling = chain(9, next => ({ allOf: [next, { oneOf: [next, { ...next }] }] }))
    for (const document of [doubling, getting({ S0: { allOf: [ref('S0'), object({ id: text })] } })])
      expect(parseProfile(document).operations).toMatchObject({ get_a: { get: 'A' } })
  })
})
