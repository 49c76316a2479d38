// Streets to the east and south of a town, for a crowd that it cannot hold. The town's own cells keep their coordinates.

import type { Random, Space } from 'tickworld'
import { OPEN_CELLS_A_CITIZEN, streetPlan } from '../crowd/streets.ts'

type Ground = Extract<Space, { kind: 'grid' }>

/** The width of the road that runs between the town and the streets. */
const RING_ROAD = 4

/** For each cell, whether it is in the largest district. */
function mainDistrict({ width, height }: Ground, walls: Uint8Array): (cell: number) => boolean {
  const labels = new Int32Array(width * height)
  let largest = { label: -1, size: 0 }
  for (let start = 0; start < labels.length; start++) {
    if (walls[start] || labels[start]) continue
    const [label, cells] = [start + 1, [start]]
    labels[start] = label
    for (const cell of cells) {
      const x = cell % width
      for (const next of [cell - width, cell + width, x > 0 ? cell - 1 : -1, x < width - 1 ? cell + 1 : -1]) {
        if (labels[next] !== 0 || walls[next]) continue
        labels[next] = label
        cells.push(next)
      }
    }
    if (cells.length > largest.size) largest = { label, size: cells.length }
  }
  return cell => labels[cell] === largest.label
}

/** 1 for each cell of a site. A place that holds all the others is the town itself. */
function builtUp({ width, height, places = [] }: Ground): Uint8Array {
  const hasRoot = places.length > 1 && new Set(places.map(({ address }) => address.split(':')[0])).size === 1
  const cells = new Uint8Array(width * height)
  for (const { address, areas } of places)
    for (const { x, y, ...size } of hasRoot && !address.includes(':') ? [] : areas)
      for (let row = y; row < y + size.height; row++) cells.fill(1, row * width + x, row * width + x + size.width)
  return cells
}

/** The cells to clear, so that the shortest ways out to the east and the south are open. None crosses a site. */
function gates(town: Ground, walls: Uint8Array, built: Uint8Array): number[] {
  const { width, height } = town
  const isMain = mainDistrict(town, walls)
  const wayIn = (edge: number, step: number, depth: number): number[][] => {
    const cells: number[] = []
    for (let cell = edge; cells.length < depth && !built[cell]; cell -= step) {
      if (isMain(cell)) return [cells]
      cells.push(cell)
    }
    return []
  }
  const east = Array.from({ length: height }, (_, y) => wayIn((y + 1) * width - 1, 1, width))
  const south = Array.from({ length: width }, (_, x) => wayIn((height - 1) * width + x, width, height))
  return [east.flat(), south.flat()].flatMap(ways => {
    const shortest = Math.min(...ways.map(way => way.length))
    return ways.filter(way => way.length === shortest).flat()
  })
}

/** The town, grown until it has about as many open cells for each citizen as a street plan has. */
export function withOutskirts(town: Ground, citizens: number, random: Random): Ground {
  if (citizens === 0) return town
  const { walls = new Uint8Array(town.width * town.height), opaque, costs } = town
  const built = builtUp(town)
  const outdoors = walls.reduce((count, wall, cell) => count + Number(!wall && !built[cell]), 0)
  const others = citizens - Math.floor(outdoors / OPEN_CELLS_A_CITIZEN)
  if (others <= 0) return town

  // A square, unless the town is longer than its side.
  const [right, bottom] = [town.width + RING_ROAD, town.height + RING_ROAD]
  const streets = streetPlan(others, random, right * bottom)
  const [width, height] = [Math.max(streets.width, right), Math.max(streets.height, bottom)]
  const cleared = gates(town, walls, built)
  const laidOut = (own: Uint8Array, open: number, blocks?: Uint8Array): Uint8Array => {
    const cells = new Uint8Array(width * height).fill(open)
    for (let y = 0; blocks && y < streets.height; y++)
      cells.set(blocks.subarray(y * streets.width, (y + 1) * streets.width), y * width)
    for (let y = 0; y < bottom; y++) cells.fill(open, y * width, y * width + right)
    for (let y = 0; y < town.height; y++) cells.set(own.subarray(y * town.width, (y + 1) * town.width), y * width)
    for (const cell of cleared) cells[Math.floor(cell / town.width) * width + (cell % town.width)] = open
    return cells
  }
  return {
    ...town,
    width,
    height,
    walls: laidOut(walls, 0, streets.walls),
    opaque: opaque && laidOut(opaque, 0, streets.walls),
    costs: costs && laidOut(costs, 1),
  }
}
