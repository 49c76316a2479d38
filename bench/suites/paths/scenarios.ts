import assert from 'node:assert'
import { createSimulation, defineWorld, grid } from 'tickworld'
import type { LoadedMap } from 'tickworld/formats'
import { type Path, pathfinder } from 'tickworld/systems'
import type { ScenarioQuery } from '../../../src/formats/maps/scenario.ts'
import { loadMapFile, loadScenarioFile } from '../../../src/node/load/map-files.ts'
import { corpusFile, figure } from '../../harness/index.ts'

export const MAPS = ['Aftershock', '16room_000', 'maze512-8-0', 'Berlin_0_1024', 'brc202d']

/** The queries whose paths are blocked, to time a change of wall. */
const BLOCKED_QUERIES = 200

interface Scenario {
  readonly map: LoadedMap
  readonly queries: readonly ScenarioQuery[]
  /** Finds the path of every query, and returns their lengths. */
  answerAll(): number[]
  /** Builds a wall on one path after another, and reports what it costs to find each again. */
  reportWallChanges(): void
}

/** Loads a public map, and reports the costs that are paid once. */
export async function loadScenario(name: string, moves: 4 | 8): Promise<Scenario> {
  const map = loadMapFile(corpusFile(`movingai/${name}.map`))
  const queries = loadScenarioFile(corpusFile(`movingai/${name}.map.scen`))
  const began = performance.now()
  const sim = await createSimulation(defineWorld({ name: 'paths', space: grid(map) }))
  const paths = pathfinder(sim.world)
  paths.find(queries[0].start, queries[0].start, { moves })
  const ready = performance.now()
  const answerAll = (): number[] =>
    queries.map(({ start, goal }) => {
      const path = paths.find(start, goal, { moves })
      return path.status === 'complete' ? path.length : Infinity
    })
  answerAll()
  const firstPass = performance.now() - ready
  figure(`${name}: set-up`, ready - began, 'ms', { atMost: 1000 })
  figure(`${name}: first pass`, (1000 * firstPass) / queries.length, 'µs a query, filling the jump graph')

  const reportWallChanges = (): void => {
    const times: number[] = []
    for (let index = 0; index < BLOCKED_QUERIES; index++) {
      const { start, goal } = queries[Math.floor(((index + 0.5) * queries.length) / BLOCKED_QUERIES)]
      const before = paths.find(start, goal, { moves })
      if (before.status !== 'complete' || before.waypoints.length < 2) continue
      const turn = before.waypoints[(before.waypoints.length - 1) >> 1]
      const findWith = (solid: boolean): Path => {
        const changed = performance.now()
        sim.input({ type: 'wall', ...turn, solid })
        sim.step()
        const path = paths.find(start, goal, { moves })
        times.push(1000 * (performance.now() - changed))
        return path
      }
      assert.notDeepEqual(findWith(true), before)
      assert.deepEqual(findWith(false), before)
    }
    const mean = times.reduce((sum, time) => sum + time) / times.length
    figure(`${name}: a changed wall`, mean, 'µs on average, with its tick and the query that it blocks or frees')
    figure(`${name}: the slowest change`, Math.max(...times), 'µs')
  }
  return { map, queries, answerAll, reportWallChanges }
}
