import type { Tool } from '../../client/index.ts'
import { table } from '../output.ts'
import { fieldRows, type Schema } from '../text/schemas.ts'
import { fieldsOf } from './arguments.ts'
import { COMMANDS, voiceOf } from './orders.ts'

function usage({ name, input }: Tool): string {
  const { required = [] } = input as Schema
  const keys = [...fieldsOf(input as Schema).keys()].map(key => (required.includes(key) ? `${key}=` : `[${key}=]`))
  return [`/${name}`, ...keys].join(' ')
}

export function toolHelp(tool: Tool): string[] {
  return [usage(tool), `  ${tool.description}`, ...table(fieldRows(tool.input as Schema))]
}

export function help(tools: readonly Tool[]): string[] {
  const voice = voiceOf(tools)
  const actions = tools.map(tool => [usage(tool), tool.description])
  const commands = Object.entries(COMMANDS).map(([name, [takes, does]]) => [`/${name} ${takes}`.trimEnd(), does])
  const rows = table([...actions, ...commands])
  return [
    'Actions:',
    ...rows.slice(0, actions.length),
    'Commands:',
    ...rows.slice(actions.length),
    `Give arguments as key=value, or in order.${voice ? ` Plain text is /${voice.name}.` : ''}`,
  ]
}
