import { type Actor, InputError, type WorldView } from 'tickworld'

export function noSuchActor(world: WorldView, name: string, caller: Actor): string | undefined {
  if (name === caller.name) return `${name} is yourself`
  return world.law.actor(name) ? undefined : `there is no actor ${JSON.stringify(name)}`
}

export function needSystem(action: string, needed: string, systems: readonly string[]): void {
  if (!systems.includes(needed)) throw new InputError(`action ${action} needs ${needed}() among the world's systems`)
}
