// One page's view of its deck, as handlers see it.

import { GatewayError } from '../../client/protocol.ts'
import type { Asker } from '../../mind/ask.ts'
import type { RunStore } from '../../runs/store.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import type { WorldEvent } from '../../sim/events.ts'
import type { Simulation } from '../../sim/simulation.ts'
import type { Deck } from './deck.ts'
import type { Live, Viewing } from './handler.ts'

export class Visit implements Viewing {
  readonly deck: Deck
  /** By the id of the track. */
  readonly #holds = new Map<number, Live>()

  constructor(deck: Deck) {
    this.deck = deck
  }

  get world(): WorldDefinition {
    return this.deck.shown.track.subject.world
  }

  get simulation(): Simulation {
    const { gauge } = this.deck.shown
    if (gauge) return gauge.simulation
    throw new GatewayError('ended', 'the world has failed')
  }

  get recentEvents(): readonly WorldEvent[] {
    return this.deck.shown.track.recentEvents
  }

  get asker(): Asker | undefined {
    const { gateway, subject } = this.deck.shown.track
    return gateway?.asker ?? subject.minds?.asker
  }

  readonly store = (): Promise<RunStore | undefined> => this.deck.shown.track.store()

  readonly live = (): Live => {
    const { deck } = this
    const { track, isAtHead } = deck.shown
    const gateway = track.live()
    if (!isAtHead) {
      const ways = deck.mode === 'served' ? 'go to the latest tick' : 'fork from here, or go to the latest tick'
      throw new GatewayError('refused', `the past cannot be changed; ${ways}`)
    }
    for (const id of this.#holds.keys()) if (!deck.tracks.some(other => other.id === id)) this.#holds.delete(id)
    const hold: Live = this.#holds.get(track.id) ?? { gateway, operate: command => track.operate(command) }
    this.#holds.set(track.id, hold)
    return hold
  }

  /** Any agent that the page drives is handed back. */
  end(): void {
    for (const { driver } of this.#holds.values()) driver?.close()
  }
}
