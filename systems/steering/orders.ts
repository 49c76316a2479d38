// An order is state, so it lasts until it is replaced or stopped, or its target is gone.

import {
  arena,
  checkKeys,
  component,
  InputError,
  type Point,
  Position,
  type Transaction,
  type WorldView,
} from 'tickworld'
import { stopWalking, Walker } from '../navigation/index.ts'
import { checkDistance, checkHas, checkPoint } from '../spatial/checks.ts'
import type { Spot } from '../spatial/spot.ts'

export const ORDERS = ['seek', 'flee', 'chase', 'keepDistance', 'wander', 'patrol'] as const
export type Order = (typeof ORDERS)[number]

/**
 * `order` is a place in ORDERS. The target is an entity, or with none the point (x, y), which for a wanderer is its
 * heading. It backs away inside `least` cells and closes in beyond `most`. `turn` is in degrees a tick. A patrol is
 * going to its `post`, and leaves there when `waited` reaches `wait`.
 */
export const Steering = component(
  'steering.Steering',
  {
    order: 'u8',
    target: 'handle',
    x: 'f32',
    y: 'f32',
    least: 'f32',
    most: 'f32',
    turn: 'f32',
    post: 'u32',
    wait: 'u32',
    waited: 'u32',
  },
  { requires: [Walker], drivenBy: 'steering()' },
)

/** A patrol's cells, as indexes. */
export const Posts = arena('steering.Posts', 'i32')

type Settings = Parameters<typeof Steering>[0]

/** Further than any two points on a grid, and finite, as state must be. */
const ANY_DISTANCE = 1e9

/** The order that an entity already has only takes the new settings, so a rule may give it every tick. */
function give(world: Transaction, id: number, order: Order, settings: Settings): void {
  if (orderOf(world, id) !== order) stopSteering(world, id)
  world.set(id, Steering({ order: ORDERS.indexOf(order), ...settings }))
}

function aim(world: WorldView, target: Spot, least: number, most: number): Settings {
  checkDistance('a distance to keep', least)
  checkDistance('a distance to keep', most)
  if (least > most) throw new InputError(`the least distance, ${least}, is over the most, ${most}`)
  const range = { least: Math.min(least, ANY_DISTANCE), most: Math.min(most, ANY_DISTANCE) }
  if (typeof target === 'number') checkHas(world, target, Position)
  else checkPoint(target?.x, target?.y)
  return typeof target === 'number'
    ? { target: world.handle(target), ...range }
    : { target: 0, x: target.x, y: target.y, ...range }
}

/** Heads straight for the target, walls or no walls, and stops `within` that many cells of it. */
export function seek(world: Transaction, id: number, target: Spot, options?: { within?: number }): void {
  checkKeys('seek', options, 'within')
  give(world, id, 'seek', aim(world, target, 0, options?.within ?? 0))
}

/** Runs from the target, along walls where they are in the way, whenever it is nearer than `safe` cells. */
export function flee(world: Transaction, id: number, target: Spot, options?: { safe?: number }): void {
  checkKeys('flee', options, 'safe')
  give(world, id, 'flee', aim(world, target, options?.safe ?? Infinity, Infinity))
}

/** Heads the target off in the open, finds a path to it otherwise, and stops `within` that many cells of it. */
export function chase(world: Transaction, id: number, target: Spot, options?: { within?: number }): void {
  checkKeys('chase', options, 'within')
  give(world, id, 'chase', aim(world, target, 0, options?.within ?? 1))
}

/** Flees inside `least` cells, and chases beyond `most` or when a wall is between them. */
export function keepDistance(
  world: Transaction,
  id: number,
  target: Spot,
  range: { least: number; most: number },
): void {
  checkKeys('keepDistance', range, 'least most')
  give(world, id, 'keepDistance', aim(world, target, range?.least, range?.most))
}

/** Strolls, turning at random by up to `turn` degrees a tick, and away from walls. */
export function wander(world: Transaction, id: number, options?: { turn?: number }): void {
  checkKeys('wander', options, 'turn')
  const turn = options?.turn ?? 15
  if (!(turn >= 0 && turn <= 180)) throw new InputError(`turn is ${turn}; expected 0 to 180 degrees a tick`)
  const wandering = orderOf(world, id) === 'wander'
  give(world, id, 'wander', { turn })
  if (wandering) return
  const heading = world.random.between(0, 2 * Math.PI)
  world.set(id, Steering({ x: world.math.cos(heading), y: world.math.sin(heading) }))
}

/** Walks to each cell in turn and round again, standing `wait` ticks at each. It skips those that it cannot reach. */
export function patrol(world: Transaction, id: number, posts: readonly Point[], options?: { wait?: number }): void {
  checkKeys('patrol', options, 'wait')
  if (!(posts?.length > 0)) throw new InputError('a patrol needs a list of one cell or more')
  const cells = posts.map(({ x, y }) => world.grid.cell(x, y))
  if (world.has(id, Posts) && world.get(id, Posts).join() !== cells.join()) stopSteering(world, id)
  give(world, id, 'patrol', { wait: options?.wait ?? 0 })
  world.set(id, Posts(cells))
}

/** Ends the entity's order, and whatever walk it is on. */
export function stopSteering(world: Transaction, id: number): void {
  world.remove(id, Steering)
  world.remove(id, Posts)
  stopWalking(world, id)
}

export function orderOf(world: WorldView, id: number): Order | undefined {
  return world.has(id, Steering) ? ORDERS[world.columns(Steering).order[id]] : undefined
}
