// A small world for the gateway's tests. Its hash depends on the order in which actions apply.

import { action, component, defineWorld, grid, law, Position, resource, system, type WorldDefinition } from 'tickworld'
import { type ServeOptions, serve } from 'tickworld/node'
import { builtInActions, navigation } from 'tickworld/systems'
import { onTestFinished } from 'vitest'
import * as z from 'zod'

export const SECRET = 'the key is under the mat'
const Tally = resource('Tally', { count: 0, mix: 0, doom: 0 })
export const Sheep = component('Sheep', { grazed: 'u32' })

const add = action('add', {
  description: 'Add to the tally.',
  input: z.object({ n: z.int().default(1), note: z.unknown().optional() }),
  handler(world, { input }) {
    const tally = world.resource(Tally)
    tally.mix = (tally.mix * 31 + input.n) % 1_000_003
    return ++tally.count
  },
})
const banish = action('banish', {
  description: 'Remove an actor.',
  input: z.object({ name: z.string() }),
  handler: (world, { input }) => world.despawn(world.law.actor(input.name)?.id ?? 0),
})
const doom = action('doom', {
  description: 'Break the world.',
  handler: world => (world.resource(Tally).doom = 1),
})
const bulk = action('bulk', { description: 'A long answer.', access: 'free', handler: () => 'x'.repeat(100_000) })

const graze = system('graze', world => {
  if (world.resource(Tally).doom) throw new Error(SECRET)
  for (const id of world.query(Sheep)) if (!world.law.actor(id)) world.columns(Sheep).grazed[id]++
})

export const yard = defineWorld({
  name: 'yard',
  params: z.object({ sheep: z.int().min(0).default(3) }),
  capacity: 2000,
  space: grid({ width: 40, height: 20 }),
  systems: [navigation(), graze],
  law: law({
    actions: [add, banish, doom, bulk, ...builtInActions(['observe', 'move', 'go_to', 'send', 'wait'])],
    roles: {
      guest: { welcome: 'Hello, guest.', read: ['observe', 'bulk'], write: ['add', 'movement', 'send', 'wait'] },
      warden: { read: 'all', write: 'all' },
    },
    assignRole: (_world, { master, profile }) => (profile.banned ? undefined : master ? 'warden' : 'guest'),
    crowd: Sheep,
  }),
  setup(world, { sheep }) {
    for (let n = 0; n < sheep; n++) world.spawn(Position({ x: 10 * n + 0.5, y: 5.5 }), Sheep)
    world.law.admit({ name: 'keeper', role: 'warden', profile: { knows: SECRET } }, Position({ x: 39.5, y: 19.5 }))
    world.law.admit({ name: 'lodger', role: 'guest', scripted: true }, Position({ x: 0.5, y: 19.5 }))
  },
  metrics: { count: world => world.resource(Tally).count },
}) as WorldDefinition

/** Otherwise a test that waits for a socket to be dropped, or for an agent to leave, could pass by outwaiting one. */
const NO_TIMERS = { lingerMs: 1e9, heartbeatMs: 1e9, helloMs: 1e9 }

/** Serves a world until the test ends. A fault in the server fails the test. */
export async function served(options: ServeOptions = {}, world = yard) {
  const faults: unknown[] = []
  const limits = { ...NO_TIMERS, ...options.limits }
  const server = await serve(world, { pace: 'on-demand', onError: error => faults.push(error), ...options, limits })
  onTestFinished(async () => {
    await server.close()
    if (faults.length > 0) throw faults[0]
  })
  return server
}
