import { InputError } from '../../../sim/errors.ts'
import { compareText } from '../../../sim/plain.ts'
import type { Area, MapPlace } from '../../../sim/space/map.ts'
import { quote } from '../../problems.ts'
import { boundsOf, cellsIn, sharedCells } from '../areas.ts'
import { Budget, MAX_NESTING } from '../limits.ts'

/** A named shape. Its areas do not overlap, and there is at least one. */
export interface Region {
  readonly name: string
  readonly areas: readonly Area[]
  /** As drawn, in square pixels. Decides which of two regions with the same cells is the outer one. */
  readonly drawnSize: number
}

interface Placed extends Region {
  readonly bounds: Area
  readonly cells: number
  names: readonly string[]
}

/** Regions are indexed by squares of this many cells a side, so each is compared with its neighbours only. */
const BUCKET_SIDE = 16

/** Addresses each region under the smallest one that holds all its cells. Regions of one address form one place. */
export function nestRegions(regions: readonly Region[]): MapPlace[] {
  const placed: Placed[] = regions.map(region => ({
    ...region,
    bounds: boundsOf(region.areas),
    cells: cellsIn(region.areas),
    names: [region.name],
  }))
  const budget = new Budget('comparisons of overlapping places')
  const buckets = new Map<number, Placed[]>()
  for (const region of placed.toSorted(largestFirst)) {
    const [firstBucket] = bucketsOf(region.areas[0])
    const outer = buckets.get(firstBucket)?.findLast(candidate => holds(candidate, region, budget))
    if (outer) region.names = [...outer.names, region.name]
    if (region.names.length > MAX_NESTING) {
      throw new InputError(`place ${quote(region.name)}: expected places at most ${MAX_NESTING} deep`)
    }
    for (const key of new Set(region.areas.flatMap(bucketsOf))) {
      const bucket = buckets.get(key)
      if (bucket) bucket.push(region)
      else buckets.set(key, [region])
    }
  }

  const areasByAddress = new Map<string, Area[]>()
  for (const { names, areas } of placed) {
    const address = names.join(':')
    const known = areasByAddress.get(address) ?? []
    for (const area of areas) known.push(area)
    areasByAddress.set(address, known)
  }
  // Sorted, so that the order of objects in the editor changes nothing and an outer place comes first.
  return Array.from(areasByAddress, ([address, areas]) => ({ address, areas })).sort((a, b) =>
    compareText(a.address, b.address),
  )
}

function largestFirst(a: Placed, b: Placed): number {
  return b.cells - a.cells || b.drawnSize - a.drawnSize
}

function holds(outer: Placed, inner: Placed, budget: Budget): boolean {
  budget.spend(1)
  if (largestFirst(outer, inner) === 0) return false
  if (sharedCells(outer.bounds, inner.bounds) < inner.bounds.width * inner.bounds.height) return false
  budget.spend(outer.areas.length * inner.areas.length)
  return inner.areas.every(
    area => outer.areas.reduce((cells, part) => cells + sharedCells(part, area), 0) === area.width * area.height,
  )
}

function bucketsOf({ x, y, width, height }: Area): number[] {
  const keys: number[] = []
  for (let row = Math.floor(y / BUCKET_SIDE); row * BUCKET_SIDE < y + height; row++) {
    for (let column = Math.floor(x / BUCKET_SIDE); column * BUCKET_SIDE < x + width; column++) {
      keys.push(row * 0x1_0000 + column)
    }
  }
  return keys
}
