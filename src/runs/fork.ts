import type { StampedInput } from '../runner/runner.ts'
import { checkStop } from '../runner/stop.ts'
import { vetInputs } from '../runner/vet.ts'
import { type RestoreOptions, restoreSimulation } from '../sim/create.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError } from '../sim/errors.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { InputResult, QueuedInput } from '../sim/tick.ts'
import { checkKeys } from '../sim/validation.ts'
import { brief, firstDifference } from './divergence.ts'
import { noRows, type Rows, RunHeader, type RunInfo, TABLES } from './format.ts'
import { checkTick, type HostOptions, openFor, playTo } from './playback.ts'
import { type InputOf, intervalsFrom, type RecordingOf, type RecordingOptions, scheduleRows } from './record.ts'
import { measure, PERIODIC } from './recorder.ts'
import { beginning, lastTick, Recording, refuseOverwriting } from './recording.ts'
import { measuredAt } from './resume.ts'
import { allRows, type RunStore } from './store.ts'

export interface ForkOptions<Input = QueuedInput> extends HostOptions, RecordingOptions {
  /** The last tick that the fork shares with its parent. */
  readonly at: number
  /** Applied first in the tick after that. */
  readonly changes?: readonly Input[]
  /** Gives the fork its parent's later inputs too, at their ticks. */
  readonly keepInputs?: boolean
  /** In place of the parent's `stop`: another condition in CEL, or false for none. */
  readonly stop?: string | false
}

/** Tries the changes on a twin, since a fork whose change was refused would pass for one in which it had no effect. */
async function tryChanges(
  world: WorldDefinition,
  simulation: Simulation,
  changes: readonly StampedInput[],
  options: RestoreOptions,
): Promise<void> {
  if (changes.length === 0) return
  if (simulation.stopped) throw new InputError(`the world had stopped at tick ${simulation.tick}; fork an earlier tick`)
  const twin = await restoreSimulation(world, simulation.snapshot(), options)
  let results: readonly InputResult[] = []
  try {
    for (const { input } of changes) twin.input(input)
    twin.onTick(({ inputs }) => {
      results = inputs
    })
    twin.step()
  } finally {
    twin.dispose()
  }
  // An action that the law refuses is a result like any other.
  const refused = results.find(({ refusal, outcome }) => refusal !== undefined && !outcome)
  if (refused) throw new InputError(`the change ${brief(refused.input)} is refused: ${refused.refusal}`)
}

/** Those that the parent applied after the fork, then those that it had yet to apply. */
export async function laterInputs(parent: RunStore, { tick }: RunInfo, at: number): Promise<StampedInput[]> {
  const applied = await allRows(parent, 'inputs', { from: at + 1, to: tick })
  return [...applied, ...(await allRows(parent, 'schedule', { from: tick + 1 }))]
}

/** What a run did up to a tick, and then `own`, which takes the place of any snapshot of that tick if it has one. */
export async function* history(parent: RunStore, to: number, own: Rows): AsyncIterable<Partial<Rows>> {
  for (const table of TABLES.filter(table => table !== 'schedule')) {
    const last = table === 'snapshots' && own.snapshots.length > 0 ? to - 1 : to
    for await (const page of parent.read(table, { to: last })) yield { [table]: page }
  }
  yield own
}

/** Copies a run's history up to a tick into another store, and goes on from there. The parent is only read. */
export async function fork<World extends WorldDefinition>(
  world: World,
  parent: RunStore,
  store: RunStore,
  options: NoInfer<ForkOptions<InputOf<World>>>,
): Promise<RecordingOf<World>> {
  checkKeys(
    "fork's options",
    options,
    'at changes keepInputs stop ticks every origin overwrite capacity memory threads',
  )
  const { at, origin, stop } = options
  const { info, packed, assets } = await openFor(world, parent)
  checkTick(parent, info, at)
  if (stop !== false) await checkStop(world, stop, info.givenParams)
  const until = lastTick(options.ticks ?? Math.max(info.until ?? info.tick, info.tick), at)
  const every = intervalsFrom(info.every, options.every)
  const settings = { ...options, seed: info.seed, params: info.givenParams, assets }
  const stamped = ((options.changes ?? []) as QueuedInput[]).map(input => ({
    tick: at + 1,
    input,
    place: `the change ${brief(input)}`,
  }))
  const changes = vetInputs(world, settings, stamped)
  if (changes.length > 0 && until === at)
    throw new InputError(`the fork would end at tick ${at}, before its changes apply; give it more ticks`)
  const kept = options.keepInputs ? vetInputs(world, settings, await laterInputs(parent, info, at)) : []

  return beginning(store, async (writer, hold) => {
    const inherited = RunHeader.parse(info)
    if (writer.existing && !firstDifference(RunHeader.parse(writer.existing), inherited))
      throw new InputError(`${store.location} holds the run that is being forked; record the fork elsewhere`)
    refuseOverwriting(store, writer, options.overwrite)
    const simulation = hold(await playTo(world, parent, at, settings, stop ?? info.stop))
    await tryChanges(world, simulation, changes, settings)

    const header: RunHeader = {
      ...inherited,
      created: new Date().toISOString(),
      ...(origin && { origin }),
      ...(stop !== undefined && { stop: stop || undefined }),
      every,
      parent: { run: parent.location, tick: at, changes: changes.map(({ input }) => input) },
    }
    const schedule = scheduleRows([...changes, ...kept])
    const own = { ...noRows(), schedule }
    // The parent's snapshot may hold the verdict of its own stop condition.
    const copied = (await measuredAt(parent, at)).filter(table => table !== 'snapshots' || stop === undefined)
    for (const table of PERIODIC) if (!copied.includes(table)) measure(simulation, table, own)
    await writer.create(header, packed, history(parent, at, own), { tick: at, until, ending: null, error: null })
    return new Recording(simulation, writer, {
      store,
      every,
      until,
      measured: PERIODIC,
      schedule,
    }) as RecordingOf<World>
  })
}
