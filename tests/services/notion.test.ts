import { APIErrorCode, APIResponseError, Client, collectPaginatedAPI, isFullPage, LogLevel } from '@notionhq/client'
import { namedResult, notion, People, stripe } from 'tickworld/services'
import { beforeAll, describe, expect, test } from 'vitest'
import { Notes, notes } from './notes.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting, servedOffice } from './support.ts'

const text = (content: string) => [{ text: { content } }]
const names = (rows: Result[]) => rows.map(({ properties }) => properties.Name.title[0].plain_text).join(' ')

const setting: Setting = {
  packs: [notion, notes],
  staff: { ann: 'agent', bob: 'agent' },
  history: false,
  seed: [
    {
      do: 'notion_seed_page',
      name: 'wiki',
      input: { title: 'Wiki', content: '# Goals\n- [x] Ship\n\n```js\nrun()\n```\nThe end' },
    },
    {
      do: 'notion_seed_database',
      name: 'bugs',
      input: {
        title: 'Bug tracker',
        parent: '$wiki.id',
        properties: {
          Name: 'title',
          Key: 'unique_id',
          State: 'status',
          Severity: { select: ['Low', 'High', 'Critical'] },
          Tags: 'multi_select',
          Points: 'number',
          Due: 'date',
          Owner: 'people',
          Seen: 'checkbox',
          Notes: 'rich_text',
        },
        rows: [
          { Name: 'A', Severity: 'High', Tags: ['ui', 'api'], Points: 3, Due: '2024-03-04', Owner: 'ann', Seen: true },
          {
            Name: 'B',
            Severity: 'Critical',
            Tags: 'api',
            Points: 8,
            Due: '2024-03-10T23:30-05:00',
            Notes: 'Slow Login',
          },
          { Name: 'C', Severity: 'Low', Points: 0, Due: '2024-02-20', Owner: ['bob', 'ann'], State: 'Done' },
          { Name: 'D' },
          { Name: 'E', Severity: 'Critical', Points: 3, Due: '2024-03-20', State: 'In progress' },
        ],
      },
    },
  ],
}

async function workspace(more: Partial<Setting> = {}) {
  const desk = await office({ ...setting, ...more })
  const [wiki, bugs]: Result[] = ['wiki', 'bugs'].map(name => namedResult(desk.world, name))
  const source = { data_source_id: bugs.data_source_id }
  const run = (operation: string, input = {}, actor = 'ann') => desk.call(`notion_${operation}`, input, actor)
  const refusal = (operation: string, input = {}, actor = 'ann') => desk.act(`notion_${operation}`, input, actor).reason
  return {
    ...desk,
    wiki,
    bugs,
    source,
    run,
    refusal,
    query: (input = {}) => run('query_data_source', { ...source, ...input }),
  }
}

test("Notion's client triages a tracker beside Stripe, with paging and its own errors", async () => {
  const { url, token } = await servedOffice({ ...setting, packs: [stripe, notion] })
  const clientOf = (auth: string) => new Client({ baseUrl: url, auth, logLevel: LogLevel.ERROR })
  const client = clientOf(token)
  const codeOf = (call: Promise<unknown>) =>
    call.then(
      () => 'it was done',
      error => (error instanceof APIResponseError ? error.code : error),
    )

  const {
    results: [{ id: data_source_id }],
  } = await client.search({ query: 'bug', filter: { property: 'object', value: 'data_source' } })
  const open = await collectPaginatedAPI(client.dataSources.query, {
    data_source_id,
    page_size: 1,
    filter: {
      and: [
        { property: 'State', status: { does_not_equal: 'Done' } },
        { property: 'Points', number: { greater_than: 0 } },
      ],
    },
    sorts: [{ property: 'Severity', direction: 'descending' }],
  })
  expect(names(open)).toBe('B E A')

  const me = await client.users.me({})
  const page_id = open[0].id.replaceAll('-', '')
  const fixed = await client.pages.update({
    page_id,
    properties: { State: { status: { name: 'Done' } }, Owner: { people: [{ id: me.id }] } },
  })
  expect(isFullPage(fixed) && fixed.properties).toMatchObject({
    State: { status: { name: 'Done' } },
    Owner: { people: [{ name: 'ann' }] },
  })
  await client.comments.create({ parent: { page_id }, rich_text: text('Fixed') })
  expect((await client.comments.list({ block_id: page_id })).results).toMatchObject([
    { rich_text: [{ plain_text: 'Fixed' }] },
  ])
  const slim: Result = await client.pages.retrieve({ page_id, filter_properties: ['title'] })
  expect(Object.keys(slim.properties)).toEqual(['Name'])

  const summary = await client.pages.create({
    parent: { workspace: true },
    properties: { title: { title: text('Sprint') } },
    children: open.map(({ id }) => ({ to_do: { rich_text: [{ mention: { page: { id } } }] } })),
  })
  const blocks: Result[] = await collectPaginatedAPI(client.blocks.children.list, {
    block_id: summary.id,
    page_size: 2,
  })
  expect(blocks.map(({ to_do }) => to_do.rich_text[0].plain_text)).toEqual(['B', 'E', 'A'])
  expect(await client.blocks.update({ block_id: blocks[0].id, to_do: { checked: true } })).toMatchObject({
    to_do: { checked: true, rich_text: [{ plain_text: 'B' }] },
  })

  expect(await codeOf(client.pages.update({ page_id, properties: { Points: { checkbox: true } } }))).toBe(
    APIErrorCode.ValidationError,
  )
  expect(await codeOf(client.pages.retrieve({ page_id: me.id }))).toBe(APIErrorCode.ObjectNotFound)
  expect(await codeOf(client.fileUploads.list({}))).toBe(APIErrorCode.InvalidRequestURL)
  expect(await codeOf(clientOf('wrong').users.list({}))).toBe(APIErrorCode.Unauthorized)
})

describe('a query', () => {
  let desk: Awaited<ReturnType<typeof workspace>>
  beforeAll(async () => {
    desk = await workspace()
  })
  const byName = [{ property: 'Name', direction: 'ascending' }]
  const on = (property: string, type: string, condition: object) => ({ property, [type]: condition })

  test.each([
    [on('Name', 'title', { equals: 'C' }), 'C'],
    [on('Notes', 'rich_text', { contains: 'login' }), 'B'],
    [on('Notes', 'rich_text', { does_not_contain: 'login' }), 'A C D E'],
    [on('Notes', 'rich_text', { starts_with: 'login' }), ''],
    [on('Points', 'number', { less_than_or_equal_to: 3 }), 'A C E'],
    [on('Points', 'number', { is_empty: true }), 'D'],
    [on('Key', 'unique_id', { greater_than: 3 }), 'D E'],
    [on('Seen', 'checkbox', { equals: false }), 'B C D E'],
    [on('Severity', 'select', { equals: ['Low', 'High'] }), 'A C'],
    [on('Severity', 'select', { does_not_equal: 'Critical' }), 'A C D'],
    [on('State', 'status', { equals: 'Not started' }), 'A B D'],
    [on('Tags', 'multi_select', { contains: 'api' }), 'A B'],
    [on('Owner', 'people', { contains: 'me' }), 'A C'],
    [on('Due', 'date', { equals: '2024-03-10' }), 'B'],
    [on('Due', 'date', { after: '2024-03-11T04:00:00Z' }), 'B E'],
    [on('Due', 'date', { on_or_before: 'today' }), 'A C'],
    [on('Due', 'date', { this_week: {} }), 'A B'],
    [on('Due', 'date', { past_month: {} }), 'A C'],
    [{ timestamp: 'created_time', created_time: { before: '2024-03-04' } }, ''],
    [
      {
        or: [
          on('Name', 'title', { equals: 'D' }),
          { and: [on('Points', 'number', { equals: 3 }), on('Seen', 'checkbox', { equals: true })] },
        ],
      },
      'A D',
    ],
  ])('by %j finds "%s"', (filter, expected) => {
    expect(names(desk.query({ filter, sorts: byName }).results)).toBe(expected)
  })

  test.each([
    [{ and: [{ or: [{ and: [] }] }] }, 'body.filter.and[0].or[0]: "and" and "or" nest at most 2'],
    [on('Size', 'number', { equals: 1 }), 'Could not find property with name or id: Size'],
    [on('State', 'select', { equals: 'Done' }), 'database property status does not match filter select'],
    [on('Severity', 'select', { equals: 'Huge' }), 'Available options: "Low", "High", "Critical"'],
    [on('Points', 'number', { contains: 1 }), 'not a condition that a number property has'],
    [on('Due', 'date', { after: 'soon' }), 'ISO 8601'],
  ])('by %j is refused', (filter, reason) => {
    expect(desk.refusal('query_data_source', { ...desk.source, filter })).toContain(reason)
  })

  test('sorts by several keys, options in their own order, and what is empty last', () => {
    const by = (...keys: string[][]) =>
      names(desk.query({ sorts: keys.map(([property, direction]) => ({ property, direction })) }).results)
    expect(by(['Severity', 'ascending'], ['Due', 'descending'])).toBe('C A E B D')
    expect(by(['Points', 'descending'], ['Name', 'descending'])).toBe('B E A C D')
  })

  test('loses no row when those of an earlier page stop matching', async () => {
    const { query, run } = await workspace()
    const asked = { filter: on('Seen', 'checkbox', { equals: false }), sorts: byName, page_size: 2 }
    const { results, next_cursor } = query(asked)
    for (const { id } of results) run('update_page', { page_id: id, properties: { Seen: { checkbox: true } } })
    expect(names(query({ ...asked, start_cursor: next_cursor }).results)).toBe('D E')
  })
})

test('values are checked against the schema, to which only a select can add', async () => {
  const { run, refusal, source, wiki } = await workspace()
  const row = (properties: object) => ({ parent: source, properties })
  expect(refusal('create_page', row({ Size: { number: 1 } }))).toBe('Size is not a property that exists.')
  expect(refusal('create_page', row({ Points: { rich_text: [] } }))).toBe('Points is expected to be number.')
  expect(refusal('create_page', row({ Points: { number: '3' } }))).toMatch('body.properties.Points.number')
  expect(refusal('create_page', row({ State: { status: { name: 'Later' } } }))).toMatch(
    'status option "Later" not found',
  )
  expect(refusal('create_page', row({ Key: { unique_id: {} } }))).toMatch('a caller cannot')
  expect(refusal('create_page', row({ Due: { date: { start: '2024-03-05', end: '2024-03-04' } } }))).toMatch(
    'Invalid date range',
  )
  expect(refusal('create_page', row({ Name: { title: text('x'.repeat(2001)) } }))).toMatch('2000')
  run('update_data_source', { ...source, properties: { Blocks: { relation: source } } })
  expect(refusal('create_page', row({ Blocks: { relation: [{ id: wiki.id }] } }))).toMatch('not in the data source')

  const Due = { date: { start: '2024-07-01T09:00', time_zone: 'Europe/Berlin' } }
  const { properties } = run('create_page', row({ Severity: { select: { name: 'Trivial' } }, Due }))
  expect(properties).toMatchObject({
    Key: { unique_id: { number: 6 } },
    Due: { date: { start: '2024-07-01T09:00:00.000+02:00' } },
  })
  expect(run('get_data_source', source).properties.Severity.select.options.at(-1)).toMatchObject(
    properties.Severity.select,
  )
})

test('rows follow a change of the schema', async () => {
  const { run, refusal, source, bugs } = await workspace()
  const change = (properties: object) => ({ ...source, properties })
  run(
    'update_data_source',
    change({ Points: { name: 'Cost' }, Notes: null, Tags: { multi_select: { options: [{ name: 'api' }] } } }),
  )
  const { properties } = run('get_page', { page_id: bugs.rows[0] })
  expect(properties).toMatchObject({ Cost: { number: 3 }, Tags: { multi_select: [{ name: 'api' }] } })
  expect(properties).not.toHaveProperty('Notes')
  expect(run('get_page_property', { page_id: bugs.rows[2], property_id: 'Owner', page_size: 1 })).toMatchObject({
    results: [{ people: { name: 'bob' } }],
    has_more: true,
  })
  expect(refusal('update_data_source', change({ Name: null }))).toMatch('Cannot delete the title')
  expect(refusal('update_data_source', change({ Cost: { name: 'Due' } }))).toMatch('same name')
  expect(refusal('update_data_source', change({ Cost: { name: '__proto__' } }))).toMatch('reserved')
  expect(refusal('update_data_source', change({ Sum: { formula: {} } }))).toMatch('not supported')
})

test('blocks keep their order however many go into one gap, and nest within limits', async () => {
  const { run, refusal, wiki } = await workspace()
  const children = () => run('list_block_children', { block_id: wiki.id }).results
  expect(children().map(({ type }: Result) => type)).toEqual([
    'heading_1',
    'to_do',
    'code',
    'paragraph',
    'child_database',
  ])
  const [heading] = children()
  const append = (block: object, more = {}) => ({ block_id: wiki.id, children: [block], ...more })
  for (let n = 70; n > 0; n--)
    run('append_block_children', append({ quote: { rich_text: text(`${n}`) } }, { after: heading.id }))
  run('append_block_children', append({ divider: {} }, { position: { type: 'start' } }))
  const order = children().map(({ quote, type }: Result) => quote?.rich_text[0].plain_text ?? type)
  expect(order.slice(0, 73)).toEqual([
    'divider',
    'heading_1',
    ...Array.from({ length: 70 }, (_, at) => `${at + 1}`),
    'to_do',
  ])

  const nested = (levels: number): object => ({
    toggle: { rich_text: [], children: levels ? [nested(levels - 1)] : [] },
  })
  expect(run('append_block_children', append(nested(2))).results[0].has_children).toBe(true)
  expect(refusal('append_block_children', append(nested(3)))).toMatch('at most 2 levels')
  expect(refusal('append_block_children', append(nested(0), { block_id: heading.id }))).toMatch(
    'does not support children',
  )
  expect(
    refusal('append_block_children', append({ table: { table_width: 2, children: [{ table_row: { cells: [[]] } }] } })),
  ).toMatch('table width')
})

test('what is in the trash, or under it, is neither found nor changed until it is back', async () => {
  const { run, refusal, query, wiki, bugs, source } = await workspace()
  const page_id = bugs.rows[0]
  run('update_page', { page_id, archived: true })
  expect(names(query().results)).toBe('E D C B')
  expect(refusal('update_page', { page_id, properties: { Points: { number: 1 } } })).toMatch('is archived')
  run('update_page', { page_id, in_trash: false })
  run('delete_block', { block_id: wiki.id })
  expect(run('search').results).toEqual([])
  expect(refusal('create_page', { parent: source })).toMatch('archived ancestor')
  run('update_page', { page_id: wiki.id, in_trash: false })
  expect(names(query().results)).toBe('E D C B A')
})

test.each(['notion.Page', 'notion.DataSource'])(
  'a role must see the in_trash of %s to look for it there',
  async kind => {
    const seeing = (...more: string[]) => ({ sees: { [kind]: { fields: ['id', ...more] } } })
    const { run, refusal, source, bugs } = await workspace({
      staff: { ann: 'agent', bob: 'clerk' },
      law: { roles: { agent: seeing('in_trash'), clerk: seeing() } },
    })
    run('update_page', { page_id: bugs.rows[0], in_trash: true })
    const ofRows = kind === 'notion.Page' ? ['in_trash', 'archived'] : []
    const asks = [
      ['search', { filter: { in_trash: true } }],
      ...ofRows.map(flag => ['query_data_source', { ...source, [flag]: true }] as const),
    ] as const
    for (const [operation, input] of asks) {
      expect(run(operation, input).results).toMatchObject([{ id: bugs.rows[0] }])
      expect(refusal(operation, input, 'bob')).toContain(`the in_trash of ${kind}`)
    }
    expect(run('search', { filter: { value: 'page' } }, 'bob').results).toHaveLength(5)
    expect(run('query_data_source', source, 'bob').results).toHaveLength(4)
  },
)

test('search pages through pages and data sources together, last edited first', async () => {
  const { run, bugs } = await workspace()
  run('update_page', { page_id: bugs.rows[2], icon: { emoji: '🐛' } })
  const found: Result[] = []
  for (let start_cursor: string | null = null; found.length === 0 || start_cursor; ) {
    const page: Result = run('search', { page_size: 2, start_cursor })
    found.push(...page.results)
    start_cursor = page.next_cursor
  }
  expect(found[0].id).toBe(bugs.rows[2])
  expect([found.length, new Set(found.map(({ id }) => id)).size]).toEqual([7, 7])
})

test('people hear of rows and discussions that concern them, and an outsider sees nothing', async () => {
  const { run, refusal, world, bugs } = await workspace({
    people: [{ name: 'Eve', actor: 'eve' }],
    staff: { ...setting.staff, eve: 'agent' },
  })
  const [page_id, before] = [bugs.rows[3], Notes.count(world)]
  run('update_page', { page_id, properties: { Owner: { people: [run('get_me', {}, 'bob')] } } })
  const { discussion_id } = run('create_comment', { parent: { page_id }, rich_text: text('Yours?') })
  run('create_comment', { discussion_id, rich_text: text('Mine') }, 'bob')
  const told = Notes.list(world).map(({ author, text }) => `${People.get(world, author).handle}: ${text}`)
  expect(told.slice(before)).toEqual(['bob: You were added to Owner in D.', 'ann: Mine'])
  expect(refusal('get_page', { page_id }, 'eve')).toMatch('Could not find page')
  expect(refusal('list_comments', { block_id: page_id }, 'eve')).toMatch('Could not find block')
})

test('a world is given a handbook and a board of tasks', async () => {
  const { call } = await office({ packs: [notion], population: { staff: 2 } })
  const [{ id }] = call('notion_search', { query: 'team tasks' }).results
  expect(call('notion_query_data_source', { data_source_id: id }).results).toHaveLength(6)
})

test('a filter has up to 200 parts, and a database is told from its data source', async () => {
  const { query, refusal, source, bugs } = await workspace()
  const group = { or: Array(99).fill({ property: 'Points', number: { equals: 8 } }) }
  expect(names(query({ filter: { and: [group, group] } }).results)).toBe('B')
  expect(refusal('query_data_source', { ...source, filter: { and: [group, group, { or: [] }] } })).toMatch(
    'at most 200',
  )
  expect(refusal('query_data_source', { data_source_id: bugs.id })).toMatch('is a database, and not a data source')
})

test('a query that would take too long is refused, but not once it is narrowed, nor for rows that are hidden', async () => {
  const roles = {
    agent: { sees: { 'notion.Page': 'all' as const } },
    guest: { sees: { 'notion.Page': { rows: 'row.created_by.id == ""' } } },
  }
  const { run, query, refusal, source } = await workspace({ staff: { ann: 'agent', bob: 'guest' }, law: { roles } })
  const Notes = Array(20).fill(text('a'.repeat(2000))[0])
  for (let row = 0; row < 8; row++) run('create_page', { parent: source, properties: { Notes } })
  const search = { property: 'Notes', rich_text: { contains: 'b'.repeat(2000) } }
  expect(refusal('query_data_source', { ...source, filter: search })).toMatch('over 10000000 steps')
  expect(run('query_data_source', { ...source, filter: search }, 'bob').results).toEqual([])
  const narrow = { property: 'Points', number: { equals: 8 } }
  expect(query({ filter: { and: [narrow, search] } }).results).toEqual([])
})

test('titles that mention each other do not grow without end', async () => {
  const { run, wiki } = await workspace()
  let page = wiki
  for (let step = 0; step < 3; step++)
    page = run('create_page', { properties: { title: Array(100).fill({ mention: { page: { id: page.id } } }) } })
  expect(page.properties.title.title[0].plain_text).toBe('Wiki'.repeat(500))
})
