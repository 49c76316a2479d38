// Questions to put to a run's residents at set times.

import * as z from 'zod'
import { MAX_QUESTION } from '../client/protocol.ts'
import { within } from '../formats/problems.ts'
import { InputError } from '../sim/errors.ts'
import type { Table } from '../sim/table-asset.ts'
import { type RunClock, readMoment } from './run-clock.ts'

export const MAX_QUESTIONS = 100_000

export const ScheduleRow = z.object({
  /** Ticks or times, with `;` between. */
  at: z.string().trim().min(1, 'expected a tick or a time'),
  question: z.string().trim().min(1, 'expected a question').max(MAX_QUESTION),
  /** Names, with `;` between. None means everyone. */
  actor: z.string().optional(),
})

export interface Appointment {
  readonly tick: number
  readonly question: string
  /** Undefined for every resident. */
  readonly actors?: readonly string[]
}

const listIn = (text: string): string[] => text.split(';').flatMap(item => item.trim() || [])

export function tooManyQuestions(): InputError {
  return new InputError(`too many questions; expected at most ${MAX_QUESTIONS.toLocaleString('en-US')} answers in all`)
}

export function readSchedule(
  rows: Table<typeof ScheduleRow>,
  clock: RunClock | undefined,
  last: number,
): Appointment[] {
  let count = 0
  return rows.flatMap(({ at, question, actor = '' }, index) => {
    const [times, names] = [listIn(at), listIn(actor)]
    count += times.length
    if (count > MAX_QUESTIONS) throw tooManyQuestions()
    const actors = names.length > 0 ? names : undefined
    return within(`row ${index + 1}, column "at"`, () =>
      (times.length > 0 ? times : [at]).map(time => ({ tick: readMoment(time, clock, last), question, actors })),
    )
  })
}
