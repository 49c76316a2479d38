import { Cell, component, eventBatch, Intent, Position, tag } from 'tickworld'

/** Cells a tick. */
export const Velocity = component('Velocity', { x: 'f32', y: 'f32' }, { requires: [Position] })

export const ALL_LAYERS = 0xffff

/**
 * A disc that collides. `radius` is in cells, up to 16. `restitution` is the share of its speed that it keeps in a
 * bounce, and `damping` the share that it loses each tick. With an `Intent` it goes where that says.
 * `layers` has a bit for each of 16 layers. Two bodies meet only if each one's `mask` has one of the other's layers.
 * A mask is signed, so that `~layers` means all the others.
 */
export const Body = component(
  'Body',
  { radius: 'f32', mass: 'f32', restitution: 'f32', damping: 'f32', layers: 'u16', mask: 'i32' },
  { defaults: { radius: 0.5, mass: 1, layers: 1, mask: ALL_LAYERS }, requires: [Velocity], drivenBy: 'physics()' },
)

/** A body that nothing stops or turns, not even a wall. It shoves others as if its mass had no limit. */
export const Kinematic = tag('Kinematic', { requires: [Body] })

/** What a walking body remembers of the crowd: its sidestep, and from 0 to 1 how long others have held it up. */
export const Avoidance = component('physics.Avoidance', { dodgeX: 'f32', dodgeY: 'f32', pressure: 'f32' })

/**
 * Moves a whole cell at a time, as its `Intent` says, and never shares a cell with another stepper. `stride` is the
 * distance that it has saved up towards its next step. `priority` grows from when it sets out.
 */
export const Stepper = component(
  'Stepper',
  { stride: 'f32', priority: 'u32' },
  { requires: [Cell, Intent], drivenBy: 'stepping()' },
)

/** An intent less than 22.5 degrees off an axis is a straight step. */
const STRAIGHT = 0.4142

/** The step, -1, 0 or 1, that a stepper takes along one axis, given its intent along that and along the other. */
export function stepAlong(along: number, across: number): number {
  return Math.abs(along) > STRAIGHT * Math.abs(across) ? Math.sign(along) : 0
}

/** Every pair that touched this tick. `second` is 0 for a wall, and the normal points from `first` towards it. */
export const Contacts = {
  ...eventBatch('physics.contacts', { first: 'handle', second: 'handle', normalX: 'f32', normalY: 'f32' }),
  drivenBy: 'physics({ contacts: true })',
}
