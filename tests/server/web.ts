// Plain HTTP, with every header in the test's hands, and a world with a task in it.

import { request } from 'node:http'
import { action, defineWorld, graph, law, resource, type WorldDefinition } from 'tickworld'
import { builtInActions, travel } from 'tickworld/systems'
import * as z from 'zod'
import type { Message } from './wire.ts'

interface Sent {
  method?: string
  body?: unknown
  headers?: Record<string, string>
}

/** A body makes it a POST. Text and bytes are sent as they are. */
export function caller({ url, token }: { url: string; token?: string }) {
  const send = (path: string, { body, method = body === undefined ? 'GET' : 'POST', headers }: Sent = {}) =>
    new Promise<{ status: number; headers: Message; text: string; body: Message }>((resolve, reject) => {
      const all = { ...(token && { Authorization: `Bearer ${token}` }), ...headers }
      request(url, { path, method, headers: all, agent: false }, async response => {
        const text = Buffer.concat(await response.toArray()).toString()
        const isJson = response.headers['content-type']?.includes('json') && text
        resolve({ status: response.statusCode ?? 0, headers: response.headers, text, body: isJson && JSON.parse(text) })
      })
        .on('error', reject)
        .end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body)
    })
  return {
    send,
    get: (path: string, headers?: Sent['headers']) => send(`/api/v1/${path}`, { headers }),
    post: (path: string, body: unknown = {}, headers?: Sent['headers']) => send(`/api/v1/${path}`, { body, headers }),
  }
}

export const nested = (levels: number) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`

const Safe = resource('Safe', { open: 0, paid: 0 })
export const COMBINATION = 8_675_309
const Tree = z.object({
  label: z.string(),
  get branches() {
    return z.array(Tree).optional()
  },
})

/** The combination can be read only in the study, and the safe opened only in the cellar. */
export const house = defineWorld({
  name: 'house',
  description: 'A house with a safe',
  space: graph({
    places: { hall: {}, study: {}, cellar: {} },
    routes: ['study', 'cellar'].map(to => ({ from: 'hall', to, ticks: 3 })),
  }),
  systems: [travel()],
  law: law({
    actions: [
      ...builtInActions(['observe', 'go_to', 'wait']),
      action('open_safe', {
        description: 'Open the safe.',
        input: z.object({ combination: z.int() }),
        output: z.object({ gold: z.int() }),
        can: (world, { actor }) => world.graph.placeOf(actor.id) === 'cellar' || 'the safe is in the cellar',
        handler(world, { input }) {
          if (input.combination !== COMBINATION) throw new Error('it does not open')
          world.resource(Safe).open = 1
          return { gold: 12 }
        },
      }),
      action('pay', {
        description: 'Pay a bill.',
        input: z.object({ amount: z.number().positive() }),
        cost: (_world, { input }) => ({ money: input.amount }),
        handler: (world, { input }) => (world.resource(Safe).paid += input.amount),
      }),
      action('plant', { description: 'Plant a tree.', input: z.object({ tree: Tree }), handler: () => null }),
      action('stumble', {
        description: 'Start something that fails.',
        handler: () => null,
        progress() {
          throw new Error('you tripped')
        },
      }),
      action('evict', { description: 'Known to the owner alone.', handler: () => null }),
    ],
    roles: {
      burglar: {
        welcome: 'Open the safe.',
        read: ['observe'],
        write: ['movement', 'wait', 'open_safe', 'pay', 'plant', 'stumble'],
        budget: { money: 50 },
      },
      owner: { welcome: 'Mind the silver.', read: 'all', write: 'all' },
    },
    assignRole: (_world, { master }) => (master ? 'owner' : 'burglar'),
    policies: [
      { name: 'large', on: 'pay', when: (_w, { input }) => Number(input.amount) > 100, effect: 'hold', to: 'owner' },
      { name: 'unlucky', on: 'pay', when: (_w, { input }) => input.amount === 13, effect: 'block' },
    ],
    observation: { note: (world, { id }) => (world.graph.placeOf(id) === 'study' ? COMBINATION : undefined) },
  }),
  metrics: { open: world => world.resource(Safe).open, paid: world => world.resource(Safe).paid },
}) as WorldDefinition

/** Does the house's task, knowing only what `call` tells it. */
export async function burgle(call: (name: string, input: object) => Promise<Message>) {
  const look = async () => (await call('observe', {})).result
  for (const { to } of (await look()).place.exits) {
    await call('go_to', { place: to })
    const { note } = await look()
    if (note === undefined) continue
    await call('go_to', { place: 'cellar' })
    return call('open_safe', { combination: note })
  }
  throw new Error('no room had the note')
}
