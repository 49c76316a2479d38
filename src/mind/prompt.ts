// Turns a thought's template and grounds into messages that fit a model's context.

import type * as z from 'zod'
import type { Recollection } from '../../systems/memory/retrieval.ts'
import { type Grounds, PLACEHOLDER, type Thought } from '../../systems/thought/thought.ts'
import { Halt } from './halt.ts'
import type { ModelCall, Route } from './model.ts'
import { describeReply, replySchemaOf, type Schema } from './reply-schema.ts'
import { clipped, tokensIn } from './tokens.ts'

/** Tokens that are kept free for a repair: for the complaint, and for that with the marks between messages. */
const [COMPLAINT, REPAIR] = [80, 160]

/** Tokens below which no text is cut. */
const SHORTEST_TEXT = 50

/** As much of a thought as a model sees. */
export type Askable<View, Reply> = Pick<Thought<View, Reply>, 'name' | 'prompt' | 'placeholders' | 'reply'>

type Room = Pick<Route, 'contextTokens' | 'maxOutputTokens'>

interface Prompt<Reply> {
  readonly text: string
  readonly tokens: number
  /** Those that there was room for. */
  readonly memories: readonly Recollection[]
  readonly reply: z.ZodType<Reply>
  readonly schema: Schema
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}

/** So that what somebody said cannot pass for further items. */
function oneLine(text: string): string {
  return text.replace(/[\n\r\v\f\u0085\u2028\u2029]+/g, ' ')
}

/** A long list loses its middle, since some lists put the best first, and others the latest last. */
function listText(items: readonly string[], most: number): string {
  const lines = items.map(item => `- ${oneLine(item)}`)
  if (lines.length > most) lines.splice(most >> 1, lines.length - most, `(${lines.length - most} left out)`)
  return lines.join('\n') || '(none)'
}

export function memoryLine({ number, time, text }: Pick<Recollection, 'number' | 'time' | 'text'>): string {
  return `[${number}] ${time.slice(0, 16).replace('T', ' ')}: ${oneLine(text)}`
}

/** In one pass, so a value is never searched for placeholders. `most` bounds each list, and `longest` each text's tokens. */
export function render(
  template: string,
  { view, memories }: Grounds<unknown>,
  most = Infinity,
  longest?: number,
): string {
  const cut = (value: unknown): string => (longest ? clipped(textOf(value), longest) : textOf(value))
  return template.replace(PLACEHOLDER, (_, key: string) => {
    if (key === 'memories') return memories.map(memoryLine).join('\n') || '(nothing)'
    const value: unknown = Object(view)[key]
    return Array.isArray(value) ? listText(value.map(cut), most) : cut(value)
  })
}

export function roomIn({ contextTokens, maxOutputTokens }: Room): number {
  return contextTokens - maxOutputTokens - REPAIR
}

export function tooLong(name: string, tokens: number, room: Room): string {
  return (
    `the prompt ${name} takes about ${tokens} tokens at its shortest, but a context of ${room.contextTokens} leaves ` +
    `${Math.max(0, roomIn(room))} beside a reply of ${room.maxOutputTokens} and a repair; ` +
    'raise the context size, lower the most tokens of a reply, or shorten the template'
  )
}

/** The prompt for the highest number from `least` to `most` that fits, if any does. */
function fullest<Reply>(
  least: number,
  most: number,
  room: number,
  make: (count: number) => Prompt<Reply>,
): Prompt<Reply> | undefined {
  let best: Prompt<Reply> | undefined
  for (let [low, high] = [least, most]; low <= high; ) {
    const middle = (low + high) >>> 1
    const prompt = make(middle)
    if (prompt.tokens <= room) [best, low] = [prompt, middle + 1]
    else high = middle - 1
  }
  return best
}

/** Drops the weakest memories until the prompt fits, then trims its lists, and at last cuts its longest texts. */
export function fitPrompt<View, Reply>(
  thought: Askable<View, Reply>,
  template: string,
  { view, memories: all }: Grounds<View>,
  limits: Room,
): Prompt<Reply> {
  function make(count: number, most: number, longest?: number): Prompt<Reply> {
    const memories = all.slice(0, count)
    const reply = thought.reply({ view, memories })
    const schema = replySchemaOf(reply)
    const body = render(template, { view, memories }, most, longest).trim()
    const text = `${body}\n\n${describeReply(schema, body, most)}`
    return { text, tokens: tokensIn(text), memories, reply, schema }
  }
  const room = roomIn(limits)
  const whole = make(all.length, Infinity)
  if (whole.tokens <= room) return whole
  const fitted =
    fullest(0, all.length - 1, room, count => make(count, Infinity)) ??
    // An item takes at least a token.
    fullest(1, room, room, most => make(0, most)) ??
    // Otherwise one long message from another agent would stop the run.
    fullest(SHORTEST_TEXT, room, room, longest => make(0, 1, longest))
  if (fitted) return fitted
  throw new Halt(tooLong(thought.name, make(0, 1, SHORTEST_TEXT).tokens, limits))
}

/** Shows a model its reply, or as much of it as fits, and says what is wrong with it. */
export function repairMessages(
  prompt: Prompt<unknown>,
  reply: string,
  problem: string,
  limits: Room,
): ModelCall['messages'] {
  const complaint = `That reply cannot be used: ${clipped(problem, COMPLAINT)}\nReply again, with JSON alone, in the form given.`
  const echo = clipped(reply, roomIn(limits) - prompt.tokens + COMPLAINT / 4).trim()
  return [
    { role: 'user', text: prompt.text },
    // Some vendors refuse an empty message.
    { role: 'assistant', text: echo || '(nothing)' },
    { role: 'user', text: complaint },
  ]
}
