// One question to a model, for `--debug` and `inspect RUN calls`.

import { memoryLine } from '../../mind/prompt.ts'
import type { CallRow } from '../../runs/calls.ts'
import { count, duration } from './numbers.ts'

/** The bar keeps a model's text from passing for ours. Printing escapes whatever a terminal would obey. */
function block(title: string, text: string): string[] {
  return [`  ${title}`, ...text.split(/\r?\n/).map(line => `  | ${line.replaceAll('\t', '  ')}`.trimEnd())]
}

/** What a model was shown, and what it said. */
export function exchangeLines({ memories, exchanges }: Pick<CallRow, 'memories' | 'exchanges'>): string[] {
  const recalled = memories.map(memory => {
    const scores = [memory.recency, memory.importance, memory.relevance].map(score => score.toFixed(2))
    return `${scores.join(' ')}  ${memoryLine(memory)}`
  })
  return [
    ...(recalled.length > 0 ? block('Memories, by recency, importance and relevance', recalled.join('\n')) : []),
    ...exchanges.flatMap(({ prompt, errors, text, problem, cached }, index) => [
      ...block(index === 0 ? 'Prompt' : 'Repair', prompt),
      ...errors.flatMap(error => block('Error', error)),
      ...(text === undefined ? [] : block(cached ? 'Reply, from the cache' : 'Reply', text)),
      ...(problem === undefined ? [] : block('Not valid', problem)),
    ]),
    '',
  ]
}

export function callLines(call: CallRow): string[] {
  const { tick, actor, kind, status, model, ms, answer } = call
  const tokens = `${count(answer.inputTokens)} tokens in, ${count(answer.outputTokens)} out`
  return [`Tick ${tick}, ${actor}, ${kind}: ${status} (${model}, ${tokens}, ${duration(ms)})`, ...exchangeLines(call)]
}
