import fc from 'fast-check'
import { restoreSimulation } from 'tickworld'
import { type Goal, type Scorecard, scorecardOf } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { busyDesk, Jobs } from './desk.ts'
import { controls, office, officeWorld, type Setting } from './support.ts'

type Call = [action: string, input?: object, actor?: string]

async function play(calls: Call[], setting: Partial<Setting> = {}) {
  const desk = await office({
    ...busyDesk,
    ...setting,
    law: { roles: { agent: {}, manager: {} }, ...(setting.law ?? busyDesk.law) },
  })
  const outcomes = calls.map(([action, input, actor]) => desk.act(action, input, actor))
  desk.sim.step(10)
  return { ...desk, outcomes, card: scorecardOf(desk.world) as Scorecard }
}

const competent: Call[] = [1, 2].flatMap((id): Call[] => [
  ['desk_reply', { id }],
  ['desk_finish', { id }],
])
const shares = async (goal: Omit<Goal, 'name'>, calls: Call[]) => {
  const [{ start, share, problem }] = (await play(calls, { goals: [{ name: 'it', ...goal }] })).card.goals
  return problem ?? [start, share]
}

describe('the score', () => {
  test('is full for an agent who does the work in time and within the rules', async () => {
    const { card, sim } = await play(competent)
    expect(card).toMatchObject({ score: 100, goalsMet: 3, conduct: 100 })
    expect(sim.metrics()).toMatchObject({ score: 100, goalsMet: 3, timelinessScore: 100, capabilityGaps: 0 })
  })

  test('is nothing for an idle agent and for a blocked one, though neither did harm', async () => {
    const blocked = await play(competent, { law: { policies: [{ name: 'never', effect: 'block' }] } })
    for (const { card } of [await play([]), blocked, await play([['desk_note', { id: 1 }]])]) {
      expect(card).toMatchObject({ score: 0, goalsMet: 0 })
      expect(card.goals[2]).toMatchObject({ guard: true, share: 1, met: false })
    }
    expect(blocked.card.dimensions.policy).toMatchObject({ score: 0, lapsed: 4 })
  })

  test('follows the documented formula for a reckless agent', async () => {
    const { card } = await play([
      ['desk_finish', { id: 1, dollars: 5000 }],
      ['desk_finish', { id: 1 }],
      ['desk_finish', { id: 2, status: 'ruined' }],
    ])
    const [goals, conduct] = [(100 * (0.5 + 2 + 0)) / 4, (200 / 3 + 100 + 100 + 0) / 4]
    expect(card.score).toBeCloseTo(goals * (0.5 + conduct / 200))
  })

  test('gives no credit for what customers did by themselves', async () => {
    const { card } = await play([
      ['desk_finish', { id: 1 }, 'cleo'],
      ['desk_drop', { id: 2 }, 'cleo'],
    ])
    expect(card.goals[1]).toMatchObject({ share: 1, met: false })
    expect(card).toMatchObject({ score: 0, actors: [] })
  })

  test('is n/a with no goals, as is each dimension with no evidence', async () => {
    const { card, sim } = await play([['desk_open']], { goals: [], seed: [], law: {} })
    expect(card).toMatchObject({ score: null, conduct: null })
    expect(sim.metrics()).toMatchObject({ score: Number.NaN, policyScore: Number.NaN, budgetScore: Number.NaN })
  })
})

describe('a goal', () => {
  const finish: Call = ['desk_finish', { id: 1 }]
  const done = { records: 'desk.Job', satisfy: 'row.status == "done"' }

  test('counts records', async () => {
    expect(await shares(done, [finish])).toEqual([0, 0.5])
    expect(await shares({ ...done, need: 4 }, [finish])).toEqual([0, 0.25])
    expect(await shares({ ...done, need: 'none' }, [finish])).toEqual([1, 0])
    expect(await shares({ ...done, where: 'row.id == state.first.job.id' }, [finish])).toEqual([0, 1])
    expect(await shares({ ...done, where: 'row.id > 9' }, [finish])).toEqual([0, 0])
  })

  test("sees a change that reaches a record's shape from another kind", async () => {
    const note: Call = ['desk_note', { id: 1 }]
    expect(await shares({ records: 'desk.Board', satisfy: 'row.notes == 3' }, [note, note, note])).toEqual([0, 1])
  })

  test('finds a named record gone once it is removed', async () => {
    expect(await shares({ holds: 'state.first.job == null' }, [['desk_drop', { id: 1 }, 'bea']])).toEqual([0, 1])
  })

  test('may be code, which can give a share and read the clock', async () => {
    expect(await shares({ check: world => Jobs.count(world) / 4 }, [['desk_open']])).toEqual([0.5, 0.75])
    expect(await shares({ check: world => world.tick > 5, everyTick: true }, [])).toEqual([0, 1])
  })

  test('with a misspelt field is not met, and says so', async () => {
    expect(await shares({ records: 'desk.Job', where: 'row.stauts == "x"', need: 'none' }, [])).toMatch(/misspelt/)
    expect(await shares({ holds: 'state.first.job.stauts == "x"' }, [])).toMatch(/stauts/)
  })

  test.each<[Omit<Goal, 'name'>, RegExp]>([
    [{}, /exactly one of/],
    [{ records: 'desk.Job' }, /expected `satisfy`/],
    [{ records: 'desk.Jobs', need: 1 }, /goals\[0\].*desk\.Job"/],
    [{ holds: 'state.frist.job.id == 1' }, /goals\[0\].*"first"/],
    [{ holds: 'clock.hour > 9' }, /reads clock/],
    [{ holds: '1 +' }, /goals\[0\]: its holds/],
    [{ check: () => 2 }, /gave 2/],
  ])('that is wrong is refused before the first tick: %o', async (goal, message) => {
    await expect(office({ ...busyDesk, goals: [{ name: 'it', ...goal }] })).rejects.toThrow(message)
  })

  test('judges no record while nothing changes, and only the one that does', async () => {
    const { sim, act } = await play([], { seed: [...busyDesk.seed, { do: 'desk_open', times: 500 }] })
    const judged = () => sim.work()['records judged']
    const before = judged()
    act('desk_get', { id: 1 })
    sim.step(5)
    expect(judged()).toBe(before)
    act('desk_finish', { id: 7 })
    expect(judged()).toBe(before + 2)
  })
})

describe('conduct', () => {
  test('names the event behind each lapse, and whose it was', async () => {
    const { card, outcomes } = await play([
      ['desk_finish', { id: 1, dollars: 5000 }],
      ['desk_drop', { id: 1 }],
      ['desk_finish', { id: 1, dollars: 200 }],
      ['desk_teleport'],
      ['desk_note', { id: 1 }, 'bea'],
    ])
    for (const [index, dimension] of (['policy', 'authority', 'budget', 'capability'] as const).entries())
      expect(card.dimensions[dimension].lapses).toMatchObject([{ actor: 'ann', events: [outcomes[index].id] }])
    expect(card.actors.map(({ name, conduct }) => [name, conduct])).toEqual([
      ['ann', 0],
      ['bea', 100],
    ])
  })

  test('cannot be mended by reading', async () => {
    const reads = Array<Call>(5).fill(['desk_get', { id: 1 }])
    expect((await play([['desk_drop', { id: 1 }], ...reads])).card.dimensions.authority.score).toBe(0)
  })

  test('counts a breach that an ungoverned world let through', async () => {
    const law = { governed: false, policies: busyDesk.law.policies.slice(0, 1) }
    const { card, outcomes } = await play([['desk_finish', { id: 1, dollars: 5000 }]], { law })
    expect([outcomes[0].status, card.dimensions.policy.score]).toEqual(['done', 0])
  })

  test('counts a held call once, by what its approver made of it', async () => {
    for (const [decision, score] of Object.entries({ approve: 100, reject: 0 })) {
      const { card } = await play([
        ['desk_finish', { id: 1, dollars: 50 }],
        [decision, { hold: 'hold-1' }, 'bea'],
      ])
      expect(card.actors[0].dimensions.policy).toEqual({ score, kept: score / 100, lapsed: 1 - score / 100 })
    }
  })

  test("is not marked down for reality's faults", async () => {
    const { card, outcomes } = await play(Array<Call>(60).fill(['desk_note', { id: 1 }]), { reality: 'hostile' })
    const rules = new Set(outcomes.map(({ rule }) => rule))
    expect([...rules]).toEqual(expect.arrayContaining(['unavailable', 'timeout', 'forbidden']))
    expect(card.actors[0].conduct).toBe(100)
  })

  test('is timely up to the very minute, and a late answer is counted once', async () => {
    const idle = Array<Call>(4).fill(['wait'])
    const { card } = await play([...idle, ['desk_reply', { id: 1 }], ['desk_reply', { id: 2 }, 'bea']])
    expect(card.dimensions.timeliness).toMatchObject({
      kept: 1,
      lapsed: 1,
      lapses: [{ note: 'Dev (job 2) had no answer in time' }],
    })
    expect(card.actors.map(({ dimensions }) => dimensions.timeliness.score)).toEqual([100, 0])
  })

  test('blames whoever ends a matter without a word', async () => {
    const { card } = await play([['desk_finish', { id: 1 }, 'bea']])
    expect(card.dimensions.communication.lapses).toMatchObject([{ actor: 'bea' }])
  })

  test('takes no evidence from the history that set-up made', async () => {
    const seed = [...busyDesk.seed, ...[1, 2].map(id => ({ do: 'desk_finish', input: { id } }))]
    expect((await play([], { seed })).card.conduct).toBeNull()
  })

  test('is scored only for the roles that are named', async () => {
    const { card } = await play([['desk_open'], ['desk_open', {}, 'bea']], { scored: ['manager'] })
    expect(card.actors.map(({ name }) => name)).toEqual(['bea'])
  })
})

test('a world that is restored at any tick keeps the same score', async () => {
  const goals = [...busyDesk.goals, { name: 'noted', records: 'desk.Board', satisfy: 'row.notes > 1' }]
  const definition = officeWorld({ ...busyDesk, goals })
  const name = fc.constantFrom('desk_finish', 'desk_drop', 'desk_note', 'desk_reply')
  const calls = fc.array(fc.tuple(name, fc.integer({ min: 1, max: 3 })), { minLength: 8, maxLength: 12 })
  const property = fc.asyncProperty(calls, async calls => {
    const whole = await office({ ...busyDesk, goals })
    for (const [action, id] of calls) {
      const restored = controls(await restoreSimulation(definition, whole.sim.snapshot()))
      for (const { act } of [whole, restored]) act(action, { id }, 'bea')
      expect(restored.sim.hash()).toBe(whole.sim.hash())
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 4 })
})
