import {
  checkKeys,
  component,
  derived,
  eventBatch,
  InputError,
  not,
  Position,
  type System,
  system,
  type World,
} from 'tickworld'
import { MAX_RADIUS } from '../../assembly/generated/physics.ts'
import { NOTHING, WALL } from '../../assembly/generated/rays.ts'
import { ALL_LAYERS, Body, Velocity } from '../physics/components.ts'
import { anyOf, type Kind, SOLIDS } from '../physics/solids.ts'
import { Caster } from './caster.ts'

/**
 * Flies at its `Velocity` for `ticks` more ticks, or until it hits a wall or a target on the layers of `mask`. It passes
 * through its `owner`. `radius` counts against targets only.
 */
export const Projectile = component(
  'Projectile',
  { owner: 'handle', ticks: 'u32', radius: 'f32', mask: 'i32' },
  { defaults: { ticks: 600, mask: ALL_LAYERS }, requires: [Velocity], drivenBy: 'projectiles()' },
)

/** This tick's hits. `target` is 0 for a wall. (x, y) is where the projectile stopped; the normal points back at it. */
export const Hits = eventBatch('rays.hits', {
  projectile: 'handle',
  owner: 'handle',
  target: 'handle',
  x: 'f32',
  y: 'f32',
  normalX: 'f32',
  normalY: 'f32',
})

export interface ProjectileOptions {
  /** What can be hit: any of these, `[Body, Stepper]` by default. An entry that is a list of terms must match whole. */
  readonly targets?: readonly Kind[]
}

const casterOf = derived(world => new Caster(world))

function launch(world: World, flying: Int32Array): void {
  const caster = casterOf(world)
  const { owner, radius, mask } = world.columns(Projectile)
  const { x, y } = world.columns(Position)
  const velocity = world.columns(Velocity)
  caster.reserve(flying.length)
  for (let ray = 0; ray < flying.length; ray++) {
    const id = flying[ray]
    if (!(radius[id] >= 0 && radius[id] <= MAX_RADIUS))
      throw new InputError(`projectile ${id} has a radius of ${radius[id]}; expected 0 to ${MAX_RADIUS}`)
    // Every handle is above every id.
    if (owner[id] !== 0 && owner[id] <= world.capacity)
      throw new InputError(
        `projectile ${id} has the id ${owner[id]} for its owner; expected world.handle(${owner[id]})`,
      )
    caster.aim(ray, x[id], y[id], velocity.x[id], velocity.y[id], 1)
    caster.filter(ray, mask[id], world.resolve(owner[id]) ?? 0, radius[id])
  }
  caster.cast(flying.length, 'walls')
}

function land(world: World, flying: Int32Array): void {
  const caster = casterOf(world)
  const { owner, ticks } = world.columns(Projectile)
  const { x, y } = world.columns(Position)
  const stopped: number[] = []
  for (let ray = 0; ray < flying.length; ray++) {
    const id = flying[ray]
    const flewOn = caster.read(ray, 'met') === NOTHING
    x[id] = caster.end(ray, 'x')
    y[id] = caster.end(ray, 'y')
    ticks[id] = flewOn ? ticks[id] - 1 : 0
    if (!flewOn) stopped.push(ray)
  }
  if (stopped.length === 0) return
  world.emit(Hits, {
    projectile: stopped.map(ray => world.handle(flying[ray])),
    owner: stopped.map(ray => owner[flying[ray]]),
    target: stopped.map(ray => caster.read(ray, 'met')).map(met => (met === WALL ? 0 : world.handle(met))),
    x: stopped.map(ray => x[flying[ray]]),
    y: stopped.map(ray => y[flying[ray]]),
    normalX: stopped.map(ray => caster.read(ray, 'normalX')),
    normalY: stopped.map(ray => caster.read(ray, 'normalY')),
  })
}

/**
 * Sweeps every `Projectile` along its whole move, against targets on theirs, so list it after `physics`. A spent one
 * is despawned a tick later, which lets the systems that read `Hits` read its components too.
 */
export function projectiles(options: ProjectileOptions = {}): System {
  checkKeys('projectiles', options, 'targets')
  const { targets = SOLIDS } = options
  if (!Array.isArray(targets) || targets.some(kind => typeof kind !== 'function' && !Array.isArray(kind))) {
    throw new InputError(
      'targets is a list of components, any of which is hit; put terms that go together in a list: [[Body, not(Ghost)]]',
    )
  }

  function run(world: World): void {
    const [solid] = world.query(Projectile, Body)
    if (solid)
      throw new InputError(`projectile ${solid} has a Body too, so it would be moved twice; give it one or the other`)
    const all = world.query(Projectile, Position, Velocity)
    const { ticks } = world.columns(Projectile)
    for (const id of all) if (ticks[id] === 0) world.despawn(id)
    const flying = all.filter(id => ticks[id] > 0)
    if (flying.length === 0) return
    casterOf(world).index(anyOf(world, targets, not(Projectile)), true)
    launch(world, flying)
    land(world, flying)
    world.countWork('projectiles', flying.length)
  }

  return system('projectiles', run, { components: [Projectile, Velocity] })
}
