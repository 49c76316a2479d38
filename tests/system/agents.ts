// Outside agents who join, act well and badly, lose their connections and leave, each over one protocol.

import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { connect } from 'tickworld/client'
import { expect } from 'vitest'
import { proxyTo } from '../client/support.ts'
import { sample } from '../minds/mock-model.ts'
import { caller } from '../server/web.ts'
import type { Message } from '../server/wire.ts'
import type { Dice } from './dice.ts'

/** An action that was sent. With neither an outcome nor an error, nobody knows whether it applied. */
export interface Deed {
  readonly actor: string
  readonly action: string
  readonly input: Message
  outcome?: Message
  /** It went by a service's own path, which gives no outcome, and the answer shows that it reached the world. */
  arrived?: boolean
  /** The code with which the server turned it away before it reached the world. */
  error?: string
}

interface Address {
  readonly url: string
  readonly token: string
}

interface Line {
  /** Gives the agent's part. */
  join(joining: Message): Promise<Message>
  act(deed: Deed): Promise<Message>
  /** A socket has none, since a request with the same token would get an agent of its own. */
  callService?(part: Message, deeds: Deed[]): Promise<boolean>
  leave(actor: string): Promise<unknown>
  close(): Promise<unknown>
}

/** What a caller may be told while the server is well. */
const TURNED_AWAY = ['bad-request', 'no-agent', 'refused', 'too-large']
/** What it may meet when the server ends, or its session does. */
const CUT_OFF = ['ended', 'closed', 'expired', 'unreachable', 'ECONNRESET', 'ECONNREFUSED', 'EPIPE', 'UND_ERR_SOCKET']

export const codeOf = (error: Message): string => error.cause?.code ?? error.code
export const isCutOff = (error: Message) => CUT_OFF.includes(codeOf(error))

export function unwrapped(body: Message): Message {
  if (body.error) throw Object.assign(new Error(body.error.message), { code: body.error.code })
  return body
}

async function overSocket({ url, token }: Address, die: Dice): Promise<Line> {
  const proxy = await proxyTo(url)
  const client = await connect(proxy.url, { token, format: die.pick(['json', 'msgpack']), reconnectMs: 400 })
  let agent: Awaited<ReturnType<typeof client.join>>
  return {
    async join(joining) {
      agent = await client.join(joining)
      return { actor: agent.name, actions: agent.actions }
    },
    act({ action, input }) {
      // The request or its reply is lost, and the client must send it again.
      if (die.chance(0.15)) {
        if (die.chance(0.5)) proxy.deafen()
        setTimeout(proxy.cut, die.int(0, 15))
      }
      return agent.act(action, input, { wait: die.chance(0.3) })
    },
    leave: () => agent.leave(),
    close: () => client.close(),
  }
}

function overHttp(address: Address, die: Dice): Line {
  const { post } = caller(address)
  return {
    join: async joining => unwrapped((await post('join', joining)).body),
    async act({ actor, action, input }) {
      const key = { 'Idempotency-Key': die.text() }
      const send = async () =>
        unwrapped((await post(`actions/${action}?actor=${encodeURIComponent(actor)}`, input, key)).body)
      const [first, again] = await Promise.all(die.chance(0.3) ? [send(), send()] : [send()])
      if (again) expect(again).toEqual(first)
      return first
    },
    callService: (part, deeds) => callService(address, part, die.aside, deeds),
    leave: async actor => unwrapped((await post('leave', { actor })).body),
    close: async () => {},
  }
}

/** Where each model vendor's call has its arguments, and its answer the outcome. */
const VENDORS: Record<string, [argue: (input: Message) => Message, read: (answer: Message) => Message]> = {
  openai: [input => ({ arguments: JSON.stringify(input) }), ({ content }) => JSON.parse(content)],
  anthropic: [input => ({ input }), ({ content }) => JSON.parse(content)],
  gemini: [args => ({ args }), ({ functionResponse: { response } }) => response.output ?? response.error],
}

function overTools(address: Address, die: Dice): Line {
  const [vendor, [argue, read]] = die.aside.pick(Object.entries(VENDORS))
  return {
    ...overHttp(address, die),
    async act({ actor, action, input }) {
      const body = { name: action, ...argue(input) }
      const sent = await caller(address).send(`/${vendor}/v1/tools/call?actor=${encodeURIComponent(actor)}`, { body })
      return unwrapped(read(unwrapped(sent.body)))
    },
  }
}

/** Requests on services' own paths, with the action and arguments that each becomes. A body makes it a POST. */
const PATHS: [action: string, request: (text: string) => { path: string; body?: string; input: Message }][] = [
  ['stripe_create_customer', name => ({ path: '/v1/customers', body: `name=${name}`, input: { name } })],
  ['stripe_create_refund', charge => ({ path: '/v1/refunds', body: `charge=${charge}`, input: { charge } })],
  ['stripe_list_charges', () => ({ path: '/v1/charges?limit=2', input: { limit: 2 } })],
  ['zendesk_count_tickets', () => ({ path: '/api/v2/tickets/count', input: {} })],
  ['slack_list_channels', () => ({ path: '/api/conversations.list', input: {} })],
]

/** False if the agent has no action with one of those paths. */
async function callService(
  address: Address,
  { actor, actions }: Message,
  { pick, text }: Dice['aside'],
  deeds: Deed[],
) {
  const offered = PATHS.filter(([action]) => actions.some(({ name }: Message) => name === action))
  if (offered.length === 0) return false
  const [action, request] = pick(offered)
  const { path, body, input } = request(`x${text()}`)
  const deed: Deed = { actor, action, input }
  deeds.push(deed)
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' }
  const { status } = await caller(address).send(path, { body, headers })
  // The rest may come from the server, as well as from the world.
  deed.arrived = [200, 400, 404].includes(status)
  return true
}

function overMcp(address: Address, die: Dice, over: AbortSignal): Line {
  const http = overHttp(address, die)
  let client: Client | undefined
  return {
    ...http,
    async join(joining) {
      const part = await http.join(joining)
      await client?.close()
      client = new Client({ name: 'story', version: '1' })
      const requestInit = { headers: { Authorization: `Bearer ${address.token}` } }
      const url = new URL(`${address.url}/mcp?actor=${encodeURIComponent(part.actor)}`)
      await client.connect(new StreamableHTTPClientTransport(url, { requestInit }), { signal: over })
      return part
    },
    async act({ action, input }) {
      const result = await client?.callTool({ name: action, arguments: input }, { signal: over })
      return unwrapped(result?.structuredContent as Message)
    },
    close: async () => client?.close(),
  }
}

function drawDeed({ actor, actions }: Message, { chance, pick, text, int }: Dice): Deed {
  if (actions.length === 0 || chance(0.05)) return { actor, action: 'levitate', input: {} }
  const { name, input: schema } = pick<Message>(actions)
  const input = sample(schema, text()) as Message
  const keys = Object.keys(input)
  // Most names that are made up name nothing, so some are ones that may exist.
  const likely = { hold: `hold-${int(1, 4)}`, to: pick(NAMES), place: pick(['shore', 'room0', 'room1', 'lathe']) }
  for (const key of keys) if (key in likely) input[key] = likely[key]
  for (const key of keys) if (!schema.required?.includes(key) && chance(0.7)) delete input[key]
  if (chance(0.15))
    input[pick([...keys, 'stray'])] = pick([null, -1, 1e300, 0.5, '', 'é\u0000😀', 'x'.repeat(5000), [[]], { a: {} }])
  return { actor, action: name, input }
}

export const NAMES = ['ann', 'bob', 'cy', 'dée']

interface Cast {
  /** Its own name, which it has again each time that the run is served. */
  readonly name: string
  /** The world's own actors, which it may try to take over. */
  readonly locals: readonly string[]
  readonly deeds: Deed[]
  /** Call after each step. */
  stepped(): void
  /** Aborts once the server's process has ended. */
  readonly over: AbortSignal
}

/** Plays until the server is gone, or for `steps`. */
export async function play(address: Address, die: Dice, steps: number, { name, locals, deeds, stepped, over }: Cast) {
  const line = await die.pick([overSocket, overSocket, overHttp, overTools, overMcp])(address, die, over)
  let part: Message | undefined
  async function step() {
    if (!part) {
      part = await line.join(die.chance(0.8) ? { name } : { name: die.pick([...locals, name]), takeOver: true })
    } else if (die.aside.chance(0.2) && (await line.callService?.(part, deeds))) {
      return
    } else if (die.chance(0.05)) {
      await line.leave(part.actor)
      part = undefined
    } else {
      const deed = drawDeed(part, die)
      deeds.push(deed)
      try {
        deed.outcome = await line.act(deed)
      } catch (error) {
        if (TURNED_AWAY.includes(codeOf(error))) deed.error = codeOf(error)
        throw error
      }
    }
  }
  try {
    for (let left = steps; left > 0 && !over.aborted; left--) {
      await step().catch(error => {
        if (!TURNED_AWAY.includes(codeOf(error))) throw error
        if (codeOf(error) === 'no-agent') part = undefined
      })
      stepped()
    }
  } finally {
    await line.close()
  }
}
