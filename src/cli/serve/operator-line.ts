// The operator's commands, as they are typed at a server's terminal.

import type { Command } from '../../client/protocol.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { unknownName } from '../../sim/validation.ts'

interface Form {
  readonly usage: string
  /** Must match all that follows the command's name. Its groups are the arguments. */
  readonly pattern: RegExp
  command(first?: string, second?: string): Command
}

function inputFrom(json = ''): Command {
  try {
    return { command: 'input', input: JSON.parse(json) }
  } catch (error) {
    throw new InputError(`the input is not JSON: ${messageOf(error)}`)
  }
}

// A name has no "=", so that `invite role=mechanic` is not taken for one.
const FORMS: readonly Form[] = [
  { usage: 'pause', pattern: /^$/, command: () => ({ command: 'pause' }) },
  { usage: 'resume', pattern: /^$/, command: () => ({ command: 'resume' }) },
  { usage: 'step [TICKS]', pattern: /^(\d+)?$/, command: ticks => ({ command: 'step', ticks: Number(ticks ?? 1) }) },
  {
    usage: 'speed TICKS_A_SECOND',
    pattern: /^(\d*\.?\d+)$/,
    command: speed => ({ command: 'speed', ticksPerSecond: Number(speed) }),
  },
  {
    usage: 'invite [NAME [ROLE]]',
    pattern: /^(?:([^\s=]+)(?:\s+([^\s=]+))?)?$/,
    command: (name, role) => ({ command: 'invite', name, role }),
  },
  { usage: 'master [NAME]', pattern: /^([^\s=]+)?$/, command: name => ({ command: 'invite', name, master: true }) },
  { usage: 'spectator', pattern: /^$/, command: () => ({ command: 'invite', rights: 'spectator' }) },
  { usage: 'revoke TOKEN', pattern: /^(\S+)$/, command: (token = '') => ({ command: 'revoke', token }) },
  { usage: 'input JSON', pattern: /^(.+)$/, command: inputFrom },
  { usage: 'inspect', pattern: /^$/, command: () => ({ command: 'inspect' }) },
  { usage: 'score', pattern: /^$/, command: () => ({ command: 'inspect' }) },
  // A name may have spaces in it, so a colon ends it.
  {
    usage: 'interview NAME: QUESTION',
    pattern: /^([^:]+):(.+)$/,
    command: (actor = '', question = '') => ({ command: 'interview', actor: actor.trim(), question: question.trim() }),
  },
  {
    usage: 'whisper NAME: TEXT',
    pattern: /^([^:]+):(.+)$/,
    command: (actor = '', text = '') => ({ command: 'whisper', actor: actor.trim(), text: text.trim() }),
  },
  { usage: 'reset', pattern: /^$/, command: () => ({ command: 'reset' }) },
]
const NAMES = FORMS.map(({ usage }) => usage.split(' ')[0])

export const TYPED_COMMANDS = FORMS.map(({ usage }) => usage).join(', ')

export function commandFrom(line: string): Command {
  const [name] = line.trim().split(/\s/)
  if (!NAMES.includes(name)) throw unknownName('command', name, NAMES)
  const { usage, pattern, command } = FORMS[NAMES.indexOf(name)]
  const match = pattern.exec(line.trim().slice(name.length).trim())
  if (!match) throw new InputError(`expected: ${usage}`)
  return command(match[1], match[2])
}
