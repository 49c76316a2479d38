import { median, spread } from '../../src/runner/statistics.ts'
import { timeOnce } from './clock.ts'
import { type Comparison, type Figure, publish, type Ratio, type Timing } from './results.ts'

type Awaitable<Value> = Value | Promise<Value>

/** One contestant. Rounds count from 0, warm-up included. */
type Side<Answer = unknown> = {
  /** Untimed, before each of its turns. */
  prepare?(round: number): unknown
  /** The units of work in one of its turns, where that differs from the comparison's. */
  readonly units?: number
} & (
  | { run(round: number): Awaitable<Answer> }
  /** For a side with its own clock: another process, or work with untimed gaps. */
  | { timed(round: number): Awaitable<{ ms: number; answer: Answer }> }
)

interface Contest<Ours, Theirs> {
  /** What costs are given for: 'query', 'step', 'agent'. */
  readonly unit: string
  /** How many of those a turn does: 1 by default. */
  readonly units?: number
  /** Timed turns for each side: 15 by default. */
  readonly rounds?: number
  /** Untimed turns before them: 3 by default. */
  readonly warmUp?: number
  /** The ratio to reach. */
  readonly target?: number
  /** Printed with the ratio: what the peer does that we do not, say. */
  readonly note?: string
  readonly ours: Side<Ours>
  /** By name. The costs of several are added up. */
  readonly peers: { readonly [Name in keyof Theirs]: Side<Theirs[Name]> }
  /** Throws if an answer is wrong. It is called after every round, untimed. */
  check(ours: Ours, peers: Theirs, round: number): unknown
}

function judged(name: string, ratio: number, target: number | undefined): Ratio {
  return { name, ratio, target, met: target === undefined ? undefined : ratio >= target }
}

function timing(name: string, samples: readonly number[]): Timing {
  return { name, median: median(samples), spread: spread(samples), samples }
}

/** Runs us and the peers in turns, checks their answers, and reports the ratio of the median costs. */
export async function compare<Ours, Theirs>(name: string, contest: Contest<Ours, Theirs>): Promise<Comparison> {
  const { unit, units = 1, rounds = 15, warmUp = 3, target, note } = contest
  const sides = Object.entries<Side>({ tickworld: contest.ours, ...contest.peers })
  const samples = sides.map((): number[] => [])
  for (let round = 0; round < warmUp + rounds; round++) {
    const answers: Record<string, unknown> = {}
    for (const [index, [sideName, side]] of sides.entries()) {
      await side.prepare?.(round)
      const { ms, answer } = await ('timed' in side ? side.timed(round) : timeOnce(() => side.run(round)))
      answers[sideName] = answer
      if (round >= warmUp) samples[index].push(ms / (side.units ?? units))
    }
    const { tickworld, ...theirs } = answers
    await contest.check(tickworld as Ours, theirs as Theirs, round)
  }
  const [ours, ...peers] = sides.map(([sideName], index) => timing(sideName, samples[index]))
  const ratio = peers.reduce((total, peer) => total + peer.median, 0) / ours.median
  return publish({ kind: 'comparison', ...judged(name, ratio, target), unit, ours, peers, note })
}

/** Reports one ratio for several comparisons. */
export function geometricMean(name: string, comparisons: readonly Comparison[], target?: number): void {
  const ratio = Math.exp(comparisons.reduce((total, each) => total + Math.log(each.ratio), 0) / comparisons.length)
  publish({ kind: 'mean', ...judged(name, ratio, target), of: comparisons.map(each => each.name) })
}

/** Reports a number apart from any ratio, such as set-up time or memory. */
export function figure(
  name: string,
  value: number,
  unit: string,
  limits: Pick<Figure, 'atMost' | 'atLeast'> = {},
): void {
  const { atMost = Infinity, atLeast = -Infinity } = limits
  const met = Object.keys(limits).length > 0 ? value <= atMost && value >= atLeast : undefined
  publish({ kind: 'figure', name, value, unit, ...limits, met })
}
