// How a batch scales with its workers and with its trials.

import assert from 'node:assert'
import { pathToFileURL } from 'node:url'
import type * as Built from 'tickworld/node'
import { installedFile } from '../../src/installation.ts'
import { compare, figure } from '../harness/index.ts'
import { batchCommand } from './batches/command.ts'

/** The clock starts when each worker has had about this many. */
const WARM_TRIALS = 8
const TIMED_TRIALS = 80
/** Makes each process say the most that it has held. A worker is killed, so it says that as it goes. */
const PEAK = `data:text/javascript,${encodeURIComponent(`
  import { isMainThread } from 'node:worker_threads'
  let most = 0
  const tell = () => process.resourceUsage().maxRSS > most && console.error('peak', process.pid, (most = process.resourceUsage().maxRSS) + '')
  if (isMainThread) setInterval(tell, 50).unref(), process.on('exit', tell)`)}`

async function warmSweep(workers: number): Promise<{ ms: number; answer: unknown[] }> {
  const { runBatch }: typeof Built = await import(pathToFileURL(installedFile('dist/node/src/node.js')).href)
  const times: number[] = []
  const hashes: unknown[] = []
  await runBatch({
    world: 'schelling',
    ticks: 30,
    seeds: 2 * WARM_TRIALS + TIMED_TRIALS,
    workers,
    onProgress: () => times.push(performance.now()),
    onRow: ({ hash }) => hashes.push(hash),
  })
  return { ms: times[times.length - 1] - times[times.length - 1 - TIMED_TRIALS], answer: hashes }
}

/** In megabytes: the sum of the peaks of the batch and its workers. */
async function memoryOf(design: string, trials: number): Promise<number> {
  const line = `schelling --set agents=10 --ticks 1 --workers 2 ${design}`
  const { csv, stderr } = await batchCommand(line, { NODE_OPTIONS: `--import=${PEAK.replaceAll("'", '%27')}` })
  assert.equal(csv.split('\n').length, trials + 2)
  const peaks = new Map(
    Array.from(stderr.matchAll(/^peak (\d+) (\d+)$/gm), ([, pid, kilobytes]) => [pid, Number(kilobytes)]),
  )
  assert.equal(peaks.size, 3)
  return [...peaks.values()].reduce((sum, kilobytes) => sum + kilobytes) / 1024
}

export default async function (): Promise<void> {
  const { peers } = await compare('two warm workers', {
    unit: 'trial',
    units: TIMED_TRIALS,
    warmUp: 0,
    rounds: 5,
    target: 1.7,
    ours: { timed: () => warmSweep(2) },
    peers: { one: { timed: () => warmSweep(1) } },
    check: (ours, { one }) => assert.deepEqual(ours, one),
  })
  figure('a trial', peers[0].median, 'ms', { atLeast: 50 })

  const designs = {
    seeds: (trials: number) => `--seeds ${trials}`,
    points: (trials: number) => `--vary minAlike=1..${trials}`,
  }
  for (const [name, design] of Object.entries(designs)) {
    const few = await memoryOf(design(10_000), 10_000)
    const began = performance.now()
    const many = await memoryOf(design(100_000), 100_000)
    figure(`100,000 ${name}: speed`, 1e8 / (performance.now() - began), 'trials a second')
    figure(`100,000 ${name}: memory`, many, 'MB')
    figure(`100,000 ${name}: against 10,000`, many / few, 'x', { atMost: 1.5 })
  }
}
