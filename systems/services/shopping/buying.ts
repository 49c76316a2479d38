// Nothing sends a resident shopping but its own plan. One that stops in a shop thinks of buying, once a visit.

import { type Action, type Actor, action, type Check, Position, type World, type WorldView } from 'tickworld'
import * as z from 'zod'
import { minuteOf } from '../../resident/clock.ts'
import { Journeyed } from '../../resident/day.ts'
import { Persona, PREAMBLE, SELF, type Self, selfOf } from '../../resident/persona.ts'
import { addressOf, isOpen, isWithin, placeOf } from '../../resident/places.ts'
import { think } from '../../thought/requests.ts'
import { type Thought, thought } from '../../thought/thought.ts'
import { nextOrder, termsFor } from '../customers/purchases.ts'
import { apiOf } from '../kit/actions.ts'
import { inCents, inDollars } from '../kit/money.ts'
import { People } from '../kit/people.ts'
import { luck } from '../kit/reality.ts'
import { HOUR, MINUTE } from '../kit/time.ts'
import { amendShopper, Purchases, shopperOf, Takings, undergo } from './purchases.ts'
import type { Shop, Shopping } from './settings.ts'

export const BUY = 'buy'
const NOTHING = 'nothing'
/** One who stops in the same shop again within so long is on the same visit. */
const VISIT = 2 * HOUR
/** A fault shows this long after the purchase, at the least and at the most. */
const [SOONEST, LATEST] = [10 * MINUTE, HOUR]

/** The open shop in which an actor stands. */
function shopAround(world: WorldView, { shops }: Shopping, { id }: Actor): Shop | undefined {
  const here = world.has(id, Position) ? placeOf(world, id) : undefined
  if (here === undefined || !isOpen(world, here, minuteOf(world.time))) return undefined
  return shops.find(({ place }) => isWithin(here, addressOf(world, place)))
}

function isStaff(world: WorldView, { name }: Actor): boolean {
  return People.first(world, 'actor', name)?.kind === 'staff'
}

export function buy(settings: Shopping): Action {
  const { faulty = 0.1 } = settings
  const goodFor = (world: WorldView, actor: Actor, item: string): Shop['goods'][number] | undefined =>
    shopAround(world, settings, actor)?.goods.find(({ name }) => name === item)

  return action(BUY, {
    description: 'Buy something, by card, in the shop where you stand. Your observation lists its `goods`.',
    input: z.object({ item: z.string().max(100) }),
    options: [{ item: 'goods.name' }],
    observation: { goods: (world, actor) => shopAround(world, settings, actor)?.goods },
    cost: (world, { actor, input }) => ({ money: goodFor(world, actor, input.item)?.dollars ?? 0 }),
    can(world, { actor, input: { item } }): Check {
      const shop = shopAround(world, settings, actor)
      if (!shop) return `${actor.name} is in no shop that is open`
      if (isStaff(world, actor)) return `${actor.name} is one of the staff, and no customer`
      return goodFor(world, actor, item) !== undefined || `${shop.place} sells no ${JSON.stringify(item)}`
    },
    handler(world, { actor, input: { item } }): unknown {
      const { name } = actor
      const backstage = apiOf(world)
      const api = backstage.as(People.first(world, 'actor', name) ?? backstage.addPerson({ name, actor: name }))
      const { place: shop } = shopAround(world, settings, actor) as Shop
      const [order, cents] = [nextOrder(world), inCents(goodFor(world, actor, item)?.dollars as number)]
      const terms = { ...termsFor({ order, item, cents }), receipt_email: api.me.email }
      const charge = api.perform('stripe_purchase', terms) as { id: string; paid: boolean }
      if (!charge.paid) throw new Error('the card was declined')
      world.resource(Takings).sold += cents

      // By whose purchase it is, so that what others buy changes nobody's luck.
      const person = api.me.id
      const nth = Purchases.count(world, { index: 'person', equals: person })
      const delay = Math.round(SOONEST + (LATEST - SOONEST) * luck(world, 'shows', name, nth))
      const _fails = luck(world, 'faulty', name, nth) < faulty ? world.time.seconds + delay : null
      const _event = undergo(world, actor, 'bought', `I bought the ${item} at ${shop}, for ${inDollars(cents)}`)
      api.create(Purchases, { person, shop, item, charge: charge.id, case: null, _fails, _ended: false, _event })
      return { order, charge: charge.id, cents }
    },
  })
}

interface ShelfView extends Self {
  readonly shop: string
  readonly organisation: string
  readonly mood: number
  readonly goods: readonly string[]
  readonly choices: readonly string[]
  /** A rule-based mind's chance of buying. */
  readonly chance: number
}

export const browse: Thought<ShelfView, { item: string }> = thought<ShelfView, { item: string }>('browse', {
  description: 'Decides what to buy in a shop, if anything',
  placeholders: {
    ...SELF,
    shop: 'The shop',
    organisation: 'Whose it is',
    mood: 'How it feels about them, from -1 to 1',
    goods: 'What is for sale, with the prices',
  },
  prompt: `${PREAMBLE}

You remember:
{{memories}}

{{shop}} sells for {{organisation}}. Your feeling for them is {{mood}}, where -1 is furious and 1 is delighted. For sale:
{{goods}}

What do you buy, if anything?`,
  reply: ({ view }) => z.object({ item: z.enum([NOTHING, ...view.choices]) }),

  rule(world, { actor, view: { shop, choices, chance } }): { item: string } {
    const draw = (of: string): number => luck(world, of, actor.name, shop, Math.floor(world.time.seconds / VISIT))
    return { item: draw('buys') < chance ? choices[Math.floor(draw('picks') * choices.length)] : NOTHING }
  },

  apply(world, { actor }, { item }): void {
    if (item !== NOTHING && actor.scripted) world.law.act(actor, BUY, { item })
  },
})

function isNewVisit(world: WorldView, actor: Actor, { place }: Shop): boolean {
  const { browsed } = shopperOf(world, actor)
  const { home, work = home } = world.get(actor.id, Persona)
  if ([home, work].some(own => isWithin(own, addressOf(world, place)))) return false
  return browsed?.shop !== place || world.time.seconds - browsed.at >= VISIT
}

/** `roles` are those that may buy. */
export function greetArrivals(world: World, settings: Shopping, roles: readonly string[]): void {
  const { appetite = 0.5 } = settings
  for (const { id, data } of world.events(Journeyed)) {
    const actor = data.outcome === 'arrived' ? world.law.actor(data.actor) : undefined
    const shop = actor && roles.includes(actor.role) ? shopAround(world, settings, actor) : undefined
    if (!actor || !shop || isStaff(world, actor) || !isNewVisit(world, actor, shop)) continue
    amendShopper(world, actor, { browsed: { shop: shop.place, at: world.time.seconds } })
    const mood = People.first(world, 'actor', actor.name)?.mood ?? 0
    const organisation = apiOf(world).organisation.name
    const view = {
      ...selfOf(world, actor),
      shop: shop.place,
      organisation,
      mood,
      goods: shop.goods.map(({ name, dollars }) => `${name}: ${inDollars(inCents(dollars))}`),
      choices: shop.goods.map(({ name }) => name),
      chance: appetite * (1 + mood),
    }
    const recall = { query: `${organisation} ${shop.place} bought faulty refund`, count: 8 }
    world.because([id], () => think(world, actor, browse, view, recall))
  }
}
