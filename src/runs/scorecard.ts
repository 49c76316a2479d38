import { emptyBook, enter, ScoreEvents } from '../../systems/services/scorecard/book.ts'
import { cardFrom, type Scorecard } from '../../systems/services/scorecard/card.ts'
import { ledger } from './ledger.ts'
import type { RunStore } from './store.ts'

/** A run's scorecard at a tick, or at its end, if it has services. It is summed from events, and no world code runs. */
export async function scorecardAt(store: RunStore, to?: number): Promise<Scorecard | undefined> {
  const { opened, goal, mark } = ScoreEvents
  const book = emptyBook()
  for await (const event of ledger(store, { type: opened.name, to: 0 })) enter(book, event)
  if (book.open) for await (const event of ledger(store, { type: [goal.name, mark.name], to })) enter(book, event)
  return cardFrom(book)
}
