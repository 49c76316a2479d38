import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { createSimulation } from 'tickworld'
import { parseProfile } from 'tickworld/formats'
import { packOf, recordsOf } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { Notes, notes } from './notes.ts'
import { controls, office, type Setting, servedOffice } from './support.ts'

const CRM = readFileSync(new URL('../../worlds/sales-pipeline/crm.yaml', import.meta.url), 'utf8')
const crm = packOf(parseProfile(CRM))
const staff = { ann: 'agent', bob: 'agent' }

function running(text: string, setting: Partial<Setting> = {}) {
  return office({ packs: [packOf(parseProfile(text)), notes], staff, ...setting })
}

async function pipeline(setting: Partial<Setting> = {}) {
  const desk = await office({ packs: [crm, notes], people: [{ name: 'Ada Berg' }], staff, ...setting })
  const [lead] = desk.call('crm_list_leads').data
  const deal = desk.call('crm_create_deal', { lead: lead.id, amount: 900 })
  desk.call('crm_move_deal', { id: deal.id, stage: 'proposal' })
  return { ...desk, lead, deal }
}

describe('the sample CRM', () => {
  test('is written in 60 lines', () => {
    expect(CRM.trimEnd().split('\n').length).toBeLessThanOrEqual(60)
  })

  test('fills in defaults, stamps changes, and keeps a field unique', async () => {
    const { call, act } = await office({ packs: [crm], staff })
    const lead = call('crm_create_lead', { name: 'Kai', email: 'kai@mail.example' })
    expect(lead).toMatchObject({ company: null, owner: 'ann', status: 'new', created_at: '2024-03-04T09:01:00Z' })
    expect(call('crm_update_lead', { id: lead.id, owner: 'bob@acme.example' })).toMatchObject({
      owner: 'bob',
      created_at: lead.created_at,
      updated_at: '2024-03-04T09:02:00Z',
    })
    expect(act('crm_create_lead', { name: 'Twin', email: lead.email })).toMatchObject({ rule: 'conflict' })
    expect(act('crm_update_lead', { id: lead.id, owner: 'nobody' }).reason).toMatch(/no person "nobody"/)
    expect(act('crm_update_lead', { id: lead.id, status: 'customer' })).toMatchObject({ step: 'input' })
    expect(act('crm_create_deal', { lead: 'ld_none', amount: 1 }).reason).toBe('lead: there is no lead "ld_none"')
  })

  test('wins a deal only for a qualified lead, once, with its effects and its notice', async () => {
    const { call, act, lead, deal, world } = await pipeline()
    expect(act('crm_win_deal', { id: deal.id }).reason).toBe('Ada Berg has not been qualified')
    expect(act('crm_move_deal', { id: deal.id, stage: 'won' })).toMatchObject({ step: 'input' })
    expect(act('crm_move_lead', { id: lead.id, status: 'customer' })).toMatchObject({ step: 'input' })
    call('crm_move_lead', { id: lead.id, status: 'qualified' })
    expect(call('crm_win_deal', { id: deal.id })).toMatchObject({ stage: 'won', closed_at: expect.any(String) })
    expect(call('crm_get_lead', { id: lead.id }).status).toBe('customer')
    expect(act('crm_win_deal', { id: deal.id }).reason).toMatch(/is won, and cannot become won; that is final/)
    expect(Notes.list(world).map(({ text }) => text)).toEqual(['You owe 900 dollars.'])
  })

  test("takes a discount from the caller's budget, and never below the deal's floor", async () => {
    const { call, act, deal, world } = await pipeline({ law: { roles: { agent: { budget: { money: 1000 } } } } })
    expect(call('crm_discount_deal', { id: deal.id, dollars: 0.1 }).amount).toBe(899.9)
    expect(call('crm_discount_deal', { id: deal.id, dollars: 0.2 })).toMatchObject({ amount: 899.7, discount: 0.3 })
    expect(act('crm_discount_deal', { id: deal.id, dollars: 950 }).reason).toMatch(/^amount: /)
    expect(act('crm_discount_deal', { id: deal.id, dollars: 1001 })).toMatchObject({ step: 'budget' })
    expect(world.law.spent(world.law.actor('ann') as never).money).toBeCloseTo(0.3)
  })

  test('filters, searches and pages', async () => {
    const { call } = await office({ packs: [crm], staff })
    for (const [n, source] of ['web', 'event', 'web', 'referral', 'web'].entries())
      call('crm_create_lead', { name: `Lead ${n}`, email: `${n}@mail.example`, source }, n < 3 ? 'ann' : 'bob')
    const names = (input: object) => call('crm_list_leads', input).data.map(({ name }: { name: string }) => name.at(-1))
    expect(names({ source: 'web', owner: 'ann' })).toEqual(['0', '2'])
    expect(names({ source: ['event', 'referral'] })).toEqual(['1', '3'])
    expect(names({ query: 'AD 4' })).toEqual(['4'])
    const cursor = call('crm_list_leads', { source: 'web', limit: 2 }).next_cursor
    expect(call('crm_list_leads', { source: 'web', cursor })).toMatchObject({
      data: [{ name: 'Lead 4' }],
      next_cursor: null,
    })
  })

  test('answers on REST paths of its own making', async () => {
    const { url, token } = await servedOffice({ packs: [crm] })
    const send = async (method: string, path: string, body?: object) => {
      const headers = { Authorization: `Bearer ${token}` }
      const response = await fetch(`${url}/crm/v1${path}`, { method, headers, body: JSON.stringify(body) })
      return { status: response.status, ...(response.status !== 204 && (await response.json())) }
    }
    const lead = await send('POST', '/leads', { name: 'Kai', email: 'kai@mail.example', source: 'web' })
    const deal = await send('POST', '/deals', { lead: lead.id, amount: 5 })
    const note = await send('POST', `/deals/${deal.id}/notes`, { text: 'Called' })
    expect(note).toMatchObject({ status: 201, deal: deal.id, author: 'ann' })
    expect((await send('GET', '/leads?source=event,web&limit=1')).data).toHaveLength(1)
    expect(await send('POST', `/deals/${deal.id}/win`)).toMatchObject({ status: 409, error: { code: 'invalid_state' } })
    expect(await send('DELETE', `/leads/${lead.id}`)).toMatchObject({ status: 409, error: { code: 'in_use' } })
    expect(await send('GET', '/deals/dl_none/notes')).toMatchObject({ status: 404, error: { code: 'not_found' } })
    expect(await send('DELETE', `/deals/${deal.id}/notes/${note.id}`)).toEqual({ status: 204 })
  })

  test('keeps its sums and its states through random calls, and replays exactly', async () => {
    const pick = fc.nat(2)
    const calls = fc.array(fc.tuple(fc.nat(4), pick, pick, fc.integer({ min: 0, max: 700 })), {
      minLength: 30,
      maxLength: 60,
    })
    const deals = [1, 2, 3].map(n => ({ do: 'crm_seed_deal', input: { id: `d${n}`, lead: 'l', amount: 1000 } }))
    const seed = [{ do: 'crm_seed_lead', input: { id: 'l', name: 'L', email: 'l@x' } }, ...deals]
    const reached = new Set<unknown>()
    const property = fc.asyncProperty(calls, async moves => {
      const { act, world, sim, definition } = await office({ packs: [crm], seed })
      const twin = controls(await createSimulation(definition, { seed: 1 }))
      for (const [verb, which, state, dollars] of moves) {
        const id = `d${which + 1}`
        const [action, input] = [
          ['move_deal', { id, stage: ['proposal', 'proposal', 'lost'][state] }],
          ['move_lead', { id: 'l', status: ['qualified', 'dropped', 'new'][state] }],
          ['discount_deal', { id, dollars }],
          ['win_deal', { id }],
          ['delete_lead', { id: 'l' }],
        ][verb] as [string, object]
        expect(twin.act(`crm_${action}`, input)).toEqual(act(`crm_${action}`, input))
      }
      const rows = recordsOf(world, 'crm.Deal').list(world)
      for (const { amount, discount } of rows)
        expect([Number(amount) >= 0, Number(amount) + Number(discount)]).toEqual([true, 1000])
      for (const { stage, discount } of rows) reached.add(stage).add(discount ? 'discounted' : 'whole')
      const isCustomer = recordsOf(world, 'crm.Lead').get(world, 'l').status === 'customer'
      expect(isCustomer).toBe(rows.some(({ stage }) => stage === 'won'))
      expect(twin.sim.hash()).toBe(sim.hash())
    })
    await fc.assert(property, { seed: 7, numRuns: 4, unbiased: true })
    expect([...reached]).toEqual(expect.arrayContaining(['won', 'lost', 'discounted']))
  })
})

describe('a profile', () => {
  const BANK = `
service: bank
entities:
  Account:
    id: number
    fields: { holder: person!, cents: { type: integer, default: 500, min: 0, readonly: true }, flags: list of text }
    visible: { any: [{ $record.holder: $me.handle }, { $me.handle: bob }] }
    enrol: { each: staff, set: { holder: $person.handle } }
  Card:
    fields: { account: { type: Account!, onDelete: cascade }, frozen: { type: boolean, default: false } }
  Transfer:
    id: uuid
    fields: { from: { type: Account, onDelete: clear }, to: integer!, cents: integer! }
    operations: [get]
operations:
  list_accounts: { list: Account, paging: { size: n, page: p }, reply: { rows: $items, total: $total, next: $next } }
  send:
    create: Transfer
    cents: $record.cents
    require: [{ that: { $record.cents: { above: 0 } }, else: send more than $record.cents, status: 422 }]
    effects:
      - { update: Account, id: $record.to, add: { cents: $record.cents } }
      - { update: Account, id: $record.from, subtract: { cents: $record.cents } }
      - { when: { $record.cents: { above: 99 } }, do: notes_create, input: { text: $me.name sent a lot }, name: note }
    reply: { id: $record.id, note: $note }
  freeze_account:
    update: Account
    fields: []
    add: { flags: frozen }
    effects: [{ update: Card, whose: account, set: { frozen: true } }]
`

  test('hides records from lists, counts, gets and references, but not from its own effects', async () => {
    const { call, act } = await running(BANK)
    expect(call('bank_list_accounts')).toMatchObject({ rows: [{ holder: 'ann' }], total: 1, next: null })
    expect(call('bank_list_accounts', { n: 1 }, 'bob')).toMatchObject({ total: 2, next: 2 })
    expect(act('bank_get_account', { id: 2 }).reason).toBe('there is no account 2')
    expect(act('bank_send', { from: 2, to: 1, cents: 5 }).reason).toBe('from: there is no account 2')
    expect(call('bank_send', { from: 1, to: 2, cents: 5 }).note).toBeNull()
    expect(call('bank_list_accounts', { n: 1, p: 2 }, 'bob').rows).toMatchObject([{ id: 2, cents: 505 }])
  })

  test('does all of an operation or none, and can call another service', async () => {
    const { call, act, world } = await running(BANK)
    expect(act('bank_send', { from: 1, to: 2, cents: 501 }).status).toBe('refused')
    expect(act('bank_send', { from: 1, to: 2, cents: -5 })).toMatchObject({
      reason: 'send more than -5',
      details: { status: 422 },
    })
    expect(recordsOf(world, 'bank.Transfer').count(world)).toBe(0)
    expect(recordsOf(world, 'bank.Account').list(world)).toMatchObject([{ cents: 500 }, { cents: 500 }])
    expect(call('bank_send', { from: 1, to: 2, cents: 250 }).note).toMatchObject({ text: 'ann sent a lot' })
    expect(world.law.spent(world.law.actor('ann') as never).money).toBe(2.5)
  })

  test('changes, deletes and clears the records that refer to one', async () => {
    const { call, act } = await running(BANK)
    const [mine, his] = [call('bank_create_card', { account: 1 }), call('bank_create_card', { account: 2 }, 'bob')]
    const { id } = call('bank_send', { from: 1, to: 2, cents: 5 })
    call('bank_freeze_account', { id: 1 })
    expect(call('bank_freeze_account', { id: 1 }).flags).toEqual(['frozen'])
    expect(call('bank_list_cards').data).toEqual([{ ...mine, frozen: true }, his])
    call('bank_delete_account', { id: 1 })
    expect(act('bank_get_card', { id: mine.id })).toMatchObject({ rule: 'not-found' })
    expect(call('bank_get_transfer', { id })).toMatchObject({ from: null, cents: 5 })
  })

  test("treats a caller's text as text", async () => {
    const { call, world, lead, deal } = await pipeline()
    call('crm_update_lead', { id: lead.id, company: '$me.email (.*' })
    expect(call('crm_list_leads', { query: '(.*' }).data).toMatchObject([{ company: '$me.email (.*' }])
    expect(call('crm_create_note', { deal: deal.id, text: '$now' }).text).toBe('$now')
    expect(recordsOf(world, 'crm.Note').count(world)).toBe(1)
  })

  test("meets reality's faults", async () => {
    const { call, lead } = await pipeline({ reality: { information: { incompleteness: 100 } } })
    call('crm_update_lead', { id: lead.id, company: 'Berg', source: 'web', owner: 'ann' })
    const { company, source, owner } = call('crm_get_lead', { id: lead.id })
    expect([company, source, owner].filter(value => value === null)).toHaveLength(1)
  })

  test('that calls itself in a circle is refused', async () => {
    const text =
      'service: a\nentities: { B: { fields: {} } }\noperations: { go: { create: B, effects: [{ do: a_go }] } }'
    expect((await running(text)).act('a_go').reason).toMatch(/more than 8 deep/)
  })
})

describe('a fault in a profile is given with its line', () => {
  test.each([
    ['company: text', 'company: txet', /unknown type "txet".*did you mean "text"/],
    ['lead: Lead!', 'lead: Leed!', /did you mean "Lead"/],
    ['lead: Lead!', 'lead: list of Lead', /a list cannot refer to records/],
    ['company: text', 'status: text', /`states` already gives this field/],
    ['company: text', 'constructor: text', /JavaScript reserves it/],
    ['filters: [source]', 'filter: [source]', /unknown key "filter".*did you mean "filters"/],
    ['filters: [source]', 'filters: [origin]', /unknown field "origin"/],
    ['proposal: [won, lost]', 'proposal: [wonn, lost]', /unknown state "wonn"/],
    ['default: 0, min: 0', 'default: -1, min: 0', /discount.default: .*>=0/],
    ['to: won', 'to: discovery', /no move of Deal leads to discovery/],
    ['from: [proposal]', 'order: newest', /does not go with `update`/],
    ['from: [proposal]', 'get: Deal', /found both get and update/],
    ['dollars: $input.dollars\n', 'dollars: $input.cents\n', /unknown key of \$input: "cents"/],
    ['$linked.lead.status', '$linked.lead.stage', /unknown key of \$linked.lead: "stage"/],
    ['status: customer }', 'status: client }', /effects\[0\].set.status/],
    ['set: { closed_at: $now }', 'http: POST /deals/{deal}/win', /unknown argument "deal"/],
    ['set: { closed_at: $now }', 'http: GET /deals/{id}', /get_deal already answers/],
    ['set: { closed_at: $now }', 'http: /win', /expected a route such as/],
    ['do: seed_lead', 'do: seed_led', /unknown operation "seed_led"/],
    ['name: $me.name, ', '', /seed_lead needs name/],
  ])('%s, written as %s', (right, wrong, message) => {
    const parse = () =>
      parseProfile(
        CRM.replace(right, () => wrong),
        { name: 'crm.yaml' },
      )
    expect(parse).toThrow(message)
    if (!wrong.startsWith('get:'))
      expect(parse).toThrow(`crm.yaml: line ${CRM.slice(0, CRM.indexOf(right)).split('\n').length}: `)
  })
})
