import {
  arena,
  checkKeys,
  component,
  eventBatch,
  InputError,
  Intent,
  type Point,
  Position,
  Steered,
  type Transaction,
  type WorldView,
} from 'tickworld'
import { CELL, CELL_OR_BESIDE, IDLE, PLACE, PLANNING, SHARED_CELL } from '../../assembly/generated/walk.ts'

/** Finds its own way to a goal, at `speed` cells a tick. The other fields are navigation's: see `assembly/walk`. */
export const Walker = component(
  'Walker',
  { speed: 'f32', status: 'u8', seeks: 'u8', stale: 'u8', goal: 'i32', leg: 'i32', targetX: 'u16', targetY: 'u16' },
  { defaults: { speed: 0.25 }, requires: [Position, Intent], drivenBy: 'navigation()' },
)

/** The cells at which a walker's path turns, as indexes. */
export const Route = arena('navigation.Route', 'i32')

/** Those who reached their goals this tick. */
export const Arrivals = eventBatch('navigation.arrivals', { entity: 'handle' })

/** Those who found this tick that no way leads to their goals. */
export const Stranded = eventBatch('navigation.stranded', { entity: 'handle' })

/** In the order of the kernel's status codes. */
const STATUSES = ['idle', 'planning', 'walking', 'arrived', 'unreachable'] as const
export type WalkStatus = (typeof STATUSES)[number]

interface WalkOptions {
  /** If the cell is a wall or sealed off, end next to it. */
  readonly beside?: boolean
  /** Many are going to this cell, so one flow field serves them all. A place is always shared. */
  readonly shared?: boolean
}

function placeNumber({ grid }: WorldView, address: string): number {
  const { addresses } = grid.places
  if (addresses.includes(address)) return addresses.indexOf(address)
  const known = addresses.length > 0 ? `its places include ${addresses.slice(0, 10).join(', ')}` : 'it has no places'
  throw new InputError(`the map has no place ${JSON.stringify(address)}; ${known}`)
}

/** Sends an entity to a cell, or to the nearest cell of a named place. It keeps the goal until it arrives. */
export function walkTo(world: Transaction, id: number, goal: Point | string, options?: WalkOptions): void {
  checkKeys('walkTo', options, 'beside shared')
  const { beside, shared } = options ?? {}
  if (beside && (shared || typeof goal === 'string'))
    throw new InputError('`beside` needs a single cell that is not shared')
  const { grid } = world
  const sought =
    typeof goal === 'string'
      ? { seeks: PLACE, goal: placeNumber(world, goal) }
      : { seeks: beside ? CELL_OR_BESIDE : shared ? SHARED_CELL : CELL, goal: grid.cell(goal.x, goal.y) }
  world.set(id, Walker({ status: PLANNING, stale: 0, ...sought }))
}

/** An idle walker then does whatever a system writes in its `Intent`. */
export function stopWalking(world: Transaction, id: number): void {
  world.set(id, Walker({ status: IDLE, stale: 0 }))
  halt(world, id)
}

/** Clears an `Intent` that nothing will renew, or its entity would keep going for ever. */
export function halt(world: Transaction, id: number): void {
  if (world.has(id, Intent) && !world.has(id, Steered)) world.set(id, Intent({ x: 0, y: 0 }))
}

/** `unreachable` is not final: the walker sets out when a change to the walls opens a way. */
export function walkStatus(world: WorldView, id: number): WalkStatus {
  return STATUSES[world.columns(Walker).status[id]]
}

/** The cells at which a walker has still to turn, ending with its goal. */
export function routeOf(world: WorldView, id: number): Point[] {
  if (walkStatus(world, id) !== 'walking') return []
  const { width } = world.grid
  const ahead = world.get(id, Route).subarray(world.columns(Walker).leg[id])
  return Array.from(ahead, cell => ({ x: cell % width, y: Math.floor(cell / width) }))
}
