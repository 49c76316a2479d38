import type { RunReport } from '../../runner/run.ts'
import { section } from '../output.ts'
import { duration, percent } from './numbers.ts'

/** Each system's mean cost a tick, over some runs. */
export function msPerTickBySystem(reports: readonly RunReport[]): Record<string, number> {
  const ticks = reports.reduce((total, report) => total + report.ticks, 0)
  const costs = new Map<string, number>()
  for (const { systems } of reports)
    for (const [name, ms] of systems) costs.set(name, (costs.get(name) ?? 0) + ms / ticks)
  return Object.fromEntries(costs)
}

export function systemsTable(costs: Readonly<Record<string, number>>): string[] {
  const total = Object.values(costs).reduce((sum, ms) => sum + ms, 0)
  const rows = Object.entries(costs).map(([name, ms]) => [name, duration(ms), percent(ms / total)])
  return section('Time by system, a tick', rows, 'lrr')
}
