// Who made the decisions, and what the models' share of them cost.

import { lineChart, type Sample } from '../charts.ts'
import type { Content } from '../html.ts'
import { numberText, shareText } from '../numbers.ts'
import { card, cards, type Figure, figures, folded, note, type Section, table, titled } from '../page.ts'
import { eventsOf, type Recorded } from '../recorded.ts'
import { Thinned } from '../thinning.ts'

const USES = ['calls', 'inputTokens', 'outputTokens', 'spend'] as const
type Maker = 'rule' | 'model' | 'fallback'
type Tally = Record<Maker | (typeof USES)[number], number>

interface Thinking {
  readonly total: Tally
  readonly kinds: ReadonlyMap<string, Tally>
  readonly thinkers: number
  /** Of fallbacks, with how often each was given. */
  readonly reasons: ReadonlyMap<string, number>
  /** The running totals. */
  over(key: keyof Tally): Sample[]
}

const MAX_REASONS = 20

const noTally = (): Tally => ({ rule: 0, model: 0, fallback: 0, calls: 0, inputTokens: 0, outputTokens: 0, spend: 0 })
const decisions = ({ rule, model, fallback }: Tally): number => rule + model + fallback

async function thinkingOf(run: Recorded): Promise<Thinking> {
  const last = run.summary.tick
  const total = noTally()
  const kinds = new Map<string, Tally>()
  const series = new Map(Object.keys(total).map(key => [key, new Thinned(last)]))
  const add = (tick: number, kind: string, key: keyof Tally, amount: number): void => {
    const tally = kinds.get(kind) ?? noTally()
    kinds.set(kind, tally)
    tally[key] += amount
    total[key] += amount
    series.get(key)?.add(tick, total[key])
  }

  const [thinkers, reasons] = [new Set<string>(), new Map<string, number>()]
  type Decided = { actor: string; kind: string; by: Maker; reason?: string }
  for await (const { tick, actor, kind, by, reason } of eventsOf<Decided>(run, 'thought.decided')) {
    if (!series.has(by)) continue
    add(tick, kind, by, 1)
    thinkers.add(actor)
    if (reason !== undefined) reasons.set(reason, (reasons.get(reason) ?? 0) + 1)
  }
  for await (const page of run.store.read('inputs', { to: last })) {
    for (const { tick, input } of page.filter(({ input }) => input.type === 'answer' && 'request' in input))
      for (const key of USES) add(tick, String(input.kind), key, Number(input[key] ?? 0))
  }
  const over = (key: keyof Tally): Sample[] => [[0, 0], ...(series.get(key)?.samples ?? []), [last, total[key]]]
  return { total, kinds, thinkers: thinkers.size, reasons, over }
}

function byRules({ total, kinds }: Thinking, daily: (count: number) => Figure[]): Content {
  const rows = Array.from(kinds, ([kind, { rule }]) => [kind, rule] as const).sort((a, b) => b[1] - a[1])
  return card(
    note('Rule-based: no model made any decision in this run.'),
    figures([{ label: 'Decisions', value: total.rule }, ...daily(total.rule), { label: 'Model calls', value: 0 }]),
    folded('By thought', table(['Thought', 'Decisions'], rows)),
  )
}

function byModels(thinking: Thinking, daily: (count: number) => Figure[], { axis }: Recorded): Content {
  const { total, kinds, reasons, over } = thinking
  const asked = total.model + total.fallback
  const tokens = total.inputTokens + total.outputTokens
  const rows = [...kinds]
    .sort((a, b) => decisions(b[1]) - decisions(a[1]))
    .map(([kind, one]) => [kind, one.model, one.fallback, one.rule, one.calls, one.inputTokens, one.outputTokens])
  const commonest = [...reasons].sort((a, b) => b[1] - a[1]).slice(0, MAX_REASONS)
  const chart = (label: string, lines: Record<string, keyof Tally>): Content =>
    lineChart({
      label,
      x: axis,
      stepped: true,
      lines: Object.entries(lines).map(([name, key]) => ({ name, samples: over(key) })),
    })
  return [
    card(
      figures([
        { label: 'Model calls', value: total.calls },
        ...daily(total.calls),
        { label: 'Tokens', value: tokens, remark: `${shareText(total.outputTokens, tokens)} in replies` },
        {
          label: 'Fallbacks',
          value: total.fallback,
          remark: `${shareText(total.fallback, asked)} of ${numberText(asked)} asked`,
        },
        ...(total.spend > 0 ? [{ label: 'Spend', value: total.spend, remark: 'at the configured prices' }] : []),
      ]),
    ),
    cards([
      titled('Calls', 'running total', chart('Calls over time', { Calls: 'calls', Fallbacks: 'fallback' })),
      titled('Tokens', 'running total', chart('Tokens over time', { Prompts: 'inputTokens', Replies: 'outputTokens' })),
    ]),
    card(
      table(['Thought', 'By a model', 'Fell back', 'By rule', 'Calls', 'Tokens in', 'Tokens out'], rows),
      commonest.length > 0 && folded('Why decisions fell back', table(['Reason', 'Times'], commonest)),
    ),
  ]
}

export async function thinking(run: Recorded): Promise<Section[]> {
  const tallied = await thinkingOf(run)
  const { total, kinds, thinkers } = tallied
  if (kinds.size === 0) return []
  const days = run.clock?.days(run.summary.tick) ?? 0
  const residentDays = (run.town?.last.residents.size || thinkers) * days
  // Part of a day says little of a whole one, since nobody thinks at night.
  const daily = (count: number): Figure[] =>
    days >= 1 && residentDays > 0
      ? [{ label: 'For each resident', value: Math.round(count / residentDays), remark: 'a game day' }]
      : []
  const ruled = total.model + total.fallback + total.calls === 0
  return [{ title: 'Calls and tokens', body: ruled ? byRules(tallied, daily) : byModels(tallied, daily, run) }]
}
