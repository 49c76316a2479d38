import type { Command } from 'commander'
import { names, pairs, positive, wholeNumber } from './parsers.ts'
import { command, THREADS, WORLD, withMindFlags, withRecordingFlags, worldCommand } from './program.ts'

const QUEUE = 'redis://HOST:PORT'

function withMachineFlags(command: Command): Command {
  return command
    .option('--workers <n>', 'trials at once (default: one for each core)', wholeNumber(1))
    .option(
      '--memory <mb>',
      'fail a trial whose process holds more (default: its share of the machine)',
      wholeNumber(1),
    )
}

export function declareExperiments(): void {
  const batch = worldCommand('batch', 'sweep a world over parameters and seeds, on every core or many machines', [
    'schelling --vary minAlike=0..16:2 --seeds 20 --out sweep.csv --report',
    'wolf-sheep --sample regrowth=5..40 --samples 100 --seeds 5 --every 10 --out lhs.parquet',
    'experiment.yaml --queue redis://queue.local',
  ])
    .argument('<world>', `${WORLD}; or an experiment file`)
    .option('--vary <key=values>', 'try each, as in 1,2,5 or 0..8 or 0..1:0.25; repeat for every combination', pairs)
    .option(
      '--sample <key=interval>',
      'a side of a Latin hypercube, as in 0..1 or 0.01..10:log; repeat for more',
      pairs,
    )
    .option('--samples <n>', 'how many points to draw from the hypercube', wholeNumber(1))
    .option('--seeds <n>', 'replicates at each point, whose seeds count up from --seed (default: 1)', wholeNumber(1))
    .option('--ticks <n>', "the most that a trial lasts (default: the world's own, or 100)", wholeNumber(0))
    .option('--stop <condition>', 'end a trial when this holds, as in "state.wolves == 0"')
    .option('--out <file>', 'the results, as .csv, .tsv, .json, .jsonl or .parquet')
    .option('--every <n>', 'ticks between rows (default: one row, at the end)', wholeNumber(1))
    .option('--metrics <names>', 'the metrics to keep (default: all)', names)
    .option('--components <names>', "write agents' values or networks too, as in Energy,Position.x", names)
    .option('--layers <names>', 'write these grid layers or fields too', names)
    .option('--inputs <file>', 'JSON Lines of inputs for every trial, each with the "tick" that applies it')
    .option('--report', 'also write a page of plots')
    .option('--timeout <seconds>', 'fail a trial that takes longer (default: one whose tick takes 300)', positive)
    .option('--queue <url>', `give the trials to "tickworld worker", through ${QUEUE}`)
    .option('--record <folder>', 'record each trial there as a run')
    .action(async (world, options) => (await import('../batch.ts')).runBatchCommand(world, options))
  withMachineFlags(batch)
  withRecordingFlags(
    batch,
    { hash: '100', snapshot: '500', metrics: '1' },
    'give up an unfinished batch, and start afresh',
  )
  withMindFlags(batch, { debug: false })

  const worker = command('worker', "run the trials of batches that use a queue, on this machine's cores", [
    '--queue redis://queue.local',
    './my-world --queue redis://queue.local --workers 8',
  ])
    .argument('[worlds...]', 'copies of the worlds in code that it may run; built-in worlds and world files need none')
    .requiredOption('--queue <url>', `where the trials come from: ${QUEUE}`)
    .option('--threads <n>', THREADS, wholeNumber(1))
    .option('--lease <seconds>', 'how long after this worker is lost its trials go to another', positive, 30)
    .action(async (worlds, options) => (await import('../worker.ts')).runWorker(worlds, options))
  withMachineFlags(worker)
}
