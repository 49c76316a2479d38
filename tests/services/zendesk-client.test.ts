import { createClient } from 'node-zendesk'
import { zendesk } from 'tickworld/services'
import { expect, it } from 'vitest'
import type { Result } from './probes/probe.ts'
import { type Setting, servedOffice } from './support.ts'

async function served(setting: Partial<Setting> = {}) {
  const people = [{ name: 'Cleo Marsh', actor: 'cleo' }]
  const staff = { ann: 'agent', cleo: 'agent' }
  const { url, token, server } = await servedOffice({ packs: [zendesk], history: false, people, staff, ...setting })
  const endpointUri = `${url}/api/v2`
  const clientOf = (token: string): Result =>
    createClient({ username: 'ann@acme.example', token, endpointUri, throwOriginalException: true })
  const get = async (link: string): Promise<Result> =>
    (await fetch(new URL(link, `${endpointUri}/`), { headers: { Authorization: `Bearer ${token}` } })).json()
  return { agent: clientOf(token), customer: clientOf(server.invite({ name: 'cleo' })), clientOf, get, endpointUri }
}

const many = (times: number) => [
  { do: 'zendesk_create_ticket', as: 'cleo', times, input: { subject: 'Question', comment: 'How?' } },
]
const ids = (rows: Result[]) => rows.map(({ id }) => id)

it("works a case through Zendesk's client, as the customer and as the agent", async () => {
  const { agent, customer, endpointUri } = await served()
  const asked = await customer.requests.create({ request: { subject: 'Charged twice', comment: { body: 'a < b' } } })
  expect(asked.response.status).toBe(201)
  const [{ id, requester_id, url }] = (await agent.search.query('type:ticket status<solved twice')).result
  expect(url).toBe(`${endpointUri}/tickets/${id}.json`)
  expect((await agent.users.show(requester_id)).result).toMatchObject({ name: 'Cleo Marsh', role: 'end-user' })
  expect(ids(await agent.users.search({ query: 'cleo_marsh@mail.example' }))).toEqual([requester_id])

  const me = (await agent.users.me()).result
  const billing = (await agent.groups.create({ group: { name: 'Billing' } })).result
  const fetched = (await agent.tickets.show(id)).result
  const note = { body: 'It is true.', public: false }
  await agent.tickets.update(id, { ticket: { ...fetched, assignee_id: me.id, group_id: billing.id, comment: note } })
  await agent.tickets.addTags(id, { tags: ['Refund'] })
  expect(await agent.tickets.listAssigned(me.id)).toMatchObject([{ id, status: 'open', tags: ['refund'] }])
  await agent.tickets.update(id, { ticket: { status: 'solved', comment: { html_body: '<p>Done &amp; dusted</p>' } } })

  expect(await agent.tickets.getComments(id)).toMatchObject([
    { author_id: requester_id, html_body: expect.stringContaining('a &lt; b') },
    note,
    { author_id: me.id, body: 'Done & dusted' },
  ])
  expect(await agent.ticketaudits.list(id)).toHaveLength(4)
  expect(ids(await customer.requests.listSolved())).toEqual([id])
  expect(await customer.requests.listOpen()).toEqual([])
  expect((await customer.requests.listComments(id))[0].comments).toHaveLength(2)
  await customer.satisfactionratings.create(id, { satisfaction_rating: { score: 'good' } })
  expect(await agent.satisfactionratings.list()).toMatchObject([{ ticket_id: id, group_id: billing.id }])

  const requester = { name: 'Noor Khan', email: 'noor@mail.example' }
  const other = (await agent.tickets.create({ ticket: { comment: { body: 'By phone' }, requester } })).result
  expect((await agent.users.show(other.requester_id)).result).toMatchObject(requester)
  await agent.tickets.delete(id)
  expect(ids((await agent.tickets.showMany([id, other.id])).result)).toEqual([other.id])
})

it('pages by cursor and by number, in both directions', async () => {
  const { agent, get } = await served({ seed: many(105) })
  const all = Array.from({ length: 105 }, (_, at) => at + 1)
  expect(ids(await agent.tickets.list())).toEqual(all)
  expect(ids(await agent.tickets.listWithFilter('sort', '-id'))).toEqual(all.toReversed())
  expect(ids(await agent.search.queryAll('status:new sort:asc'))).toEqual(all)

  const first = await get('tickets.json?page[size]=2')
  const second = await get(first.links.next)
  const back = await get(second.links.prev)
  expect([first, second, back].map(({ tickets }) => ids(tickets))).toEqual([
    [1, 2],
    [3, 4],
    [1, 2],
  ])
  expect([first.links.prev, back.links.prev]).toEqual([null, null])
  expect(ids((await get(back.links.next)).tickets)).toEqual([3, 4])

  const last = await get((await get('tickets?per_page=500')).next_page)
  expect(last).toMatchObject({ count: 105, next_page: null, previous_page: expect.stringMatching(/page=1$/) })
  expect(ids(last.tickets)).toEqual(all.slice(100))
  expect(await get('tickets?page=101')).toMatchObject({ errors: [{ code: 'InvalidPaginationDepth' }] })
  expect(await get('tickets?page[after]=nonsense')).toMatchObject({ error: 'InvalidPaginationParameter' })
})

it("fails in Zendesk's own shapes, with statuses that its client throws for", async () => {
  const { agent, customer, clientOf } = await served({ seed: many(1) })
  const fails = (call: Promise<unknown>, statusCode: number, result: object) =>
    expect(call).rejects.toMatchObject({ statusCode, result })
  const update = (ticket: object) => agent.tickets.update(1, { ticket })
  await fails(clientOf('wrong').tickets.show(1), 401, { error: "Couldn't authenticate you" })
  await fails(customer.tickets.show(1), 403, { error: { title: 'Forbidden' } })
  await fails(agent.tickets.show(2), 404, { error: 'RecordNotFound' })
  await fails(agent.macros.list(), 404, { error: 'InvalidEndpoint' })
  await fails(agent.tickets.update(1, { status: 'open' }), 400, { error: 'ParameterMissing' })
  await fails(update({ priority: 'dire' }), 422, { error: 'RecordInvalid', details: { priority: [{}] } })
  await fails(update({ assignee_id: 10_000_002 }), 422, { details: { assignee_id: [{}] } })
  await fails(update({ safe_update: true, updated_stamp: '2024-03-01T00:00:00Z' }), 409, { error: 'UpdateConflict' })
  await fails(agent.users.create({ user: { name: 'Twin', email: 'cleo_marsh@mail.example' } }), 422, {
    details: { email: [{ error: 'DuplicateValue' }] },
  })
  await update({ status: 'closed', safe_update: true, updated_stamp: '2024-03-04T09:00:00Z' })
  await fails(update({ status: 'open' }), 422, {
    details: { status: [{ description: 'Status: closed prevents ticket update' }] },
  })

  const slow = await served({ reality: { reliability: { timeouts: 100 } } })
  await fails(slow.agent.tickets.show(1), 503, { description: expect.stringMatching(/timed out/) })
})
