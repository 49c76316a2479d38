// A scripted crowd. Each citizen walks to a cell some way off, waits a while, and picks another.

import {
  type Actor,
  component,
  InputError,
  type Part,
  type Point,
  Position,
  type System,
  system,
  type Transaction,
  type World,
  type WorldView,
} from 'tickworld'
import { Arrivals, stopWalking, Walker, walkTo } from '../navigation/walker.ts'
import { pathfinder } from '../paths/pathfinder.ts'
import { Sight } from '../perception/windows.ts'
import { Body } from '../physics/components.ts'

/** One of a crowd. It next sets out at tick `leavesAt`, and has finished `arrivals` trips. */
export const Citizen = component('Citizen', { leavesAt: 'u32', arrivals: 'u32' })

export const CITIZEN = { radius: 0.45, speed: 0.25 }

type Frequents = (world: WorldView, x: number, y: number) => boolean

const NEAREST_GOAL = 32
const FURTHEST_GOAL = 128
const LONGEST_WAIT = 40
const TRIES_A_RANGE = 32

/** A reachable cell 32 to 128 cells away, or nearer where the map has no such cell to be found. */
function pickGoal(world: World, from: Point, frequents: Frequents): Point {
  const { random, grid, math } = world
  for (let scale = 1; scale * FURTHEST_GOAL >= 1; scale /= 2) {
    for (let attempt = 0; attempt < TRIES_A_RANGE; attempt++) {
      // A cell's middle is up to 0.71 from the point drawn, and must still be within the range.
      const distance = scale * random.between(NEAREST_GOAL + 0.71, FURTHEST_GOAL - 0.71)
      const angle = random.between(0, 2 * Math.PI)
      const goal = {
        x: Math.floor(from.x + distance * math.cos(angle)),
        y: Math.floor(from.y + distance * math.sin(angle)),
      }
      if (grid.isWall(goal.x, goal.y) || !frequents(world, goal.x, goal.y)) continue
      if (pathfinder(world).reachable(from, goal)) return goal
    }
  }
  return from
}

/** A cell of the largest district, going by a sample. Courtyards and islands get no citizens. */
function downtown(world: World): Point {
  const sample = Array.from({ length: 32 }, () => world.grid.randomCell())
  const reach = sample.map(from => sample.filter(to => pathfinder(world).reachable(from, to)).length)
  return sample[reach.indexOf(Math.max(...reach))]
}

/** One citizen a cell at most, spawned row by row, so that neighbours on the map start as neighbours in memory. */
function populate(world: World, agents: number, frequents: Frequents, parts: readonly Part[]): void {
  const { grid, random } = world
  const centre = downtown(world)
  const paths = pathfinder(world)
  const eachHome = (visit: (x: number, y: number) => void): void => {
    for (let y = 0; y < grid.height; y++) {
      for (let x = 0; x < grid.width; x++)
        if (!grid.isWall(x, y) && paths.reachable(centre, { x, y }) && frequents(world, x, y)) visit(x, y)
    }
  }
  let homes = 0
  eachHome(() => homes++)
  if (homes < agents) throw new InputError(`the map has room for ${homes} agents, not ${agents}; ask for fewer`)
  let wanted = agents
  eachHome((column, row) => {
    if (random.below(homes--) >= wanted) return
    wanted--
    world.spawn(
      Position({ x: column + 0.5, y: row + 0.5 }),
      Body({ radius: CITIZEN.radius }),
      Walker({ speed: CITIZEN.speed }),
      Sight,
      Citizen({ leavesAt: 1 }),
      ...parts,
    )
  })
}

function halt(world: Transaction, { id }: Actor): void {
  stopWalking(world, id)
  world.set(id, Citizen({ leavesAt: world.tick }))
}

/** Whoever has arrived waits a while; whoever has waited sets out again. */
function runErrands(world: World, frequents: Frequents): void {
  const { leavesAt, arrivals } = world.columns(Citizen)
  const { x, y } = world.columns(Position)
  const { tick } = world
  for (const { data } of world.events(Arrivals)) {
    for (const handle of data.entity) {
      const id = world.resolve(handle)
      if (id === undefined || !world.has(id, Citizen)) continue
      arrivals[id]++
      leavesAt[id] = tick + world.random.int(0, LONGEST_WAIT)
    }
  }
  const citizens = world.query(Citizen)
  for (let index = 0; index < citizens.length; index++) {
    const id = citizens[index]
    if (leavesAt[id] !== tick) continue
    // One who has been taken over sets out as soon as it is handed back.
    if (world.law.actor(id)) leavesAt[id]++
    else walkTo(world, id, pickGoal(world, { x: x[id], y: y[id] }, frequents))
  }
}

interface Crowd {
  /** List it after `navigation` and `physics`. */
  readonly errands: System
  /** Spawns the citizens, in the largest district, each with any further components. */
  populate(world: World, citizens: number, ...parts: Part[]): void
  /** For the law's `onTakeOver`. The citizen sets out again once it is no actor. */
  halt(world: Transaction, actor: Actor): void
}

/** `frequents` says in which open cells citizens start and stop: by default, all. The world needs a law. */
export function crowd(frequents: Frequents = () => true): Crowd {
  return {
    errands: system('errands', world => runErrands(world, frequents)),
    populate: (world, citizens, ...parts) => populate(world, citizens, frequents, parts),
    halt,
  }
}
