// What one actor can do just now, as a model is shown it and may answer. It is made from tools and an observation alone.

import * as z from 'zod'
import type { Tool } from '../actions/tools.ts'
import { own } from '../common/data.ts'
import { wordsOf } from '../memory/words.ts'
import { ONCE } from '../thought/thought.ts'
import {
  ANY,
  choiceOf,
  decoded,
  type Field,
  fieldsOf,
  type JsonSchema,
  type Shape,
  schemaOf,
  shapeText,
  sum,
  type Weight,
  weightOf,
} from './shapes.ts'

type Seen = Readonly<Record<string, unknown>>
type Way = NonNullable<Tool['options']>[number]

/** One way to call an action. */
export interface Form {
  readonly action: string
  /** Absent if it takes no arguments. */
  readonly input?: Shape
  readonly reads: boolean
}

/** An action as a model writes it. */
export interface Order {
  readonly action: string
  readonly input?: unknown
}

/** An action as the law takes it. */
export interface Step {
  readonly action: string
  readonly input: unknown
  readonly reads: boolean
}

interface Menu {
  readonly forms: readonly Form[]
  /** A line for each action at hand. */
  readonly lines: readonly string[]
  /** Those that there was no room for. */
  readonly shelved: readonly Tool[]
}

interface Offer {
  readonly tool: Tool
  readonly forms: readonly Form[]
  readonly weight: Weight
  /** The same, with its arguments as JSON inside text, which weighs next to nothing. */
  light?(): Offer
}

/** Anthropic allows 16 unions in a schema, and OpenAI 1,000 listed values. The rest of a reply takes some of each. */
const ROOM: Weight = { unions: 14, values: 700 }

function fits({ unions, values }: Weight): boolean {
  return unions <= ROOM.unions && values <= ROOM.values
}

/** Every value along a path such as `backlog.id`, through any lists. Undefined if the observation lacks the part. */
function valuesAt(observation: Seen, path: string): unknown[] | undefined {
  const [part, ...keys] = path.split('.')
  if (own(observation, part) === undefined) return undefined
  let found = [observation[part]].flat()
  for (const key of keys)
    found = found.flatMap(item => (typeof item === 'object' ? (own(Object(item), key) ?? []) : item))
  return found
}

/** Undefined if it needs a value and none is listed. */
function narrowed(fields: readonly Field[], way: Way, ways: readonly Way[], observation: Seen): Field[] | undefined {
  const kept: Field[] = []
  for (const field of fields) {
    const source = own(way, field.name)
    const naming = ways.filter(other => Object.hasOwn(other, field.name)).length
    if (naming > 0 && source === undefined) continue
    const blank = naming > 0 && naming < ways.length ? undefined : field.blank
    const values = typeof source === 'string' ? valuesAt(observation, source) : undefined
    if (values?.length === 0 && blank === 'omit') continue
    if (values?.length === 0 && !blank) return undefined
    const choice = values && choiceOf(values, source as string)
    const shape: Shape = choice && field.shape.kind === 'list' ? { kind: 'list', of: choice } : (choice ?? field.shape)
    kept.push({ ...field, shape, blank })
  }
  return kept
}

function inputsOf({ input, options }: Tool, observation: Seen): (Shape | undefined)[] {
  const fields = fieldsOf(input as JsonSchema)
  if (!fields) return [ANY]
  const ways = options?.length ? options : [{}]
  return ways.flatMap(way => {
    const kept = narrowed(fields, way, ways, observation)
    return kept ? [kept.length > 0 ? { kind: 'record' as const, fields: kept } : undefined] : []
  })
}

function offerOf(tool: Tool, observation: Seen): Offer | undefined {
  const { name: action, access } = tool
  const inputs = inputsOf(tool, observation)
  if (inputs.length === 0) return undefined
  const weigh = (shapes: typeof inputs): Weight =>
    sum([{ unions: 0, values: shapes.length }, ...shapes.flatMap(shape => (shape ? weightOf(shape) : []))])
  const offer = (written: typeof inputs): Offer => ({
    tool,
    forms: written.map(input => ({ action, input, reads: access !== 'write' })),
    weight: weigh(written),
  })
  const usage = (): string => inputs.map(shape => (shape ? shapeText(shape, true) : '{}')).join(' or ')
  const light = (): Offer => offer([{ kind: 'json', about: usage() }])
  return fits(weigh(inputs)) ? { ...offer(inputs), light } : light()
}

interface Preference {
  /** The most actions to describe. */
  readonly count: number
  /** These come first, in order. */
  readonly wanted: readonly string[]
  /** Then those that share the most words with this. */
  readonly about: string
}

function ranked(offers: readonly Offer[], { wanted, about }: Preference): Offer[] {
  const query = new Set(wordsOf(about))
  const shared = (text: string): number => wordsOf(text).filter(word => query.has(word)).length
  const scored = offers.map(offer => {
    const { name, service = '', description } = offer.tool
    const place = wanted.includes(name) ? wanted.indexOf(name) : wanted.length
    return { offer, place, score: 2 * shared(`${name} ${service}`) + shared(description) }
  })
  const inOrder = (a: (typeof scored)[number], b: typeof a): number => a.place - b.place || b.score - a.score
  // Each further action of a service counts for less, or one mention of a large service would fill the hand with it.
  const taken = new Map<string, number>()
  for (const entry of scored.sort(inOrder)) {
    const { service, name } = entry.offer.tool
    taken.set(service ?? name, (taken.get(service ?? name) ?? 0) + 1)
    entry.score = (entry.score + 1) / (taken.get(service ?? name) as number)
  }
  return scored.sort(inOrder).map(({ offer }) => offer)
}

export function menuOf(tools: readonly Tool[], observation: Seen, preference: Preference): Menu {
  const offers = tools.flatMap(tool => offerOf(tool, observation) ?? [])
  const hand = new Map<Offer, Offer>()
  const hasRoomFor = (offer?: Offer): boolean =>
    offer !== undefined && fits(sum([...hand.values(), offer].map(({ weight }) => weight)))
  const words = new Set(wordsOf(preference.about))
  for (const offer of ranked(offers, preference)) {
    if (hand.size >= preference.count) break
    // One that is asked for, or spoken of, must not lose its place to those that merely have few optional arguments.
    const { name, service = '' } = offer.tool
    const isNeeded =
      preference.wanted.includes(name) || wordsOf(name.replace(`${service}_`, '')).every(word => words.has(word))
    const taken = hasRoomFor(offer) ? offer : isNeeded ? offer.light?.() : undefined
    if (taken && hasRoomFor(taken)) hand.set(offer, taken)
  }
  // In the law's order, so that the start of a prompt stays the same, and a vendor's cache can keep it.
  const atHand = offers.flatMap(offer => hand.get(offer) ?? [])
  return {
    forms: atHand.flatMap(({ forms }) => forms),
    lines: atHand.map(({ tool }) => `${tool.name}: ${tool.description}`),
    shelved: offers.filter(offer => !hand.has(offer)).map(({ tool }) => tool),
  }
}

/** A schema is slow to build, and most forms stay the same from one decision to the next. */
const formSchemas = new Map<string, z.ZodType>()
const MAX_FORM_SCHEMAS = 500

function formSchema({ action, input }: Form): z.ZodType {
  const key = JSON.stringify([action, input])
  let schema = formSchemas.get(key)
  if (!schema) {
    // Gemini refuses an object with no properties.
    schema = z.strictObject({ action: z.enum([action]), ...(input && { input: schemaOf(input) }) })
    if (formSchemas.size >= MAX_FORM_SCHEMAS) formSchemas.clear()
    formSchemas.set(key, schema)
  }
  return schema
}

/** A union's own message says only that nothing fitted, which is no help to a model that is asked to try again. */
function faultIn(order: unknown, forms: readonly Form[]): string {
  const named = forms.filter(({ action }) => action === Object(order).action)
  if (named.length === 0)
    return `"action" must be one of: ${[...new Set(forms.map(({ action }) => action))].join(', ')}`
  const usage = named.map(({ input }) => (input ? shapeText(input) : 'left out'))
  return `the "input" of ${named[0].action} must be ${usage.join(' or ')}`
}

/** `forms` is not empty. */
export function ordersSchema(forms: readonly Form[], most: number): z.ZodType<Order[]> {
  const schemas = forms.map(formSchema)
  // A discriminated union would be written as `oneOf`, which strict modes refuse.
  const order = schemas.length > 1 ? z.union(schemas, { error: ({ input }) => faultIn(input, forms) }) : schemas[0]
  return z.array(order as z.ZodType<Order>).max(most)
}

/** An order that fits no form is a rule's, and goes to the pipeline as it is. */
export function stepOf(forms: readonly Form[], order: Order): Step {
  const form = forms.find(form => form.action === order.action && formSchema(form).safeParse(order, ONCE).success)
  const input = form?.input ? decoded(form.input, order.input) : (order.input ?? {})
  return { action: order.action, input, reads: form?.reads ?? false }
}

/** Those that `names` lists, by their own names or their services'. */
export function chosen(tools: readonly Tool[], names: readonly string[] | undefined): Tool[] {
  // The observation is in every prompt already.
  const useful = tools.filter(({ name }) => name !== 'observe')
  return names ? useful.filter(({ name, service = name }) => names.includes(name) || names.includes(service)) : useful
}
