// Starts the viewer, and talks to it as its page does.

import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { type ClientOptions, WebSocket } from 'ws'
import { pack, unpack } from '../../src/runs/packing.ts'
import { InputError } from '../../src/sim/errors.ts'
import type { WorldDefinition } from '../../src/sim/index.ts'
import type { AnswerOf, InputOf, Question } from '../../src/viewer/app/link.ts'
import type { Library, Subject } from '../../src/viewer/host/library.ts'
import { type ViewOptions, view } from '../../src/viewer/host/view.ts'
import type { HostMessage, Showing, State } from '../../src/viewer/protocol.ts'
import { folderWith, started } from '../cli/support.ts'

/** A page with no browser, which is closed when the test ends. It rejects if the token is refused. */
export async function pageOf(url: string, token: string, options?: ClientOptions) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/view`, options)
  onTestFinished(() => socket.terminate())
  const states: State[] = []
  const errors: Extract<HostMessage, { type: 'error' }>[] = []
  const waiting = new Map<number, { resolve(answer: never): void; reject(error: Error): void }>()
  const closed = new Promise<number>(resolve => socket.on('close', resolve))
  let asked = 0
  socket.on('message', (bytes: Buffer) => {
    const message = unpack(bytes) as HostMessage
    if (message.type === 'state') states.push(message.state)
    else if (message.type === 'answer') waiting.get(message.id)?.resolve(message.answer as never)
    else {
      errors.push(message)
      waiting.get(message.id ?? 0)?.reject(Object.assign(new Error(message.message), { code: message.code }))
    }
  })
  const lost = closed.then(() => Promise.reject(new Error(errors.at(-1)?.message ?? 'the connection was lost')))
  lost.catch(() => {})
  const page = {
    socket,
    closed,
    /** All that it has been pushed. */
    states,
    errors,
    get state() {
      return states.at(-1) as State
    },
    get showing() {
      return page.state.showing as Showing
    },
    /** A question that moves the world, such as `step`, is answered after the state that shows it. */
    ask<Name extends Question>(name: Name, input: InputOf<Name> = {} as InputOf<Name>): Promise<AnswerOf<Name>> {
      const id = ++asked
      socket.send(pack({ type: 'ask', id, name, input }))
      return Promise.race([new Promise<never>((resolve, reject) => waiting.set(id, { resolve, reject })), lost])
    },
    async until(holds: (showing: Showing) => unknown) {
      while (!(page.state.showing && holds(page.state.showing))) await Promise.race([once(socket, 'message'), lost])
      return page.showing
    },
  }
  await once(socket, 'open')
  socket.send(pack({ type: 'hello', token }))
  while (states.length === 0) await Promise.race([once(socket, 'message'), lost])
  return page
}

/**
 * Runs the built command until the test ends: `view schelling`, `view first.run`, `view` or `serve chat`. The word
 * `view` may be left out. `link` is for a browser, and `connect` gives a page with none.
 */
export async function viewOf(line = '', { cwd = folderWith().path, env = {} } = {}) {
  const words = line.split(' ').filter(Boolean)
  if (words[0] !== 'view' && words[0] !== 'serve') words.unshift('view')
  const port = words.includes('--port') ? [] : ['--port', '0']
  const { child, output, ended } = started([...words, ...port, '--json'].join(' '), { cwd, env })
  const exited = ended.then(({ code }) => code)
  const stop = (signal: NodeJS.Signals = 'SIGINT') => {
    child.kill(signal)
    return exited
  }
  onTestFinished(async () => void (await stop()))
  const [first] = await Promise.race([once(createInterface(child.stdout), 'line'), exited.then(() => [])])
  if (!first) throw new Error(`tickworld ${words.join(' ')} did not start: ${output.stderr}`)
  const { url, viewer: link, operatorToken: token, token: agentToken } = JSON.parse(first) as Record<string, string>
  return {
    url,
    link,
    token,
    agentToken,
    cwd,
    stop,
    stderr: () => output.stderr,
    connect: (as = token) => pageOf(url, as),
  }
}

const refuse = () => Promise.reject(new InputError('the catalogue is empty'))
export const NO_LIBRARY: Library = {
  catalogue: async () => ({ worlds: [], runs: [] }),
  world: refuse,
  run: refuse,
  newRun: refuse,
}

/** A world on show in this process, with one page, until the test ends. A fault in the viewer fails the test. */
export async function viewed(
  world: WorldDefinition | object,
  subject: Omit<Subject, 'world'> = {},
  options: Partial<ViewOptions> = {},
) {
  const faults: unknown[] = []
  const viewer = await view({ library: NO_LIBRARY, onError: error => faults.push(error), ...options })
  onTestFinished(async () => {
    await viewer.close()
    if (faults.length > 0) throw faults[0]
  })
  const definition = world as WorldDefinition
  await viewer.studio.open(definition.name, async () => ({ ...subject, world: definition }))
  return Object.assign(await pageOf(viewer.url, viewer.token), { viewer })
}
