// `--estimate`: what a run would ask of its models. Nothing is called, and nothing written.

import { plural } from '../../formats/words.ts'
import type { Room } from '../../mind/config/room.ts'
import { type Estimate, estimate, type Forecast } from '../../mind/estimate.ts'
import { type ModelSettings, ROUTE_DEFAULTS } from '../../mind/model.ts'
import { thoughtsOf } from '../../mind/routes.ts'
import { Runner, type StampedInput } from '../../runner/runner.ts'
import { laterInputs } from '../../runs/fork.ts'
import { checkTick, openFor, playTo } from '../../runs/playback.ts'
import { InputError, type Simulation, type WorldDefinition } from '../../sim/index.ts'
import type { QueuedInput } from '../../sim/tick.ts'
import { type MindFlags, mayThink, refuseModelFlags } from '../flags/model.ts'
import { print, printJson, table } from '../output.ts'
import { withProgress } from '../running/progress.ts'
import { count, hoursText, rounded } from '../text/numbers.ts'
import type { Past } from './minds.ts'
import { NO_MODEL, vetSettings } from './minds-setup.ts'
import { readConfiguration, readModelSettings, readPrompts } from './settings.ts'
import { roomFor, thoughtsAtMost } from './team.ts'

interface DryRun {
  readonly simulation: Simulation
  readonly schedule: readonly StampedInput[]
  readonly until: number
}

interface TeamEstimate extends Estimate {
  /** The whole run, if every member of its team thought in each tick until its calls were spent. */
  readonly busyTeam?: Forecast & { readonly members: number }
}

/** Only a model sets a team's members to work, so a dry run finds the least that they would ask. */
function withBusyTeam(result: Estimate, members: readonly number[]): TeamEstimate {
  const { decide } = result.tasks
  const most = members.reduce((sum, thoughts) => sum + thoughts, 0)
  if (!decide || most <= decide.calls) return result
  const busy = (key: keyof Forecast): number => Number(result[key]) + Number(decide[key]) * (most / decide.calls - 1)
  const [calls, inputTokens, outputTokens] = [busy('calls'), busy('inputTokens'), busy('outputTokens')].map(Math.round)
  const cost = result.cost === null ? null : busy('cost')
  return { ...result, busyTeam: { members: members.length, calls, inputTokens, outputTokens, cost } }
}

/** With no model named, it is for any model that has the usual limits. */
async function settingsFor(flags: MindFlags, room: Room | undefined): Promise<ModelSettings> {
  const settings = await readModelSettings(flags, undefined, room)
  if (settings) return settings
  const configuration = readConfiguration(flags)
  const model = { name: 'any', complete: (): Promise<never> => Promise.reject(new Error('an estimate calls nothing')) }
  const tasks = Object.fromEntries(Array.from(configuration.tasks.keys(), name => [name, 'rules' as const]))
  const sizes = room && { contextTokens: room.prompt + room.reply, maxOutputTokens: room.reply }
  return { ...NO_MODEL, route: { ...ROUTE_DEFAULTS, ...sizes, model }, tasks, prompts: readPrompts(configuration) }
}

function linesOf(name: string, result: TeamEstimate): string[] {
  const { ticks, tasks, hours, cost, secondsPerCall, embeddingTokens, busyTeam } = result
  const row = (task: string, model: string, { calls, inputTokens, outputTokens, cost }: Forecast): string[] => [
    task,
    model,
    ...[calls, inputTokens, outputTokens].map(count),
    cost === null ? '-' : rounded(cost),
  ]
  const time = hoursText(hours)
  return [
    `${name}: an estimate for ${plural(ticks, 'tick')}, from a rule-based run`,
    '',
    ...table(
      [
        ['Task', 'Model', 'Calls', 'Tokens in', 'Tokens out', 'Cost'],
        ...Object.entries(tasks).map(([task, forecast]) => row(task, forecast.model, forecast)),
        row('all', '', result),
        ...(busyTeam ? [row('all, with a busy team', '', busyTeam)] : []),
      ],
      'llrrrr',
    ),
    '',
    ...(busyTeam
      ? [
          `A team works as much as its model chooses. In a busy one, each of the ${busyTeam.members} thinks in every tick until its calls are spent.`,
        ]
      : []),
    ...(embeddingTokens > 0 ? [`About ${count(embeddingTokens)} tokens would be embedded.`] : []),
    `It would take about ${time}, if a call takes ${secondsPerCall} s.`,
    ...(cost === null ? ['The cost needs a price for each model, in tickworld.toml.'] : []),
    'A model may talk more and write more than the rules do, and each repair is a further call.',
  ]
}

export async function estimateOf(
  world: WorldDefinition,
  flags: MindFlags,
  start: () => Promise<DryRun>,
): Promise<TeamEstimate> {
  if (!mayThink(world)) refuseModelFlags(world, flags)
  if (flags.model === 'rules') throw new InputError('--estimate is of a run with a model, but --model rules has none')
  return withProgress(world.name, async show => {
    const { simulation, schedule, until } = await start()
    const thoughts = thoughtsOf(simulation)
    if (Object.keys(thoughts).length === 0) refuseModelFlags(world, flags)
    if (until === Infinity) throw new InputError('this run has no last tick; give the estimate one with --ticks')
    const settings = await settingsFor(flags, roomFor(thoughts))
    vetSettings(world, settings, thoughts)
    const ticks = Math.max(0, until - simulation.tick)
    const members = roomFor(thoughts) ? thoughtsAtMost(simulation.world, ticks) : []
    const onProgress = (done: number): void => show(done / ticks)
    return withBusyTeam(await estimate(new Runner(simulation, schedule), settings, { ticks, onProgress }), members)
  })
}

export async function runEstimate(
  world: WorldDefinition,
  flags: MindFlags & { readonly json?: boolean },
  start: () => Promise<DryRun>,
): Promise<void> {
  const result = await estimateOf(world, flags, start)
  if (flags.json) printJson({ world: world.name, ...result })
  else print(linesOf(world.name, result))
}

/** Of a run that would be resumed or forked. */
export function runEstimateFrom(
  world: WorldDefinition,
  flags: MindFlags & { readonly json?: boolean; readonly ticks?: number; readonly stop?: string | false },
  { store, tick, keepsInputs }: Past,
  changes: readonly QueuedInput[] = [],
): Promise<void> {
  return runEstimate(world, flags, async () => {
    const { info, assets } = await openFor(world, store)
    checkTick(store, info, tick)
    const simulation = await playTo(world, store, tick, { assets }, flags.stop)
    const kept = keepsInputs ? await laterInputs(store, info, tick) : []
    const schedule = [...changes.map(input => ({ tick: tick + 1, input })), ...kept]
    return { simulation, schedule, until: flags.ticks ?? info.until ?? Infinity }
  })
}
