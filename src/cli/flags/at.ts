import { within } from '../../formats/problems.ts'
import { clockOf, readMoment } from '../../reports/run-clock.ts'
import type { RunStore } from '../../runs/store.ts'

/** The tick of a run that `--at` means. */
export async function tickAt(store: RunStore, text: string): Promise<number> {
  const [{ tick: last }, clock] = [await store.info(), await clockOf(store)]
  return within('--at', () => readMoment(text, clock, last))
}
