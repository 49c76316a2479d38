import { replay } from 'tickworld/runs'
import { slack } from 'tickworld/services'
import { expect, test } from 'vitest'
import { CONTENTS, DELIVERABLES } from '../../systems/services/teams/deliverable.ts'
import { badReplies, type MockCall } from '../minds/mock-model.ts'
import { desk } from './desk.ts'
import { deciding, diligent, isConclusion, modelled, nameIn, newsIn, post, teamOf, teamWorld } from './team.ts'

const withSlack = { packs: [desk, slack] }
const callsOf = (calls: MockCall[], name: string) => calls.filter(call => nameIn(call) === name)
/** A lead that reads for ever, four calls at a time. */
const restless = (call: MockCall) =>
  isConclusion(call) ? undefined : deciding(call, ...Array(4).fill(['desk_get', { id: 1 }]))

test.for([
  ['its own channel', {}, 'team_post'],
  ['Slack', withSlack, 'slack_post_message'],
] as const)('a team of three works through %s, and the run ends with its deliverable', async ([, setting, action]) => {
  const { deliverable, phases, of, mock, sim, report } = await modelled(teamWorld(teamOf(3), setting))
  expect(phases).toEqual([
    'monitor: the lead has spoken to the team',
    'conclude: the lead chose to',
    'done: the synthesis is in',
  ])
  expect(deliverable).toMatchObject({ type: 'synthesis', by: 'boss', author: 'model', tick: sim.tick })
  expect(deliverable?.content).toEqual(mock.calls.at(-1)?.reply)
  expect(of('team.deliverable')).toEqual([deliverable])
  expect(report.ending).toBe('stopped')
  expect(of('action').filter(call => call.action === action)).toHaveLength(3)
  expect(sim.metrics().fallbacks).toBe(0)
  // Once on being asked, and once on reading.
  expect(callsOf(mock.calls, 'hand-1')).toHaveLength(2)
  expect(mock.calls.at(-1)?.prompt).toMatch(/hand-1.*It is Job 1 of the boiler.*hand-2.*It is Job 2 of the boiler/s)
  expect(JSON.stringify(mock.calls[0].schema)).not.toContain('team_deliver')
})

test('what a member reads is in no other prompt until it is posted, and then only in those that it reaches', async () => {
  const { mock } = await modelled(teamWorld(teamOf(3), withSlack))
  const knowing = mock.calls.filter(({ prompt }) => prompt.includes('Job 1 of'))
  expect(knowing.map(nameIn)).toEqual(['hand-1', 'boss', 'boss'])
  expect(newsIn(knowing[1])).toContain('hand-1 wrote in #team')
})

test.for([{}, withSlack])('a post wakes only those whom it calls', async setting => {
  const reply = (call: MockCall) =>
    nameIn(call) === 'boss' && call.prompt.includes('"phase":"delegate"')
      ? deciding(call, post(call, 'Over to you, @hand-2.'))
      : diligent(call)
  const { mock, phases } = await modelled(teamWorld(teamOf(4), setting), { reply })
  expect(new Set(mock.calls.map(nameIn))).toEqual(new Set(['boss', 'hand-2']))
  expect(phases.slice(1, 3)).toEqual(['gather: the team has gone quiet', 'conclude: the findings are gathered'])
  expect(mock.calls.at(-1)?.prompt).toContain('Those who told you nothing: hand-1, hand-3')
})

test('thirty members cost two calls each, all reach the deliverable, and no prompt grows with what they write', async () => {
  const reply = (call: MockCall) => {
    const [, title] = /"title":"([^"]*)"/.exec(newsIn(call)) ?? []
    return title ? deciding(call, post(call, `It is ${title}. ${'And so on. '.repeat(350)}`)) : diligent(call)
  }
  const route = { contextTokens: 200_000 }
  const { mock, deliverable } = await modelled(teamWorld(teamOf(30), withSlack), { reply }, { route })
  expect(deliverable?.author).toBe('model')
  expect(mock.calls).toHaveLength(2 * 29 + 3)
  for (let job = 1; job < 30; job++) expect(mock.calls.at(-1)?.prompt).toContain(`It is Job ${job} of`)
  expect(Math.max(...mock.calls.map(({ prompt }) => prompt.length))).toBeLessThan(30_000)
})

test.for(DELIVERABLES)('the lead hands in a %s of that shape', async type => {
  const { deliverable } = await modelled(teamWorld(teamOf(3, { deliverable: 'decision' }), { deliverable: type }))
  expect(deliverable).toMatchObject({ type, author: 'model' })
  const fitting = DELIVERABLES.filter(other => CONTENTS[other].safeParse(deliverable?.content).success)
  expect(fitting).toEqual([type])
})

test('bad replies cost decisions but not the run, which replays exactly with no call', async () => {
  const world = teamWorld(teamOf(6), withSlack)
  const { mock, store, sim, deliverable } = await modelled(world, {
    fault: badReplies,
  })
  expect(mock.calls.filter(({ fault }) => fault).length).toBeGreaterThan(0)
  expect(deliverable).toBeDefined()
  const sent = mock.calls.length
  expect(await replay(world, store)).toMatchObject({ verified: true, hash: sim.hash() })
  expect(mock.calls).toHaveLength(sent)
})

test('if the model cannot write the deliverable, the reports are assembled and labelled as scripted', async () => {
  const { deliverable } = await modelled(teamWorld(teamOf(3, { deliverable: 'prediction' })), {
    fault: call => (isConclusion(call) ? 'prose' : undefined),
  })
  expect(deliverable).toMatchObject({ author: 'scripted', content: { prediction: null, confidence: null } })
  expect(deliverable?.content.evidence).toEqual([
    { source: 'hand-1', finding: 'It is Job 1 of the boiler.' },
    { source: 'hand-2', finding: 'It is Job 2 of the boiler.' },
  ])
})

test('a model that never answers well gives no deliverable', async () => {
  const { deliverable, phases, sim } = await modelled(teamWorld(teamOf(3, { deadline: 20 })), { fault: () => 'prose' })
  expect(deliverable).toBeUndefined()
  expect(phases.at(-1)).toBe('failed: nobody found anything to report')
  expect(sim.tick).toBeLessThanOrEqual(20)
})

test.for([
  ["the lead's budget of calls", { api_calls: 21 }, {}],
  ["the lead's budget of time", { time_seconds: 900 }, {}],
  ["the lead's budget for models", { llm_spend: 0.05 }, { route: { price: { input: 2, output: 2 } } }],
  ['time', {}, { ticks: 15 }],
] as const)(
  'a lead that would go on for ever is warned, and concludes before %s runs out',
  async ([what, budget, run]) => {
    const { phases, deliverable, mock } = await modelled(teamWorld(teamOf(3, {}, { budget })), { reply: restless }, run)
    expect(phases).toEqual([
      `gather: ${what} is running out`,
      `conclude: ${what} is running out`,
      'done: the synthesis is in',
    ])
    expect(deliverable?.author).toBe('model')
    expect(mock.calls.some(call => newsIn(call).includes('It is time to wind up'))).toBe(true)
  },
)

test('a member with no calls left stops thinking', async () => {
  const reply = (call: MockCall) => (nameIn(call) === 'boss' ? diligent(call) : restless(call))
  const { mock, of } = await modelled(teamWorld(teamOf(3, {}, {}, { budget: { api_calls: 8 } })), { reply })
  expect(callsOf(mock.calls, 'hand-1').length).toBeLessThanOrEqual(3)
  expect(of('action').filter(({ actor }) => actor === 'hand-1')).toHaveLength(8)
})

test('in a world that moves, the lead sleeps until something is new, and works to the deadline', async () => {
  const events = [{ name: 'burst', at: 30, steps: [{ do: 'desk_open', as: 'Cleo' }] }]
  const world = teamWorld(teamOf(3, { deadline: 60 }), { behaviour: 'dynamic', people: [{ name: 'Cleo' }], events })
  const { mock, phases } = await modelled(world, { reply: call => (isConclusion(call) ? undefined : deciding(call)) })
  expect(mock.calls.map(call => /Alert \(([\w-]+)\)/.exec(newsIn(call))?.[1])).toEqual([
    undefined,
    'news',
    'wind-up',
    undefined,
  ])
  expect(newsIn(mock.calls[1])).toContain('desk.Job 31, by Cleo')
  expect(phases[0]).toBe('gather: time is running out')
})

test('a lead whose last thought overdraws its budget for models still hands it in', async () => {
  const limit = 0.02
  const world = teamWorld(teamOf(3, {}, { budget: { llm_spend: limit } }))
  const reply = (call: MockCall) =>
    isConclusion(call)
      ? {
          title: 'Jobs',
          summary: 'Long. '.repeat(150),
          evidence: [{ source: 'boss', finding: 'None' }],
          conclusions: ['Done'],
          open_items: [],
        }
      : deciding(call, ['team_conclude'])
  const { deliverable, sim } = await modelled(world, { reply }, { route: { price: { input: 0, output: 100 } } })
  expect(sim.world.law.status('boss').budget.modelSpend?.used).toBeGreaterThan(limit)
  expect(deliverable?.author).toBe('model')
})
