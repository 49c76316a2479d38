import type { EventId } from '../events.ts'
import { frozen } from '../plain.ts'

/** In the order in which an action meets them. `input` is the check of its arguments against its schema. */
export type Step = 'permission' | 'input' | 'policy' | 'budget' | 'capability' | 'handler' | 'validation'

export interface Objection {
  readonly step: Step
  /** The role, limit, policy, budget or validator that objected; or else the action's name. */
  readonly rule: string
  readonly reason: string
  /** What a handler's `Refusal` added, for programs. */
  readonly details?: Readonly<Record<string, unknown>>
}

/** What a caller is told. `id` is the `action` event, which a free action lacks. */
export type Outcome =
  | { readonly status: 'done'; readonly id?: EventId; readonly result: unknown }
  /** It takes time, and an `Ending` will name this `id`. */
  | { readonly status: 'started'; readonly id: EventId; readonly result: unknown }
  /** It waits for approval, and an `Ending` will name this `id`. */
  | ({ readonly status: 'held'; readonly id: EventId; readonly hold: string } & Objection)
  | ({ readonly status: 'refused'; readonly id?: EventId } & Objection)

/** How an action that was `started` or `held` came out. */
export interface Ending {
  readonly action: string
  /** The `id` of the outcome that the caller was given. */
  readonly of: EventId
  /** `refused` is a held action that no longer passed once it was approved. */
  readonly status: 'done' | 'failed' | 'interrupted' | 'refused' | 'rejected' | 'expired'
  readonly result?: unknown
  readonly reason?: string
}

/** A handler may throw any error. This one also names the rule, as a code that callers can tell apart. */
export class Refusal extends Error {
  override readonly name: string = 'Refusal'
  readonly details: Objection['details']

  constructor(
    readonly rule: string,
    reason: string,
    details?: Objection['details'],
  ) {
    super(reason)
    this.details = details && frozen(details, 'the details of a refusal')
  }
}
