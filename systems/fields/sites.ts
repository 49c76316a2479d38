import { derived, InputError, type Point, Position, type WorldView } from 'tickworld'
import { kernel, NOWHERE, Sites } from '../../assembly/generated/fields.ts'
import { checkAllHave } from '../spatial/checks.ts'
import { pointOf, type Spot } from '../spatial/spot.ts'

/** Working out an entity's cell, or its slope, costs this share of an agent in other kernels. */
export const SITE_WEIGHT = 1 / 8

/** A list of cells for the kernels, with room for what goes in and comes out at each. */
export const sitesOf = derived(world => {
  const { memory, capacity } = world
  const lists = {
    ids: memory.array('i32', capacity),
    cells: memory.array('i32', capacity),
    amounts: memory.array('f32', capacity),
    slopeX: memory.array('f32', capacity),
    slopeY: memory.array('f32', capacity),
  }
  const job = memory.struct(Sites, { ...lists, ...world.columns(Position), walls: world.grid.bits('walls') })
  return { ...lists, job }
})

export function isList(sites: Spot | ArrayLike<number>): sites is ArrayLike<number> {
  return typeof sites === 'object' && sites !== null && 'length' in sites
}

/** The point of one site, counted as work. */
export function locateOne(world: WorldView, site: Spot): Point {
  world.countWork('field sites', 1)
  return pointOf(world, site)
}

/** Fills the list with the cells in which some entities stand. */
export function locate(world: WorldView, ids: ArrayLike<number>): void {
  checkAllHave(world, ids, Position)
  const sites = sitesOf(world)
  world.countWork('field sites', ids.length)
  sites.ids.set(ids)
  world.memory.runSliced(kernel, 'locate', sites.job, ids.length, SITE_WEIGHT)
  const stray = sites.cells.subarray(0, ids.length).indexOf(NOWHERE)
  if (stray < 0) return
  const { x, y } = pointOf(world, ids[stray])
  const { width, height } = world.grid
  throw new InputError(`entity ${ids[stray]} is at (${x}, ${y}), outside the ${width}x${height} grid`)
}
