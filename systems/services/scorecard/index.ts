import { LawEvents, resource, system, unknownName, type World } from 'tickworld'
import { same } from '../../common/data.ts'
import { RecordChanged, Revisions } from '../kit/records.ts'
import { eachStep, Named } from '../kit/steps.ts'
import type { Feature, Scenario } from '../world/feature.ts'
import { type GoalAtStart, post, Scorebook } from './book.ts'
import { agentsAre, isWriteDone, markCalls } from './conduct.ts'
import { type Gauge, gaugeOf, namesIn } from './goals.ts'
import { Matter, markMatters } from './matters.ts'
import { KindsFound } from './named.ts'

export { scorecardMetrics } from './metrics.ts'
export { ScorecardData, ScorecardSettings } from './settings.ts'

/** How many changes there had been to records when the goals were last checked. */
const Checked = resource('scorecard.Checked', { changes: 0 })
/** A tick can change thousands of records, and a goal's event names only its latest. */
const MAX_CAUSES = 4

/** Those that steps keep, wherever in the settings they are. */
function stepNames(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  const { do: operation, name } = value as Record<string, unknown>
  if (typeof operation === 'string') return typeof name === 'string' ? [name] : []
  return Object.values(value).flatMap(stepNames)
}

/** Whether any record has changed since this was last asked. */
function catchUp(world: World): boolean {
  const checked = world.resource(Checked)
  const before = checked.changes
  checked.changes = Object.values(world.resource(Revisions)).reduce((sum, count) => sum + count, 0)
  return checked.changes !== before
}

export function scorecardFeature(scenario: Scenario): Feature {
  const { goals = [], scored, conditions, packs: _packs, ...settings } = scenario
  const isAgent = agentsAre(scored)
  const gauges: Gauge[] = []

  function checkGoals(world: World): void {
    const hasChanged = catchUp(world)
    const writes = world.events(LawEvents.action).filter(({ data }) => isWriteDone(world, data))
    for (const [index, { name, records, check, everyTick }] of goals.entries()) {
      if (!(hasChanged || everyTick || (check && writes.length > 0))) continue
      const { share, detail, problem } = gauges[index](world)
      const before = world.resource(Scorebook).goals[index]
      if (same([share, detail ?? '', problem ?? ''], [before.share, before.detail ?? '', before.problem ?? '']))
        continue
      const changed = world.events(RecordChanged)
      const evidence = [changed.filter(({ data }) => data.kind === records), writes, changed].find(list => list.length)
      const causes = evidence?.slice(-MAX_CAUSES).map(({ id }) => id)
      post(world, 'goal', { name, share, detail, problem }, causes)
    }
  }

  function keepScore(world: World): void {
    markCalls(world, isAgent)
    markMatters(world, isAgent)
    if (goals.length > 0) checkGoals(world)
  }

  return {
    after: [system('scorecard', keepScore, { components: [Scorebook, Checked, KindsFound, Matter] })],
    check: platform => eachStep(goals, ['goals'], goal => gauges.push(gaugeOf(goal, platform, conditions))),
    begin(api): void {
      // Set-up is given the whole world.
      const world = api.world as World
      const roles = Object.keys(world.law.roles)
      eachStep(scored ?? [], ['scored'], role => {
        if (!roles.includes(role)) throw unknownName('role', role, roles)
      })
      const known = ['deliverable', ...stepNames(settings), ...Named.list(world).map(({ id }) => id)]
      const opening: GoalAtStart[] = []
      eachStep(goals, ['goals'], (goal, index) => {
        const { name, description = '', weight = 1 } = goal
        const stray = namesIn(goal).find(result => !known.includes(result))
        if (stray !== undefined) throw unknownName('named result', stray, [...new Set(known)])
        opening.push({ name, description, weight, ...gauges[index](world) })
      })
      catchUp(world)
      post(world, 'opened', { goals: opening })
      markMatters(world, isAgent)
    },
  }
}
