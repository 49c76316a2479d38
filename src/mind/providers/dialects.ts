// Each vendor takes a different part of JSON Schema. A bound that one would refuse or drop is put in words instead, so
// that the model still sees it. The caller checks every reply against the whole schema.

import { isRecord } from '../../../systems/common/data.ts'

type Schema = Readonly<Record<string, unknown>>

/** `grammar` is for servers that compile a schema, as llama.cpp, Ollama and vLLM do. */
export type Dialect = 'openai' | 'anthropic' | 'google' | 'grammar'

export interface Translation {
  readonly schema: Schema
  /** It meets the terms of OpenAI's strict mode. */
  readonly strict: boolean
  /** A reply to `schema`, as a reply to the original. */
  restore(text: string): string
}

const LENGTHS = ['minLength', 'maxLength']
const RANGES = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minItems', 'maxItems']
const OPENAI_FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid']
/** llama.cpp refuses a grammar that repeats something about twice as often as this. */
const MAX_REPEATS = 1000
const MAX_STRICT_CHOICES = 250

const IN_WORDS: Record<Dialect, (keyword: string, value: unknown) => boolean> = {
  openai: (keyword, value) =>
    [...LENGTHS, 'uniqueItems'].includes(keyword) || (keyword === 'format' && !OPENAI_FORMATS.includes(String(value))),
  // The AI SDK does this itself.
  anthropic: () => false,
  google: keyword => [...LENGTHS, ...RANGES, 'uniqueItems', 'pattern', 'format'].includes(keyword),
  grammar: (keyword, value) => ['maxLength', 'maxItems'].includes(keyword) && Number(value) > MAX_REPEATS,
}

const NAMED = ['properties', '$defs', 'definitions']
const LISTED = ['anyOf', 'oneOf', 'allOf', 'prefixItems']
const SINGLE = ['items', 'additionalProperties']
const NOT_STRICT = ['allOf', 'not', 'if', 'prefixItems', 'propertyNames', 'patternProperties']

function allowsStrict(node: Schema): boolean {
  if (NOT_STRICT.some(keyword => keyword in node) || Array.isArray(node.items)) return false
  const choices = (node.enum ?? [node.const]) as readonly unknown[]
  if (choices.length > MAX_STRICT_CHOICES || choices.some(choice => /["\n\t]/.test(String(choice)))) return false
  if (node.type !== 'object') return ['type', 'anyOf', '$ref'].some(keyword => keyword in node)
  const required = (node.required ?? []) as readonly string[]
  return node.additionalProperties === false && Object.keys(node.properties ?? {}).every(key => required.includes(key))
}

const WRAPPER = 'reply'

function unwrap(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text)[WRAPPER]) ?? text
  } catch {
    return text
  }
}

export function translate(original: Schema, dialect: Dialect): Translation {
  let strict = true

  function rewrite(node: unknown): unknown {
    if (Array.isArray(node)) return node.map(rewrite)
    if (!isRecord(node)) return node
    const result: Record<string, unknown> = {}
    const words: string[] = []
    for (const [keyword, value] of Object.entries(node)) {
      // zod bounds every whole number by the safe range, which would only bloat a grammar.
      const idle = RANGES.includes(keyword) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER
      if (idle || keyword === '$schema' || keyword === 'default') continue
      if (IN_WORDS[dialect](keyword, value)) words.push(`${keyword}: ${value}`)
      else if (NAMED.includes(keyword))
        result[keyword] = Object.fromEntries(Object.entries(value as Schema).map(([key, one]) => [key, rewrite(one)]))
      else if (LISTED.includes(keyword) || SINGLE.includes(keyword))
        result[keyword === 'oneOf' ? 'anyOf' : keyword] = rewrite(value)
      else result[keyword] = value
    }
    if (words.length > 0) result.description = [node.description ?? [], `(${words.join(', ')})`].flat().join(' ')
    if (node.properties) {
      result.additionalProperties ??= false
      result.required ??= []
    }
    strict &&= allowsStrict(result)
    return result
  }

  if (original.type === 'object' || dialect === 'grammar') {
    const schema = rewrite(original) as Schema
    return { schema, strict: strict && original.type === 'object', restore: text => text }
  }
  // The vendors want an object at the top.
  const { $defs, definitions, ...inner } = original
  const wrapped = { type: 'object', properties: { [WRAPPER]: inner }, required: [WRAPPER] }
  const schema = rewrite({ ...wrapped, ...($defs ? { $defs } : {}), ...(definitions ? { definitions } : {}) }) as Schema
  return { schema, strict, restore: unwrap }
}
