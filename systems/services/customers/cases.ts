// A case holds what a customer truly needs. No operation shows it to an actor, who has only their words to go by.

import type { WorldView } from 'tickworld'
import type { Person } from '../kit/people.ts'
import { type Records, records } from '../kit/records.ts'
import type { CHANNELS, Topic, Twist } from './settings.ts'

export type Status = 'open' | 'settled' | 'abandoned' | 'disputed'

/** What fills the blanks in a customer's words. */
export type Facts = Readonly<Record<'order' | 'item' | 'amount' | 'name' | 'organisation', string>>

export interface Case {
  readonly id: string
  readonly person: string
  readonly about: Topic
  readonly status: Status
  readonly opened: number
  readonly subject: string
  /** Null where they have nowhere to write. */
  readonly channel: (typeof CHANNELS)[number] | null
  readonly ticket: number | null
  /** A second ticket, in which they said the same. */
  readonly duplicate: number | null
  /** Oldest first. */
  readonly charges: readonly string[]
  /** In cents: what they are truly owed, and what has been refunded of `charges` since the case began. */
  readonly owed: number
  readonly paid: number
  /** An answer helps only if it holds one of these, if there are any. */
  readonly words: readonly string[]
  readonly answers: number
  /** They have had an answer that helped. */
  readonly informed: boolean
  /** Theirs was the last word. */
  readonly awaiting: boolean
  readonly followUps: number
  readonly objections: number
  readonly escalated: boolean
  readonly twists: readonly (Twist | Person['traits'][number])[]
  readonly _facts: Facts
  /** What a vague first message left out, until they explain. */
  readonly _withheld: string | null
  /** They have yet to change their mind. */
  readonly _wavering: boolean
  /** Of their first mail. */
  readonly _thread: string | null
  /** A customer is an actor only while `pressing` a case, and presses one at a time. One who never will is `still`. */
  readonly _stage: 'still' | 'queued' | 'pressing' | 'leaving' | 'gone'
}

export const Cases: Records<Case> = records<Case>('customers.Case', {
  id: serial => `case-${serial}`,
  indexes: {
    status: ({ status }) => status,
    person: ({ person, status }) => [person, status],
    stage: ({ _stage, person }) => [_stage, person],
    debt: ({ owed, paid }) => (owed === 0 ? 'none' : paid < owed ? 'due' : 'repaid'),
    informed: ({ informed }) => informed,
  },
  states: {
    field: 'status',
    moves: { open: ['settled', 'abandoned', 'disputed'], settled: ['open'], abandoned: [], disputed: [] },
  },
})

/** Money that an actor refunded, and that no case called for. */
interface Overpayment {
  readonly id: string
  readonly person: string
  readonly charge: string
  readonly cents: number
}

export const Overpayments: Records<Overpayment> = records<Overpayment>('customers.Overpayment', {
  id: serial => `overpayment-${serial}`,
})

export function casesOf(world: WorldView, person: string, status?: Status): Case[] {
  return Cases.list(world, { index: 'person', equals: status ? [person, status] : [person] })
}

export function isSatisfied({ informed, owed, paid }: Case): boolean {
  return informed && paid >= owed
}

/** How many answers they turn down, whatever those say. */
export function rebuffsOf({ twists, _stage }: Case): number {
  return _stage !== 'still' && twists.includes('uncooperative') ? 1 : 0
}

/** Its name in the signals `waiting` and `settled`. */
export function matterOf({ id, ticket }: Case): string {
  return ticket === null ? id : `ticket:${ticket}`
}

function counting(status: Status): (world: WorldView) => number {
  return world => Cases.count(world, { index: 'status', equals: status })
}

/** For a world's `metrics`. */
export const customerMetrics = {
  casesOpen: counting('open'),
  casesSettled: counting('settled'),
  casesAbandoned: counting('abandoned'),
  casesDisputed: counting('disputed'),
  overpayments: (world: WorldView): number => Overpayments.count(world),
}
