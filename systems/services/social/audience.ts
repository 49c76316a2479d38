// What the public make of a post. A world can say so itself; by default it is a matter of luck, and not of the words.

import type { Random, Transaction } from 'tickworld'
import { scramble } from '../kit/hash.ts'
import { luck } from '../kit/reality.ts'

/** A post, as its readers meet it. */
export interface Reading {
  readonly id: string
  readonly text: string
}

export interface Audience {
  /**
   * These members, who are entities, read a post. Gives how it strikes each of them, from -1 for dislike to 1 for
   * delight. It may change them too.
   */
  read(world: Transaction, post: Reading, readers: readonly number[]): readonly number[]
  /** What one of them answers, if not the usual. */
  reply?(world: Transaction, reader: number, appeal: number): string
}

const TWO_TO_32 = 4_294_967_296
/** A post's mean appeal lies between these, and a reader's within `TASTE` of it. */
const [DULLEST, FINEST, TASTE] = [-0.1, 0.6, 0.6]

export const usualAudience: Audience = {
  read(world, { id }, readers) {
    const draw = luck(world, 'appeal', id)
    const mean = DULLEST + (FINEST - DULLEST) * draw
    const tasteOf = (node: number): number => (2 * scramble(node ^ (draw * TWO_TO_32))) / TWO_TO_32 - 1
    return readers.map(node => Math.min(1, mean + TASTE * tasteOf(node)))
  },
}

const PRAISE = [
  'Well said.',
  'This matches what I have seen.',
  'Good to know, thank you.',
  'More people should read this.',
  'I had been wondering about exactly this.',
  'Agreed. What happens next?',
]
const DOUBT = [
  'I am not convinced.',
  'Do you have a source for that?',
  'That has not been my experience at all.',
  'This leaves a lot out.',
  'We have heard this before.',
]

export function usualReply(random: Random, appeal: number): string {
  return random.pick(appeal > 0 ? PRAISE : DOUBT)
}

/** Small talk for a drawn history, which claims nothing that a world's own story could contradict. */
export const SMALL_TALK = [
  { tag: 'productivity', text: 'Turned off every notification for a week, and missed nothing that mattered' },
  { tag: 'productivity', text: 'What is the one tool that you would keep if you had to drop the rest?' },
  { tag: 'remotework', text: 'Our best meeting this month was the one that we replaced with a page of notes' },
  { tag: 'remotework', text: 'How do you tell your brain that the working day is over?' },
  { tag: 'programming', text: 'Spent four hours on a bug that turned out to be a missing comma' },
  { tag: 'programming', text: 'Deleted two thousand lines today and all the tests still pass' },
  { tag: 'books', text: 'Looking for a long novel for a long train journey' },
  { tag: 'cooking', text: 'Third try at sourdough, and this one could almost be called bread' },
] as const
