import { document, type Outcome, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import type { Heard } from './progress.ts'
import { excess } from './size.ts'

interface Deed {
  readonly action: string
  readonly input: unknown
  readonly outcome: Outcome
}

/** On a scripted actor that something else drives, so that its machine only stands in. */
export const Understudy = document(
  'behaviour.Understudy',
  z.custom<{
    /** Present while the machine stands in. It takes up what has arrived since. */
    readonly from?: Heard
    /** What the machine has done, until the other driver has read it. */
    readonly deeds: readonly Deed[]
  }>(),
)

const MAX_DEEDS = 30

/** Whether a model drives an actor just now. A world's own script must pass over those for whom it does. */
export function isModelDriven(world: WorldView, id: number): boolean {
  return world.has(id, Understudy) && !world.get(id, Understudy).from
}

export function noteDeed(world: Transaction, id: number, deed: Deed): void {
  if (!world.alive(id) || !world.has(id, Understudy) || excess('it', deed)) return
  const { from, deeds } = world.get(id, Understudy)
  world.set(id, Understudy({ from, deeds: [...deeds, deed].slice(-MAX_DEEDS) }))
}
