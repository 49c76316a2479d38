// `move` and `go_to` on a grid. Navigation does the walking; these start it, and say how it ended.

import {
  type Action,
  type Actor,
  action,
  Cell,
  type Check,
  type Point,
  Position,
  Steered,
  type Transaction,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { routeOf, stopWalking, Walker, walkStatus, walkTo } from '../navigation/walker.ts'
import { Stepper } from '../physics/components.ts'
import { offsets } from '../spatial/offsets.ts'
import { needSystem } from './checks.ts'
import { ARMS_LENGTH, within } from './reach.ts'

const STEPS = {
  north: [0, -1],
  northeast: [1, -1],
  east: [1, 0],
  southeast: [1, 1],
  south: [0, 1],
  southwest: [-1, 1],
  west: [-1, 0],
  northwest: [-1, -1],
} as const
type Direction = keyof typeof STEPS

const Move = z.object({ direction: z.enum(Object.keys(STEPS) as Direction[]).describe('North is up, towards y = 0') })

/** Cells that a quarry may stray from the end of the route before it is planned again. */
const STRAY = 2

type Progress = 'again' | { readonly result: unknown }

export function cellOf(world: WorldView, id: number): Point {
  const { x, y } = world.get(id, Position)
  return { x: Math.floor(x), y: Math.floor(y) }
}

/** It stands in a cell, but takes no part in `stepping`, so navigation cannot move it. */
function isPiece(world: WorldView, id: number): boolean {
  return world.has(id, Cell) && !world.has(id, Stepper)
}

export function canWalk(world: WorldView, { id, name }: Actor): Check {
  if (!world.has(id, Position)) return `${name} is not on the map`
  if (world.has(id, Steered)) return `${name} is being steered`
  return !isPiece(world, id) || `${name} moves only one cell at a time, by move`
}

export function walkProgress(world: WorldView, id: number): Progress {
  const status = walkStatus(world, id)
  if (status === 'unreachable') throw new Error('no way leads there')
  if (status === 'idle') throw new Error('the walk was called off')
  return status === 'arrived' ? { result: cellOf(world, id) } : 'again'
}

export function followProgress(world: Transaction, id: number, quarry: number): Progress {
  if (within(world, id, quarry, ARMS_LENGTH)) return { result: cellOf(world, id) }
  const there = cellOf(world, quarry)
  if (walkProgress(world, id) === 'again') {
    const end = routeOf(world, id).at(-1) ?? there
    const way = offsets(world)
    if (Math.max(Math.abs(way.dx(end.x, there.x)), Math.abs(way.dy(end.y, there.y))) <= STRAY) return 'again'
  }
  walkTo(world, id, there, { beside: true })
  return 'again'
}

export function stopWalk(world: Transaction, id: number): void {
  if (world.has(id, Walker) && walkStatus(world, id) !== 'arrived') stopWalking(world, id)
}

function stepIsOpen(world: WorldView, id: number, direction: Direction): Check {
  const { x, y } = cellOf(world, id)
  const [dx, dy] = STEPS[direction]
  const { grid } = world
  const walled =
    grid.isWall(x + dx, y + dy) || (dx !== 0 && dy !== 0 && (grid.isWall(x + dx, y) || grid.isWall(x, y + dy)))
  return !walled || `a wall is in the way to the ${direction}`
}

export function move(): Action<'move', typeof Move, void> {
  return action('move', {
    description: 'Move one cell.',
    service: 'movement',
    spaces: ['grid'],
    check: (_world, systems) => needSystem('move', 'navigation', systems),
    input: Move,
    can(world, { actor, input }): Check {
      const able = isPiece(world, actor.id) || canWalk(world, actor)
      return able === true ? stepIsOpen(world, actor.id, input.direction) : able
    },
    handler(world, { actor: { id }, input }): void {
      if (isPiece(world, id)) return
      const { x, y } = cellOf(world, id)
      const [dx, dy] = STEPS[input.direction]
      walkTo(world, id, { x: x + dx, y: y + dy })
    },
    // A piece moves only as the tick ends, so that many calls in one tick still make one step.
    progress(world, { actor: { id }, input }): Progress {
      if (!isPiece(world, id)) return walkProgress(world, id)
      const open = stepIsOpen(world, id, input.direction)
      if (open !== true) throw new Error(String(open))
      const [dx, dy] = STEPS[input.direction]
      world.grid.move(id, dx, dy)
      return { result: cellOf(world, id) }
    },
    stop: (world, { actor }) => stopWalk(world, actor.id),
  })
}
