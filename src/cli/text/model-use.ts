// What a command has had from models.

import { plural } from '../../formats/words.ts'
import type { Asker } from '../../mind/ask.ts'
import type { Usage } from '../../mind/meter.ts'
import { table } from '../output.ts'
import { count, percent, rounded } from './numbers.ts'

export interface ModelUse extends Omit<Usage, 'spend'> {
  /** Null if no model has a price. */
  readonly spend: number | null
  /** Of the replies. Null if there were none. */
  readonly validShare: number | null
}

export function modelUse({ usage, settings }: Pick<Asker, 'usage' | 'settings'>): ModelUse {
  const priced = [settings.route, settings.embedding, ...Object.values(settings.tasks)].some(
    one => typeof one === 'object' && one.price !== undefined,
  )
  return {
    ...usage,
    spend: priced ? usage.spend : null,
    validShare: usage.replies > 0 ? usage.valid / usage.replies : null,
  }
}

export function usageLines(use: ModelUse): string[] {
  const { calls, cached, inputTokens, outputTokens, embeddingTokens, spend, replies, valid, validShare } = use
  const embedded = embeddingTokens > 0 ? `, ${count(embeddingTokens)} embedded` : ''
  return [
    '',
    'Models',
    ...table([
      ['calls', `${count(calls)} sent${cached > 0 ? `, and ${count(cached)} answered by the cache` : ''}`],
      ['tokens', `${count(inputTokens)} in, ${count(outputTokens)} out${embedded}`],
      ['spend', spend === null ? 'unknown, since no price is configured' : rounded(spend)],
      ...(validShare === null
        ? []
        : [['valid', `${percent(validShare)}: ${count(valid)} of ${plural(replies, 'reply')}`]]),
    ]),
  ]
}
