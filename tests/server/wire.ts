// A plain WebSocket, as docs/protocol.md describes it, with none of our own client's code.

import { once } from 'node:events'
import { decode, encode } from '@msgpack/msgpack'
import { onTestFinished } from 'vitest'
import { type ClientOptions, WebSocket } from 'ws'

// biome-ignore lint/suspicious/noExplicitAny: the tests read whatever the server sent
export type Message = Record<string, any>

export async function dial(url: string, { binary = false, ...options }: ClientOptions & { binary?: boolean } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, options)
  onTestFinished(() => socket.terminate())
  const heard: Message[] = []
  const listeners = new Set<() => void>()
  socket.on('message', (bytes: Buffer, isBinary) => {
    heard.push(isBinary ? decode(bytes) : JSON.parse(bytes.toString()))
    for (const listener of listeners) listener()
  })
  const closed = new Promise<number>(resolve => socket.on('close', resolve))
  await once(socket, 'open')
  socket.on('error', () => {})

  let lastId = 0
  const send = (message: unknown) => socket.send(binary ? encode(message) : JSON.stringify(message))
  /** Takes the first message that fits, whether it has come yet or not. */
  const take = (fits: (message: Message) => boolean) =>
    new Promise<Message>(resolve => {
      const look = () => {
        const index = heard.findIndex(fits)
        if (index < 0) return
        listeners.delete(look)
        resolve(heard.splice(index, 1)[0])
      }
      listeners.add(look)
      look()
    })
  /** Gives the whole reply. */
  const request = (message: Message) => {
    const { id = lastId + 1 } = message
    lastId = Math.max(lastId, id)
    send({ ...message, id })
    return take(reply => reply.id === id)
  }
  /** Gives the result, or throws the error. */
  const ask = async (message: Message) => {
    const reply = await request(message)
    if (reply.type === 'error') throw new Error(`${reply.code}: ${reply.message}`)
    return reply.result
  }
  return {
    socket,
    heard,
    closed,
    send,
    take,
    request,
    ask,
    next: (type: string) => take(message => message.type === type),
    act: (action: string, input?: unknown, rest: Message = {}) => ask({ type: 'act', action, input, ...rest }),
    /** Settles once the server has read all that was sent before. */
    sync: () => ask({ type: 'status' }),
  }
}

export async function greet(url: string, hello: Message, options: Parameters<typeof dial>[1] = {}) {
  const wire = await dial(url, options)
  wire.send({ type: 'hello', version: 1, ...hello })
  return { ...wire, welcome: await wire.take(() => true) }
}

export async function joined({ url, token }: { url: string; token: string }, name: string, rest: Message = {}) {
  const wire = await greet(url, { token })
  return { ...wire, part: await wire.ask({ type: 'join', name, ...rest }) }
}
