// What one service tells the others, so that consequences cascade with no service knowing which others there are.

import { type EventType, event } from 'tickworld'
import * as z from 'zod'
import type { Api } from './api.ts'
import type { Id } from './records.ts'

export type Signal<Data> = EventType<Data, Data>

export interface Listener {
  readonly signal: string
  hear(api: Api, data: unknown): void
}

export function signal<Data>(name: string): Signal<Data> {
  return event(name, z.custom<Data>())
}

/** `hear` runs at once, in the same transaction, and the signal is the cause of all that it does. */
export function on<Data>({ name }: Signal<Data>, hear: (api: Api, data: Data) => void): Listener {
  return { signal: name, hear }
}

/** Each `person` is a person's id. */
export const Signals = {
  /** A service writes to someone of its own accord: a receipt, or news of a ticket. */
  notice: signal<{ person: string; service: string; subject: string; text: string }>('signal.notice'),
  refunded: signal<{ person: string; charge: string; cents: number }>('signal.refunded'),
  /** One of the staff wrote to someone outside. `about` is the ticket, if there is one. */
  responded: signal<{ person: string; by: string; service: string; text: string; about?: Id }>('signal.responded'),
  /** Someone expects a first answer within so many seconds. `matter` names the case. */
  waiting: signal<{ person: string; matter: string; within: number }>('signal.waiting'),
  settled: signal<{ person: string; matter: string; outcome: 'resolved' | 'abandoned' | 'withdrawn' }>(
    'signal.settled',
  ),
  /**
   * `by` wrote in a chat. `members` can read it, and `mentioned` are those of them whom it calls on: by name, with the
   * whole channel, in a direct message, or in a thread that they wrote in. Neither list holds `by`.
   */
  posted: signal<{
    by: string
    service: string
    /** Its id, and its name, which a direct message lacks. */
    channel: string
    name?: string
    ts: string
    /** The `ts` of the message that it replies to. */
    thread?: string
    text: string
    members: readonly string[]
    mentioned: readonly string[]
  }>('signal.posted'),
} as const
