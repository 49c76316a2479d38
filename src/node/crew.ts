import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import { messageOf } from '../sim/errors.ts'
import { type Crew, SLICE_STEP, type SlicedCall } from '../sim/kernel/threads.ts'
import { type Announcement, type Board, runSlices, WORKER_SOURCE, type WorkerData } from './worker.ts'

interface CrewSettings {
  /** With the calling thread. */
  readonly count: number
  readonly timeoutMs: number
  readonly leastSlice: number
}

/** Enough that threads end together though slices differ in cost, and few enough that each is a long run of memory. */
const SLICES_A_THREAD = 32
/** With fewer slices, the calling thread would be done before a worker woke. */
const FEWEST_SLICES = 4
const WATCHDOG_STEP_MS = 100
const LINE_BYTES = 64

/** On a cache line of its own. */
function counter(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(LINE_BYTES), 0, 1)
}

/** One simulation's workers. They start at its first large call, and the calling thread never waits for them to. */
export class WorkerCrew implements Crew {
  readonly #memory: WebAssembly.Memory
  readonly #settings: CrewSettings
  readonly #workers: { readonly worker: Worker; readonly port: MessagePort }[] = []
  readonly #announced: Announcement[] = []
  readonly #board: Board = {
    unclaimed: counter(),
    unfinished: counter(),
    trapped: counter(),
    entry: counter(),
    job: counter(),
    count: counter(),
    sliceLength: counter(),
  }
  /** Why no more can run. */
  #ended: string | undefined

  constructor(memory: WebAssembly.Memory, settings: CrewSettings) {
    this.#memory = memory
    this.#settings = settings
  }

  run(call: SlicedCall): void {
    if (this.#ended) throw new Error(this.#ended)
    const { count: threads, leastSlice } = this.#settings
    const wanted = Math.max(leastSlice / call.weight, call.count / (threads * SLICES_A_THREAD))
    const length = Math.ceil(wanted / SLICE_STEP) * SLICE_STEP
    const slices = Math.ceil(call.count / length)
    if (slices >= FEWEST_SLICES) this.#shareOut(call, slices, length)
    else call.runHere(0, call.count)
  }

  stop(reason = 'these threads have been stopped'): void {
    this.#ended ??= reason
    for (const { worker, port } of this.#workers.splice(0)) {
      port.close()
      void worker.terminate()
    }
  }

  #shareOut(call: SlicedCall, slices: number, length: number): void {
    const board = this.#board
    while (this.#workers.length < this.#settings.count - 1) this.#startWorker()
    board.entry[0] = this.#entryOf(call)
    board.job[0] = call.job
    board.count[0] = call.count
    board.sliceLength[0] = length
    board.trapped[0] = 0
    Atomics.store(board.unfinished, 0, slices)
    Atomics.store(board.unclaimed, 0, slices)
    Atomics.notify(board.unclaimed, 0)
    try {
      runSlices(board, call.runHere)
    } catch (error) {
      // Writes off the slice that trapped, and those that nobody has begun.
      Atomics.sub(board.unfinished, 0, 1 + Atomics.exchange(board.unclaimed, 0, 0))
      throw error
    } finally {
      this.#awaitWorkers(call)
    }
    if (Atomics.load(board.trapped, 0) > 0) throw new WebAssembly.RuntimeError(this.#lastTrap())
  }

  #startWorker(): void {
    const { port1, port2 } = new MessageChannel()
    const workerData: WorkerData = { board: this.#board, memory: this.#memory, port: port2 }
    const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], workerData, transferList: [port2] })
    worker.on('error', error => this.stop(`a worker thread died: ${messageOf(error)}`))
    worker.on('exit', code => this.stop(`a worker thread died with exit code ${code}`))
    worker.unref()
    this.#workers.push({ worker, port: port1 })
  }

  #entryOf({ module, name }: SlicedCall): number {
    const known = this.#announced.findIndex(entry => entry.module === module && entry.name === name)
    if (known >= 0) return known
    for (const { port } of this.#workers) port.postMessage({ module, name } satisfies Announcement)
    return this.#announced.push({ module, name }) - 1
  }

  /**
   * A blocked thread hears no exit event, so only silence tells of a death. That is counted in short waits and not by
   * the clock, so that a process that was suspended does not blame its workers.
   */
  #awaitWorkers({ kernel, name }: SlicedCall): void {
    const { unfinished } = this.#board
    const { timeoutMs } = this.#settings
    let silentMs = 0
    for (let left = Atomics.load(unfinished, 0); left > 0; left = Atomics.load(unfinished, 0)) {
      if (silentMs >= timeoutMs) {
        this.stop(`a worker thread died or is stuck: ${name} of kernel ${kernel} ended no slice in ${timeoutMs} ms`)
        throw new Error(this.#ended)
      }
      Atomics.wait(unfinished, 0, left, WATCHDOG_STEP_MS)
      silentMs = Atomics.load(unfinished, 0) === left ? silentMs + WATCHDOG_STEP_MS : 0
    }
  }

  #lastTrap(): string {
    let message = ''
    for (const { port } of this.#workers) {
      for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port)) message = sent.message
    }
    return message
  }
}
