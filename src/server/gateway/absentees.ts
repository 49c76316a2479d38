// The agents that were connected when a run broke off. Once it is served again, they wait as after a dropped connection.

import { GatewayError } from '../../client/protocol.ts'
import { InputError } from '../../sim/errors.ts'
import type { Actor, WorldView } from '../../sim/index.ts'
import type { Joiner } from '../../sim/law/settings.ts'

type Claimant = Joiner & { readonly role?: string }

export class Absentees {
  readonly #world: WorldView
  /** Handles by name, since a name can pass to another entity. */
  readonly #handles: Map<string, number>
  readonly #expiry: NodeJS.Timeout

  /** `leave` is called for each one that nobody has claimed within `lingerMs`. */
  constructor(world: WorldView, lingerMs: number, leave: (name: string) => void) {
    const driven = world.law.actors().filter(({ origin, scripted }) => origin && !scripted)
    this.#world = world
    this.#handles = new Map(driven.map(({ id, name }) => [name, world.handle(id)]))
    this.#expiry = setTimeout(() => {
      for (const { name } of driven) if (this.#find(name)) leave(name)
      this.#handles.clear()
    }, lingerMs).unref()
  }

  /** Those who still wait. */
  get names(): string[] {
    return [...this.#handles.keys()].filter(name => this.#find(name))
  }

  /** Gives back the actor of the claimant's name, if it waits. A name gives no rights, as in any taking over. */
  claim(claimant: Claimant): Actor | undefined {
    const actor = this.#find(claimant.name)
    if (!actor) return undefined
    if (this.#roleOf(claimant) !== actor.role || (actor.master && !claimant.master))
      throw new GatewayError('refused', `${actor.name} has a role that this joiner may not take`)
    this.#handles.delete(actor.name)
    return actor
  }

  close(): void {
    clearTimeout(this.#expiry)
    this.#handles.clear()
  }

  #find(name: string): Actor | undefined {
    const actor = this.#world.law.actor(name)
    return actor?.origin && this.#world.handle(actor.id) === this.#handles.get(name) ? actor : undefined
  }

  #roleOf(claimant: Claimant): string {
    try {
      return claimant.role ?? this.#world.law.roleFor(claimant)
    } catch (error) {
      throw error instanceof InputError ? new GatewayError('refused', error.message) : error
    }
  }
}
