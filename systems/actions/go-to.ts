import {
  type Action,
  type Actor,
  action,
  type Check,
  Position,
  type Transaction,
  unknownName,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { destinationOf, shutOutOf, stopTravelling, travelTo } from '../navigation/travel.ts'
import { walkTo } from '../navigation/walker.ts'
import { needSystem, noSuchActor } from './checks.ts'
import { canWalk, cellOf, followProgress, stopWalk, walkProgress } from './walking.ts'

const Input = z
  .object({
    place: z.string().max(400).optional().describe('The name of a place'),
    actor: z.string().max(200).optional().describe('The name of an actor, to follow until you meet'),
    cell: z.strictObject({ x: z.int(), y: z.int() }).optional().describe('On a grid, from the top left'),
  })
  .refine(
    ({ place, actor, cell }) => [place, actor, cell].filter(goal => goal !== undefined).length === 1,
    'expected one of "place", "actor" and "cell"',
  )
type Goal = z.output<typeof Input>

/** Ticks at a door. Whoever is inside may never leave, and a caller that waits makes a served world run on. */
const PATIENCE = 200

function canGo(world: WorldView, caller: Actor, { place, actor, cell }: Goal): Check {
  const onGrid = world.space === 'grid'
  const places = onGrid ? world.grid.places.addresses : world.graph.places
  if (place !== undefined && !places.includes(place)) return unknownName('place', place, places).message
  if (cell && !onGrid) return 'this world has places, and no cells'
  if (cell && world.grid.indexOf(cell.x, cell.y) < 0) return `(${cell.x}, ${cell.y}) is beyond the map`
  const missing = actor === undefined ? undefined : noSuchActor(world, actor, caller)
  if (missing) return missing
  if (onGrid) return canWalk(world, caller)
  return (
    (world.graph.placeOf(caller.id) ?? destinationOf(world, caller.id)) !== undefined || `${caller.name} is in no place`
  )
}

function quarryOf(world: WorldView, name: string): number {
  const id = world.law.actor(name)?.id
  if (id === undefined || (world.space === 'grid' && !world.has(id, Position))) throw new Error(`${name} is gone`)
  return id
}

/** One who is on the way is sought where it is going. */
function placeSought(world: WorldView, { place, actor = '' }: Goal): string {
  if (place !== undefined) return place
  const id = quarryOf(world, actor)
  const sought = world.graph.placeOf(id) ?? destinationOf(world, id)
  if (sought === undefined) throw new Error(`${actor} is in no place`)
  return sought
}

function travelProgress(world: Transaction, id: number, goal: Goal): 'again' | { result: unknown } {
  const { graph } = world
  const [here, sought] = [graph.placeOf(id), placeSought(world, goal)]
  if (here === sought)
    return goal.actor && graph.placeOf(quarryOf(world, goal.actor)) !== here ? 'again' : { result: { place: here } }
  if (here !== undefined && !graph.route(here, sought)) throw new Error('no way leads there')
  const full = shutOutOf(world, id, PATIENCE)
  if (full !== undefined) throw new Error(`${full} is full; you go in when there is room`)
  if (destinationOf(world, id) !== sought) travelTo(world, id, sought)
  return 'again'
}

export function goTo(): Action<'go_to', typeof Input, void> {
  return action('go_to', {
    description: 'Go to a place, an actor or a cell by the quickest way. It takes time.',
    service: 'movement',
    spaces: ['grid', 'graph'],
    check: (world, systems) => needSystem('go_to', world.space === 'grid' ? 'navigation' : 'travel', systems),
    input: Input,
    // Only one who has a position is offered cells.
    options: [{ place: 'places.name' }, { actor: 'actors.name' }, { cell: 'status.position' }],
    can: (world, { actor, input }) => canGo(world, actor, input),
    handler(world, { actor: { id }, input }): void {
      if (world.space === 'graph') travelTo(world, id, placeSought(world, input))
      else if (input.actor !== undefined)
        walkTo(world, id, cellOf(world, quarryOf(world, input.actor)), { beside: true })
      else walkTo(world, id, input.cell ?? (input.place as string))
    },
    progress(world, { actor: { id }, input }): 'again' | { result: unknown } {
      if (world.space === 'graph') return travelProgress(world, id, input)
      return input.actor === undefined
        ? walkProgress(world, id)
        : followProgress(world, id, quarryOf(world, input.actor))
    },
    stop: (world, { actor }) => (world.space === 'graph' ? stopTravelling : stopWalk)(world, actor.id),
  })
}
