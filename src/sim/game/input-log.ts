import type { Simulation } from '../simulation.ts'
import type { QueuedInput, StampedInput } from '../tick.ts'
import { checkAwaited } from './awaited.ts'

export interface InputLog<Input = QueuedInput> {
  /** In the order in which they were applied, refused ones included. Plain data, and what a `Runner` takes. */
  readonly entries: readonly StampedInput<Input>[]
  /** As JSON Lines, which `tickworld run --inputs` reads. */
  text(): string
  stop(): void
}

function lineOf({ tick, input }: StampedInput<object>): string {
  // An input that has a field called `tick` can only be written under a key of its own.
  return `${JSON.stringify('tick' in input ? { tick, input } : { tick, ...input })}\n`
}

/**
 * Keeps every input that a simulation applies from now on. After a restore, `earlier` is the log of the game that was
 * saved: what it holds up to the snapshot's tick is kept, so that the new log replays from the start.
 */
export function logInputs<Params, Input extends { type: string }, Metric extends string>(
  simulation: Simulation<Params, Input, Metric>,
  earlier: readonly StampedInput<NoInfer<Input>>[] = [],
): InputLog<Input> {
  checkAwaited('logInputs', simulation)
  const entries = earlier.filter(({ tick }) => tick <= simulation.tick)
  const stop = simulation.onTick(({ tick, inputs }) => {
    for (const { input } of inputs) entries.push({ tick, input: input as Input })
  })
  return { entries, text: () => entries.map(lineOf).join(''), stop }
}
