import { type Actor, checkKeys, InputError, type Transaction, unknownName } from 'tickworld'
import type * as z from 'zod'
import type { Recollection } from '../memory/retrieval.ts'

/** All that a thought may go by: what its actor knew when it asked. */
export interface Grounds<View> {
  readonly view: View
  readonly memories: readonly Recollection[]
}

export interface Occasion<View> extends Grounds<View> {
  readonly actor: Actor
}

interface ThoughtSettings<View, Reply> {
  readonly description: string
  /** A template. `{{name}}` stands for one of `placeholders`, or for `memories`. */
  readonly prompt: string
  /** The keys of the view that a prompt may show, and what each is. */
  readonly placeholders: NoInfer<{ readonly [Key in keyof View]?: string }>
  /** How long after it is asked the answer applies: 1 by default. In lockstep, a longer wait lets more calls overlap. */
  readonly ticks?: number
  /** What a model may answer. Name only what exists, and leave nothing optional, since some vendors refuse that. */
  reply(grounds: Grounds<View>): z.ZodType<Reply>
  /** Answers with no model, or when the model has failed. */
  rule(world: Transaction, occasion: Occasion<View>): NoInfer<Reply>
  /** If it throws on a model's reply, nothing changes and the rule answers. */
  apply(world: Transaction, occasion: Occasion<View>, reply: NoInfer<Reply>): void
}

export interface Thought<View = unknown, Reply = unknown> extends ThoughtSettings<View, Reply> {
  readonly name: string
  readonly ticks: number
}

/** How to parse a reply. Its schema is made for the one occasion, so to compile it would cost more than it saves. */
export const ONCE = { jitless: true }

export const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g

/** Refuses a template that names what its thought cannot show. */
export function checkPrompt({ name, placeholders }: Pick<Thought, 'name' | 'placeholders'>, prompt: string): void {
  const known = [...Object.keys(placeholders), 'memories']
  for (const [, key] of prompt.matchAll(PLACEHOLDER))
    if (!known.includes(key)) throw unknownName(`placeholder of the prompt ${name}`, key, known)
}

/** A kind of decision, which a rule or a model can make. */
export function thought<View, Reply>(name: string, settings: ThoughtSettings<View, Reply>): Thought<View, Reply> {
  checkKeys(`thought ${name}`, settings, 'name description prompt placeholders ticks reply rule apply')
  const { ticks = 1 } = settings
  if (!/^[a-z][a-z\d_]{0,63}$/.test(name))
    throw new InputError(`thought name ${JSON.stringify(name)} must be small letters, digits and "_"`)
  if (!Number.isInteger(ticks) || ticks < 1)
    throw new InputError(`thought ${name} takes ${ticks} ticks; expected a whole number, 1 or more`)
  const defined = { ...settings, name, ticks }
  checkPrompt(defined, settings.prompt)
  return defined
}
