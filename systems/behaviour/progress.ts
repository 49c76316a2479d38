// How far one actor has got in its machine. It is JSON data, replaced whole, so it can be saved, sent and shown.

import type { EventId } from 'tickworld'
import { own } from '../common/data.ts'
import type { Arrival, Taken } from './arrivals.ts'
import type { Machine, State, Template, Trigger } from './machine.ts'

/** A state that the actor is in: of the machine itself, or of a template that the frame before it runs. */
export interface Frame {
  readonly state: string
  readonly since: number
  /** Whether its action or template has yet to start. */
  readonly due: boolean
  /** Of the transition that led here. It takes a higher one to interrupt. */
  readonly priority: number
  readonly params: Readonly<Record<string, unknown>>
  /** By a transition's place among the state's own and then `anyState`: the tick from which it may be tried again. */
  readonly resting: Readonly<Record<number, number>>
}

/** Where an action leads, once it has ended. */
export interface Sequel {
  readonly action: string
  readonly priority: number
  readonly done?: string
  readonly failed?: string
  /** The place of the transition that it belongs to, if it is not the state's own. */
  readonly transition?: number
}

export interface Progress {
  /** Outermost first. With none, the machine starts at its next turn. */
  readonly frames: readonly Frame[]
  /** Messages, alerts and samples from before this tick were meant for an earlier role or driver. */
  readonly listensFrom: number
  /** The innermost state's, with its references filled in. */
  readonly message?: string
  /** An action that was started or held, in the last frame. */
  readonly awaiting?: Sequel & { readonly of: EventId; readonly deadline?: number }
  readonly vars: Readonly<Record<string, unknown>>
  readonly last?: {
    readonly action: string
    readonly status: 'done' | 'failed'
    readonly result?: unknown
    readonly reason?: string
  }
  /** The latest of each kind to have set off a transition. */
  readonly arrivals: { readonly [On in Trigger]?: Arrival }
  readonly taken: { readonly [On in Trigger]?: Taken }
  /** What the next step follows from. */
  readonly causes: readonly EventId[]
}

/** A machine about to start. It remembers of an `earlier` one only what that has already dealt with. */
export function beginning(tick: number, earlier?: Progress, causes: readonly EventId[] = []): Progress {
  // What arrived in the last tick may have come after the actor's turn.
  return { frames: [], listensFrom: tick - 1, vars: {}, arrivals: {}, taken: earlier?.taken ?? {}, causes }
}

/** By part of an observation, such as `messages`: the number of the last item that has been dealt with. */
export type Heard = Readonly<Record<string, number>>

/** A machine about to stand in for another driver. It takes up whatever that one has not dealt with. */
export function standingIn(heard: Heard): Progress {
  // A request is listed only while it is open, so any that is listed still needs an answer.
  const upTo = (list: string): Taken => ({ floor: heard[list] ?? 0, others: [] })
  const taken = { message: upTo('messages'), alert: upTo('alerts'), reply: upTo('alerts'), sample: upTo('samples') }
  return { ...beginning(0), taken }
}

/** A snapshot may hold a state that the machine no longer has. */
export function fits(machine: Machine, { frames }: Progress): boolean {
  let chart: Template | undefined = machine
  for (const frame of frames) {
    const state: State | undefined = own(chart?.states, frame.state)
    if (!state) return false
    chart = state.template ? machine.templates?.[state.template] : undefined
  }
  return true
}

/** Such as `repair/walk`, for the state `walk` of the template that `repair` runs. */
export function stateName({ frames }: Progress): string {
  return frames.map(({ state }) => state).join('/')
}
