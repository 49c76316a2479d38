import { pathfinder } from '../../systems/paths/index.ts'
import type { LoadedMap } from '../formats/index.ts'
import type { ScenarioQuery } from '../formats/maps/scenario.ts'
import { loadMapFile, loadScenarioFile } from '../node/load/map-files.ts'
import { warn } from '../node/terminal.ts'
import { createSimulation, defineWorld, grid, InputError } from '../sim/index.ts'
import { print, printJson, table } from './output.ts'
import { count, duration } from './text/numbers.ts'

/** Some scenario files round their lengths to two decimals, and others to six digits. */
const TOLERANCE = 0.0051
const RELATIVE_TOLERANCE = 5.1e-6
const MAX_LISTED = 10

/** `tickworld path`: answers each query of a scenario file. */
export async function runPath(
  map: string,
  options: { scen: string; moves: 4 | 8; blocked?: string; json?: boolean },
): Promise<void> {
  const { scen, moves } = options
  const loaded = loadMapFile(map, options.blocked)
  const queries = loadScenarioFile(scen)
  const stray = queries.find(query => query.mapWidth !== loaded.width || query.mapHeight !== loaded.height)
  if (stray) {
    throw new InputError(
      `${scen}: line ${stray.line}: the query is for a ${stray.mapWidth}x${stray.mapHeight} map; ${map} is ${loaded.width}x${loaded.height}`,
    )
  }
  for (const warning of loaded.warnings) warn(warning)

  const { lengths, setupMs, queryMs } = await solve(loaded, queries, moves)
  const unreachable = lengths.filter(length => length === null).length
  // Published lengths are for 8-way moves on level ground.
  const comparable = moves === 8 && !loaded.costs?.some(cost => cost > 1)
  const differing = comparable
    ? queries.flatMap((query, index) =>
        agrees(lengths[index], query.length) ? [] : [{ query, found: lengths[index] }],
      )
    : undefined
  if (options.json) {
    const differ = differing?.length ?? null
    printJson({ moves, lengths, unreachable, differ, microsPerQuery: queryMs * 1000, setupMs })
    return
  }
  const agreement = differing
    ? `${count(queries.length - differing.length)} of ${count(queries.length)} match the published lengths`
    : `not compared: the published ones are for ${moves === 4 ? '8-way moves' : 'a map with no costs'}`
  print([
    map,
    ...table([
      ['queries', `${count(queries.length)}, with ${moves}-way moves`],
      ['unreachable', count(unreachable)],
      ['lengths', agreement],
      ['set-up', duration(setupMs)],
      ['time', `${duration(queryMs)} a query`],
    ]),
    ...listDifferences(differing ?? []),
  ])
}

async function solve(
  map: LoadedMap,
  queries: readonly ScenarioQuery[],
  moves: 4 | 8,
): Promise<{ lengths: (number | null)[]; setupMs: number; queryMs: number }> {
  const began = performance.now()
  const sim = await createSimulation(defineWorld({ name: 'path', space: grid(map) }))
  const paths = pathfinder(sim.world)
  // The pathfinder sets itself up on first use.
  paths.find({ x: 0, y: 0 }, { x: 0, y: 0 }, { moves })
  const ready = performance.now()
  const lengths = queries.map(({ start, goal }) => {
    const path = paths.find(start, goal, { moves })
    return path.status === 'unreachable' ? null : path.length
  })
  const queryMs = queries.length > 0 ? (performance.now() - ready) / queries.length : 0
  sim.dispose()
  return { lengths, setupMs: ready - began, queryMs }
}

function agrees(found: number | null, published: number): boolean {
  return found !== null && Math.abs(found - published) <= Math.max(TOLERANCE, published * RELATIVE_TOLERANCE)
}

function listDifferences(differing: readonly { query: ScenarioQuery; found: number | null }[]): string[] {
  if (differing.length === 0) return []
  const rows = differing.slice(0, MAX_LISTED).map(({ query: { line, start, goal, length }, found }) => {
    return [`${line}`, `${start.x},${start.y}`, `${goal.x},${goal.y}`, `${length}`, found?.toFixed(5) ?? 'unreachable']
  })
  const rest = differing.length > MAX_LISTED ? [`  and ${count(differing.length - MAX_LISTED)} more`] : []
  return ['', ...table([['line', 'from', 'to', 'published', 'found'], ...rows], 'rllrr'), ...rest]
}
