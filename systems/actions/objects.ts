import { type Action, type Actor, action, type Check, document, event, relation, type WorldView } from 'tickworld'
import * as z from 'zod'
import { ARMS_LENGTH, within } from './reach.ts'

export const UsableData = z.strictObject({
  name: z.string().min(1),
  state: z.string().default('idle'),
  /** The states in which a user may leave it. */
  settings: z.array(z.string()).default([]),
  /** The states in which nobody can use it. */
  unusable: z.array(z.string()).default([]),
  /** How many can use it at once. */
  capacity: z.int().min(1).default(1),
  /** How long one use takes. */
  ticks: z.int().min(1).default(1),
})

/** A thing that actors can `use`. Give it a `Position` or a place; with no space, it is always at hand. */
export const Usable = document('Usable', UsableData, { indexes: { name: object => object.name } })

/** From an actor to the object that it is using. */
const Using = relation('actions.Using', { exclusive: true })

/** A use that ran to its end. */
export const Used = event('actions.used', z.object({ actor: z.string(), object: z.string(), state: z.string() }))

const Input = z.object({
  object: z.string().max(200).describe('The name of an object within reach'),
  state: z.string().max(200).optional().describe('The state to leave it in, if it has settings'),
})

/** Names may repeat, as "bed" does in a town. Of those at hand, a free one comes first. */
function find(world: WorldView, actor: Actor, name: string): number | undefined {
  const near = world.lookup(Usable, 'name', { equals: name }).filter(id => within(world, actor.id, id, ARMS_LENGTH))
  return near.find(id => availability(world, actor, id) === true) ?? near[0]
}

function availability(world: WorldView, actor: Actor, id: number): Check {
  const { name, state, unusable, capacity } = world.get(id, Usable)
  if (unusable.includes(state)) return `${name} is ${state}`
  const others = world.subjects(Using, id).filter(user => user !== actor.id)
  return others.length < capacity || `${name} is in use, and takes ${capacity} at a time`
}

function objectsAtHand(world: WorldView, actor: Actor): unknown[] {
  const near = Array.from(world.query(Usable)).filter(
    id => world.has(id, Usable) && within(world, actor.id, id, ARMS_LENGTH),
  )
  return near.map(id => {
    const { name, state, settings, capacity } = world.get(id, Usable)
    return { name, state, settings, capacity, users: world.subjects(Using, id).length }
  })
}

export function use(): Action<'use', typeof Input, void> {
  return action('use', {
    description: 'Use an object within reach. It takes time, and only so many can use one object at once.',
    input: Input,
    options: { object: 'objects.name', state: 'objects.settings' },
    components: [Usable, Using],
    observation: { objects: objectsAtHand },
    can(world, { actor, input }): Check {
      const id = find(world, actor, input.object)
      // One answer for what is far away and what does not exist, so that asking reveals nothing.
      if (id === undefined) return `no ${JSON.stringify(input.object)} is within reach`
      const { settings } = world.get(id, Usable)
      if (input.state === undefined || settings.includes(input.state)) return availability(world, actor, id)
      return `${input.object} cannot be left ${input.state}; its settings are: ${settings.join(', ') || 'none'}`
    },
    handler: (world, { actor, input }) => world.relate(actor.id, Using, find(world, actor, input.object) as number),
    progress(world, { actor, input, ticks }): 'again' | { result: unknown } {
      const [id] = world.targets(actor.id, Using)
      if (id === undefined || !within(world, actor.id, id, ARMS_LENGTH))
        throw new Error(`${input.object} is out of reach`)
      const object = world.get(id, Usable)
      if (object.unusable.includes(object.state)) throw new Error(`${object.name} is ${object.state}`)
      if (ticks < object.ticks) return 'again'
      const state = input.state ?? object.state
      world.set(id, Usable({ ...object, state }))
      world.emit(Used, { actor: actor.name, object: object.name, state })
      return { result: { state } }
    },
    stop: (world, { actor }) => world.remove(actor.id, Using),
  })
}
