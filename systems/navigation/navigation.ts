import {
  Cell,
  checkKeys,
  derived,
  InputError,
  Intent,
  not,
  Position,
  resource,
  Steered,
  type Struct,
  type System,
  system,
  type World,
} from 'tickworld'
import {
  ARRIVED,
  ARRIVING,
  BODY,
  GHOST,
  kernel,
  MANUAL,
  MANUAL_GHOST,
  PLANNING,
  STEPPER,
  UNREACHABLE,
  WALKING,
  Walkers,
} from '../../assembly/generated/walk.ts'
import { Marks } from '../common/marks.ts'
import { countTallies, talliesOf } from '../common/work.ts'
import { checkMoves, type Moves } from '../paths/board.ts'
import { Body, Stepper } from '../physics/components.ts'
import { Planner } from './planner.ts'
import { Arrivals, halt, Route, Stranded, Walker } from './walker.ts'

export interface NavigationOptions {
  /** 8 by default. */
  readonly moves?: Moves
  /** Search operations a tick. Whoever is past it waits for a later tick, in turn. The default grows with the crowd. */
  readonly workLimit?: number
}

const LEAST_WORK = 20_000
const WORK_A_WALKER = 2
/** Walkers handed to the planner at once. A long queue is then never read further than the limit reaches. */
const BATCH = 512

/** The grid's revision when routes were last checked, and the id at which each queue resumes. */
const Queues = resource('navigation.Queues', { revision: 0, planning: 0, stale: 0 })

const scratch = derived(world => {
  const { memory, capacity, grid } = world
  const mover = new Marks(world)
  const intent = world.columns(Intent)
  const routes = world.lists(Route)
  const { goal: _goal, ...walker } = world.columns(Walker)
  const walkers = memory.struct(Walkers, {
    ...world.columns(Position),
    ...walker,
    walls: grid.bits('walls'),
    tallies: talliesOf(world),
    radius: world.columns(Body).radius,
    mover: mover.bytes,
    intentX: intent.x,
    intentY: intent.y,
    routeStart: routes.start,
    routeLength: routes.length,
  })
  return { walkers, mover, found: memory.array('i32', capacity) }
})

/** The routes' storage moves as it grows. */
function currentWalkers(world: World): Struct<'Walkers', Walkers> {
  return scratch(world).walkers.set({ waypoints: world.lists(Route).values })
}

/** Any change may have blocked a route, or opened a shorter one, so all are planned again as the limit allows. */
function noticeChanges(world: World): void {
  const queues = world.resource(Queues)
  if (queues.revision === world.grid.revision) return
  queues.revision = world.grid.revision
  const { status, stale } = world.columns(Walker)
  for (const id of world.query(Walker)) stale[id] = +(status[id] === WALKING || status[id] === UNREACHABLE)
}

/** Plans for one queue, going round the ids from where it last stopped, so that nobody waits for ever. */
function serve(world: World, planner: Planner, queue: 'planning' | 'stale', end: number): void {
  const { found } = scratch(world)
  const { status, stale } = world.columns(Walker)
  const [bytes, value] = queue === 'planning' ? [status, PLANNING] : [stale, 1]
  const queues = world.resource(Queues)
  planner.deferred = undefined
  const resume = Math.min(queues[queue], end)
  for (let [from, to] of [
    [resume, end],
    [0, resume],
  ]) {
    while (!planner.exhausted) {
      const count = world.memory.load(kernel).collect(bytes, value, from, to, found, BATCH)
      if (count === 0) break
      const done = planner.plan(found.subarray(0, count))
      from = found[done - 1] + 1
      queues[queue] = planner.deferred ?? from
      // These have not moved yet this tick.
      if (queue === 'planning') world.memory.load(kernel).followListed(currentWalkers(world), found, done)
    }
  }
}

function announceArrivals(world: World, end: number): void {
  const { found } = scratch(world)
  const { status, stale } = world.columns(Walker)
  const arrived = found.subarray(0, world.memory.load(kernel).collect(status, ARRIVING, 0, end, found, found.length))
  for (const id of arrived) {
    status[id] = ARRIVED
    stale[id] = 0
  }
  if (arrived.length > 0) world.emit(Arrivals, { entity: world.handles(arrived) })
}

/**
 * Plans and follows every `Walker`'s route. It sets the `Intent` of a `Body` or a `Stepper`, so list it before
 * `physics` or `stepping`. A walker that is neither passes through others, and is moved here.
 */
export function navigation(options: NavigationOptions = {}): System {
  checkKeys('navigation', options, 'moves workLimit')
  const { workLimit } = options
  const moves = checkMoves(options.moves)
  if (workLimit !== undefined && !(workLimit >= 1))
    throw new InputError(`workLimit is ${workLimit}; expected 1 or more`)

  function run(world: World): void {
    for (const id of world.query(Route, not(Walker))) {
      world.remove(id, Route)
      halt(world, id)
    }
    const all = world.query(Walker)
    if (all.length === 0) return
    const [fixed] = world.query(Walker, Cell, not(Stepper))
    if (fixed) throw new InputError(`walker ${fixed} has a Cell, so it needs Stepper too, and the stepping() system`)
    const { walkers, mover } = scratch(world)
    mover.update(
      [all, GHOST],
      [world.query(Walker, Body), BODY],
      [world.query(Walker, Stepper), STEPPER],
      [world.query(Walker, Steered), MANUAL],
      [world.query(Walker, Steered, not(Body), not(Stepper)), MANUAL_GHOST],
    )
    walkers.set({ tick: world.tick, diagonals: moves === 8, shortCuts: moves === 8 && !world.grid.weighted })
    const end = all[all.length - 1] + 1

    noticeChanges(world)
    world.memory.runSliced(kernel, 'follow', currentWalkers(world), Math.ceil(end / 4), 4)
    countTallies(world, 'following', Math.ceil(end / 4))
    const planner = new Planner(world, moves, workLimit ?? Math.max(LEAST_WORK, WORK_A_WALKER * all.length))
    serve(world, planner, 'planning', end)
    announceArrivals(world, end)
    serve(world, planner, 'stale', end)
    if (planner.stranded.length > 0) world.emit(Stranded, { entity: world.handles(planner.stranded) })
    world.countWork('walkers', all.length)
  }

  return system('navigation', run, { components: [Walker, Route, Queues] })
}
