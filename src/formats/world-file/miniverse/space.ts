// A scenario's graph or grid. Miniverse puts the row first, so `row` is `y` and `col` is `x`.

import type { Point } from '../../../sim/index.ts'
import { quote } from '../../problems.ts'
import type { Path } from '../issues.ts'
import type { Origins } from '../origins.ts'
import type { WorldFile } from '../schema.ts'
import type { Source } from '../source.ts'
import type { Graph, Grid, Tile } from './schema.ts'

type Layout = Pick<WorldFile, 'map' | 'places' | 'routes' | 'objects'>

/** In the default legend: a wall that can be seen past, since nothing hides anything in Miniverse. */
const OBSTACLE = '='

export function fromGraph({ nodes, adjacency }: Graph, origins: Origins, source: Source): Layout {
  const listed = Array.isArray(nodes) ? nodes.map(node => [node.id, node] as const) : Object.entries(nodes)
  const ids = new Set<string>()
  for (const [index, [id]] of listed.entries()) {
    if (ids.has(id)) source.refuse(['environment_graph', 'nodes', index, 'id'], `${quote(id)} is given twice`)
    ids.add(id)
  }
  const places = listed.map(([id, node]) => [
    id,
    { label: node?.label ?? node?.name ?? id, capacity: node?.capacity ?? undefined },
  ])
  origins.note(['places'], ['environment_graph', 'nodes'])
  const links = Array.isArray(adjacency)
    ? adjacency.map(([from, to], index) => ({
        from,
        to,
        oneWay: false,
        ends: [
          [index, 0],
          [index, 1],
        ],
      }))
    : Object.entries(adjacency ?? {}).flatMap(([from, exits]) =>
        (exits ?? []).map((to, index) => ({ from, to, oneWay: true, ends: [[from], [from, index]] })),
      )
  const routes = links.map(({ ends, ...route }, index) => {
    origins.note(['routes', index, 'from'], ['environment_graph', 'adjacency', ...ends[0]])
    origins.note(['routes', index, 'to'], ['environment_graph', 'adjacency', ...ends[1]])
    return route
  })
  return { places: Object.fromEntries(places), routes }
}

function tilesOf({ width, height, tiles }: Grid, source: Source): { at: Point; tile: Tile }[] {
  const listed = Array.isArray(tiles)
    ? tiles.map((tile, key) => ({ key, tile, cell: tile.coordinate ?? [tile.row, tile.col] }))
    : Object.entries(tiles ?? {}).map(([key, tile]) => ({ key, tile, cell: key.split(',').map(Number) }))
  const seen = new Set<number>()
  return listed.map(({ key, tile, cell: [y, x] }) => {
    const path: Path = ['environment_grid', 'tiles', key]
    if (x === undefined || y === undefined) return source.refuse(path, 'expected `coordinate`, or `row` and `col`')
    if (x >= width || y >= height)
      source.refuse(path, `row ${y}, col ${x} is beyond the grid of ${height} rows and ${width} columns`)
    if (seen.has(y * width + x)) source.refuse(path, `row ${y}, col ${x} is given twice`)
    seen.add(y * width + x)
    return { at: { x, y }, tile }
  })
}

export function fromGrid(grid: Grid, source: Source): Layout {
  const rows = Array.from({ length: grid.height }, () => '.'.repeat(grid.width))
  const areas = new Map<string, Point[]>()
  const objects: NonNullable<WorldFile['objects']> = []
  for (const { at, tile } of tilesOf(grid, source)) {
    const { world, sector, arena, game_object: name, collision } = tile
    if (collision) rows[at.y] = rows[at.y].slice(0, at.x) + OBSTACLE + rows[at.y].slice(at.x + 1)
    if (name && name !== 'wall')
      objects.push({ name, at, state: 'idle', settings: [], unusable: [], capacity: 1, ticks: 1 })
    if (!(world || sector || arena)) continue
    const address = [world, sector, arena, name].filter(Boolean).join(':')
    if (!areas.has(address)) areas.set(address, [])
    areas.get(address)?.push(at)
  }
  const places = Object.fromEntries(Array.from(areas, ([address, cells]) => [address, { areas: cells }]))
  return { map: { drawing: rows }, places, objects }
}
