// The sections of a batch's page that are words and numbers.

import { valueText } from '../../../systems/common/data.ts'
import { plural } from '../../formats/words.ts'
import { html } from '../../reports/html.ts'
import { numberText } from '../../reports/numbers.ts'
import { card, figures, folded, note, type Section, table } from '../../reports/page.ts'
import type { Provenance } from '../output/provenance.ts'
import type { Design, Side } from '../plan/design.ts'
import { scoreRows } from './scores.ts'
import type { Tally } from './tally.ts'

const MAX_LISTED = 12

function listText(values: readonly unknown[]): string {
  const shown = values.length > MAX_LISTED ? [...values.slice(0, 3), '…', values[values.length - 1]] : values
  return shown.map(valueText).join(', ') + (shown === values ? '' : ` (${plural(values.length, 'value')})`)
}

function sideText(side: Side): string {
  return 'values' in side
    ? listText(side.values)
    : `${side.from} to ${side.to}${side.log ? ', on a logarithmic scale' : ''}`
}

export function overviewSection(provenance: Provenance, design: Design, { endings }: Tally): Section {
  const { trials, failed, description, defaults, stop, usage } = provenance
  const { vary, sample, set } = design.layout
  const parameters = [
    ...vary.map(side => [side.name, 'varied', sideText(side)]),
    ...sample.map(side => [side.name, 'sampled', sideText(side)]),
    ...Object.entries(set).map(([name, value]) => [name, 'set', valueText(value)]),
    ...Object.entries(defaults).map(([name, value]) => [name, 'default', valueText(value)]),
  ]
  const counts = figures([
    { label: 'Trials', value: trials, remark: failed > 0 ? `${numberText(failed)} failed` : undefined },
    { label: 'Points', value: design.points },
    { label: 'Replicates', value: design.replicates, remark: 'the same seeds at each point' },
    {
      label: 'Ticks',
      value: trials > failed ? [...new Set(endings)].map(numberText).join(' to ') : '–',
      remark: stop && `or until ${stop}`,
    },
    ...(usage
      ? [{ label: 'Model calls', value: usage.calls, remark: `and ${numberText(usage.cached)} from the cache` }]
      : []),
  ])
  const listing = parameters.length > 0 && table(['Parameter', 'Is', 'Values'], parameters)
  return { title: 'Overview', body: [description !== undefined && note(description), card(counts, listing)] }
}

export function scorecardSection(design: Design, metrics: readonly string[], { points }: Tally): Section[] {
  const [headings, ...rows] = scoreRows(design.factors, metrics, points) ?? []
  if (!headings) return []
  const cut = points.length < design.points ? ` These are the first ${points.length} points.` : ''
  const lead = note(`Means over each point's replicates, with the score's 95% interval. n/a had no evidence.${cut}`)
  return [{ title: 'Scorecard', body: [lead, card(html`<div class="scores">${table(headings, rows)}</div>`)] }]
}

export function summarySection(design: Design, metrics: readonly string[], { points }: Tally): Section {
  const headings = [...design.factors, 'n', 'Mean', 'Deviation', '95% from', 'to', '5%', '25%', 'Median', '75%', '95%']
  const tables = metrics.map(metric => {
    const rows = points.map(({ params, metrics: { [metric]: of } }) => [
      ...design.factors.map(name => valueText(params[name])),
      ...[of.n, of.mean, of.sd, of.ciLow, of.ciHigh, of.q05, of.q25, of.median, of.q75, of.q95],
    ])
    return folded(metric, table(headings, rows))
  })
  const cut =
    points.length < design.points ? ` These are the first ${points.length} points; the summary's file has all.` : ''
  return { title: 'Summary', body: [note(`Over each point's replicates, at their last tick.${cut}`), card(tables)] }
}

export function failureSection({ failed, failures }: Provenance): Section {
  const rows = failures.map(({ trial, error, command }) => [trial, error, command])
  const cut = failed > rows.length ? ` These are the first ${rows.length}.` : ''
  const lead = note(`${plural(failed, 'trial')} failed, and the plots leave that out.${cut}`)
  return { title: 'Failures', body: [lead, card(table(['Trial', 'Cause', 'To run it again'], rows))] }
}

export function provenanceSection(provenance: Provenance, design: Design): Section {
  const { world, origin, began, ended, node, platform, files, models, tables } = provenance
  const { seeds } = design.layout
  const rows = [
    ['World', `${world} (${origin.digest})`],
    ['Tickworld', `${origin.engine}, on Node ${node}, ${platform}`],
    [
      'Seeds',
      typeof seeds === 'number'
        ? [...new Set([0, seeds - 1])].map(at => design.seedOf(at)).join(' to ')
        : listText(seeds),
    ],
    ...Object.entries(files).map(([name, value]) => [name, valueText(value)]),
    ...(models ? [['Models', valueText(models)]] : []),
    ['Time', `${began} to ${ended}`],
    ['Tables', tables.map(({ file, rows }) => `${file} (${plural(rows, 'row')})`).join(', ')],
  ]
  return { title: 'Provenance', body: card(table(['Of', 'Was'], rows)) }
}
