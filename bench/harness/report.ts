import { duration, rounded } from '../../src/cli/text/numbers.ts'
import type { Figure, Ratio, Result, Timing } from './results.ts'

const NAME_COLUMNS = 34

function row(name: string, text: string): string {
  return `  ${name.padEnd(NAME_COLUMNS)} ${text}`
}

function verdict(goal: string, met: boolean | undefined): string {
  return met === undefined ? '' : `  (${goal}: ${met ? 'met' : 'MISSED'})`
}

function ratioText({ ratio, target, met }: Ratio): string {
  return `${rounded(ratio)}x${verdict(`target ${target}x`, met)}`
}

function timingRow({ name, median, spread, samples }: Timing, unit: string): string {
  return row(`  ${name}`, `${duration(median)}/${unit}, spread ${Math.round(spread * 100)}% in ${samples.length} turns`)
}

function figureText({ value, unit, atLeast, atMost, met }: Figure): string {
  const limits = Object.entries({ 'at least': atLeast, 'at most': atMost }).filter(([, limit]) => limit !== undefined)
  return `${rounded(value)} ${unit}`.trim() + verdict(limits.map(limit => limit.join(' ')).join(', '), met)
}

export function describe(result: Result): string[] {
  switch (result.kind) {
    case 'comparison':
      return [
        row(result.name, result.peers.length > 0 ? ratioText(result) : ''),
        ...[result.ours, ...result.peers].map(timing => timingRow(timing, result.unit)),
        ...(result.note ? [`    ${result.note}`] : []),
      ]
    case 'mean':
      return [row(result.name, `${ratioText(result)}, the geometric mean of ${result.of.length}`)]
    case 'figure':
      return [row(result.name, figureText(result))]
    case 'skipped':
      return [`  skipped: ${result.reason}`]
  }
}
