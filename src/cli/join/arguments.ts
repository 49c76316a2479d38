// Reads what a person types after an action's name, by the action's JSON Schema.

import type { Tool } from '../../client/index.ts'
import { quote } from '../../formats/problems.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Schema } from '../text/schemas.ts'

interface Word {
  readonly key?: string
  /** As typed, with any quotes. */
  readonly text: string
  /** The space before it. */
  readonly gap: string
}

const KEY = /([A-Za-z_][\w.-]*)=/y
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i
const QUOTED = /^("(?:[^"\\]|\\.)*"|'[^']*')$/s

export function fieldsOf(schema: Schema | undefined): Map<string, Schema> {
  return new Map(Object.entries((schema?.properties ?? {}) as Record<string, Schema>))
}

/** Where the value that starts at `start` ends. Quotes and brackets keep spaces in, but only at a value's start. */
function endOf(line: string, start: number): number {
  const closer = line[start] === "'" ? line.indexOf("'", start + 1) : -1
  let at = Math.max(start, closer)
  if ('"[{'.includes(line[start])) {
    let [depth, quoted] = [0, false]
    do {
      if (quoted && line[at] === '\\') at++
      else if (line[at] === '"') quoted = !quoted
      else if (!quoted) depth += Number('[{'.includes(line[at])) - Number(']}'.includes(line[at]))
    } while (++at < line.length && (quoted || depth > 0))
  }
  while (at < line.length && !/\s/.test(line[at])) at++
  return at
}

function wordsOf(line: string, isKey: (key: string, first: boolean) => boolean): Word[] {
  const words: Word[] = []
  for (let at = 0; at < line.length; ) {
    const from = at
    while (/\s/.test(line[at])) at++
    KEY.lastIndex = at
    const named = KEY.exec(line)?.[1]
    const key = named !== undefined && isKey(named, words.length === 0) ? named : undefined
    const start = key === undefined ? at : at + key.length + 1
    const gap = line.slice(from, at)
    at = endOf(line, start)
    words.push({ key, text: line.slice(start, at), gap })
  }
  return words
}

function parsed(text: string, subject: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InputError(`${subject} is not valid JSON: ${messageOf(error)}`)
  }
}

/** What does not fit the schema is left for the world to refuse, in its own words. */
export function readValue(text: string, schema: Schema, key: string): unknown {
  const quoted = QUOTED.test(text)
  const plain = !quoted ? text : text[0] === '"' ? (parsed(text, key) as string) : text.slice(1, -1)
  const choices = schema.enum?.map(String)
  if (choices) {
    if (!choices.includes(plain)) throw unknownName(key, plain, choices)
    return schema.enum?.[choices.indexOf(plain)]
  }
  const kinds = (schema.anyOf ?? [schema]).flatMap(({ type }) => type ?? 'any')
  if (plain === 'null' && !quoted && (kinds.includes('null') || kinds.includes('any'))) return null
  if (kinds.every(kind => kind === 'string' || kind === 'null')) return plain
  if (quoted && (kinds.includes('string') || kinds.includes('any'))) return plain
  if (/^[[{]/.test(plain)) return parsed(plain, key)
  if (schema.type === 'array')
    return plain === '' ? [] : plain.split(',').map(item => readValue(item.trim(), Object(schema.items), key))
  if (NUMBER.test(plain)) return Number(plain)
  return plain === 'true' || plain === 'false' ? plain === 'true' : plain
}

/** Sets `cell.x`, making `cell` on the way. */
function put(input: Record<string, unknown>, tool: Tool, key: string, text: string): void {
  const path = key.split('.')
  let [into, schema] = [input, tool.input as Schema]
  for (const [depth, name] of path.entries()) {
    const fields = fieldsOf(schema)
    if (!fields.has(name) && (schema.additionalProperties === false || name === '__proto__'))
      throw unknownName(`argument of ${[tool.name, ...path.slice(0, depth)].join('.')}`, name, [...fields.keys()])
    schema = fields.get(name) ?? Object(schema.additionalProperties)
    const last = depth === path.length - 1
    if (!Object.hasOwn(into, name)) into[name] = last ? readValue(text, schema, key) : {}
    else if (last || typeof into[name] !== 'object' || !into[name]) throw new InputError(`${key} is given twice`)
    into = into[name] as Record<string, unknown>
  }
}

/**
 * Takes `key=value` pairs, or one JSON object. Words with no key fill the required arguments in order, or else the first
 * argument. Any more words carry on the value before them.
 */
export function inputOf(tool: Tool, typed: string): unknown {
  const line = typed.trim()
  if (/^\{\s*["}]/.test(line)) return parsed(line, 'the input')
  const schema = tool.input as Schema
  const fields = fieldsOf(schema)
  const speaks = fields.get('text')?.type === 'string'
  // In what is said, `x=1` is only text.
  const words = wordsOf(line, (key, first) => first || !speaks || fields.has(key.split('.')[0]))
  const named = words.flatMap(({ key }) => key?.split('.')[0] ?? [])
  const open = (schema.required ?? []).filter(key => !named.includes(key))
  const given: { key: string; text: string }[] = []
  for (const { key, text, gap } of words) {
    const target = key ?? open.shift() ?? (given.length === 0 ? [...fields.keys()][0] : undefined)
    if (target !== undefined) given.push({ key: target, text })
    else if (given.length > 0) given[given.length - 1].text += gap + text
    else throw new InputError(`/${tool.name} takes no arguments, and was given ${quote(line)}`)
  }
  if (open.length > 0) throw new InputError(`/${tool.name} needs ${open.join(' and ')}; see /help ${tool.name}`)
  const input = {}
  for (const { key, text } of given) put(input, tool, key, text)
  return input
}
