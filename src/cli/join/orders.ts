// What a line means.

import type { Tool } from '../../client/index.ts'
import { quote } from '../../formats/problems.ts'
import { InputError } from '../../sim/errors.ts'
import { nearestName } from '../../sim/validation.ts'
import type { Schema } from '../text/schemas.ts'
import { fieldsOf, inputOf } from './arguments.ts'

export type Order =
  | { readonly type: 'act'; readonly action: string; readonly input: unknown }
  | { readonly type: 'pass'; readonly ticks: number }
  | { readonly type: 'help'; readonly tool?: Tool }
  | { readonly type: 'look' | 'quit' }

/** The terminal's own commands: what each takes, and what it does. */
export const COMMANDS: Readonly<Record<string, readonly [string, string]>> = {
  look: ['', 'Show all that you can observe.'],
  pass: ['[TICKS]', 'Let one tick go by, or more.'],
  help: ['[ACTION]', "Show this, or an action's arguments."],
  act: ['ACTION ...', 'Do an action that has the name of one of these commands.'],
  quit: ['', 'Leave. So do Ctrl-C and Ctrl-D.'],
}

/** The action by which plain text speaks: `say`, or else one that takes only `text`. */
export function voiceOf(tools: readonly Tool[]): Tool | undefined {
  const speaking = tools.filter(({ input, access }) => {
    const fields = fieldsOf(input as Schema)
    return access === 'write' && fields.size === 1 && fields.get('text')?.type === 'string'
  })
  return speaking.find(({ name }) => name === 'say') ?? speaking[0]
}

function split(text: string): [first: string, rest: string] {
  const [first] = text.split(/\s/, 1)
  return [first, text.slice(first.length).trim()]
}

function toolNamed(name: string, tools: readonly Tool[], others: readonly string[] = []): Tool {
  const tool = tools.find(tool => tool.name === name)
  if (tool) return tool
  const nearest = nearestName(name, [...tools.map(tool => tool.name), ...others])
  const advice = nearest ? `did you mean /${nearest}?` : '/help lists what you can do'
  throw new InputError(`you have no action ${quote(name)}; ${advice}`)
}

/** Undefined for an empty line. */
export function orderOf(typed: string, tools: readonly Tool[]): Order | undefined {
  const line = typed.trim()
  if (line === '') return undefined
  if (!line.startsWith('/') || line.startsWith('//')) {
    const voice = voiceOf(tools)
    if (!voice) throw new InputError('you have no action that speaks plain text; /help lists what you can do')
    return { type: 'act', action: voice.name, input: { text: line.replace(/^\//, '') } }
  }
  const [word, rest] = split(line.slice(1))
  if (word === 'look' || word === 'quit') return { type: word }
  if (word === 'help' || word === '' || word === '?') {
    const topic = rest.replace(/^\//, '')
    return { type: 'help', tool: topic === '' || Object.hasOwn(COMMANDS, topic) ? undefined : toolNamed(topic, tools) }
  }
  if (word === 'pass') {
    if (!/^([1-9]\d{0,8})?$/.test(rest))
      throw new InputError(`/pass takes a number of ticks, and was given ${quote(rest)}`)
    return { type: 'pass', ticks: Number(rest || 1) }
  }
  const [action, given] = word === 'act' ? split(rest) : [word, rest]
  return { type: 'act', action, input: inputOf(toolNamed(action, tools, Object.keys(COMMANDS)), given) }
}
