import assert from 'node:assert'
import pathfinding from 'pathfinding'
import type { ScenarioQuery } from '../../src/formats/maps/scenario.ts'
import { compare, geometricMean } from '../harness/index.ts'
import type { Comparison } from '../harness/results.ts'
import { loadScenario, MAPS } from './paths/scenarios.ts'

const WARM_UP = 1
const ROUNDS = 7
/** The peer would need a quarter of an hour for every query once, so each of its turns takes a new, even sample. */
const PEER_QUERIES = 40
/** The published lengths are rounded. */
const TOLERANCE = 0.0051
/** What the peer's A* leaves on the nodes that it visits. */
const UNVISITED = { g: 0, f: 0, h: undefined, opened: false, closed: false, parent: undefined }

function checkLengths(lengths: readonly number[], queries: readonly ScenarioQuery[]): void {
  for (const [index, { line, length }] of queries.entries()) {
    assert(Math.abs(lengths[index] - length) <= TOLERANCE, `line ${line} has length ${length}, not ${lengths[index]}`)
  }
}

function lengthOf(path: readonly number[][]): number {
  return path.slice(1).reduce((length, [x, y], index) => length + Math.hypot(x - path[index][0], y - path[index][1]), 0)
}

async function compareOn(name: string, target?: number): Promise<Comparison> {
  const { map, queries, answerAll, reportWallChanges } = await loadScenario(name, 8)
  const rows = Array.from({ length: map.height }, (_, y) => [...map.walls.subarray(y * map.width, (y + 1) * map.width)])
  const board = new pathfinding.Grid(rows)
  const nodes = rows.flatMap((row, y) => row.map((_, x) => Object.assign(board.getNodeAt(x, y), UNVISITED)))
  const finder = new pathfinding.AStarFinder({
    diagonalMovement: pathfinding.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: pathfinding.Heuristic.octile,
  })
  const sample = (round: number): ScenarioQuery[] =>
    Array.from({ length: PEER_QUERIES }, (_, index) => {
      return queries[Math.floor(((index + (round + 0.5) / (WARM_UP + ROUNDS)) * queries.length) / PEER_QUERIES)]
    })
  const peerTurn = (round: number): { ms: number; answer: number[] } => {
    let ms = 0
    const answer = sample(round).map(({ start, goal }) => {
      const began = performance.now()
      const path = finder.findPath(start.x, start.y, goal.x, goal.y, board)
      ms += performance.now() - began
      for (const node of nodes) if (node.opened) Object.assign(node, UNVISITED)
      return lengthOf(path)
    })
    return { ms, answer }
  }
  const comparison = await compare(name, {
    unit: 'query',
    units: queries.length,
    warmUp: WARM_UP,
    rounds: ROUNDS,
    target,
    note: `In a turn we answer all ${queries.length} queries, and the peer ${PEER_QUERIES}, with its nodes reset untimed.`,
    ours: { run: answerAll },
    peers: { pathfinding: { timed: peerTurn, units: PEER_QUERIES } },
    check: (ours, peers, round) => {
      checkLengths(ours, queries)
      checkLengths(peers.pathfinding, sample(round))
    },
  })
  reportWallChanges()
  return comparison
}

export default async function (): Promise<void> {
  const comparisons: Comparison[] = []
  for (const name of MAPS) comparisons.push(await compareOn(name))
  geometricMean('8-way paths', comparisons, 200)
  await compareOn('random512-20-0', 5)
}
