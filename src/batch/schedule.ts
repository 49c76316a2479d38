// Keeps an executor busy with the trials that a journal lacks, until there are none or the batch must stop.

import { setMaxListeners } from 'node:events'
import { Halt } from '../mind/halt.ts'
import type { Counsel } from './counsel.ts'
import type { Executor, Hearer, Outcome } from './job.ts'
import type { Journal } from './journal.ts'
import type { Design, Trial } from './plan/design.ts'

interface Shift {
  readonly design: Design
  readonly journal: Journal
  readonly executor: Executor
  readonly counsel?: Counsel
  /** Its reason is a `Halt` if the batch is paused. */
  readonly stop: AbortController
  onFinish(outcome: Exclude<Outcome, { status: 'halted' }>): void
}

/** Node warns of a leak past ten listeners. */
function listened(controller: AbortController): AbortController {
  setMaxListeners(0, controller.signal)
  return controller
}

function* pending({ design, journal }: Shift): Iterable<Trial> {
  const isResumed = journal.finished.trials > 0
  for (let trial = 0; trial < design.trials; trial++)
    if (!isResumed || !journal.ending(trial)) yield design.trial(trial)
}

async function attend(shift: Shift, trial: Trial): Promise<void> {
  const { journal, executor, counsel, stop } = shift
  const guarded = (work: () => void): void => {
    try {
      if (!stop.signal.aborted) work()
    } catch (error) {
      stop.abort(error)
    }
  }
  let questions: AbortController | undefined
  const hearer: Hearer = {
    restart: () => guarded(() => journal.drop(trial.trial)),
    piece: piece => guarded(() => journal.add(trial.trial, piece)),
    ask: question =>
      new Promise(resolve => {
        if (!counsel || stop.signal.aborted) return
        questions ??= listened(new AbortController())
        const { signal } = questions
        counsel.ask(trial, question, signal).then(resolve, error => signal.aborted || stop.abort(error))
      }),
  }
  const ended = (): void => {
    // A halt lets calls in flight land, but an interruption does not wait.
    if (!(stop.signal.reason instanceof Halt)) questions?.abort()
  }
  if (counsel) stop.signal.addEventListener('abort', ended)
  const outcome = await executor.run(trial, hearer)
  if (counsel) stop.signal.removeEventListener('abort', ended)
  ended()
  if (outcome.status === 'halted') return stop.abort(new Halt(outcome.cause))
  guarded(() => {
    if (outcome.status === 'done') for (const piece of outcome.pieces) journal.add(trial.trial, piece)
    journal.finish(trial.trial, outcome.status === 'failed' ? outcome.error : undefined)
    shift.onFinish(outcome)
  })
}

export async function schedule(shift: Shift): Promise<void> {
  const { signal } = listened(shift.stop)
  const trials = pending(shift)[Symbol.iterator]()
  const lane = async (): Promise<void> => {
    while (!signal.aborted) {
      const next = trials.next()
      if (next.done) return
      await attend(shift, next.value)
    }
  }
  const stopped = new Promise(resolve => signal.addEventListener('abort', resolve))
  await Promise.race([stopped, Promise.all(Array.from({ length: shift.executor.width }, lane))])
}
