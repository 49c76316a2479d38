import fc from 'fast-check'
import { zendesk } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { Signals } from '../../systems/services/kit/signals.ts'
import { Audits, Comments, STATUSES, Tickets } from '../../systems/services/zendesk/records.ts'
import type { Result } from './probes/probe.ts'
import { office, type Setting } from './support.ts'

const people = [
  { name: 'Cleo Marsh', actor: 'cleo' },
  { name: 'Dev Patel', actor: 'dev' },
]

async function desk(setting: Partial<Setting> = {}) {
  const staff = { ann: 'agent', bob: 'agent', cleo: 'agent', dev: 'agent' }
  const made = await office({ packs: [zendesk], history: false, people, staff, ...setting })
  const heard: Result[] = []
  made.sim.onTick(() => {
    for (const name of ['waiting', 'responded', 'notice', 'settled'] as const)
      for (const { data } of made.world.events(Signals[name] as never)) heard.push({ name, ...(data as object) })
  })
  return {
    ...made,
    /** The signals since it was last asked. */
    news: () => heard.splice(0),
    ask: (more = {}, who = 'cleo'): number =>
      made.call('zendesk_create_request', { subject: 'Locked out', comment: 'Help me in.', ...more }, who).request.id,
    update: (id: number, changes: object) => made.call('zendesk_update_ticket', { id, ...changes }).ticket,
  }
}

it("refuses an end user at the organisation's domain, and more tags than a ticket could then be changed with", async () => {
  const { act } = await desk()
  expect(act('zendesk_create_user', { name: 'Sal', email: 'sales@acme.example' })).toMatchObject({ rule: 'invalid' })
  const tags = Array.from({ length: 100 }, (_, n) => [...'abcdef'].map(letter => letter + n).join(' '))
  expect(act('zendesk_create_request', { subject: 'a', comment: 'a', tags }, 'cleo')).toMatchObject({ step: 'input' })
})

it('lets a role search by the fields that it sees, also of the users that a ticket names', async () => {
  const sees = { 'zendesk.User': { fields: ['id', 'name'] }, 'zendesk.Comment': { fields: ['id'] } }
  const { act } = await desk({ law: { roles: { agent: { sees } } } })
  const result = (query: string) => {
    const { rule, status } = act('zendesk_search', { query })
    return rule ?? status
  }
  const seen = ['status<solved assignee:me', 'requester:cleo', 'name:cleo', 'subject:locked order_by:priority']
  const hidden = ['requester:cleo@mail.example', 'type:user cleo', 'phone:1*', 'type:ticket help', 'order_by:updated']
  expect(seen.map(result)).toEqual(seen.map(() => 'done'))
  expect(hidden.map(result)).toEqual(hidden.map(() => 'forbidden'))
})

describe('the life of a ticket', () => {
  it('opens when it is assigned, and when its requester replies to one that is pending, held or solved', async () => {
    const { call, ask, update } = await desk()
    const id = ask()
    expect(update(id, { comment: { body: 'Looking.', public: false } }).status).toBe('new')
    expect(update(id, { assignee_email: 'bob@acme.example' })).toMatchObject({ status: 'open', group_id: 20_000_001 })
    for (const status of ['pending', 'hold', 'solved']) {
      expect(update(id, { status }).status).toBe(status)
      call('zendesk_update_request', { id, comment: 'Still stuck.' }, 'cleo')
      expect(call('zendesk_get_ticket', { id }).ticket.status).toBe('open')
    }
    update(id, { status: 'solved', comment: 'Try now.' })
    expect(call('zendesk_get_ticket_metrics', { ticket_id: id }).ticket_metric).toMatchObject({
      reopens: 1,
      replies: 1,
      reply_time_in_minutes: { calendar: 12 },
    })
  })

  it('never becomes new again, and once closed can only be followed up', async () => {
    const { act, call, ask, update } = await desk()
    const id = ask({ tags: ['Login'] })
    update(id, { status: 'open' })
    expect(act('zendesk_update_ticket', { id, status: 'new' }).reason).toMatch(/cannot be new/)
    const followUp = { subject: 'Again', comment: 'It is back.', via_followup_source_id: id }
    expect(act('zendesk_create_request', followUp, 'cleo').reason).toMatch(/not closed/)
    update(id, { status: 'closed' })
    expect(act('zendesk_add_tags', { id, tags: ['late'] }).reason).toMatch(/closed prevents/)
    expect(act('zendesk_update_request', { id, comment: 'Hello?' }, 'cleo').reason).toMatch(/closed prevents/)
    const next = ask(followUp)
    expect(call('zendesk_get_tickets', { ids: [id, 99, next] }).tickets).toMatchObject([
      { followup_ids: [next] },
      { tags: ['login'], via: { source: { rel: 'follow_up', from: { ticket_id: id } } } },
    ])
  })

  it('closes by itself four days after it was solved', async () => {
    const input = { subject: 'Done', comment: 'Thanks.', status: 'solved' }
    const seed = [{ do: 'zendesk_create_ticket', as: 'cleo', ago: `${4 * 24 * 60 - 3}m`, input }]
    const { sim, world, call } = await desk({ seed })
    sim.step(2)
    expect(Tickets.get(world, 1).status).toBe('solved')
    sim.step()
    expect(call('zendesk_list_audits', { ticket_id: 1 }).audits[1]).toMatchObject({
      author_id: -1,
      via: { channel: 'rule' },
      events: [{ field_name: 'status', previous_value: 'solved', value: 'closed' }],
    })
  })

  it('tells the world who waits, who is answered, and what is settled', async () => {
    const { call, ask, update, news } = await desk()
    const id = ask({ priority: 'urgent' })
    const [person, matter] = ['person-2', `ticket:${id}`]
    expect(news()).toMatchObject([{ name: 'waiting', person, matter, within: 3600 }, { name: 'notice' }])
    update(id, { comment: { body: 'Suspicious.', public: false }, priority: 'low' })
    expect(news()).toEqual([])
    update(id, { comment: 'You are in.', status: 'solved' })
    expect(news()).toMatchObject([
      { name: 'responded', person, about: id, text: 'You are in.' },
      { name: 'notice', subject: '[Request solved] Locked out (#1)', text: 'You are in.\n\nann' },
      { name: 'settled', matter, outcome: 'resolved' },
    ])
    call('zendesk_update_request', { id, comment: 'I am not.' }, 'cleo')
    call('zendesk_update_request', { id, solved: true }, 'cleo')
    update(id, { status: 'closed' })
    call('zendesk_create_ticket', { subject: 'A chore of my own', comment: 'Tidy the tags.' })
    expect(news()).toMatchObject([
      { name: 'waiting', within: 86_400 },
      { name: 'settled', outcome: 'withdrawn' },
    ])
  })

  it('is rated by its requester alone, once it is solved', async () => {
    const { act, call, ask, update } = await desk()
    const rating = { ticket_id: ask(), score: 'bad' }
    expect(act('zendesk_rate_ticket', rating, 'cleo').reason).toMatch(/only a solved one/)
    expect(update(1, { status: 'solved' }).satisfaction_rating).toEqual({ score: 'offered' })
    expect(act('zendesk_rate_ticket', rating).reason).toMatch(/only its requester/)
    call('zendesk_rate_ticket', rating, 'cleo')
    call('zendesk_rate_ticket', { ...rating, score: 'good', comment: 'On reflection.' }, 'cleo')
    const { id: assignee_id } = call('zendesk_get_current_user').user
    expect(call('zendesk_list_satisfaction_ratings').satisfaction_ratings).toMatchObject([
      { score: 'good', assignee_id },
    ])
  })

  it('keeps legal states, and audits that add up to the ticket, under any calls', async () => {
    const { act, world, ask } = await desk()
    const some = <Value>(...values: Value[]) => fc.option(fc.constantFrom(...values), { nil: undefined })
    const calls = fc.oneof(
      fc.record({ status: some(...STATUSES), comment: some<unknown>('Hi', { body: 'Note', public: false }) }),
      fc.record({ assignee_id: some(null, 10_000_002, 10_000_004), additional_tags: some(['a'], ['b c']) }),
      fc.record({ solved: fc.boolean(), comment: some('Well?') }),
    )
    const holds = fc.property(fc.array(calls, { maxLength: 10 }), changes => {
      const id = ask()
      for (const change of changes) {
        const before = Tickets.get(world, id)
        if ('solved' in change) act('zendesk_update_request', { id, ...change }, 'cleo')
        else act('zendesk_update_ticket', { id, ...change })
        const after = Tickets.get(world, id)
        if (before.status === 'closed') expect(after).toEqual(before)
        if (after.status === 'new') expect([before.status, after.assignee_id]).toEqual(['new', null])
      }
      const events = Audits.list(world, { index: 'ticket', equals: id }).flatMap(({ events }) => events)
      const { status, tags } = Tickets.get(world, id)
      expect(Object.fromEntries(events.map(event => [event.field_name, event.value]))).toMatchObject({ status, tags })
      const said = Comments.list(world, { index: 'ticket', equals: id })
      expect(events.filter(({ type }) => type === 'Comment').map(({ id }) => id)).toEqual(said.map(({ id }) => id))
    })
    fc.assert(holds, { seed: 1, numRuns: 40 })
  })
})

describe('who sees what', () => {
  it('shows an end user only their own requests, and only the public comments', async () => {
    const { act, call, ask, update } = await desk()
    const id = ask()
    ask({ subject: 'Mine' }, 'dev')
    update(id, { comment: { body: 'A known nuisance.', public: false }, status: 'hold', tags: ['nuisance'] })
    const { requester_id } = update(id, { comment: 'We are on it.' })
    call('zendesk_update_user', { id: requester_id, notes: 'A nuisance' })
    const listed = call('zendesk_list_requests', {}, 'cleo')
    const said = call('zendesk_list_request_comments', { request_id: id }, 'cleo')
    expect(listed).toMatchObject({ count: 1, requests: [{ id, status: 'open' }] })
    expect(said).toMatchObject({ count: 2, comments: [{ body: 'Help me in.' }, { body: 'We are on it.' }] })
    expect(JSON.stringify([listed, said, call('zendesk_get_current_user', {}, 'cleo')])).not.toMatch(/nuisance/)
    expect(act('zendesk_update_request', { id, solved: true }, 'dev').rule).toBe('not-found')
    expect(act('zendesk_get_ticket', { id }, 'cleo').rule).toBe('forbidden')
    expect(act('zendesk_search', { query: 'nuisance' }, 'cleo').rule).toBe('forbidden')
  })

  it('hides a ticket that began with a private note until something public is said, and then hides the note', async () => {
    const { act, call, update } = await desk()
    const requester = { email: 'cleo_marsh@mail.example' }
    const { id } = call('zendesk_create_ticket', { requester, comment: { body: 'Fraud?', public: false } }).ticket
    expect(act('zendesk_get_request', { id }, 'cleo').rule).toBe('not-found')
    update(id, { comment: 'Please confirm your address.' })
    expect(call('zendesk_get_request', { id }, 'cleo').request.description).toBe('Please confirm your address.')
  })

  it("keeps to a role's sight in counts, searches and audits", async () => {
    const all = { 'zendesk.Ticket': 'all', 'zendesk.Comment': 'all' } as const
    const some = { 'zendesk.Ticket': { rows: "!('legal' in row.tags)" }, 'zendesk.Comment': { rows: 'row.public' } }
    const roles = { agent: { sees: all }, junior: { sees: some } }
    const open = Object.entries(roles).map(([name, role]) => [name, { ...role, read: 'all', write: 'all' }])
    const { call, ask, update } = await desk({
      staff: { ann: 'agent', bob: 'junior', cleo: 'agent' },
      law: { roles: Object.fromEntries(open) },
    })
    ask({ tags: ['legal'] })
    update(ask(), { comment: { body: 'Confidential', public: false } })
    const sight = (who: string) => [
      call('zendesk_count_tickets', {}, who).count.value,
      call('zendesk_count_search', { query: 'locked' }, who).count,
      call('zendesk_count_search', { query: 'confidential' }, who).count,
      JSON.stringify(call('zendesk_list_audits', { ticket_id: 2 }, who)).includes('Confidential'),
    ]
    expect(sight('ann')).toEqual([2, 2, 1, true])
    expect(sight('bob')).toEqual([1, 1, 0, false])
  })
})

describe('search', async () => {
  const ticket = (as: string, ago: string, input: object) => ({
    do: 'zendesk_create_ticket',
    as,
    ago,
    input: { ...input },
  })
  const { act, call } = await desk({
    seed: [
      ticket('cleo', '3d', {
        subject: 'Double charge',
        comment: 'Refund me (now).',
        priority: 'urgent',
        tags: ['a', 'b'],
      }),
      ticket('dev', '5h', {
        subject: 'Charge is double',
        comment: 'Why?',
        priority: 'low',
        status: 'pending',
        tags: ['a'],
      }),
      ticket('dev', '1h', {
        subject: 'Login',
        comment: 'Refunded?',
        status: 'solved',
        assignee_email: 'ann@acme.example',
      }),
    ],
  })

  it.each([
    ['type:ticket', [3, 2, 1]],
    ['status<solved', [2, 1]],
    ['status:new status:solved', [3, 1]],
    ['status>new -status:solved', [2]],
    ['priority>=high', [1]],
    ['priority:none', [3]],
    ['double charge', [2, 1]],
    ['"double charge"', [1]],
    ['refund -subject:login', [1]],
    ['fund', []],
    ['"me (now"', [1]],
    ['tags:a tags:b', [2, 1]],
    ['tags:"a b"', [1]],
    ['assignee:me', [3]],
    ['assignee:none requester:dev_patel@mail.example', [2]],
    ['requester:"Cleo Marsh"', [1]],
    ['group:support', [3]],
    ['type:ticket created>4hours', [3]],
    ['type:ticket created:2024-03-01', [1]],
    ['type:ticket created>2024-03-01 created<2024-03-04T07:00:00Z', [2]],
    ['solved>1day', [3]],
    ['type:ticket order_by:priority sort:desc', [1, 2, 3]],
    ['role:end-user email:cleo*', [10_000_002]],
  ])('finds %s', (query, ids) => {
    expect(call('zendesk_search', { query }).results.map(({ id }: Result) => id)).toEqual(ids)
  })

  it.each([
    ['status:lost', 'invalid', /status is one of/],
    ['created>soon', 'invalid', /takes a date/],
    ['x '.repeat(65), 'invalid', /at most 64/],
    ['brand:acme', 'unsupported', /keyword brand/],
    ['__proto__:x', 'unsupported', /keyword __proto__/],
    ['type:organization', 'unsupported', /type:organization/],
  ])('refuses %.20s', (query, rule, reason) => {
    expect(act('zendesk_search', { query })).toMatchObject({ rule, reason: expect.stringMatching(reason) })
  })
})

it('draws a past in which each ticket is fresh or answered, and no actor has spoken for the staff', async () => {
  const { world } = await office({ packs: [zendesk], population: { customers: 100, staff: 3 } })
  const tickets = Tickets.list(world)
  expect(tickets).toHaveLength(30)
  expect(new Set(tickets.map(({ status }) => status))).toEqual(new Set(['new', 'solved', 'closed']))
  for (const { status, _replies, updated_at } of tickets) {
    expect(_replies).toBe(status === 'new' ? 0 : 1)
    expect(updated_at <= '2024-03-04T09:00:00Z').toBe(true)
  }
  expect(new Set(tickets.map(({ assignee_id }) => assignee_id))).toEqual(
    new Set([null, 10_000_002, 10_000_003, 10_000_004]),
  )
})
