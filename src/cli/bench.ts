import { createHash } from 'node:crypto'
import { availableParallelism, cpus } from 'node:os'
import { encode } from '@msgpack/msgpack'
import { valuesIn } from '../batch/plan/values.ts'
import { readSeed } from '../formats/seed.ts'
import { plural } from '../formats/words.ts'
import { refuseOverwritingInput } from '../node/load/text-file.ts'
import {
  checkNamedOnce,
  type Pairs,
  paramPairs,
  readAssets,
  readParams,
  type WorldFlags,
} from '../node/load/world-options.ts'
import { findWorld } from '../node/load/world-source.ts'
import { warn } from '../node/terminal.ts'
import { workerThreads } from '../node/threads.ts'
import { usualTicks } from '../runner/run.ts'
import { acceptAssets } from '../sim/assets.ts'
import { InputError } from '../sim/errors.ts'
import { changesFrom, type Gate, readBaseline, type Workload } from './bench/gate.ts'
import { measure, type Plan, type Subject } from './bench/measure.ts'
import { type BenchResult, describeResults } from './bench/report.ts'
import { print, printJson } from './output.ts'
import { withProgress } from './running/progress.ts'
import { saveFile } from './save.ts'

interface BenchFlags extends WorldFlags {
  readonly skip: number
  readonly repeats: number
  readonly vary?: Pairs
  readonly against?: string
  readonly save?: string
  readonly baseline?: string
  readonly maxRegression?: number
  readonly gate?: Gate
}

const DEFAULT_MAX_REGRESSION = 10
/** Each is a column of the report. */
const MOST_CASES = 1000

function combinations(vary: Pairs): Pairs[] {
  checkNamedOnce('--vary', vary)
  const choices = vary.map(([key, text]) => valuesIn(text, String).map(value => [key, String(value)] as const))
  const cases = choices.reduce((product, { length }) => product * length, 1)
  if (cases > MOST_CASES)
    throw new InputError(`--vary makes ${plural(cases, 'combination')}; expected at most ${MOST_CASES}`)
  return choices.reduce<Pairs[]>((sofar, pairs) => sofar.flatMap(chosen => pairs.map(pair => [...chosen, pair])), [[]])
}

/** One world, with each combination of parameters. */
async function subjectsOf(name: string, cases: readonly Pairs[], flags: BenchFlags): Promise<Subject[]> {
  const world = await (await findWorld(name)).load()
  const shared = {
    seed: readSeed(flags.seed),
    threads: workerThreads(flags.threads ?? 1),
    assets: await readAssets(world, flags),
  }
  return cases.map(pairs => ({
    world,
    options: { ...shared, params: readParams(world, [...paramPairs(world, flags), ...pairs]) },
  }))
}

function workloadOf({ world, options: { seed, params, assets } }: Subject, { ticks, skip }: Plan): Workload {
  const accepted = acceptAssets(world.assets ?? {}, assets)
  const digest = (name: string): string =>
    createHash('sha256').update(encode(accepted[name])).digest('hex').slice(0, 16)
  return {
    world: world.name,
    seed,
    params,
    assets: Object.fromEntries(Object.keys(assets).map(name => [name, digest(name)])),
    ticks,
    skip,
  }
}

/** `tickworld bench`. */
export async function runBench(name: string, flags: BenchFlags): Promise<void> {
  const { against, baseline, gate = 'both', skip, repeats, threads = 1 } = flags
  const gated = baseline !== undefined || flags.maxRegression !== undefined || flags.gate !== undefined
  const maxRegression = gated ? (flags.maxRegression ?? DEFAULT_MAX_REGRESSION) : undefined
  const reference = against ?? baseline
  if (gated && reference === undefined) throw new InputError('a gate needs --baseline or --against, to compare with')

  // All the input is read first, so that a mistake costs no waiting.
  const cases = combinations(flags.vary ?? [])
  const subjects = await subjectsOf(name, cases, flags)
  const rivals = against === undefined ? [] : await subjectsOf(against, cases, flags)
  // The baseline is read after this, since it may be replaced.
  if (flags.save !== undefined) refuseOverwritingInput('--save', flags.save)
  const plan = { ticks: flags.ticks ?? usualTicks(subjects[0].world), skip, repeats }
  const workloads = subjects.map(subject => workloadOf(subject, plan))
  const saved = baseline === undefined ? [] : readBaseline(baseline, workloads)

  const results: BenchResult[] = []
  await withProgress(subjects[0].world.name, async show => {
    for (const [index, pairs] of cases.entries()) {
      const contestants = [subjects[index], ...rivals.slice(index, index + 1)]
      const [ours, theirs] = await measure(contestants, plan, share => show((index + share) / cases.length))
      const before = theirs ?? saved.at(index)
      const label = pairs.map(pair => pair.join('=')).join(' ')
      const compared = before && {
        changes: changesFrom(before, ours, gate, maxRegression),
        sameHash: before.hash === ours.hash,
      }
      results.push({ ...workloads[index], label, repeats, threads, ...ours, against: theirs, ...compared })
    }
  })

  const ok = !results.some(result => result.changes?.some(change => change.regressed))
  const machine = { cpu: cpus()[0]?.model.trim(), cores: availableParallelism(), node: process.version }
  const output = { ok, machine, results }
  const measures = gate === 'both' ? 'time or work' : gate
  const verdict = `${ok ? 'Passed: no' : 'Failed: a'} rise of over ${maxRegression}% in ${measures}`
  if (flags.json) printJson(output)
  else print([...describeResults(results, name, reference), ...(gated ? ['', verdict] : [])])
  if (!ok) process.exitCode = 1
  if (flags.save === undefined) return
  if (ok) saveFile(flags.save, `${JSON.stringify(output, null, 2)}\n`, { overwrite: true })
  else warn(`${flags.save} was not written, since the gate failed`)
}
