// The orders in which Reddit lists things, by its published formulas. `rising` is our own.

import type { WorldView } from 'tickworld'
import { HOUR } from '../kit/index.ts'

/** So many seconds of youth are worth ten times the score. */
const DECADE = 45_000
const EPOCH = 1_134_028_003
/** The normal deviate of an 80% interval. */
const Z = 1.281551565545

export interface Ranks {
  readonly hot: number
  readonly new: number
  readonly top: number
  readonly controversial: number
  readonly confidence: number
}

/** The lower end of Wilson's interval for the share of upvotes. */
function confidenceOf(ups: number, votes: number): number {
  if (votes === 0) return 0
  const spread = Z * Math.sqrt((ups * (votes - ups)) / votes + (Z * Z) / 4)
  return (ups + (Z * Z) / 2 - spread) / (votes + Z * Z)
}

export function ranksOf({ math }: WorldView, ups: number, downs: number, created: number): Ranks {
  const [score, votes] = [ups - downs, ups + downs]
  const balance = Math.min(ups, downs) / Math.max(ups, downs, 1)
  return {
    hot: (Math.sign(score) * math.log(Math.max(Math.abs(score), 1))) / math.log(10) + (created - EPOCH) / DECADE,
    new: created,
    top: score,
    controversial: balance > 0 ? math.pow(votes, balance) : 0,
    confidence: confidenceOf(ups, votes),
  }
}

/** Points and comments an hour. */
export function paceOf({ top, new: created }: Ranks, comments: number, now: number): number {
  return (top + comments) / (0.25 + Math.max(0, now - created) / HOUR)
}

/** The fields of a post or a comment that an order ranks by. */
export function rankedBy(order: string): string[] {
  if (order === 'new' || order === 'old') return []
  if (order === 'comments') return ['num_comments']
  return order === 'top' ? ['score'] : ['score', 'ups', 'downs', ...(order === 'rising' ? ['num_comments'] : [])]
}
