// Runs a world three times and compares every tick: alone, with its metrics read, and through a chain of restores.
// Those have one thread each. If threads are given, a fourth run uses them.

import type * as z from 'zod'
import { Scorebook } from '../../systems/services/scorecard/book.ts'
import { SCORE_METRICS } from '../../systems/services/scorecard/metrics.ts'
import { vetLook } from '../formats/look/vet.ts'
import { withBlame } from '../runner/blame.ts'
import { run, usualTicks } from '../runner/run.ts'
import { type Assets, acceptAssets } from '../sim/assets.ts'
import { createSimulation, restoreSimulation, type SimulationOptions } from '../sim/create.ts'
import { messageOf } from '../sim/errors.ts'
import { checkKeys, InputError, type Simulation, type Threads, type WorldDefinition } from '../sim/index.ts'
import { HostCalls } from './host-calls.ts'
import { Found, type Problem } from './problem.ts'
import { stepGuardingQueries } from './query-writes.ts'
import { type Difference, differingKeys, Trace } from './trace.ts'

export interface CheckOptions<Schema extends z.ZodObject = z.ZodObject, Declared extends Assets = Assets>
  extends SimulationOptions<Schema, Declared> {
  /** By default, the world's `ticks` or 100; a large world's are cut, but not below 100. */
  readonly ticks?: number
  /** Evaluates the world's module afresh, so that a restore meets its variables as a new process would. */
  readonly reload?: () => Promise<WorldDefinition>
  /** Hears what share of the check is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

export interface CheckReport {
  readonly ok: boolean
  readonly problems: readonly Problem[]
  /** What may break on another engine or day, though it need not have here. */
  readonly warnings: readonly Problem[]
  /** How many ticks each run had, with how many entities at the start, and how many restores the last went through. */
  readonly ticks: number
  readonly entities: number
  readonly restores: number
}

// A world's size is its entities, plus its cells at this rate. These bound size times ticks, and size times restores.
const CELLS_AN_ENTITY = 8
const TICK_BUDGET = 5_000_000
const RESTORE_BUDGET = 300_000
const MIN_TICKS = 100
const MAX_RESTORES = 200
/** The fewest restores, and also how many of them disturb the module's variables first. */
const FRESH_RESTORES = 3

/** Ticks from 0, about evenly spread over a run, but with gaps that differ so as to match no system's cadence. */
function spreadOver(ticks: number, count: number): number[] {
  const step = Math.max(1, ticks / count)
  const points = Array.from({ length: count }, (_, index) => Math.floor(step * (index + ((index * 0.618) % 1))))
  return [...new Set(points)].filter(tick => tick === 0 || tick < ticks)
}

function where({ tick, parts }: Difference): string {
  return `${tick === 0 ? 'after set-up' : `at tick ${tick}`}, in ${parts.join(', ')}`
}

class Check {
  ticks = 0
  entities = 0
  restores = 0
  readonly hostCalls = new HostCalls()
  readonly warnings = this.hostCalls.warnings
  /** Faults that spoil no comparison, so the check goes on. */
  readonly problems: Problem[] = []
  readonly #definition: WorldDefinition
  readonly #options: CheckOptions
  readonly #threads: Threads | undefined
  readonly #states = new Trace()
  readonly #metrics = new Trace()
  readonly #undefinedMetrics = new Set<string>()
  #size = 1
  #runsDone = 0

  constructor(definition: WorldDefinition, { threads, ...options }: CheckOptions) {
    this.#definition = definition
    this.#options = options
    this.#threads = threads && threads.count > 1 ? threads : undefined
  }

  /** The run that the others must match. Nothing watches it. */
  async first(): Promise<void> {
    const simulation = await this.#create()
    const { world } = simulation
    this.#readSources(simulation)
    for (const message of vetLook(this.#definition, simulation).problems) this.problems.push({ code: 'look', message })
    this.entities = world.query().length
    this.#size +=
      this.entities + (world.space === 'grid' ? (world.grid.width * world.grid.height) / CELLS_AN_ENTITY : 0)
    const affordable = Math.max(MIN_TICKS, Math.floor(TICK_BUDGET / this.#size))
    this.ticks = this.#options.ticks ?? Math.min(usualTicks(this.#definition), affordable)
    await this.#follow(simulation, this.ticks, false)
    this.ticks = simulation.tick
    for (const message of simulation.warnings()) this.warnings.push({ code: 'missing-system', message })
    simulation.dispose()
    this.#runsDone++
  }

  async rerun(): Promise<void> {
    const simulation = await this.#create()
    const watched = await this.#follow(simulation, this.ticks, true)
    simulation.dispose()
    this.#runsDone++
    if (!watched) return
    const alone = await this.#follow(await this.#create(), this.ticks, false)
    if (alone) {
      const advice = 'Look for Math.random, a clock, or a variable that outlives a run'
      throw new Found({
        code: 'rerun',
        message: `a second run with the same seed differs ${where(alone)}. ${advice}`,
        ...alone,
      })
    }
    const culprit = await this.#writingMetric(watched.tick)
    const message = `${culprit} changes the state, first ${where(watched)}. Watching a world must change nothing`
    throw new Found({ code: 'metric-writes', message, ...watched })
  }

  /** One run, which is saved and restored as often as its size allows: at every tick, if it is small. */
  async restore(): Promise<void> {
    const affordable = Math.min(MAX_RESTORES, Math.max(FRESH_RESTORES, Math.floor(RESTORE_BUDGET / this.#size)))
    const points = spreadOver(this.ticks, affordable)
    const fresh = spreadOver(points.length, FRESH_RESTORES)
    let definition = this.#definition
    let simulation = await this.#create()
    for (const [index, tick] of points.entries()) {
      const snapshot = simulation.snapshot()
      simulation.dispose()
      if (fresh.includes(index)) definition = await this.#withOtherVariables()
      this.restores++
      let difference: Difference | undefined
      const advice =
        'Keep what set-up and systems remember in components or resources, not in closures or module variables'
      try {
        simulation = await restoreSimulation(definition, snapshot, this.#options)
        difference = await this.#follow(simulation, points[index + 1] ?? this.ticks, true)
      } catch (error) {
        if (error instanceof Found) throw error
        throw new Found({ code: 'restore', message: `once restored at tick ${tick}, ${withBlame(error)}. ${advice}` })
      }
      if (!difference) continue
      const message = `a run restored at tick ${tick} differs ${where(difference)}. ${advice}`
      throw new Found({ code: 'restore', message, ...difference })
    }
    simulation.dispose()
    this.#runsDone++
  }

  async threaded(): Promise<void> {
    if (!this.#threads) return
    const simulation = await this.#create(this.#threads)
    const difference = await this.#follow(simulation, this.ticks, false).finally(() => simulation.dispose())
    if (!difference) return
    const advice = 'A sliced kernel must read only what no slice writes, and write only for its own indexes'
    const message = `a run on ${this.#threads.count} threads differs ${where(difference)}. ${advice}`
    throw new Found({ code: 'threads', message, ...difference })
  }

  #readSources({ params }: Simulation): void {
    const { setup, stop, space, systems = [], metrics = {}, assets = {} } = this.#definition
    for (const [name, source] of Object.entries({ setup, stop, space })) this.hostCalls.readSource(name, source)
    const listed =
      typeof systems === 'function' ? systems(params, acceptAssets(assets, this.#options.assets ?? {})) : systems
    for (const { name, run } of listed) this.hostCalls.readSource(`system ${name}`, run)
    for (const [name, measure] of Object.entries(metrics)) this.hostCalls.readSource(`metric ${name}`, measure)
  }

  #create(threads?: Threads): Promise<Simulation> {
    return this.hostCalls.during(() => createSimulation(this.#definition, { ...this.#options, threads }))
  }

  /** The definition, with its module's variables no longer as the run so far left them. */
  async #withOtherVariables(): Promise<WorldDefinition> {
    if (this.#options.reload) return this.#options.reload()
    try {
      const decoy = await createSimulation(this.#definition, { ...this.#options, seed: `decoy ${this.restores}` })
      decoy.step(2)
      decoy.dispose()
    } catch {
      // A failure with another seed is not what was asked about, and has disturbed the variables all the same.
    }
    return this.#definition
  }

  /** Steps to tick `end`, and returns the first difference from the first run. */
  async #follow(simulation: Simulation, end: number, watched: boolean): Promise<Difference | undefined> {
    const differs = new AbortController()
    let difference: Difference | undefined
    const compare = (measured: boolean): void => {
      const metrics = measured ? this.#measure(simulation) : undefined
      difference = this.#states.meet(simulation, { ...hashesOf(simulation), 'the stop condition': simulation.stopped })
      if (difference) differs.abort()
      else if (metrics) this.#compareMetrics(simulation, metrics)
    }
    // A metric may read the last tick's events, which no snapshot holds.
    compare(watched && simulation.tick === 0 && this.restores === 0)
    const step = (): number => (this.#runsDone === 0 ? stepGuardingQueries(simulation) : simulation.step())
    const spied: Pick<Simulation, 'step'> = { step: () => this.hostCalls.during(step) }
    const runs = this.#threads ? 4 : 3
    await run(spied, {
      ticks: end - simulation.tick,
      signal: differs.signal,
      afterTick: () => compare(watched),
      onProgress: () => this.#options.onProgress?.(Math.min(1, (this.#runsDone + simulation.tick / this.ticks) / runs)),
    })
    return difference
  }

  #measure(simulation: Simulation): Record<string, number> {
    try {
      return this.hostCalls.during(() => simulation.metrics())
    } catch (error) {
      const { tick } = simulation
      throw new Found({ code: 'metric', message: `a metric failed at tick ${tick}: ${withBlame(error)}`, tick })
    }
  }

  #compareMetrics(simulation: Simulation, metrics: Record<string, number>): void {
    const { tick } = simulation
    for (const [name, value] of Object.entries(metrics)) {
      if (Number.isFinite(value) || this.#undefinedMetrics.has(name)) continue
      // This is how a scorecard says n/a.
      if (SCORE_METRICS.includes(name) && simulation.world.resource(Scorebook).open) continue
      const message = `metric ${name} is ${value} at tick ${tick}`
      // The mean of nothing is NaN, and harms no state.
      this.#undefinedMetrics.add(name)
      this.warnings.push({ code: 'metric-not-finite', message, tick })
    }
    const difference = this.#metrics.meet(simulation, metrics)
    if (!difference) return
    const message = `the same state gives other metrics ${where(difference)}. A metric must depend on the state alone`
    throw new Found({ code: 'metric', message, ...difference })
  }

  async #writingMetric(tick: number): Promise<string> {
    const simulation = await this.#create()
    await run(simulation, { ticks: tick })
    const before = simulation.hashes()
    for (const [name, measure] of Object.entries(this.#definition.metrics ?? {})) {
      measure(simulation.world, simulation.params)
      if (differingKeys(before, simulation.hashes()).length > 0) return `metric ${name}`
    }
    return 'reading the metrics'
  }
}

/** The core refuses to hash what it could not save, NaN above all. */
function hashesOf(simulation: Simulation): Record<string, string> {
  try {
    return simulation.hashes()
  } catch (error) {
    const { tick } = simulation
    const message = messageOf(error)
    throw new Found({ code: /\bNaN\b/.test(message) ? 'nan' : 'state', message, tick })
  }
}

/** Checks that a world runs, and that reruns, watched runs and restored runs agree with it at every tick. */
export async function checkWorld<Schema extends z.ZodObject, Declared extends Assets>(
  definition: WorldDefinition<Schema, Declared>,
  options: NoInfer<CheckOptions<Schema, Declared>> = {},
): Promise<CheckReport> {
  checkKeys("checkWorld's options", options, 'seed params assets capacity memory threads ticks reload onProgress')
  const { ticks = 0 } = options
  if (!Number.isInteger(ticks) || ticks < 0)
    throw new InputError(`cannot check ${ticks} ticks; expected a whole number`)
  const check = new Check(definition as WorldDefinition, options)
  const { problems } = check
  try {
    await check.first()
    await check.rerun()
    await check.restore()
    await check.threaded()
  } catch (error) {
    problems.push(error instanceof Found ? error.problem : { code: 'error', message: withBlame(error) })
  }
  const { warnings, entities, restores } = check
  return { ok: problems.length === 0, problems, warnings, ticks: check.ticks, entities, restores }
}
