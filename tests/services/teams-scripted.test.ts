import { createSimulation, type Outcome } from 'tickworld'
import { slack, stripe, type Team, zendesk } from 'tickworld/services'
import { checkWorld } from 'tickworld/testing'
import { describe, expect, test } from 'vitest'
import { CONTENTS, DELIVERABLES } from '../../systems/services/teams/deliverable.ts'
import { Standing } from '../../systems/services/teams/phases.ts'
import { roleOf } from '../../systems/services/teams/rights.ts'
import { actionsCalled } from '../../systems/services/teams/volnix-names.ts'
import { desk } from './desk.ts'
import { controls } from './support.ts'
import { scripted, teamOf, teamWorld } from './team.ts'

const boss = { playbook: [{ say: 'Off you go.', wait: 'team' as const }] }
const reader = {
  playbook: [{ wait: 'message' as const }, { do: 'desk_get', input: { id: 2 }, note: 'Job 2 is "$result.title".' }],
}
const readers = (more: Partial<Team> = {}, lead = {}) => teamOf(3, more, { ...boss, ...lead }, reader)
const findings = (run: Awaited<ReturnType<typeof scripted>>) =>
  run.deliverable?.content.evidence.map(({ source, finding }) => `${source}: ${finding}`)

describe('playbooks', () => {
  test.for(DELIVERABLES)('a scripted %s holds what was read, and no judgement', async type => {
    const run = await scripted(teamWorld(readers({ deliverable: type })))
    expect(run.deliverable).toMatchObject({
      type,
      author: 'scripted',
      content: { title: 'Find out what the jobs are.' },
    })
    expect(findings(run)).toEqual(['hand-1', 'hand-2'].map(name => `${name}: Job 2 is "Job 2 of the boiler".`))
    const { title, summary, evidence, ...judgements } = CONTENTS[type].parse(run.deliverable?.content)
    expect(Object.values(judgements).flat().filter(Boolean)).toEqual([])
    expect(run.sim.stopped).toBe(true)
  })

  test("the lead's conclusion fills in parts from what it read", async () => {
    const lead = {
      playbook: [{ do: 'desk_get', input: { id: 7 }, name: 'job' }],
      conclusion: { decision: 'Do $job.title first', rationale: '$job.nothing' },
    }
    const { deliverable } = await scripted(teamWorld(readers({ deliverable: 'decision', deadline: 12 }, lead)))
    expect(deliverable?.content).toMatchObject({ decision: 'Do Job 7 of the boiler first', rationale: null })
  })

  test.for([
    [true, 'ann', 'yielded'],
    [true, 'hand-1', 'done'],
    [false, 'ann', 'done'],
  ] as const)('with yields %s, a team that %s joins ends as %s', async ([yields, name, phase]) => {
    const sim = await createSimulation(teamWorld(readers({ yields, deadline: 12 })))
    sim.input({ type: 'join', name, role: 'hand', takeOver: name !== 'ann' })
    sim.step(20)
    expect([sim.world.resource(Standing).phase, sim.stopped]).toEqual([phase, phase === 'done'])
  })

  test('steps pass the law: a hold is waited for and decided, and refusals are reported', async () => {
    const finish = { do: 'desk_finish', input: { id: '$n', dollars: '$item' }, name: 'done' }
    const clerk = {
      role: 'clerk',
      permissions: { read: 'all' as const, write: ['desk'], actions: { finish: { max_dollars: 500 } } },
      playbook: [
        { do: 'desk_get', input: { id: 1 }, name: 'job' },
        { each: '$prices.list', when: { $item: { above: 0 } }, steps: [{ ...finish, note: 'Paid $item.' }] },
      ],
    }
    const lead = { role: 'boss', ...boss, approves: { '$hold.input.dollars': { below: 100 } } }
    const prices = { ...desk.operations.get, backstage: true, handler: () => ({ list: [5, 60, 0, 200, 900] }) }
    const run = await scripted(
      teamWorld(
        { mission: 'Pay', agents: [lead, clerk] },
        {
          packs: [{ ...desk, operations: { ...desk.operations, prices } }],
          seed: [
            { do: 'desk_open', times: 5 },
            { do: 'desk_prices', input: { id: 1 }, name: 'prices' },
          ],
          law: {
            policies: [{ name: 'dear', on: 'desk_finish', when: 'input.dollars > 50', effect: 'hold', to: 'boss' }],
          },
        },
      ),
    )
    expect(findings(run)).toEqual([
      expect.stringMatching(/^boss: Approved clerk's desk_finish .*60/),
      expect.stringMatching(/^boss: Rejected clerk's desk_finish .*200/),
      'clerk: Paid 5.',
      'clerk: Paid 60.',
      expect.stringMatching(/^clerk: desk_finish ended as rejected/),
      expect.stringMatching(/^clerk: desk_finish was refused: .*at most 500/),
    ])
    expect(run.sim.world.law.spent('clerk').money).toBe(65)
  })

  test('a playbook that repeats goes on until the team winds up', async () => {
    const hands = { playbook: [{ do: 'desk_get', input: { id: 1 }, note: 'Looked at $now.' }], repeat: 10 }
    const run = await scripted(teamWorld(teamOf(2, { deadline: 50 }, boss, hands)))
    expect(run.phases[1]).toBe('gather: time is running out')
    expect(findings(run)?.length).toBeGreaterThanOrEqual(4)
    expect(run.sim.tick).toBeLessThanOrEqual(50)
  })

  test('a team whose every action is blocked hands in nothing', async () => {
    const run = await scripted(teamWorld(readers(), { law: { policies: [{ name: 'no', effect: 'block' }] } }))
    expect(run.deliverable).toBeUndefined()
    expect(run.phases.at(-1)).toMatch(/^failed: /)
  })

  test('reads and reports get through outages, and the run restores exactly', async () => {
    const world = teamWorld(teamOf(12, {}, boss, reader), { packs: [desk, slack], reality: 'messy' })
    const run = await scripted(world)
    expect(run.of('action').filter(({ outcome }) => outcome.status === 'refused').length).toBeGreaterThan(0)
    expect(findings(run)?.filter(finding => finding.includes('boiler')).length).toBeGreaterThanOrEqual(10)
    expect((await checkWorld(world, { ticks: 20 })).problems).toEqual([])
  })

  test('with neither a model nor a playbook the world runs on, and an agent in its place can lead', async () => {
    const { act, send, sim } = controls(await createSimulation(teamWorld(teamOf(3, { deadline: 5 }))))
    expect(sim.step(10)).toBe(10)
    send({ type: 'join', name: 'boss', role: 'boss', takeOver: true })
    const work = { type: 'synthesis', title: 'T', summary: 'S', conclusions: [], open_items: [], evidence: [] }
    expect(act('team_deliver', work, 'hand-1')).toMatchObject({ step: 'permission' })
    expect(act('team_deliver', { ...work, title: '' }, 'boss')).toMatchObject({ step: 'input' })
    const { events } = send({ type: 'act', actor: 'boss', action: 'team_deliver', input: work })
    expect(events.find(({ type }) => type === 'team.deliverable')?.data).toMatchObject({ author: 'outside' })
    expect(sim.stopped).toBe(true)
  })

  test.for([
    [{ do: 'desk_got' }, /agents\[0\]\.playbook\[0\]\.do: unknown action "desk_got".*desk_get/],
    [{ do: 'desk_get', input: { ID: 1 } }, /playbook\[0\]\.input\.ID: unknown argument/],
    [{ say: 'Hello $nobody' }, /playbook\[0\]\.say: unknown reference "nobody"/],
    [{ when: '$holds' }, /a step needs do/],
    [{ wait: 1, steps: [{ wait: 1 }] }, /wait: it belongs in one of the steps/],
  ] as const)('a bad step is refused at load: %j', ([step, message]) => {
    expect(() => teamWorld(teamOf(3, {}, { playbook: [step] }))).toThrow(message)
  })
})

describe('rights', () => {
  const packs = [stripe, zendesk, slack]

  test.for([
    ['create_refund', ['stripe_create_refund']],
    ['tickets.update', ['zendesk_update_ticket']],
    ['tickets.read', ['zendesk_get_ticket']],
    ['tickets.list', ['zendesk_list_tickets']],
    ['customers.read', ['zendesk_get_user']],
    ['chat.postMessage', ['slack_post_message']],
    ['conversations.history', ['slack_get_history']],
    ['constructor', []],
  ] as const)("Volnix's %s is %j", ([name, ours]) => {
    expect(actionsCalled(packs, name)).toEqual(ours)
  })

  test("Volnix's permissions and budgets make a role", () => {
    const permissions = {
      read: ['stripe', 'reddit'],
      write: ['tickets.update'],
      actions: { create_refund: { max_amount: 5000 } },
    }
    const budget = { api_calls: 1, world_actions: 2, llm_spend: 3, spend_usd: 4, time_seconds: 5 }
    expect(roleOf({ permissions, budget }, packs)).toEqual({
      read: ['stripe'],
      write: ['zendesk_update_ticket'],
      limits: { stripe_create_refund: { amount: { max: 5000 } } },
      budget: { calls: 1, actions: 2, modelSpend: 3, money: 4, seconds: 5 },
    })
    expect(() => roleOf({ permissions: { read: ['strip'] } }, packs)).toThrow(/permissions\.read\[0\]: .*"stripe"/)
    expect(() => roleOf({ permissions: { actions: { create_refund: { max_amont: 1 } } } }, packs)).toThrow(/"amount"/)
  })

  test('outside agents get what their file gives, and a stranger gets the first role', async () => {
    const agents = [
      { id: 'viewer', role: 'junior', permissions: { read: ['desk'] }, budget: { api_calls: 2 } },
      { role: 'admin', permissions: { read: 'all' as const, write: 'all' as const } },
    ]
    const { act, send, world } = controls(await createSimulation(teamWorld(undefined, { agents: { agents } })))
    send({ type: 'join', name: 'admin', takeOver: true })
    send({ type: 'join', name: 'stranger' })
    expect(world.law.actor('stranger')?.role).toBe('junior')
    const status = (outcome: Outcome) => (outcome.status === 'refused' ? outcome.step : outcome.status)
    expect(status(act('desk_finish', { id: 1 }, 'admin'))).toBe('done')
    for (const name of ['viewer', 'stranger'])
      expect(['desk_get', 'desk_finish', 'desk_get'].map(action => status(act(action, { id: 2 }, name)))).toEqual([
        'done',
        'permission',
        'budget',
      ])
  })

  test("a member takes the place of the world's actor of its name, and keeps its role's limits", async () => {
    const roles = { boss: { read: 'all', write: 'all', limits: { desk_finish: { dollars: { max: 1 } } } } } as const
    const team = teamOf(3, {}, { permissions: { write: ['desk'] } })
    const { act, world } = controls(
      await createSimulation(teamWorld(team, { staff: { boss: 'boss' }, law: { roles } })),
    )
    expect(world.law.actors().map(({ name }) => name)).toEqual(['boss', 'hand-1', 'hand-2'])
    expect(act('desk_get', { id: 1 }, 'boss')).toMatchObject({ step: 'permission' })
    expect(act('desk_finish', { id: 1, dollars: 2 }, 'boss')).toMatchObject({ rule: 'boss.limits.dollars' })
  })
})
