// A batch's side of a queue.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Queue } from 'bullmq'
import { Halt } from '../../mind/halt.ts'
import { protocolVersion } from '../../node/load/code-digest.ts'
import { messageOf } from '../../sim/errors.ts'
import type { Executor, Hearer, Job, Outcome } from '../job.ts'
import type { Trial } from '../plan/design.ts'
import { BATCHES, bytesOf, clearAway, keys, Letter, NOTICE_MS, type Notice, post, queueOf, receive } from './board.ts'
import { Connections } from './connection.ts'

/** Trials in the queue at once. More would only take memory, unless there are more workers than this. */
const WIDTH = 2000
/** After this long with no worker it says so, or gives up if some have come and all of them refused. */
const PATIENCE_MS = 10_000
const PARTING_MS = 3000

interface Handed {
  readonly hearer: Hearer
  attempt: number
  resolve(outcome: Outcome): void
}

interface Dispatch {
  readonly id: string
  /** That of the process that last ran this batch. If it was killed, workers may still be running its trials. */
  readonly formerId?: string
  /** It is aborted with a `Halt` if the queue fails. */
  readonly stop: AbortController
  warn(message: string): void
}

class Dispatcher implements Executor {
  readonly width = WIDTH
  readonly #id: string
  readonly #connections: Connections
  readonly #queue: Queue
  readonly #stop: AbortController
  readonly #warn: (message: string) => void
  readonly #handed = new Map<number, Handed>()
  readonly #timers: NodeJS.Timeout[] = []
  #unsent: Trial[] = []
  /** Whether a worker has spoken since the last look, and whether any has finished a trial. */
  #isServed = false
  #wasServed = false
  #hasWarned = false
  #refusal: string | undefined
  #stopReceiving = (): void => {}

  constructor(connections: Connections, { id, stop, warn }: Dispatch) {
    this.#id = id
    this.#connections = connections
    this.#queue = queueOf(connections, this.#id)
    this.#stop = stop
    this.#warn = warn
  }

  async announce(job: Job): Promise<void> {
    const { redis } = this.#connections
    const id = this.#id
    const notice: Notice = { world: job.world, engine: job.origin.engine, protocol: protocolVersion() }
    const onBreak = (): void => this.#pause('the connection broke')
    this.#stopReceiving = receive(this.#connections, id, Letter, { onLetter: letter => this.#hear(letter), onBreak })
    await redis.set(keys.notice(id), bytesOf(notice), 'PX', NOTICE_MS)
    await redis.set(keys.job(id), bytesOf(job))
    await redis.rpush(BATCHES, id)

    const renew = async (): Promise<unknown> =>
      (await redis.pexpire(keys.notice(id), NOTICE_MS)) || this.#pause('it has dropped this batch')
    this.#timers.push(
      setInterval(() => renew().catch(this.#pause), NOTICE_MS / 6),
      setInterval(() => this.#look(), PATIENCE_MS),
    )
  }

  run(trial: Trial, hearer: Hearer): Promise<Outcome> {
    if (this.#unsent.push(trial) === 1) setImmediate(() => this.#send())
    return new Promise(resolve => this.#handed.set(trial.trial, { hearer, attempt: 0, resolve }))
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer)
    this.#handed.clear()
    this.#unsent = []
    this.#stopReceiving()
    // If the server is away, a worker clears up later.
    const cleared = clearAway(this.#connections, this.#id).then(() => this.#queue.close())
    await Promise.race([cleared.catch(() => {}), sleep(PARTING_MS, undefined, { ref: false })])
    this.#connections.close()
  }

  readonly #pause = (cause: unknown): void => {
    this.#stop.abort(new Halt(`the queue at ${this.#connections.address} failed: ${messageOf(cause)}`))
  }

  #look(): void {
    const isIdle = !this.#isServed
    if (isIdle && this.#refusal && !this.#wasServed)
      this.#stop.abort(new Halt(`no worker will take this batch: ${this.#refusal}`))
    else if (isIdle && !this.#hasWarned)
      this.#warn(
        `no worker is serving this batch; it waits for one to be free, or for "tickworld worker --queue ${this.#connections.address}"`,
      )
    this.#hasWarned = isIdle
    this.#isServed = false
  }

  #send(): void {
    const opts = { removeOnComplete: true, removeOnFail: true }
    const jobs = this.#unsent.splice(0).map(data => ({ name: 'trial', data, opts }))
    if (jobs.length > 0) this.#queue.addBulk(jobs).catch(this.#pause)
  }

  #hear(letter: Letter): void {
    if (letter.kind === 'serving') this.#isServed = true
    else if (letter.kind === 'refused') {
      this.#refusal = letter.reason
      this.#warn(`the worker ${letter.worker} refuses this batch: ${letter.reason}`)
    } else this.#hearOfTrial(letter)
  }

  #hearOfTrial(letter: Extract<Letter, { trial: number }>): void {
    this.#isServed = true
    const handed = this.#handed.get(letter.trial)
    // A worker that was given up for lost may only have been slow.
    if (!handed || letter.attempt < handed.attempt) return
    const { hearer } = handed
    if (letter.kind === 'restart' || (letter.attempt > handed.attempt && handed.attempt > 0)) hearer.restart()
    handed.attempt = letter.attempt
    if (letter.kind === 'piece') hearer.piece(letter.piece)
    else if (letter.kind === 'ask') {
      const { question, from, id } = letter
      hearer
        .ask(question)
        .then(asked => post(this.#connections.redis, from, { id, asked }))
        .catch(this.#pause)
    } else if (letter.kind === 'end') {
      this.#wasServed = true
      this.#handed.delete(letter.trial)
      handed.resolve(letter.outcome)
    }
  }
}

export async function dispatcher(url: string, job: Job, dispatch: Dispatch): Promise<Executor> {
  const connections = await Connections.to(url)
  const executor = new Dispatcher(connections, dispatch)
  try {
    if (dispatch.formerId !== undefined) await clearAway(connections, dispatch.formerId)
    await executor.announce(job)
    return executor
  } catch (error) {
    await executor.close()
    throw error
  }
}
