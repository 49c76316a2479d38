import {
  arena,
  component,
  eventBatch,
  InputError,
  Position,
  type System,
  system,
  type World,
  type WorldView,
} from 'tickworld'
import { checkNoOptions, type NoOptions } from '../common/options.ts'
import { neighbourSearch, offsets } from '../spatial/index.ts'
import { ALL_LAYERS, Body } from './components.ts'
import { anyOf, BARE_LAYERS, BARE_RADIUS, SOLIDS } from './solids.ts'

/** A circle that notices the bodies and steppers on the layers of `mask` that overlap it, and pushes none. Walls hide nothing. */
export const Sensor = component(
  'Sensor',
  { radius: 'f32', mask: 'i32' },
  { defaults: { radius: 1, mask: ALL_LAYERS }, requires: [Position], drivenBy: 'sensing()' },
)

/** Who was in a sensor when the system last ran, ascending. */
const Sensed = arena('physics.Sensed', 'handle')

export const Entered = eventBatch('physics.entered', { sensor: 'handle', entity: 'handle' })

/** A body that is despawned leaves too, and everyone leaves an entity that loses its `Sensor`. */
export const Left = eventBatch('physics.left', { sensor: 'handle', entity: 'handle' })

/** The ids of those who were in a sensor when `sensing` last ran, and are still alive, ascending. */
export function sensed(world: WorldView, sensor: number): number[] {
  const handles = world.has(sensor, Sensed) ? world.get(sensor, Sensed) : []
  return Array.from(handles)
    .flatMap(handle => world.resolve(handle) ?? [])
    .sort((a, b) => a - b)
}

const search = neighbourSearch()

/** Makes a function that gives the handles of those in a sensor now, ascending. */
function overlaps(world: World): (sensor: number) => Float64Array {
  const solids = anyOf(world, SOLIDS)
  const { x, y } = world.columns(Position)
  const { radius, mask } = world.columns(Sensor)
  const body = world.columns(Body)
  const sizeOf = (id: number): number => body.radius[id] || BARE_RADIUS
  const layersOf = (id: number): number => (body.radius[id] > 0 ? body.layers[id] : BARE_LAYERS)
  const largest = solids.reduce((most, id) => Math.max(most, sizeOf(id)), 0)
  const index = search(world, [], 2 * largest, { among: solids })
  const way = offsets(world)
  return sensor => {
    if (!(radius[sensor] >= 0))
      throw new InputError(`sensor ${sensor} has a radius of ${radius[sensor]}; expected 0 or more`)
    const inside = index.around(sensor, radius[sensor] + largest).filter(id => {
      const [dx, dy, reach] = [way.dx(x[sensor], x[id]), way.dy(y[sensor], y[id]), radius[sensor] + sizeOf(id)]
      return (layersOf(id) & mask[sensor]) !== 0 && dx * dx + dy * dy < reach * reach
    })
    return world.handles(inside).sort()
  }
}

type Crossings = { sensor: number[]; entity: number[] }

/** Adds those of `these` who are not among `those`. Both are ascending. */
function addMissing(crossings: Crossings, sensor: number, these: Float64Array, those: Float64Array): void {
  let at = 0
  for (const entity of these) {
    while (those[at] < entity) at++
    if (those[at] === entity) continue
    crossings.sensor.push(sensor)
    crossings.entity.push(entity)
  }
}

function run(world: World): void {
  const sensors = world.query(Sensor, Position)
  const entered: Crossings = { sensor: [], entity: [] }
  const left: Crossings = { sensor: [], entity: [] }
  const none = new Float64Array()
  for (const id of world.query(Sensed)) {
    if (world.has(id, Sensor) && world.has(id, Position)) continue
    addMissing(left, world.handle(id), world.get(id, Sensed), none)
    world.remove(id, Sensed)
  }
  const inside = sensors.length > 0 ? overlaps(world) : () => none
  for (const id of sensors) {
    const [before, now] = [world.has(id, Sensed) ? world.get(id, Sensed) : none, inside(id)]
    addMissing(entered, world.handle(id), now, before)
    addMissing(left, world.handle(id), before, now)
    world.set(id, Sensed(now))
  }
  world.countWork('sensors', sensors.length)
  if (left.sensor.length > 0) world.emit(Left, left)
  if (entered.sensor.length > 0) world.emit(Entered, entered)
}

/** Keeps each `Sensor`'s list, and emits `Entered` and `Left`. List it after `physics`. */
export function sensing(options?: NoOptions): System {
  checkNoOptions('sensing', options)
  return system('sensing', run, { components: [Sensor, Sensed] })
}
