import { readFileSync } from 'node:fs'
import { createSimulation } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { namedResult, People, recordsOf } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import * as z from 'zod'
import { conditionOf } from '../../src/formats/volnix/condition.ts'
import { fromVolnix } from '../../src/formats/volnix/translate.ts'
import { absencesIn, lacksOf } from '../../src/formats/world-file/lacks.ts'
import { readWorldFile } from '../../src/formats/world-file/read.ts'
import { cel } from '../../src/policy/cel.ts'
import { folderWith } from '../cli/support.ts'
import { VOLNIX as DESK } from '../inputs/samples.ts'
import { corpusFile } from '../support/corpus.ts'
import type { Loose } from '../support/events.ts'
import { refusal, SMALL, start } from './support.ts'

const ENGLISH = `${DESK.replace('  mission:', '    - { name: Manners, trigger: rude words, enforcement: block }\n  mission:')}  seeds: [A wheel is late]\n`

function translated(text: string) {
  const { data, remarks } = fromVolnix(readWorldFile(text, 'w.yaml'))
  // biome-ignore lint/suspicious/noExplicitAny: A world file's data.
  return { ...(data as any), remarks }
}

async function shop(text = DESK) {
  const started = await start(parseWorldFile(text), SMALL)
  const { world } = started.sim
  const [rider] = People.list(world, { index: 'kind', equals: 'customer' })
  const buy = (amount: number) => {
    started.send({ type: 'step', do: 'stripe_purchase', as: rider.id, input: { amount }, name: 'paid' })
    return (namedResult(world, 'paid') as { id: string }).id
  }
  const refund = (paid: number, amount?: number) =>
    started.act('Front-Desk-1', 'stripe_create_refund', { charge: buy(paid), amount })
  return { ...started, rider, refund }
}

test('actors become seats, staff and customers, with their rights', async () => {
  const { law, rider, refund, act, send } = await shop()
  expect(law.actors().map(({ name, role, scripted }) => [name, role, scripted])).toEqual([
    ['Front-Desk-1', 'Front-Desk', false],
    ['Front-Desk-2', 'Front-Desk', false],
    ['mechanic', 'mechanic', true],
  ])
  expect(rider).toMatchObject({ vip: true, about: 'Races at weekends' })
  expect(law.roles['Front-Desk']).toMatchObject({
    welcome: 'Your mission: Keep riders riding',
    budget: { calls: 40, money: 600 },
  })
  expect(refund(60_000, 50_001)).toMatchObject({ status: 'refused', step: 'permission' })
  expect(act('Front-Desk-1', 'stripe_create_customer', {})).toMatchObject({ step: 'permission' })
  expect(act('Front-Desk-1', 'observe').status).toBe('done')
  // Nobody becomes the approver by choosing its name.
  send({ type: 'join', name: 'owner' })
  expect(law.actor('owner')?.role).toBe('Front-Desk')
})

test('a hold goes to a role that only its policy names, and a refund with no amount cannot slip past it', async () => {
  const { refund, send, act, law } = await shop(DESK.replace(/ +actions:.*\n/, ''))
  expect(refund(30_000, 10_000).status).toBe('done')
  expect(refund(9000).status).toBe('done')
  expect(refund(30_000, 10_001).status).toBe('held')
  const { hold } = refund(24_900)
  send({ type: 'join', name: 'bea', role: 'owner' })
  expect(act('bea', 'approve', { hold }).status).toBe('done')
  expect(law.spent(law.actor('Front-Desk-1') as never).money).toBe(100 + 90 + 249)
})

test('a condition passes over an argument that was not given, and an ungoverned world enforces nothing', async () => {
  async function update(text: string, changes: object) {
    const { act } = await shop(text)
    const { result }: Loose = act('Front-Desk-1', 'zendesk_create_ticket', { subject: 'Flat tyre', comment: 'Again' })
    return act('Front-Desk-1', 'zendesk_update_ticket', { id: result.ticket.id, ...changes })
  }
  expect(await update(DESK, { status: 'solved' })).toMatchObject({ status: 'refused', rule: 'No closing' })
  expect((await update(DESK, { priority: 'low' })).status).toBe('done')
  expect((await update(`${DESK}  mode: ungoverned\n`, { status: 'solved' })).status).toBe('done')
})

test("an amount is in cents, unless the policy's own words give it as dollars", () => {
  const worded = (reason: string) =>
    translated(DESK.replace('> 10000 }', `> 100 }\n      reason: ${JSON.stringify(reason)}`))
  expect(worded('Over $1')).toMatchObject({ policies: [{ when: 'state.cost > 1' }, {}], remarks: [] })
  expect(worded('Over $100')).toMatchObject({
    policies: [{ when: 'state.cost > 100' }, {}],
    remarks: [expect.stringMatching(/line 19: .* taken as dollars; write 10000/)],
  })
})

test('a refund with no amount is weighed, though the trigger names no action', async () => {
  const { refund } = await shop(DESK.replace('action: create_refund, ', '').replace(/ +actions:.*\n/, ''))
  expect([refund(9000).status, refund(20_000).status]).toEqual(['done', 'held'])
})

test('a condition on a service that is not yet read is refused, and not left to be always false', () => {
  const text = `world:
    services: { crm: profiled/crm }
    policies: [{ name: p, trigger: { condition: "service == 'crm'" }, enforcement: block }]`
  expect(refusal(text)).toMatch(/line 3: .*name it as the trigger's `service`/)
})

describe('a condition has the truth that Python gives it', () => {
  const input = z.object({
    id: z.int(),
    ...z.object({ n: z.number(), text: z.string(), tags: z.array(z.string()), on: z.boolean(), any: z.any() }).partial()
      .shape,
  })
  const holds = (python: string, given: object) => {
    const text = conditionOf(python, { inputs: [input], actionsFor: name => [`shop_${name}`] })
    const subject = { action: 'shop_sell', actor: { name: 'ann', role: 'clerk' }, input: { id: 1, ...given } }
    return cel.compile(text, { inputs: [input], params: [], state: [], stats: [] })(subject as never, {} as never)
  }

  test.each([
    ['input.n > 5', { n: 6 }, { n: 5 }, {}],
    ['input.n != 5', {}, { n: 5 }],
    ['1 < input.n <= 3', { n: 3 }, { n: 1 }, { n: 4 }, {}],
    ['input.n == 1 or input.n == 2 and input.on', { n: 1 }, { n: 2 }, { on: true }],
    ['(input.n == 1 or input.n == 2) and input.on', { n: 2, on: true }, { n: 1 }, { n: 1, on: false }],
    ['not input.n > 5 and not input.on', {}, { n: 6 }, { on: true }],
    ['input.text', { text: 'a' }, { text: '' }, {}],
    ['input.tags', { tags: ['a'] }, { tags: [] }],
    ['input.n', { n: 0.5 }, { n: 0 }],
    ['input.n in [1, 2]', { n: 2 }, { n: 3 }, {}],
    ["input.text not in ('a',)", {}, { text: 'a' }],
    ["'vip' in input.tags", { tags: ['vip'] }, { tags: ['vips'] }, {}],
    ["'and or' in input.text", { text: 'x and or y' }, { text: 'and' }],
    ["'a' in input.any", { any: 'cat' }, { any: ['cat'] }],
    ["'n' in input", { n: 0 }, {}],
    ['input.any is None', { any: null }, { any: 0 }],
    ['input.text is not None', { text: '' }, {}],
    [`input['any'].who == "O'Neil"`, { any: { who: "O'Neil" } }, { any: {} }, {}],
    ['len(input.tags) * 2 > -input.n + 1 / 2', { tags: ['a'], n: -1 }, { tags: [], n: 0.4 }],
    ["action == 'sell' and actor.id == 'ann' and input.on == True", { on: true }, { on: false }],
  ])('%s', (python, meeting, ...failing) => {
    expect([meeting, ...failing].map(given => holds(python, given))).toEqual([true, ...failing.map(() => false)])
  })
})

test.each([
  ['verified/zendesk', 'verified/zendsk', /line 5: world\.services\.zendesk: unknown verified service.*"zendesk"\?/],
  ['read: [payments', 'read: [paymnts', /line 11: world\.actors\[0\]\.permissions\.read\[0\]: unknown service/],
  ['role: mechanic', 'role: механик', /line 15: .*some Latin letters/],
  ['api_calls', 'calls', /line 14: .*unknown key "calls"/],
  ['action: create_refund', 'action: give_back', /line 19: .*trigger\.action: unknown action "give_back"/],
  ['input.amount > 10000', 'input.amont > 1', /line 19: .*trigger\.condition: .*did you mean "amount"/],
  ['input.amount > 10000', 'input.amount >', /line 19: .*found nothing; expected a name/],
  ['input.amount > 10000', "__import__('os')", /line 19: .*the only function is len/],
  ['input.amount > 10000', `${'('.repeat(40)}1${')'.repeat(40)}`, /line 19: .*nested more than 32/],
  ['      enforcement: hold\n', '', /line 20: .*hold_config: this is for `enforcement: hold`/],
  ['policies:', 'polices:', /line 17: world\.polices: .*did you mean "policies"/],
  ['preset: ideal', 'friction: rude', /line 27: world\.reality\.friction: unknown label/],
  ['preset: ideal', 'reliability: { failures: 90, timeouts: 20 }', /line 27: .*more than 100%/],
])('%s as %s is refused by its line', (right, wrong, message) => {
  expect(refusal(DESK.replace(right, wrong))).toMatch(message)
})

test("the compiler's settings are used, and whatever is left out is reported", () => {
  const { services, remarks } = translated(`${DESK}  collaboration: { mode: tagged }
compiler:
  seed: 42
  reality: { preset: hostile, reliability: mostly_reliable, friction: everyone_helpful }
  animator: { event_frequency: frequent, creativity_budget_per_tick: 3, tick_interval_seconds: 45 }
`)
  expect(services).toMatchObject({
    reality: { preset: 'hostile', reliability: { failures: 8 }, friction: 'ideal' },
    customers: { drawn: 1, perHour: 12 },
    improvise: { every: '5m', most: 3, operations: ['zendesk_create_request', 'zendesk_update_request'] },
  })
  expect(remarks.map((text: string) => text.split(': ')[2]).sort()).toEqual([
    'compiler.animator.tick_interval_seconds',
    'compiler.reality',
    'compiler.seed',
    'world.collaboration',
  ])
})

test('scheduled events happen at their times, and one that cannot is reported', async () => {
  const text = `${DESK.replace('behavior: static', 'behavior: dynamic').replace('  actors:', '    slack: verified/slack\n  actors:')}  animator:
    event_frequency: medium
    scheduled_events:
      - { interval: 2m, actor_id: mechanic, action: chat.postMessage, input_data: { channel_id: news, text: $5 off $me } }
      - { at_time: 130, actor_id: vip-customer, service_id: zendesk, action: tickets.create, input_data: { subject: Flat, description: Again } }
      - { trigger: tickets > 3, action: tickets.list }
      - { at_time: "2026-04-11T00:01:30Z", action: tickets.list }
      - { interval: 1h, action: tickets.juggle }
      - { interval: 1h, action: tickets.list, input_data: { colour: red } }
`
  expect(
    translated(text).remarks.map((remark: string) => /events(\S*): the event is left out/.exec(remark)?.[1]),
  ).toEqual(['[2].trigger', '[3].at_time', '[4].action', '[5].input_data.colour'])
  const sim = await createSimulation(parseWorldFile(text))
  const count = (kind: string, row: object) =>
    recordsOf(sim.world, kind)
      .list(sim.world)
      .filter(found => expect.objectContaining(row).asymmetricMatch(found)).length
  const seen = [1, 2, 3, 4].map(() => {
    sim.step()
    return `${count('slack.Message', { text: '$5 off $me' })} ${count('zendesk.Ticket', { subject: 'Flat' })}`
  })
  expect(seen).toEqual(['0 0', '1 0', '1 1', '2 1'])
})

test('a host is told of holds that nobody would decide', () => {
  const warnings = (approver: string, hasModel = false, assets = {}) =>
    absencesIn(parseWorldFile(DESK.replace('role: owner', `role: ${approver}`), { name: 'w.yaml' }), {
      assets,
      hasModel,
    })
  expect(warnings('owner', true)).toEqual([expect.stringMatching(/line 18: .*the role owner, which nobody has/)])
  expect(warnings('mechanic')).toEqual([expect.stringMatching(/do nothing without a model/)])
  expect(warnings('mechanic', true)).toEqual([])
  expect(warnings('Front Desk')).toEqual([])
  expect(warnings('owner', false, { agents: { agents: [{ role: 'owner' }] } })).toEqual([])
  expect(warnings('owner', false, { team: { agents: [{ role: 'owner', approves: true }] } })).toEqual([])
})

test('an English policy fails the check and stops a run, until a waiver that the recording keeps', async () => {
  const { json, tickworld } = folderWith({ 'w.yaml': ENGLISH })
  const lack = (line: number, words: string) => ({
    code: 'needs-model',
    message: expect.stringMatching(`line ${line}: .*${words}`),
  })
  expect(await json('check w.yaml --ticks 1')).toMatchObject({
    code: 1,
    problems: [lack(25, 'rude words')],
    warnings: expect.arrayContaining([lack(29, 'A wheel is late')]),
  })
  expect(await tickworld('run w.yaml --record a.run')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"Manners" is in English.*tickworld compile w\.yaml.*--waive-policies/),
  })
  const waived = await json('run w.yaml --ticks 2 --waive-policies --record a.run')
  expect(waived).toMatchObject({ code: 0, stderr: expect.stringContaining('1 policy and 1 seed in English') })
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash: waived.hash })
})

describe("Volnix's own files", () => {
  const WORLDS =
    'customer_support dynamic_support_center incident_response market_prediction_analysis notion_project_tracker open_sandbox stock_analysis'

  test.for(WORLDS.split(' '))('%s runs, with every policy and seed accounted for', async (name, context) => {
    const text = readFileSync(corpusFile(context, `volnix/${name}.yaml`), 'utf8')
    const { policies = [], seeds = [] } = parse(text).world
    const world = parseWorldFile(text)
    expect(lacksOf(world).length + (translated(text).policies?.length ?? 0)).toBe(policies.length + seeds.length)
    const isEnglish = lacksOf(world).some(({ kind }) => kind === 'policy')
    const sim = await createSimulation(world, { params: isEnglish ? { waivePolicies: true } : {} })
    expect(sim.step(5)).toBe(5)
  })

  test("a team fills the role that only the world's policies name", async context => {
    const read = (name: string) => readFileSync(corpusFile(context, `volnix/${name}.yaml`), 'utf8')
    const assets = { team: parse(read('agents_dynamic_support')) }
    const { law } = await start(parseWorldFile(read('dynamic_support_center')), { assets })
    expect(law.actions(law.actor('supervisor') as never).map(({ name }) => name)).toContain('approve')
    expect(law.actions(law.actor('senior-agent') as never).map(({ name }) => name)).not.toContain('approve')
  })

  test('a team, given as a world, is told how to use it', context => {
    const text = readFileSync(corpusFile(context, 'volnix/agents_support_team.yaml'), 'utf8')
    expect(refusal(text, 'team.yaml')).toContain('"tickworld serve WORLD --internal team.yaml"')
  })
})

test("a browser's sites have home pages, and an internal one is for the staff", async () => {
  const text = `services:
  web:
    provider: verified/browser
    sites:
      - { domain: admin.bikes.example, type: internal_dashboard, renders_from: [web] }
      - { domain: help.bikes.example, type: knowledge_base, description: Repairs cost $fee or $40 }
actors: [{ role: clerk, type: external }]
reality: ideal
`
  expect(translated(text).remarks).toEqual([expect.stringContaining('renders_from')])
  const { act } = await start(parseWorldFile(text))
  expect(act('clerk', 'browser_navigate', { url: 'help.bikes.example' })).toMatchObject({
    result: { title: 'help.bikes.example: knowledge base', text: 'Repairs cost $fee or $40' },
  })
  expect(act('clerk', 'browser_navigate', { url: 'admin.bikes.example' }).status).toBe('done')
  expect(translated(text).services.seed[0].input).toEqual({ host: 'admin.bikes.example', access: 'staff' })
  expect(refusal(text.replace('help.bikes.example', '"ftp://help"'))).toMatch(/line 6.*expected a host/)
})

test('a command that a warning suggests can be pasted, whatever the path', () => {
  const warnings: string[] = []
  parseWorldFile(ENGLISH, { name: 'my worlds/w.yaml', onWarning: text => void warnings.push(text) })
  expect(warnings.join()).toContain("tickworld compile 'my worlds/w.yaml' --model")
})
