// What a user's program does with each entry. It runs in Node too, which gives the results to expect.

import {
  action,
  component,
  createSimulation,
  defineWorld,
  fixedStep,
  grid,
  input,
  law,
  logInputs,
  Position,
  provideKernels,
  restoreSimulation,
  watchEntities,
} from 'tickworld'
import { connect } from 'tickworld/client'
import { parseAscii, parseMap, parseTable, parseWorldFile } from 'tickworld/formats'
import { cel } from 'tickworld/policy'
import { fork, memoryStore, record, replay } from 'tickworld/runs'
import { Body, navigation, perception, physics, Walker, walkTo } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import * as builtIn from 'tickworld/worlds'
import * as z from 'zod'

const worlds = { ...builtIn }
const Score = component('Score', { points: 'i32' })

export const arena = defineWorld({
  name: 'arena',
  params: z.object({ walkers: z.int().default(3) }),
  space: grid(parseAscii('....#...\n....#...\n....#...\n........')),
  setup(world, { walkers }) {
    for (let row = 0; row < walkers; row++)
      walkTo(world, world.spawn(Position({ x: 0.5, y: row + 0.5 }), Body, Walker), { x: 7, y: row })
  },
  systems: [navigation(), physics(), perception({ radius: 3 })],
  inputs: {
    score: input(z.object({ points: z.int() }), (world, { points }) => {
      world.spawn(Score({ points }), Position({ x: 1, y: 3.5 }))
    }),
  },
})

const WELL = `
name: well
variables: { water: 20 }
actors: [{ name: carrier, count: 2 }]
actions:
  draw: { description: Draw a bucket, when: state.water >= 3 && actor.name.matches('1$'), set: { state.water: state.water - 3 } }
behaviours: { agent: { start: work, states: { work: { transitions: [{ action: draw }] } } } }
`

// Node 20 has no toBase64. A call for each byte would take longer than the ticks that are tested.
export function encoded(bytes) {
  let text = ''
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192))
  return btoa(text)
}

function decoded(base64) {
  const text = atob(base64)
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
  return bytes
}

function finish(sim, ticks) {
  sim.step(ticks)
  const hash = sim.hash()
  sim.dispose()
  return hash
}

function failureOf(work) {
  try {
    work()
  } catch (error) {
    return `${error.name}: ${error.message}`
  }
}

export const pinned = async ({ world, params, ticks }) =>
  finish(await createSimulation(worlds[world], { params }), ticks)

/** Takes up a world's snapshot, and gives a later one. */
export async function relay({ world, snapshot, ticks }) {
  const sim = await restoreSimulation(worlds[world], decoded(snapshot))
  sim.step(ticks)
  return { snapshot: encoded(sim.snapshot()), hash: finish(sim, 0) }
}

/** Three seconds of a game, at a display's rate. */
export async function play({ hertz }) {
  const sim = await createSimulation(arena)
  const log = logInputs(sim)
  const sprites = new Set()
  watchEntities(sim, [Position], { spawned: handle => sprites.add(handle) })
  const beforeTick = tick => tick % 7 === 0 && sim.input({ type: 'score', points: tick })
  const loop = fixedStep(sim, { ticksPerSecond: 50, beforeTick })
  for (let frame = 0; frame < 3 * hertz; frame++) loop.advance(1000 / hertz)
  return { ticks: sim.tick, sprites: sprites.size, inputs: log.text(), hash: finish(sim, 0) }
}

async function verdicts() {
  const refund = action('refund', { description: 'Pay back.', input: z.object({ amount: z.int() }), handler() {} })
  const policies = [{ name: 'large', on: 'refund', when: 'input.amount > 100', effect: 'block' }]
  const setup = world => world.law.admit({ name: 'ann' })
  const sim = await createSimulation(
    defineWorld({ name: 'shop', law: law({ actions: [refund], conditions: cel, policies }), setup }),
  )
  const statuses = []
  sim.onTick(({ inputs }) => statuses.push(...inputs.map(({ outcome }) => outcome.status)))
  for (const amount of [100, 101]) sim.input({ type: 'act', actor: 'ann', action: 'refund', input: { amount } })
  finish(sim, 1)
  return statuses
}

export async function entries({ tmx }) {
  const [store, other] = [memoryStore(), memoryStore()]
  const recording = await record(arena, store, {
    ticks: 30,
    inputs: [{ tick: 5, input: { type: 'score', points: 1 } }],
  })
  await recording.run()
  await recording.close()
  const forked = await fork(arena, store, other, { at: 10, changes: [{ type: 'score', points: 2 }] })
  await forked.run()
  await forked.close()
  const sim = await createSimulation(arena)
  const well = await createSimulation(parseWorldFile(WELL))
  well.step(10)
  return {
    replays: [await replay(arena, store), await replay(arena, other)],
    mistake: failureOf(() => sim.input({ type: 'score', points: 'many' })),
    walls: Array.from(parseMap(tmx, { name: 'house.tmx', blocked: 'tiles:2' }).walls),
    table: parseTable('name,age\nZoë,31\n', z.object({ name: z.string(), age: z.int() })),
    worldFile: { hash: well.hash(), metrics: well.metrics() },
    verdicts: await verdicts(),
    checked: (await checkWorld(worlds.schelling, { params: { agents: 50 } })).ok,
  }
}

export async function talk({ url, token, name }) {
  const client = await connect(url, { token })
  const agent = await client.join({ name })
  const { status } = await agent.act('post', { text: `Hello from ${name}` })
  await client.close()
  return status
}

/** Must come first in its page or worker, since kernels are compiled once. */
export async function provided({ files, runs }) {
  provideKernels(await Promise.all(files.map(file => WebAssembly.compileStreaming(fetch(file)))))
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct() {
      throw new Error('an inlined kernel was compiled')
    },
  })
  const hashes = []
  for (const run of runs) hashes.push(await pinned(run))
  return hashes
}
