// The one loop that drives a simulation from outside.

import type { WorldDefinition } from '../sim/definition.ts'
import type { Simulation } from '../sim/simulation.ts'

export interface RunOptions {
  readonly ticks: number
  /** Ends the run between two ticks. */
  readonly signal?: AbortSignal
  /** A promise holds the tick back until it settles, or until the run is aborted. */
  readonly beforeTick?: () => unknown
  /** Hears each tick's cost in milliseconds. Its own time is not counted. A promise is always waited for. */
  readonly afterTick?: (ms: number) => unknown
  /** Hears how many ticks are done, a few dozen times a second. */
  readonly onProgress?: (ticks: number) => void
  /** @internal For the viewer: hears the cost of each system, and of `inputs`, as it ends. */
  readonly onSystem?: (name: string, ms: number) => void
}

export interface RunReport {
  readonly ticks: number
  /** `stopped` is the world's own stop condition. */
  readonly ending: 'finished' | 'stopped' | 'aborted'
  /** The time spent in ticks. */
  readonly ms: number
  /** Milliseconds in each system that ran, and in `inputs`. */
  readonly systems: ReadonlyMap<string, number>
}

const DEFAULT_TICKS = 100
/** How long the event loop may be kept waiting, unless one tick takes longer. */
const SLICE_MS = 25

/** How long a run lasts unless told otherwise. */
export function usualTicks(definition: WorldDefinition): number {
  return definition.ticks ?? DEFAULT_TICKS
}

/** Lets timers, signals and painting happen. A timer would add a millisecond or more, and crawl in a hidden tab. */
function yieldToHost(): Promise<void> {
  return new Promise(resolve => {
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = (): void => {
      port1.close()
      resolve()
    }
    port2.postMessage(undefined)
  })
}

/** Gives undefined as soon as the signal aborts. The work itself goes on. */
export function untilAborted<Result>(
  waiting: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  if (!signal) return waiting
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined)
    signal.addEventListener('abort', giveUp)
    waiting.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp))
    if (signal.aborted) giveUp()
  })
}

/** Steps a simulation as fast as it will go, while leaving its host responsive. */
export async function run(simulation: Pick<Simulation, 'step'>, options: RunOptions): Promise<RunReport> {
  const { signal, beforeTick, afterTick, onProgress, onSystem } = options
  const systems = new Map<string, number>()
  let phaseStart = 0
  const onPhase = (name: string): void => {
    const now = performance.now()
    systems.set(name, (systems.get(name) ?? 0) + now - phaseStart)
    onSystem?.(name, now - phaseStart)
    phaseStart = now
  }

  let ms = 0
  let sliceEnd = performance.now() + SLICE_MS
  for (let ticks = 0; ticks < options.ticks; ticks++) {
    if (performance.now() >= sliceEnd) {
      onProgress?.(ticks)
      await yieldToHost()
      sliceEnd = performance.now() + SLICE_MS
    }
    const waiting = signal?.aborted || beforeTick?.()
    if (waiting instanceof Promise) await untilAborted(waiting, signal)
    if (signal?.aborted) return { ticks, ending: 'aborted', ms, systems }
    const start = performance.now()
    phaseStart = start
    if (simulation.step(1, onPhase) === 0) return { ticks, ending: 'stopped', ms, systems }
    const cost = performance.now() - start
    ms += cost
    const behind = afterTick?.(cost)
    if (behind instanceof Promise) await behind
  }
  return { ticks: options.ticks, ending: 'finished', ms, systems }
}
