// The program of a worker's process. It loads one job, and then runs one trial at a time.

import { totalmem } from 'node:os'
import { Worker } from 'node:worker_threads'
import type { Asked } from '../../mind/ask.ts'
import { originOf, sourceOf } from '../../node/load/world-source.ts'
import { workerThreads } from '../../node/threads.ts'
import { withBlame } from '../../runner/blame.ts'
import { withStop } from '../../runner/stop.ts'
import { unpackAssets } from '../../runs/assets.ts'
import type { Job } from '../job.ts'
import { type Bench, runTrial, surveyTrial, type Uplink } from '../trial.ts'
import type { Ending, Machine, Order, Report } from './messages.ts'
import type { Watch } from './watchdog.ts'

/** Of the machine's memory, for all the workers together. */
const MEMORY_SHARE = 0.8
const LEAST_MEGABYTES = 512
const TURN_MS = 1000

const pulse = new Int32Array(new SharedArrayBuffer(8))
const answers = new Map<number, (asked: Asked) => void>()
let requests = 0
let bench: Bench

function send(report: Report): Promise<void> {
  return new Promise(resolve => process.send?.(report, () => resolve()))
}

function request(report: (id: number) => Report): Promise<Asked> {
  return new Promise(resolve => {
    answers.set(++requests, resolve)
    void send(report(requests))
  })
}

const uplink: Uplink = {
  send: piece => request(id => ({ kind: 'piece', id, piece })),
  ask: question => request(id => ({ kind: 'ask', id, question })),
}

function watch({ timeout }: Job, { memory, workers }: Machine): void {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity)
  const megabytes = memory ?? Math.max(LEAST_MEGABYTES, Math.floor((MEMORY_SHARE * bytes) / workers / 2 ** 20))
  const workerData: Watch = { pulse, parent: process.ppid, megabytes, timeout }
  new Worker(new URL('./watchdog.js', import.meta.url), { workerData }).unref()
  setInterval(() => Atomics.add(pulse, 1, 1), TURN_MS).unref()
}

async function load(job: Job, machine: Machine): Promise<Ending> {
  watch(job, machine)
  const source = await sourceOf(job.origin.reference, { quiet: true })
  // A process that replaces a lost one may start hours after the batch did.
  if (source.file && originOf(source).digest !== job.origin.digest)
    return { status: 'halted', cause: `${source.file} has changed since the batch began`, unfit: true }
  const world = await source.load()
  const stopping = await withStop(world, job.stop)
  const { threads, record } = machine
  bench = { job, world, stopping, assets: unpackAssets(world, job.assets), threads: workerThreads(threads), record }
  return { status: 'loaded' }
}

async function obey(order: Exclude<Order, { kind: 'answer' }>): Promise<Ending> {
  if (order.kind === 'load') return load(order.job, order.machine)
  Atomics.add(pulse, 0, 1)
  try {
    if (order.kind === 'run') return await runTrial(bench, order.trial, uplink)
    return { status: 'surveyed', survey: await surveyTrial(bench, order.trial) }
  } finally {
    answers.clear()
    Atomics.add(pulse, 0, 1)
  }
}

process.on('message', async (order: Order) => {
  if (order.kind === 'answer') {
    answers.get(order.id)?.(order.asked as Asked)
    answers.delete(order.id)
  } else {
    const ending = await obey(order).catch((error): Ending => ({ status: 'failed', error: withBlame(error) }))
    await send({ kind: 'end', ending })
  }
})
process.on('disconnect', () => process.exit())
// Ctrl-C reaches every process of the terminal. The batch decides what becomes of its trials.
process.on('SIGINT', () => {})
Error.stackTraceLimit = 50
