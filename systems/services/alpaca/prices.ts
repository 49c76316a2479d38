// A price is a function of the seed, the symbol, the minute and the shocks before it. Nothing is stored or drawn, so
// no read can change one. These functions would tell the future: operations ask them only up to now.

import type { WorldView } from 'tickworld'
import { DAY } from '../kit/index.ts'
import { type Asset, Shocks } from './listings.ts'
import { latestSession, minutesInto, type Session } from './sessions.ts'
import { type Noise, normalAt, walkAt, walkFrom } from './walk.ts'

/** In cents. */
export interface Quote {
  readonly last: number
  readonly bid: number
  readonly ask: number
}

/** A weekday's steps: one for each minute of trading, and the rest for the night, which makes the gap at the open. */
const STEPS_A_DAY = 512
const STEPS_A_YEAR = 261 * STEPS_A_DAY
const A_MONDAY = 4 * DAY
/** Their squares add up to 1. Any two assets have a correlation of 0.36. */
const [OWN, SHARED] = [0.8, 0.6]
const MOST_CENTS = 100_000_000
const HALF_SPREAD = 0.0001

export function firstStepOf({ day }: Session): number {
  const days = (day - A_MONDAY) / DAY
  return (days - 2 * Math.floor(days / 7)) * STEPS_A_DAY
}

/** Of the latest price. While the market is closed it stands still. */
export function stepAt(moment: number): number {
  const session = latestSession(moment)
  return firstStepOf(session) + minutesInto(session, moment)
}

export function shocksUpTo(world: WorldView, { symbol }: Asset, step: number): number {
  return Shocks.list(world, { index: 'step', equals: symbol, to: step, reverse: true, limit: 1 })[0]?._total ?? 0
}

function noiseOf({ _keys: [own, shared] }: Asset): Noise {
  return step => OWN * normalAt(own, step) + SHARED * normalAt(shared, step)
}

/** Gives cents from a step, the walk there, and the shocks up to it. */
function pricing(world: WorldView, asset: Asset): (step: number, walk: number, shocks: number) => number {
  const { math } = world
  const listed = stepAt(asset._listed)
  const [walked, shocked] = [walkAt(noiseOf(asset), listed), shocksUpTo(world, asset, listed)]
  const [scale, drift] = [asset._volatility / Math.sqrt(STEPS_A_YEAR), asset._trend / STEPS_A_YEAR]
  return (step, walk, shocks) => {
    const growth = math.exp(scale * (walk - walked) + drift * (step - listed) + (shocks - shocked))
    return Math.min(MOST_CENTS, Math.max(1, Math.round(asset._cents * growth)))
  }
}

/** Gives cents at any step. */
export function pricesOf(world: WorldView, asset: Asset): (step: number) => number {
  const [price, noise] = [pricing(world, asset), noiseOf(asset)]
  return step => price(step, walkAt(noise, step), shocksUpTo(world, asset, step))
}

export function priceAt(world: WorldView, asset: Asset, moment: number): number {
  return pricesOf(world, asset)(stepAt(moment))
}

/** Cents at the open, and after each minute up to the close. */
export function pricesIn(world: WorldView, asset: Asset, session: Session): number[] {
  const first = firstStepOf(session)
  const [price, walk] = [pricing(world, asset), walkFrom(noiseOf(asset), first, STEPS_A_DAY)]
  const shocks = Shocks.list(world, { index: 'step', equals: asset.symbol, from: first, to: first + STEPS_A_DAY })
  const totals = new Map(shocks.map(({ _step, _total }) => [_step, _total]))
  const prices: number[] = []
  let total = shocksUpTo(world, asset, first)
  for (let minute = 0, last = minutesInto(session, session.close); minute <= last; minute++) {
    total = totals.get(first + minute) ?? total
    prices.push(price(first + minute, walk[minute], total))
  }
  return prices
}

export function quoteAround(last: number): Quote {
  const half = Math.max(1, Math.round(last * HALF_SPREAD))
  return { last, bid: Math.max(1, last - half), ask: last + half }
}

export function quoteAt(world: WorldView, asset: Asset, moment: number): Quote {
  return quoteAround(priceAt(world, asset, moment))
}
