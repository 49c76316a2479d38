// The page's one way to its host.

import { computed, signal } from '@preact/signals'
import type * as z from 'zod'
import { pack, unpack } from '../../runs/packing.ts'
import type { Handlers } from '../host/handlers.ts'
import type { Faults, HostMessage, PageMessage, State } from '../protocol.ts'

export type Question = keyof Handlers
export type InputOf<Name extends Question> = z.input<Handlers[Name]['input']>
export type AnswerOf<Name extends Question> = Awaited<ReturnType<Handlers[Name]['answer']>>

/** The host's refusal of a question. */
export class Refused extends Error {
  readonly faults: Faults

  constructor(message: string, faults: Faults) {
    super(message)
    this.faults = faults
  }
}

const RETRY_MS = { first: 250, longest: 4000 }

/** `refused` is for want of a token that the host accepts. After `lost` it tries again by itself. */
export const connection = signal<'connecting' | 'open' | 'lost' | 'refused'>('connecting')
/** Why the host last refused the page. */
export const refusal = signal<{ readonly code: string; readonly message: string } | undefined>(undefined)
/** The last that was heard, which stays while the connection is lost. */
export const state = signal<State>({})
export const showing = computed(() => state.value.showing)

const waiting = new Map<number, { resolve(answer: never): void; reject(error: Error): void }>()
let socket: WebSocket | undefined
let retry: ReturnType<typeof setTimeout> | undefined
let asked = 0

function send(message: PageMessage): void {
  socket?.send(pack(message) as Uint8Array<ArrayBuffer>)
}

function hear(message: HostMessage): void {
  if (message.type === 'state') {
    state.value = message.state
    connection.value = 'open'
  } else if (message.id === undefined) {
    refusal.value = message.type === 'error' ? message : undefined
    connection.value = 'refused'
  } else {
    const asker = waiting.get(message.id)
    waiting.delete(message.id)
    if (message.type === 'answer') asker?.resolve(message.answer as never)
    else asker?.reject(new Refused(message.message, message.faults))
  }
}

function hangUp(): void {
  clearTimeout(retry)
  if (socket) socket.onmessage = socket.onclose = null
  socket?.close()
  for (const { reject } of waiting.values()) reject(new Error('the connection was lost'))
  waiting.clear()
}

/** Replaces any connection that there is. */
export function connect(token: string, retryMs = RETRY_MS.first): void {
  hangUp()
  if (connection.value !== 'lost') connection.value = 'connecting'
  socket = new WebSocket(new URL('view', location.href.replace(/^http/, 'ws')))
  socket.binaryType = 'arraybuffer'
  socket.onopen = (): void => send({ type: 'hello', token })
  socket.onmessage = ({ data }): void => hear(unpack(new Uint8Array(data)) as HostMessage)
  socket.onclose = (): void => {
    hangUp()
    if (connection.value === 'refused') return
    const wait = connection.value === 'open' ? RETRY_MS.first : retryMs
    connection.value = 'lost'
    retry = setTimeout(() => connect(token, Math.min(RETRY_MS.longest, 2 * wait)), wait)
  }
}

/** Rejects with a message that can be shown. */
export function ask<Name extends Question>(name: Name, input: InputOf<Name>): Promise<AnswerOf<Name>> {
  return new Promise((resolve, reject) => {
    if (connection.peek() !== 'open') throw new Error('there is no connection')
    waiting.set(++asked, { resolve, reject })
    send({ type: 'ask', id: asked, name, input })
  })
}
