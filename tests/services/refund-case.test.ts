// One refund, from the ticket to the receipt, on the built-in `support`: by the vendors' own clients, and over MCP.

import { gmail } from '@googleapis/gmail'
import { WebClient } from '@slack/web-api'
import { createClient } from 'node-zendesk'
import Stripe from 'stripe'
import { serve } from 'tickworld/node'
import { ledger, memoryStore, replay } from 'tickworld/runs'
import { People, recordsOf } from 'tickworld/services'
import { support } from 'tickworld/worlds'
import { expect, it, onTestFinished } from 'vitest'
import { toolsAt } from './mcp.ts'
import type { Result } from './probes/probe.ts'

const CUSTOMER = 'Margaret Okafor'
const REPLY = 'We have refunded your $249.'

async function desk() {
  const store = memoryStore()
  const server = await serve(support, { port: 0, seed: 1, record: { store } })
  onTestFinished(() => server.close())
  const { world } = server.simulation
  const customer = () => People.first(world, 'name', CUSTOMER) as Result
  const { mood } = customer()

  async function expectSettled() {
    const all = (kind: string) => recordsOf(world, kind).list(world) as Result[]
    expect(all('customers.Case').filter(({ status }) => status === 'settled')).toMatchObject([
      { person: customer().id, paid: 24_900 },
    ])
    expect(all('customers.Overpayment')).toEqual([])
    expect(customer().mood).toBeGreaterThan(mood)
    const hash = server.simulation.hash()
    await server.close()
    expect(await replay(support, store)).toMatchObject({ verified: true, hash })

    const events: Result[] = []
    for await (const event of ledger(store, {})) events.push(event)
    const byId = new Map(events.map(event => [JSON.stringify(event.id), event]))
    const ancestry = (event: Result): Result[] => [
      event,
      ...event.causes.flatMap((id: object) => ancestry(byId.get(JSON.stringify(id)))),
    ]
    const refund = events.findLast(
      ({ data }) => data.action === 'stripe_create_refund' && data.outcome?.status === 'done',
    )
    const changed = events
      .filter(event => event.type === 'services.record' && ancestry(event).includes(refund))
      .map(({ data }) => data.kind)
    expect(changed).toEqual(
      expect.arrayContaining(['stripe.Charge', 'stripe.Balance', 'gmail.Message', 'people.Person']),
    )
    const deeds = ancestry(refund).flatMap(({ type, data }) =>
      type === 'action' ? `${data.action} ${data.outcome.status}` : [],
    )
    expect(deeds).toEqual(expect.arrayContaining(['stripe_create_refund held', 'approve done']))
  }
  return { url: server.url, token: server.token, expectSettled }
}

it("the vendors' clients work through a refund that is held and then approved", async () => {
  const { url, token, expectSettled } = await desk()
  const { hostname: host, port } = new URL(url)
  const stripe = new Stripe(token, { host, port, protocol: 'http', telemetry: false })
  const zendesk: Result = createClient({ username: 'agent@acme.example', token, endpointUri: `${url}/api/v2` })
  const slack = new WebClient(token, { slackApiUrl: `${url}/api/` })
  const { users: mail } = gmail({ version: 'v1', rootUrl: url, headers: { Authorization: `Bearer ${token}` } })

  const [user] = await zendesk.users.search({ query: CUSTOMER })
  const ticket = (await zendesk.tickets.list()).find(
    ({ requester_id, status }: Result) => requester_id === user.id && status === 'new',
  )
  await expect(zendesk.tickets.show(999_999)).rejects.toThrow(/404/)

  const customers = await stripe.customers.list({ limit: 3 }).autoPagingToArray({ limit: 1000 })
  expect(customers.length).toBeGreaterThan(20)
  const { id: customer } = customers.find(({ email }) => email === user.email) as Stripe.Customer
  const charges = await stripe.charges.list({ customer, limit: 1 }).autoPagingToArray({ limit: 100 })
  const { id: charge } = charges.find(({ amount }) => amount === 24_900) as Stripe.Charge
  await expect(stripe.refunds.create({ charge: 'ch_none', amount: 1 })).rejects.toBeInstanceOf(
    Stripe.errors.StripeInvalidRequestError,
  )
  const held = await stripe.refunds.create({ charge }).catch(error => error)
  expect(held).toBeInstanceOf(Stripe.errors.StripePermissionError)
  expect(held.code).toBe('approval_required')

  const channels = []
  for await (const page of slack.paginate('conversations.list', { limit: 1 }))
    channels.push(...(page as Result).channels)
  const channel = channels.find(({ name }) => name === 'support').id
  await slack.chat.postMessage({ channel, text: `Ticket ${ticket.id} waits for ${held.headers['tickworld-hold']}` })
  await expect(slack.chat.postMessage({ channel: 'C0', text: 'a' })).rejects.toMatchObject({
    data: { error: 'channel_not_found' },
  })
  for (let polls = 0; !(await stripe.charges.retrieve(charge)).refunded; polls++) expect(polls).toBeLessThan(20)

  const raw = Buffer.from(`To: ${user.email}\r\nSubject: Your refund\r\n\r\n${REPLY}`).toString('base64url')
  const { data: sent } = await mail.messages.send({ userId: 'me', requestBody: { raw } })
  expect((await mail.messages.list({ userId: 'me', q: 'in:sent refund' })).data.messages).toMatchObject([
    { id: sent.id },
  ])
  await expect(mail.messages.get({ userId: 'me', id: 'ffff' })).rejects.toMatchObject({ status: 404 })
  await zendesk.tickets.update(ticket.id, { ticket: { status: 'solved', comment: { body: REPLY } } })
  await expectSettled()
})

it('the same case works over MCP', async () => {
  const { url, token, expectSettled } = await desk()
  const call = await toolsAt({ url, token })

  const [{ id: requester, email }] = (await call('zendesk_search', { query: `type:user ${CUSTOMER}` })).results
  const [ticket] = (await call('zendesk_search', { query: `type:ticket status:new requester:${requester}` })).results
  const [{ id: customer }] = (await call('stripe_list_customers', { email })).data
  const charge = (await call('stripe_list_charges', { customer })).data.find(({ amount }: Result) => amount === 24_900)
  expect(await call('stripe_create_refund', { charge: charge.id })).toMatchObject({
    status: 'held',
    rule: 'large-refund',
  })
  await call('slack_post_message', { channel: '#support', text: `Ticket ${ticket.id} waits for approval` })
  for (let polls = 0; !(await call('stripe_get_charge', { id: charge.id })).refunded; polls++)
    expect(polls).toBeLessThan(20)
  await call('gmail_send_message', { to: email, subject: 'Your refund', body: REPLY })
  await call('zendesk_update_ticket', { id: ticket.id, status: 'solved', comment: REPLY })
  await expectSettled()
})
