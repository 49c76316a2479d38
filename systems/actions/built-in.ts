import { checkKeys, unknownName } from 'tickworld'
import { goTo } from './go-to.ts'
import { use } from './objects.ts'
import { observe } from './observe.ts'
import { type Channels, say, send } from './speech.ts'
import { wait } from './wait.ts'
import { move } from './walking.ts'

export interface BuiltInOptions {
  /** How far `say` carries on a grid: 8 cells by default. */
  readonly hearing?: number
  readonly channels?: Channels
}

interface BuiltIn {
  observe: ReturnType<typeof observe>
  move: ReturnType<typeof move>
  go_to: ReturnType<typeof goTo>
  say: ReturnType<typeof say>
  send: ReturnType<typeof send>
  use: ReturnType<typeof use>
  wait: ReturnType<typeof wait>
}

const NAMES = ['observe', 'move', 'go_to', 'say', 'send', 'use', 'wait'] as const
const DEFAULT_HEARING = 8

/** The named actions, or all of them, for a law. Every law has `approve` and `reject` already. */
export function builtInActions<Name extends keyof BuiltIn = keyof BuiltIn>(
  names: readonly Name[] | 'all' = 'all',
  options: BuiltInOptions = {},
): BuiltIn[Name][] {
  checkKeys('builtInActions', options, 'hearing channels')
  const { hearing = DEFAULT_HEARING, channels = {} } = options
  const all: BuiltIn = {
    observe: observe(),
    move: move(),
    go_to: goTo(),
    say: say(hearing),
    send: send(channels),
    use: use(),
    wait: wait(),
  }
  return ((names === 'all' ? NAMES : names) as readonly Name[]).map(name => {
    if (!NAMES.includes(name)) throw unknownName('built-in action', name, NAMES)
    return all[name]
  })
}
