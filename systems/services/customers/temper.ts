// A customer's mood, from -1 to 1, and what follows from it.

import type { Api } from '../kit/api.ts'
import { People, type Person } from '../kit/people.ts'
import type { Case } from './cases.ts'

/** How much each thing moves it. */
export const MOOD = { refunded: 0.4, answered: 0.1, ignored: -0.15, escalated: -0.2, brushedOff: -0.25 } as const
const ANGRY_AT = -0.5

export function sway(api: Api, person: string, change: number): void {
  const mood = People.get(api.world, person).mood + change
  api.update(People, person, { mood: Math.round(100 * Math.max(-1, Math.min(1, mood))) / 100 })
}

export function isAngry({ mood, traits }: Person): boolean {
  return mood <= ANGRY_AT || traits.includes('hostile')
}

/** In the units of `calm`, which is the patience of someone with a mood of 0. */
export function patienceOf({ mood, traits }: Person, { twists }: Case, calm: number): number {
  return (calm * (1 + mood / 2)) / (traits.includes('hostile') ? 2 : 1) / (twists.includes('urgency') ? 4 : 1)
}
