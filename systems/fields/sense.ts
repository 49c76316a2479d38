import { checkKeys, type Point, type WorldView } from 'tickworld'
import { kernel } from '../../assembly/generated/fields.ts'
import type { Spot } from '../spatial/spot.ts'
import { checkNeighbours, type Field, type Neighbourhood, valuesOf } from './field.ts'
import { isList, locate, locateOne, SITE_WEIGHT, sitesOf } from './sites.ts'

/** A slope for each entity, in the order of the list that was given. */
export interface Gradients {
  readonly x: Float32Array
  readonly y: Float32Array
}

/** The steps to a cell's neighbours: east, south, west and north, and then the diagonal after each. */
const STEPS_X = [1, 0, -1, 0, 1, -1, -1, 1]
const STEPS_Y = [0, 1, 0, -1, 1, 1, -1, -1]

/** The amount in the cell at a point or under an entity. */
export function fieldAt(world: WorldView, field: Field, at: Spot): number {
  const { x, y } = locateOne(world, at)
  return valuesOf(world, field)[world.grid.cell(x, y)]
}

/** How much the field rises a cell, along each axis. Beside a wall only the open side counts, and within one it is 0. */
export function gradient(world: WorldView, field: Field, at: Spot): Point
export function gradient(world: WorldView, field: Field, ids: ArrayLike<number>): Gradients
export function gradient(world: WorldView, field: Field, at: Spot | ArrayLike<number>): Point | Gradients {
  const values = valuesOf(world, field)
  const { job, cells, slopeX, slopeY } = sitesOf(world)
  job.set({ field: values })
  if (isList(at)) {
    locate(world, at)
    world.memory.runSliced(kernel, 'gradient', job, at.length, SITE_WEIGHT)
    return { x: slopeX.slice(0, at.length), y: slopeY.slice(0, at.length) }
  }
  const { x, y } = locateOne(world, at)
  cells[0] = world.grid.cell(x, y)
  world.memory.load(kernel).gradient(job, 0, 1)
  return { x: slopeX[0], y: slopeY[0] }
}

function steepest(world: WorldView, field: Field, at: Spot, sign: 1 | -1, options: Neighbourhood): Point {
  checkKeys('the options of uphill and downhill', options, 'neighbours')
  const { neighbours = 8 } = options
  const values = valuesOf(world, field)
  checkNeighbours(neighbours)
  const { grid } = world
  const point = locateOne(world, at)
  let best = grid.cell(point.x, point.y)
  const x = best % grid.width
  const y = (best - x) / grid.width
  for (let step = grid.isWall(x, y) ? neighbours : 0; step < neighbours; step++) {
    const toX = x + STEPS_X[step]
    const toY = y + STEPS_Y[step]
    const cell = grid.indexOf(toX, toY)
    if (cell < 0 || !(sign * values[cell] > sign * values[best])) continue
    if (!grid.isWall(toX, toY) && !grid.isWall(toX, y) && !grid.isWall(x, toY)) best = cell
  }
  return { x: best % grid.width, y: Math.floor(best / grid.width) }
}

/** The neighbouring cell with the most, of those that the field can flow to, or the cell itself if none has more. */
export function uphill(world: WorldView, field: Field, at: Spot, options: Neighbourhood = {}): Point {
  return steepest(world, field, at, 1, options)
}

/** As `uphill`, for the cell with the least. */
export function downhill(world: WorldView, field: Field, at: Spot, options: Neighbourhood = {}): Point {
  return steepest(world, field, at, -1, options)
}
