// What comes of a purchase: a fault, a case, its end, and what the town hears of that.

import type { Actor, EventId, WorldView } from 'tickworld'
import { isResting } from '../../resident/agenda.ts'
import { Learned, learnFrom } from '../../resident/news.ts'
import { Persona } from '../../resident/persona.ts'
import { townOf } from '../../resident/town.ts'
import { Cases } from '../customers/cases.ts'
import { sway } from '../customers/temper.ts'
import type { Api } from '../kit/api.ts'
import { inDollars } from '../kit/money.ts'
import { People } from '../kit/people.ts'
import { RecordChanged } from '../kit/records.ts'
import { Signals } from '../kit/signals.ts'
import { Charges } from '../stripe/records.ts'
import { amendShopper, type Purchase, Purchases, shopperOf, Takings, undergo } from './purchases.ts'
import type { Shopping } from './settings.ts'

/** How much each moves a mood, beside all that a case does. */
const MOOD = { fault: -0.1, defeat: -0.3, praise: 0.15, grievance: -0.25 } as const
export const TALES = ['praise', 'grievance'] as const
type Tale = (typeof TALES)[number]

function buyerOf(world: WorldView, { person }: Purchase): Actor | undefined {
  return world.law.actor(People.get(world, person).actor ?? '')
}

function complain(api: Api, actor: Actor, { id, person, shop, item, charge, _event: bought }: Purchase): void {
  const { world, organisation } = api
  const memory = `The ${item} that I bought at ${shop} is faulty, so I am asking ${organisation.name} for a refund`
  const _event = undergo(world, actor, 'complained', memory, bought)
  world.because([_event], () => {
    sway(api, person, MOOD.fault)
    const text = `I bought order {order} ({item}) at ${shop} for {amount}, and it is faulty. Please refund it.`
    const opening = { who: person, about: 'refund', charge, subject: 'Faulty {item}', text }
    const opened = api.perform('customers_open_case', opening) as { id: string }
    api.update(Purchases, id, { case: opened.id, _fails: null, _event })
  })
}

/** A sleeper finds a fault on waking. One who has left town, or has had the money back already, lets it pass. */
export function findFaults(api: Api): void {
  const { world } = api
  for (const row of Purchases.list(world, { index: 'fails', equals: true, to: world.time.seconds })) {
    const actor = buyerOf(world, row)
    const { amount_captured, amount_refunded } = Charges.get(world, row.charge)
    if (!actor || amount_refunded >= amount_captured) api.update(Purchases, row.id, { _fails: null })
    else if (!isResting(world, actor.id)) complain(api, actor, row)
  }
}

export function noteRefunds(api: Api): void {
  const { world, organisation } = api
  for (const { id, data } of world.events(Signals.refunded)) {
    const row = Purchases.first(world, 'charge', data.charge)
    if (!row) continue
    world.resource(Takings).refunded += data.cents
    const actor = buyerOf(world, row)
    if (!actor) continue
    const text = `${organisation.name} refunded me ${inDollars(data.cents)} for the ${row.item} from ${row.shop}`
    const _event = undergo(world, actor, 'refunded', text, id, row._event)
    world.because([_event], () => api.update(Purchases, row.id, { _event }))
  }
}

function end(api: Api, settings: Shopping, actor: Actor, row: Purchase, ending: EventId): void {
  const { world, organisation } = api
  const { status, paid } = Cases.get(world, row.case as string)
  const tale: Tale = status === 'settled' ? 'praise' : 'grievance'
  // One who called the refund off has nothing to tell.
  const news =
    tale === 'grievance' || paid > 0 ? townOf(world).news.find(({ name }) => name === settings[tale]) : undefined
  const matter = `the faulty ${row.item} from ${row.shop}`
  const outcome =
    status === 'settled'
      ? `${organisation.name} settled my complaint about ${matter}.`
      : `I gave up on ${organisation.name} over ${matter}${status === 'disputed' ? ', and went to my bank' : ''}.`
  const step = tale === 'praise' ? 'pleased' : 'aggrieved'
  const _event = undergo(world, actor, step, news ? `${outcome} ${news.text}` : outcome, ending, row._event)
  world.because([_event], () => {
    api.update(Purchases, row.id, { _ended: true, _event })
    if (tale === 'grievance') sway(api, row.person, MOOD.defeat)
    if (!news || !world.has(actor.id, Persona)) return
    amendShopper(world, actor, { [tale]: _event })
    learnFrom(world, actor, news.text, 'firsthand')
  })
}

export function noteEndings(api: Api, settings: Shopping): void {
  const { world } = api
  for (const { id, data } of world.events(RecordChanged)) {
    if (data.kind !== Cases.name || data.from !== 'open') continue
    const row = Purchases.first(world, 'case', data.id)
    const actor = row && !row._ended ? buyerOf(world, row) : undefined
    if (row && actor && Cases.get(world, data.id).status !== 'open') end(api, settings, actor, row, id)
  }
}

/** The town's own conversations carry the news. Each piece moves a hearer once. */
export function noteHearsay(api: Api, settings: Shopping): void {
  const { world, organisation } = api
  for (const { id, data } of world.events(Learned)) {
    const tale = TALES.find(key => settings[key] === data.news)
    const [actor, person] = [world.law.actor(data.actor), People.first(world, 'actor', data.actor)]
    if (!tale || !actor || !person || data.how === 'firsthand') continue
    const teller = world.law.actor(data.from ?? '')
    const source = teller && shopperOf(world, teller)[tale]
    const [step, way] = tale === 'praise' ? (['reassured', 'better'] as const) : (['warned', 'less'] as const)
    const text = `I think ${way} of ${organisation.name} for what I have heard${data.from ? ` from ${data.from}` : ''}`
    const heard = undergo(world, actor, step, text, id, ...(source ? [source] : []))
    amendShopper(world, actor, { [tale]: heard })
    world.because([heard], () => sway(api, person.id, MOOD[tale]))
  }
}
