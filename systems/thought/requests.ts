// A request for thought is state, so a snapshot or a fork carries it, and a resumed run asks only what was never answered.

import { type Actor, document, type EventId, event, resource, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import type { Recollection } from '../memory/retrieval.ts'
import type { Grounds, Thought } from './thought.ts'

/** Which memories to bring to a thought: those that bear on `query`, or with none, the newest. */
export interface Recall {
  readonly query?: string
  readonly count: number
  /** The numbers of those that the view holds already. */
  readonly except?: readonly number[]
}

/** The failure with which an estimate answers every request. */
export const DRY_RUN = 'a dry run'

export interface Answer {
  readonly reply?: unknown
  /** Why there is no reply. */
  readonly failure?: string
  /** The numbers of the memories that the model was shown, if those were not simply the first. */
  readonly recalled?: readonly number[]
  readonly event: EventId
}

/** As `think` leaves it. */
export interface Wish {
  readonly id: number
  readonly kind: string
  readonly view: unknown
  readonly recall?: Recall
  /** The `thought.asked` event. */
  readonly event: EventId
}

/** As the system `thinking` completes it, in the same tick. */
export interface Request extends Wish {
  readonly due: number
  /** It waits for an answer from outside. */
  readonly model: boolean
  /** The best first. With embeddings it is the whole stream, for the host to choose from. */
  readonly memories: readonly Recollection[]
  readonly answer?: Answer
}

/** An actor's open requests, oldest first. */
export const Pending = document('thought.Pending', z.custom<readonly (Wish | Request)[]>(), { drivenBy: 'thinking()' })

export const Kinds = z.union([z.literal('all'), z.array(z.string().max(64)).max(100)])
export type Kinds = 'all' | readonly string[]

/** The thoughts that an actor keeps to rules, even when the run has a model. */
export const ByRule = document('ByRule', Kinds)

export const Thinking = resource('thought.Thinking', {
  /** The thoughts that go to a model. */
  modelled: [] as Kinds,
  embeddings: false,
  thoughts: 0,
  modelCalls: 0,
  fallbacks: 0,
  inputTokens: 0,
  outputTokens: 0,
  modelSpend: 0,
})

const Subject = z.object({ actor: z.string(), kind: z.string(), request: z.int() })
export const ThoughtEvents = {
  asked: event('thought.asked', Subject),
  answered: event('thought.answered', Subject),
  decided: event(
    'thought.decided',
    Subject.extend({
      by: z.enum(['rule', 'model', 'fallback']),
      /** Of a fallback. */
      reason: z.string().optional(),
      reply: z.unknown(),
      memories: z.array(z.int()),
    }),
  ),
}

export function among(kinds: Kinds, kind: string): boolean {
  return kinds === 'all' || kinds.includes(kind)
}

export function pendingOf(world: WorldView, id: number): readonly (Wish | Request)[] {
  return world.has(id, Pending) ? world.get(id, Pending) : []
}

export function setPending(world: Transaction, id: number, requests: readonly (Wish | Request)[]): void {
  if (requests.length > 0) world.set(id, Pending(requests))
  else world.remove(id, Pending)
}

/** Whether an actor awaits one of these thoughts. */
export function isThinking(world: WorldView, { id }: Actor, ...thoughts: readonly Pick<Thought, 'name'>[]): boolean {
  return pendingOf(world, id).some(({ kind }) => thoughts.some(({ name }) => name === kind))
}

/** Asks for a decision. `view` is JSON data, and must hold only what the actor knows. */
export function think<View>(
  world: Transaction,
  actor: Actor,
  { name: kind }: Thought<View, unknown>,
  view: NoInfer<View>,
  recall?: Recall,
): void {
  const id = world.nextNumber('thought.request')
  const event = world.emit(ThoughtEvents.asked, { actor: actor.name, kind, request: id })
  setPending(world, actor.id, [...pendingOf(world, actor.id), { id, kind, view, recall, event }])
}

/** The requests that wait for a model, by their actors' ids. */
export function unanswered(world: WorldView): { readonly actor: Actor; readonly request: Request }[] {
  return Array.from(world.query(Pending)).flatMap(id => {
    const actor = world.law.actor(id)
    const open = pendingOf(world, id).filter((one): one is Request => 'due' in one && one.model && !one.answer)
    return actor ? open.map(request => ({ actor, request })) : []
  })
}

export function groundsOf({ view, memories, recall }: Request, recalled?: readonly number[]): Grounds<unknown> {
  const chosen = recalled?.flatMap(number => memories.find(memory => memory.number === number) ?? []) ?? memories
  return { view, memories: chosen.slice(0, recall?.count) }
}
