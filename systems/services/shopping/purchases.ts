// What residents have bought, and the trail that each purchase leaves in events and memories.

import { type Actor, document, type EventId, event, resource, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { Attention, experience, Persona, residentNames } from '../../resident/persona.ts'
import { People } from '../kit/people.ts'
import { type Records, records } from '../kit/records.ts'

export interface Purchase {
  readonly id: string
  readonly person: string
  readonly shop: string
  readonly item: string
  readonly charge: string
  /** The case in which they complained of it. */
  readonly case: string | null
  /** In world seconds: when a fault that is still hidden will show. */
  readonly _fails: number | null
  /** Its case has ended. One that is reopened is not made much of twice. */
  readonly _ended: boolean
  /** The latest step of its story, which is a cause of the next. */
  readonly _event: EventId
}

export const Purchases: Records<Purchase> = records<Purchase>('shopping.Purchase', {
  id: serial => `purchase-${serial}`,
  indexes: {
    person: ({ person }) => person,
    charge: ({ charge }) => charge,
    case: row => row.case,
    fails: ({ _fails }) => [_fails !== null, _fails],
  },
})

const IMPORTANCE = { bought: 3, complained: 6, refunded: 6, pleased: 7, aggrieved: 8, reassured: 4, warned: 5 }
export type Step = keyof typeof IMPORTANCE

export interface Shopper {
  readonly latest: Step | 'nothing'
  /** Where it last thought of buying, and when, in world seconds. */
  readonly browsed?: { readonly shop: string; readonly at: number }
  /** How it came by each piece of news, which is a cause of what its hearers make of it. */
  readonly praise?: EventId
  readonly grievance?: EventId
}

export const Shopper = document('shopping.Shopper', z.custom<Shopper>())

export function shopperOf(world: WorldView, { id }: Actor): Shopper {
  return world.has(id, Shopper) ? world.get(id, Shopper) : { latest: 'nothing' }
}

export function amendShopper(world: Transaction, actor: Actor, change: Partial<Shopper>): void {
  world.set(actor.id, Shopper({ ...shopperOf(world, actor), ...change }))
}

/** `memory` is the number of the memory that holds `text`. An actor with no mind keeps none. */
export const Shopped = event(
  'shopping.step',
  z.custom<{ readonly actor: string; readonly step: Step; readonly text: string; readonly memory?: number }>(),
)

/** One step of a story, as a memory and as an event. */
export function undergo(world: Transaction, actor: Actor, step: Step, text: string, ...causes: EventId[]): EventId {
  const hasMind = world.has(actor.id, Persona)
  if (hasMind) experience(world, actor, { text, importance: IMPORTANCE[step] })
  const memory = hasMind ? world.get(actor.id, Attention).remembered : undefined
  amendShopper(world, actor, { latest: step })
  return world.emit(Shopped, { actor: actor.name, step, text, memory }, ...causes)
}

/** In cents. */
export const Takings = resource('shopping.Takings', { sold: 0, refunded: 0 })

function goodwill(world: WorldView): number {
  const moods = residentNames(world).map(name => People.first(world, 'actor', name)?.mood ?? 0)
  return moods.reduce((sum, mood) => sum + mood, 0) / Math.max(1, moods.length)
}

/** For a world's `metrics`. Money is in dollars, and goodwill is the residents' mean mood. */
export const shoppingMetrics = {
  purchases: (world: WorldView): number => Purchases.count(world),
  sales: (world: WorldView): number => world.resource(Takings).sold / 100,
  refunds: (world: WorldView): number => world.resource(Takings).refunded / 100,
  goodwill,
}
