import {
  component,
  InputError,
  Location,
  type System,
  system,
  type Transaction,
  type World,
  type WorldView,
} from 'tickworld'
import { checkNoOptions, type NoOptions } from '../common/options.ts'
import { Arrivals, Stranded } from './walker.ts'

/**
 * On a journey through a graph, to the place numbered `goal`. On a route it is in no place: it reaches `next` at tick
 * `due`, and waits outside while that place is full. Nobody holds one place while waiting for another, so there is no
 * deadlock.
 */
export const Traveller = component(
  'navigation.Traveller',
  { goal: 'i32', next: 'i32', due: 'u32' },
  { drivenBy: 'travel()' },
)

/** Sends an entity to a place by the quickest way. One that is on a route finishes that route first. */
export function travelTo(world: Transaction, id: number, place: string): void {
  if (!world.has(id, Location) && !world.has(id, Traveller) && world.alive(id)) {
    throw new InputError(`entity ${id} is in no place to travel from; put it in one with graph.put`)
  }
  world.set(id, Traveller({ goal: world.graph.indexOf(place) }))
}

/** One that is on a route goes on to the end of it. */
export function stopTravelling(world: Transaction, id: number): void {
  if (world.has(id, Location)) world.remove(id, Traveller)
  else if (world.has(id, Traveller)) world.set(id, Traveller({ goal: world.columns(Traveller).next[id] }))
}

/** Where an entity is going, or undefined if it is not travelling. */
export function destinationOf(world: WorldView, id: number): string | undefined {
  return world.has(id, Traveller) ? world.graph.places[world.columns(Traveller).goal[id]] : undefined
}

/** The full place outside which an entity has stood for at least this many ticks, if there is one. */
export function shutOutOf(world: WorldView, id: number, ticks: number): string | undefined {
  if (!world.has(id, Traveller) || world.has(id, Location)) return undefined
  const { next, due } = world.get(id, Traveller)
  return world.tick - due >= ticks ? world.graph.places[next] : undefined
}

function run(world: World): void {
  const { graph, tick } = world
  const { goal, next, due } = world.columns(Traveller)
  const arrived: number[] = []
  const stranded: number[] = []

  /** Ends the journey, or takes its next route. */
  const leaveOrFinish = (id: number, place: string): void => {
    const legs = graph.route(place, graph.places[goal[id]])?.legs
    if (legs?.length) {
      world.remove(id, Location)
      next[id] = graph.indexOf(legs[0].to)
      // This tick is the first of the route.
      due[id] = tick + legs[0].ticks - 1
      return
    }
    world.remove(id, Traveller)
    ;(legs ? arrived : stranded).push(id)
  }

  for (const id of world.query(Traveller, Location)) leaveOrFinish(id, graph.placeOf(id) as string)
  // Whoever has waited longest goes in first.
  const atDoors = world.query(Traveller).filter(id => world.has(id, Traveller) && due[id] <= tick)
  for (const id of atDoors.sort((a, b) => due[a] - due[b] || a - b)) {
    const place = graph.places[next[id]]
    if (!graph.hasRoom(place)) continue
    graph.put(id, place)
    if (next[id] === goal[id]) leaveOrFinish(id, place)
  }
  if (arrived.length > 0) world.emit(Arrivals, { entity: world.handles(arrived) })
  if (stranded.length > 0) world.emit(Stranded, { entity: world.handles(stranded) })
}

/** Moves every `Traveller` through the world's graph. */
export function travel(options?: NoOptions): System {
  checkNoOptions('travel', options)
  return system('travel', run, { components: [Traveller] })
}
