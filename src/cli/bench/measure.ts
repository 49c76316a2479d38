// Times worlds. Every repeat is a new simulation with the same seed, so each does exactly the same work.

import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { WorldOptions } from '../../node/load/world-options.ts'
import { warn } from '../../node/terminal.ts'
import { type RunReport, run } from '../../runner/run.ts'
import { median, quantile, spread } from '../../runner/statistics.ts'
import { createSimulation, InputError, type Simulation, type WorldDefinition } from '../../sim/index.ts'
import { msPerTickBySystem } from '../text/system-times.ts'

export interface Subject {
  readonly world: WorldDefinition
  readonly options: WorldOptions
}

export interface Plan {
  readonly ticks: number
  readonly skip: number
  readonly repeats: number
}

export interface Measurement {
  /** Fewer than planned if the world stopped. */
  readonly ticksRun: number
  /** The mean over the timed ticks. */
  readonly entities: number
  readonly ticksPerSecond: number
  readonly agentTicksPerSecond: number
  /** A run's mean cost a tick: the median over the repeats, the least, and their spread. */
  readonly msPerTick: number
  readonly bestMsPerTick: number
  readonly spread: number
  /** Of single ticks, over all the repeats. */
  readonly medianMs: number
  readonly p99Ms: number
  readonly setupMs: number
  /** Kernel memory in use, plus what the simulation keeps on the JavaScript heap. */
  readonly memoryBytes: number
  readonly systems: Record<string, number>
  /** Operations counted during the timed ticks. */
  readonly work: Record<string, number>
  readonly hash: string
}

interface Repeat extends Pick<Measurement, 'setupMs' | 'work'> {
  readonly simulation: Simulation
  readonly report: RunReport
  readonly tickMs: readonly number[]
  readonly agentTicks: number
}

setFlagsFromString('--expose-gc')
const collectGarbage: () => void = runInNewContext('gc')

function heapBytes(): number {
  // Array buffers are released by the collection after the one that finds them dead.
  collectGarbage()
  collectGarbage()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

async function repeat({ world, options }: Subject, plan: Plan, onProgress: (share: number) => void): Promise<Repeat> {
  const start = performance.now()
  const simulation = await createSimulation(world, options)
  const setupMs = performance.now() - start
  const progress = (): void => onProgress(simulation.tick / (plan.skip + plan.ticks))
  await run(simulation, { ticks: plan.skip, onProgress: progress })

  const workBefore = simulation.work()
  const tickMs: number[] = []
  let agentTicks = 0
  const afterTick = (ms: number): void => {
    tickMs.push(ms)
    agentTicks += simulation.world.query().length
  }
  const report = await run(simulation, { ticks: plan.ticks, afterTick, onProgress: progress })
  if (report.ticks === 0) throw new InputError(`${world.name} stopped at tick ${simulation.tick}, before any was timed`)
  const counts = Object.entries(simulation.work()).map(([name, total]) => [name, total - (workBefore[name] ?? 0)])
  return { simulation, report, tickMs, agentTicks, setupMs, work: Object.fromEntries(counts) }
}

/** Disposes of a simulation to learn its size. The collections undo the warm-up, so this comes after all timing. */
function weigh(simulation: Simulation): number {
  const inUse = simulation.world.memory.used + heapBytes()
  simulation.dispose()
  return inUse - heapBytes()
}

function summarise(repeats: readonly Repeat[]): Measurement {
  const means = repeats.map(({ report }) => report.ms / report.ticks)
  const tickMs = repeats.flatMap(each => each.tickMs)
  const { simulation, report, agentTicks, work } = repeats[repeats.length - 1]
  const hash = simulation.hash()
  const entities = agentTicks / report.ticks
  const msPerTick = median(means)
  return {
    ticksRun: report.ticks,
    entities,
    ticksPerSecond: 1000 / msPerTick,
    agentTicksPerSecond: (1000 * entities) / msPerTick,
    msPerTick,
    bestMsPerTick: quantile(means, 0),
    spread: spread(means),
    medianMs: median(tickMs),
    p99Ms: quantile(tickMs, 0.99),
    setupMs: median(repeats.map(each => each.setupMs)),
    memoryBytes: weigh(simulation),
    systems: msPerTickBySystem(repeats.map(each => each.report)),
    work,
    hash,
  }
}

/** Runs the subjects in turns, so that a change in the machine's pace falls on all alike. The first round warms up. */
export async function measure(
  subjects: readonly Subject[],
  plan: Plan,
  onProgress: (share: number) => void,
): Promise<Measurement[]> {
  const repeats = subjects.map((): Repeat[] => [])
  const hashes = subjects.map(() => new Set<string>())
  const turns = (plan.repeats + 1) * subjects.length
  for (let turn = 0; turn < turns; turn++) {
    const index = turn % subjects.length
    onProgress(turn / turns)
    repeats[index].at(-1)?.simulation.dispose()
    const latest = await repeat(subjects[index], plan, share => onProgress((turn + share) / turns))
    repeats[index].push(latest)
    hashes[index].add(latest.simulation.hash())
  }
  for (const { world } of subjects.filter((_, index) => hashes[index].size > 1)) {
    warn(`repeats of ${world.name} ended in different states, so they did different work; see "tickworld check"`)
  }
  return repeats.map(all => summarise(all.slice(1)))
}
