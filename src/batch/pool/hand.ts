// One worker's process, as its pool sees it. A process, unlike a thread, takes nothing with it when it runs out of
// memory, crashes or calls `process.exit`.

import { type ChildProcess, fork } from 'node:child_process'
import { installedFile } from '../../installation.ts'
import type { Hearer } from '../job.ts'
import { type Ending, LAST_WORDS, type LastWords, type Machine, type Order, type Report } from './messages.ts'

export interface Lost {
  readonly status: 'lost'
  readonly limit?: LastWords['limit']
  readonly error: string
}

/** How V8 begins the pages that it prints before it aborts. */
const OUT_OF_HEAP =
  /<--- Last few GCs --->|FATAL ERROR: .*(out of memory|Allocation failed)|# Fatal (JavaScript|process)/

export class Hand {
  /** Settles when the process has ended. */
  readonly lost: Promise<Lost>
  /** Whether it has been given no trial yet. */
  isFresh = true
  readonly #child: ChildProcess
  #hearer: Hearer | undefined
  #settle: ((ending: Ending | Lost) => void) | undefined
  #end: Lost | undefined

  constructor({ memory }: Machine) {
    // Standard output is the batch's, so what a world logs goes to standard error.
    const child = fork(installedFile('dist/node/src/batch/pool/main.js'), {
      serialization: 'advanced',
      // A worker calls no server, and Node 20 would read every certificate as it starts.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ['ignore', 2, 'pipe', 'ipc', 'pipe'],
      execArgv: memory === undefined ? [] : [`--max-old-space-size=${memory}`],
    })
    this.#child = child
    let words = ''
    let isOutOfHeap = false
    child.stdio[LAST_WORDS]?.on('data', chunk => {
      words += chunk
    })
    child.stderr?.on('data', chunk => {
      isOutOfHeap ||= OUT_OF_HEAP.test(String(chunk))
      if (!isOutOfHeap) process.stderr.write(chunk)
    })
    child.on('message', (report: Report) => this.#hear(report))
    this.lost = new Promise<Omit<Lost, 'status'>>(resolve => {
      child.on('error', ({ message }) => resolve({ error: message }))
      child.on('close', (code, signal) => {
        if (words) resolve(JSON.parse(words))
        else if (isOutOfHeap) resolve({ limit: 'memory', error: 'it ran out of memory; --memory allows more' })
        else resolve({ error: `its process ${signal ? `was ended by ${signal}` : `exited with code ${code}`}` })
      })
    }).then(cause => {
      this.#end = { status: 'lost', ...cause }
      this.#settle?.(this.#end)
      return this.#end
    })
  }

  /** One at a time. */
  order(order: Order, hearer?: Hearer): Promise<Ending | Lost> {
    return new Promise(resolve => {
      if (this.#end) return resolve(this.#end)
      this.#hearer = hearer
      this.#settle = resolve
      this.#send(order)
    })
  }

  async kill(): Promise<void> {
    this.#hearer = undefined
    this.#settle = undefined
    this.#child.kill('SIGKILL')
    await this.lost
  }

  /** A process that cannot be written to is about to be reported lost. */
  #send(order: Order): void {
    this.#child.send?.(order, () => {})
  }

  async #hear(report: Report): Promise<void> {
    if (report.kind === 'end') return this.#settle?.(report.ending)
    if (!this.#hearer) return
    const { id } = report
    if (report.kind === 'ask') return this.#send({ kind: 'answer', id, asked: await this.#hearer.ask(report.question) })
    await this.#hearer.piece(report.piece)
    this.#send({ kind: 'answer', id })
  }
}
