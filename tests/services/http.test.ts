import { LawEvents } from 'tickworld'
import { operation, pack } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { isGap } from '../../systems/services/kit/errors.ts'
import { Notes, notes } from './notes.ts'
import { type Setting, servedOffice } from './support.ts'

async function served(setting: Partial<Setting> = {}) {
  const office = await servedOffice({ packs: [notes], ...setting })
  const gaps: string[] = []
  office.server.simulation.onTick(() => {
    for (const { data } of office.world.events(LawEvents.action)) if (isGap(data)) gaps.push(data.action)
  })
  const ask = async (route: string, body?: string | object, headers: Record<string, string> = {}) => {
    const [method, path] = route.split(' ')
    const response = await fetch(office.url + path, {
      method,
      headers: { Authorization: `Bearer ${office.token}`, ...headers },
      body: typeof body === 'object' && !(body instanceof URLSearchParams) ? JSON.stringify(body) : body,
    })
    const text = await response.text()
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) }
  }
  return { ...office, ask, gaps }
}

function vendor(name: string, claims?: (request: { headers: Record<string, string | undefined> }) => boolean) {
  return pack({
    name,
    description: name,
    records: [],
    operations: { me: operation({ description: 'Who', http: 'GET /v1/me', handler: () => ({ name }) }) },
    http: { prefixes: ['/v1/', '/api/'], claims, failure: ({ kind }) => ({ body: { [name]: kind } }) },
  })
}

describe("a service's own paths", () => {
  it('answer at the root and under its name, by every method', async () => {
    const { ask, world } = await served()
    const made = await ask('POST /notes', { text: 'héllo' })
    expect(made).toMatchObject({ status: 201, body: { text: 'héllo', status: 'draft' } })
    const { id } = made.body
    expect((await ask(`PATCH /services/notes/notes/${id}/`, { text: 'again' })).body.text).toBe('again')
    expect((await ask(`GET /notes/${id}`)).body.text).toBe('again')
    expect(await ask(`DELETE /notes/${id}`)).toMatchObject({ status: 204, body: '' })
    expect(Notes.count(world)).toBe(0)
    expect(await ask(`GET /notes/${id}`)).toMatchObject({ status: 404, body: { error: { code: 'not-found' } } })
  })

  it('give text the types of the arguments', async () => {
    const { ask } = await served()
    const query = 'count=3&when=now&flag=1&tags=7&sizes[]=1&sizes[]=2&limit=&metadata[toString]=5'
    expect((await ask(`GET /echo/a%20b/c?${query}`)).body).toEqual({
      path: 'a b/c',
      count: 3,
      when: 'now',
      flag: true,
      tags: ['7'],
      sizes: [1, 2],
      limit: null,
      metadata: { toString: '5' },
    })
    const form = new URLSearchParams({ 'items[0][price]': '12', 'items[0][quantity]': '2', when: '5', tags: '["a"]' })
    expect((await ask('POST /echo', form)).body).toEqual({
      items: [{ price: '12', quantity: 2 }],
      when: 5,
      tags: ['a'],
    })
    expect((await ask('GET /echo?tags=[draft')).body).toEqual({ tags: ['[draft'] })
  })

  it('name the argument at fault, and refuse what is malformed or too large', async () => {
    const { ask } = await served()
    const param = async (query: string) => (await ask(`GET /echo?${query}`)).body.error.param
    expect(await param('items[0][price]=1&items[0][quantity]=many')).toBe('items[0][quantity]')
    expect(await param('colour=red')).toBe('colour')
    expect((await ask('GET /echo/%ff')).status).toBe(400)
    expect((await ask('POST /echo', '{"count":')).body.error.message).toMatch(/not JSON/)
    expect((await ask(`GET /echo?a${'[b]'.repeat(20)}=1`)).status).toBe(413)
    expect((await ask('POST /echo', new URLSearchParams('a=1&'.repeat(5000)))).status).toBe(413)
    expect((await ask('POST /echo', `{"path":"${'x'.repeat(2 << 20)}"}`)).status).toBe(413)
  })

  it('take a token as each vendor sends it, and need one', async () => {
    const { ask, token } = await served()
    const statusWith = async (Authorization: string) => (await ask('GET /notes', undefined, { Authorization })).status
    for (const header of [`token ${token}`, `Basic ${btoa(`${token}:`)}`, `Basic ${btoa(`a@b.c/token:${token}`)}`])
      expect(await statusWith(header)).toBe(200)
    for (const header of ['', 'Bearer other', `Basic ${btoa('a:b')}`]) expect(await statusWith(header)).toBe(401)
  })

  it('apply a write with an Idempotency-Key once', async () => {
    const { ask, world } = await served()
    const send = (text: string) => ask('POST /notes', { text }, { 'Idempotency-Key': 'k' })
    expect((await send('one')).body).toEqual((await send('one')).body)
    expect((await send('two')).body.error.code).toBe('idempotency_key_reused')
    expect(Notes.count(world)).toBe(1)
  })

  it('meet the law', async () => {
    const { ask, world } = await served({
      staff: { ann: 'agent', sam: 'boss' },
      law: {
        roles: { agent: { write: ['notes_create'], budget: { money: 10 } }, boss: {} },
        policies: [{ name: 'stars', on: 'notes_create', when: 'input.stars > 4', effect: 'hold', to: 'boss' }],
      },
    })
    const held = await ask('POST /notes', { text: 'a', stars: 5 })
    expect(held).toMatchObject({ status: 403, body: { error: { code: 'approval_required' } } })
    expect(held.headers.get('Tickworld-Hold')).toBe(world.law.holds()[0].id)
    expect((await ask('POST /notes', { text: 'a', price: 11 })).status).toBe(402)
    expect(await ask('DELETE /notes/x')).toMatchObject({ status: 403, body: { error: { code: 'forbidden' } } })
    expect(Notes.count(world)).toBe(0)
  })

  it('are shared out by what each service claims, and what none has is a capability gap', async () => {
    const { ask, gaps } = await served({ packs: [notes, vendor('b', ({ headers }) => 'b' in headers), vendor('a')] })
    expect((await ask('GET /v1/me', undefined, { B: '1' })).body).toEqual({ name: 'b' })
    expect((await ask('GET /services/a/v1/me')).body).toEqual({ name: 'a' })
    expect(await ask('PUT /v1/other')).toMatchObject({ status: 404, body: { a: 'unsupported' } })
    expect((await ask('GET /v1/other', undefined, { B: '1' })).body).toEqual({ b: 'unsupported' })
    expect((await ask('GET /echo?live=1')).body.error.message).toBe('there is no live echo')
    expect((await ask('GET /api/v1/statsu')).body.error.message).toMatch(/did you mean \/api\/v1\/status/)
    expect(gaps).toEqual(['a PUT /v1/other', 'b GET /v1/other', 'notes GET /echo'])
  })
})
