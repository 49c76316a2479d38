import type { Tool } from '../../client/index.ts'
import { printable } from '../../formats/problems.ts'
import type { Schema } from '../text/schemas.ts'
import { fieldsOf } from './arguments.ts'
import { COMMANDS } from './orders.ts'
import type { Sight } from './sight.ts'

/** A schema cannot list places and people, so those come from what is in sight. */
function valuesOf(key: string, schema: Schema, sight: Sight | undefined): string[] {
  if (schema.enum) return schema.enum.map(String)
  if (schema.type === 'boolean') return ['true', 'false']
  if (!sight) return []
  const things = sight.window?.things ?? []
  if (key === 'place') return sight.place?.exits?.map(({ to }) => to) ?? []
  if (key === 'hold') return sight.holds.map(({ id }) => id)
  if (key === 'object') return things.flatMap(({ object }) => object ?? [])
  if (!['to', 'actor', 'user', 'from', 'with'].includes(key)) return []
  const near = things.flatMap(({ actor }) => actor ?? [])
  return [...new Set([...(sight.place?.others ?? []), ...near, ...sight.messages.map(({ from }) => from)])]
}

function choicesAfter(words: readonly string[], tools: readonly Tool[], sight: Sight | undefined): string[] {
  const names = tools.map(({ name }) => name)
  const command = words[0].slice(1)
  const last = words[words.length - 1]
  if (words.length === 1) return [...new Set([...names, ...Object.keys(COMMANDS)])].map(name => `/${name} `)
  if (words.length === 2 && (command === 'help' || command === 'act')) return names.map(name => `${name} `)
  const tool = tools.find(({ name }) => name === (command === 'act' ? words[1] : command))
  const fields = [...fieldsOf(tool?.input as Schema | undefined)]
  const typable = (value: string): string => (/[\s"']/.test(value) ? JSON.stringify(value) : value)
  const [key, schema] = fields.find(([key]) => last.startsWith(`${key}=`)) ?? []
  if (key && schema) return valuesOf(key, schema, sight).map(value => `${key}=${typable(value)} `)
  return fields.map(([key]) => `${key}=`).filter(start => !words.some(word => word.startsWith(start)))
}

/** The ways in which the last word could go on, and that word. */
export function complete(line: string, tools: readonly Tool[], sight: Sight | undefined): [string[], string] {
  const words = line.trimStart().split(/\s+/)
  const last = words[words.length - 1]
  const choices = words[0].startsWith('/') ? choicesAfter(words, tools, sight) : []
  return [choices.filter(choice => choice.startsWith(last)).map(printable), last]
}
