import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { createSimulation, defineWorld, InputError, system, type WorldDefinition } from 'tickworld'
import { openStore } from 'tickworld/node'
import { memoryStore, record, replay } from 'tickworld/runs'
import { town, workshop } from 'tickworld/worlds'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { thinned } from '../../src/viewer/host/checkpoints.ts'
import { MAX_POINTS, MetricHistory } from '../../src/viewer/host/history.ts'
import { folderWith } from '../cli/support.ts'
import { pot } from './host-worlds.ts'
import { NO_LIBRARY, pageOf, viewed } from './support.ts'

type Viewed = Awaited<ReturnType<typeof viewed>>

const gatewayOf = ({ viewer }: Viewed) => viewer.studio.shown.track.live()
const hashOf = async (page: Pick<Viewed, 'ask'>) => (await page.ask('hash')).hash

/** It applies at the next tick. */
function stir(page: Viewed, by: number) {
  void page.viewer.studio.shown.track.operate({ command: 'input', input: { type: 'stir', by } })
}

/** The hash after each tick of the live simulation, from now on. */
function hashesOf(page: Viewed) {
  const { simulation } = gatewayOf(page).stage
  const hashes = new Map([[simulation.tick, simulation.hash()]])
  simulation.onTick(({ tick }) => hashes.set(tick, simulation.hash()))
  return hashes
}

async function plainHash(world: object, ticks: number, options = {}) {
  const simulation = await createSimulation(world as WorldDefinition, options)
  simulation.step(ticks)
  return simulation.hash()
}

/** A world that counts the ticks that it is made to run, in any simulation. */
function counted(onTick = (_tick: number) => {}) {
  const count = { ticks: 0 }
  const tally = system('tally', world => {
    count.ticks++
    onTick(world.tick)
  })
  return { count, world: defineWorld({ name: 'counted', systems: [tally] }) }
}

describe('playing', () => {
  test('a world starts paused, plays to its own ticks whatever its pace, pauses there, and then goes on', async () => {
    const page = await viewed(pot)
    expect(page.showing).toMatchObject({ mode: 'world', world: 'pot', tick: 0, playing: false, ticksPerSecond: 10 })
    expect(page.showing.params[0]).toMatchObject({ name: 'heat', value: 1, live: true, schema: { maximum: 9 } })
    await page.ask('speed', { ticksPerSecond: null })
    await page.ask('play')
    const end = await page.until(({ tick, playing }) => tick > 0 && !playing)
    expect(end).toMatchObject({ tick: 30, ticksPerSecond: null, tracks: [{ head: 30, until: 30, live: true }] })
    expect(Object.keys(end.systems)).toEqual(['simmer'])
    expect(await hashOf(page)).toBe(await plainHash(pot, 30))
    await page.ask('play')
    await page.until(({ tick, measuredTicksPerSecond }) => tick > 30 && measuredTicksPerSecond > 0)
    await page.ask('pause')
    const { tick, metrics } = page.showing
    expect((await page.ask('history', { track: 1 })).metrics.mix.at(-1)).toBe(metrics.mix)
    expect(await hashOf(page)).toBe(await plainHash(pot, tick))
  })

  test('a restart loads the world again, keeps what was set, and costs nothing if it no longer loads', async () => {
    const edition = (number: number, shape = {}) => ({
      world: defineWorld({
        name: 'edited',
        params: z.object({ kept: z.number().default(0), ...shape }),
        metrics: { edition: () => number },
      }) as WorldDefinition,
    })
    let load = async () => edition(1, { removed: z.number().default(0) })
    const page = await viewed(pot)
    await page.viewer.studio.open('edited', () => load())
    await page.ask('restart', { seed: 7, params: { kept: 2, removed: 3 } })
    await page.ask('step', { ticks: 2 })
    load = () => Promise.reject(new InputError('cannot load edited.ts'))
    await expect(page.ask('restart')).rejects.toThrow('cannot load edited.ts')
    await page.ask('step', { ticks: 1 })
    expect(page.showing).toMatchObject({ tick: 3, metrics: { edition: 1 } })
    load = async () => edition(2)
    await page.ask('restart')
    expect(page.showing).toMatchObject({ tick: 0, seed: 7, metrics: { edition: 2 }, params: [{ value: 2 }] })
    await expect(page.ask('restart', { params: { kpet: 1 } })).rejects.toThrow('kpet')
  })

  test('the history of a world too large to record at every tick ends at its head', async () => {
    const crowd = defineWorld({
      name: 'crowd',
      capacity: 20_000,
      setup(world) {
        for (let count = 0; count < 12_000; count++) world.spawn()
      },
      metrics: { age: world => world.tick },
    })
    const page = await viewed(crowd)
    await page.ask('step', { ticks: 23 })
    expect(await page.ask('history', { track: 1 })).toEqual({ ticks: [0, 23], metrics: { age: [0, 23] } })
    await page.ask('step', { ticks: 4 })
    expect((await page.ask('history', { track: 1 })).ticks).toEqual([0, 25, 27])
  })

  test('steps that are asked for together all count, and a pause ends a long one', async () => {
    const page = await viewed(pot)
    await Promise.all([1, 1, 3].map(ticks => page.ask('step', { ticks })))
    await Promise.all([-1, -1].map(ticks => page.ask('step', { ticks })))
    expect(page.showing).toMatchObject({ tick: 3, tracks: [{ head: 5 }], can: { input: false } })
    await page.ask('step', { ticks: 4 })
    expect(page.showing).toMatchObject({ tick: 7, tracks: [{ head: 7 }], can: { input: true } })
    const long = page.ask('step', { ticks: 1_000_000 })
    await page.until(({ tick }) => tick > 7)
    await Promise.all([page.ask('pause'), long])
    expect(page.showing.tick).toBeLessThan(1_000_000)
    await page.ask('step', { ticks: -1_000_000 })
    expect(page.showing.tick).toBe(0)
  })

  test('a live parameter is checked at once, applies at the next tick, and outlasts a restart', async () => {
    const page = await viewed(pot)
    await expect(page.ask('setParam', { name: 'heat', value: 10 })).rejects.toThrow(/heat.*9/)
    await expect(page.ask('setParam', { name: 'boilsAt', value: 1 })).rejects.toThrow(/live parameter/)
    await page.ask('setParam', { name: 'heat', value: 5 })
    expect(page.showing).toMatchObject({ tick: 0, params: [{ value: 5 }, {}, {}] })
    await page.ask('step', { ticks: 2 })
    await page.ask('seek', { tick: 0 })
    expect(page.showing.params[0].value).toBe(1)
    await expect(page.ask('setParam', { name: 'heat', value: 2 })).rejects.toThrow(/the past cannot be changed; fork/)

    const { epoch } = page.showing
    await expect(page.ask('restart', { params: { heat: -1 } })).rejects.toThrow(/bad parameter for pot/)
    expect(page.errors.at(-1)?.faults).toEqual([['heat', expect.stringMatching(/^Too small/)]])
    expect(page.showing).toMatchObject({ epoch, tracks: [{ head: 2 }] })
    await page.ask('restart', { seed: 'other' })
    await page.ask('restart', { params: { stopsAt: 50 } })
    expect(page.showing.epoch).not.toBe(epoch)
    await page.ask('step', { ticks: 3 })
    expect(await hashOf(page)).toBe(await plainHash(pot, 3, { seed: 'other', params: { heat: 5, stopsAt: 50 } }))
  })

  test('a world that throws shows its error and its last whole tick, and can be forked or restarted', async () => {
    const page = await viewed(pot, { options: { params: { boilsAt: 6 } } })
    await page.ask('step', { ticks: 10 })
    expect(await page.ask('hash')).toEqual({ tick: 5, hash: await plainHash(pot, 5, { params: { boilsAt: 6 } }) })
    const { tracks, can } = await page.until(({ seeking }) => seeking === undefined)
    expect(tracks[0]).toMatchObject({ head: 5, live: false, error: expect.stringMatching(/boiled over.*host-worlds/) })
    expect(can.input).toBe(false)
    await page.ask('seek', { tick: 2 })
    await page.ask('fork')
    await page.ask('restart', { params: { boilsAt: -1 } })
    await page.ask('step', { ticks: 10 })
    expect(page.showing).toMatchObject({ tick: 10, tracks: [{ live: true }, { name: 'fork 1', head: 2 }] })
  })

  test('a world that has stopped says so, and plays again from its start', async () => {
    const page = await viewed(pot, { options: { params: { stopsAt: 4 } } }, { ticksPerSecond: 0.001 })
    await page.ask('step', { ticks: 10 })
    expect(page.showing.tracks[0]).toMatchObject({ head: 4, live: false, ended: 'the world has stopped' })
    await page.ask('play')
    await page.until(({ tick, playing }) => tick === 1 && playing)
    await page.ask('speed', { ticksPerSecond: null })
    expect(await page.until(({ playing }) => !playing)).toMatchObject({ tick: 4 })
  })

  test('all pages of a viewer see the same', async () => {
    const first = await viewed(pot)
    await first.ask('step', { ticks: 3 })
    const second = await pageOf(first.viewer.url, first.viewer.token)
    await second.ask('seek', { tick: 1 })
    expect(await first.until(({ tick }) => tick === 1)).toMatchObject({ tracks: [{ head: 3 }] })
  })
})

describe('scrubbing to a tick equals playing to it', () => {
  test('with inputs, a live parameter and a fork', async () => {
    const page = await viewed(pot, { ticks: 2000 })
    const played = hashesOf(page)
    for (const ticks of [1, 7, 491, 1, 1, 120]) {
      stir(page, ticks)
      await page.ask('setParam', { name: 'heat', value: ticks % 9 })
      await page.ask('step', { ticks })
    }
    for (const tick of [0, 1, 2, 620, 499, 500, 501, 502, 8, 9, 621, 300]) {
      await page.ask('seek', { tick })
      expect(await page.ask('hash')).toEqual({ tick, hash: played.get(tick) })
    }

    expect(await page.ask('fork')).toEqual({ track: 2 })
    expect(page.showing).toMatchObject({ track: 2, tick: 300, tracks: [{}, { parent: { track: 1, tick: 300 } }] })
    const forked = hashesOf(page)
    stir(page, 99)
    await page.ask('step', { ticks: 250 })
    for (const tick of [9, 300, 301, 520]) {
      await page.ask('seek', { tick })
      expect(await hashOf(page)).toBe(tick <= 300 ? played.get(tick) : forked.get(tick))
    }
    const { divergence } = await page.ask('compare', { tracks: [1, 2] })
    expect(divergence).toMatchObject({ tick: 301, message: expect.stringContaining('fork 1') })
    await page.ask('show', { track: 1 })
    expect(await page.ask('hash')).toEqual({ tick: 520, hash: played.get(520) })
    await page.ask('drop', { track: 2 })
    await expect(page.ask('history', { track: 2 })).rejects.toThrow('there is no track 2')
  })

  test.each([
    ['rule-based minds', town],
    ['a law', workshop],
  ])('with %s', async (_, world) => {
    const page = await viewed(world, {}, { workMs: 5 })
    const played = hashesOf(page)
    await page.ask('step', { ticks: 60 })
    for (const tick of [59, 1, 31, 45]) {
      await page.ask('seek', { tick })
      expect(await hashOf(page)).toBe(played.get(tick))
    }
  })

  test('however seeks, plays and pauses cut each other short', async () => {
    const page = await viewed(pot, { ticks: 40 })
    const played = hashesOf(page)
    gatewayOf(page).afterTicks(() => page.viewer.studio.shown.track.head < 39 && stir(page, 3))
    await page.ask('step', { ticks: 40 })
    await page.ask('speed', { ticksPerSecond: 500 })
    const playhead = page.viewer.studio.shown
    const move = fc.record({ to: fc.option(fc.nat(39), { freq: 3 }), turns: fc.nat(6) })
    const scrubs = fc.asyncProperty(fc.array(move, { maxLength: 6 }), fc.nat(39), async (moves, tick) => {
      await playhead.seek(0)
      for (const { to, turns } of moves) {
        void (to === null ? (playhead.isPlaying ? playhead.pause() : playhead.play()) : playhead.seek(to))
        for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate)
      }
      await playhead.seek(tick)
      expect(playhead.gauge?.simulation.hash()).toBe(played.get(tick))
    })
    await fc.assert(scrubs, { seed: 9, numRuns: 60 })
  })

  test('playing from the past replays the inputs up to the head, and then goes on live', async () => {
    const page = await viewed(pot)
    await page.ask('step', { ticks: 5 })
    stir(page, 4)
    await page.ask('step', { ticks: 5 })
    await page.ask('seek', { tick: 2 })
    await page.ask('speed', { ticksPerSecond: null })
    await page.ask('play')
    const end = await page.until(({ tick, playing }) => tick > 2 && !playing)
    expect(end).toMatchObject({ tick: 30, metrics: { stirs: 1 }, warnings: [], can: { input: true } })
  })
})

describe('seeking', () => {
  test('forwards goes on from where it is, unless a snapshot is nearer', async () => {
    const { world, count } = counted()
    const page = await viewed(world, {}, { workMs: Infinity })
    await page.ask('step', { ticks: 700 })
    const costs = []
    for (const tick of [100, 130, 510, 505, 700]) {
      count.ticks = 0
      await page.ask('seek', { tick })
      costs.push(count.ticks)
    }
    expect(costs).toEqual([100, 30, 10, 5, 0])
  })

  test('a newer seek cancels an older, and questions are answered meanwhile', async () => {
    let isSlow = false
    const { world, count } = counted(() => isSlow && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30))
    const page = await viewed(world, {}, { workMs: Infinity })
    await page.ask('step', { ticks: 499 })
    ;[isSlow, count.ticks] = [true, 0]
    const older = page.ask('seek', { tick: 498 })
    expect(await page.until(({ seeking }) => seeking)).toMatchObject({ seeking: 498, tick: 499 })
    expect(await page.ask('hash')).toMatchObject({ tick: 499 })
    await Promise.all([older, page.ask('seek', { tick: 0 })])
    expect(page.showing.tick).toBe(0)
    expect(page.showing.seeking).toBeUndefined()
    expect(count.ticks).toBeLessThan(498)
  })

  test('a world that does not replay says so, and shows a snapshot', async () => {
    let drift = 0
    const page = await viewed({ ...pot, metrics: { drift: () => drift } }, {}, { workMs: Infinity })
    await page.ask('step', { ticks: 9 })
    drift = 1
    await expect(page.ask('seek', { tick: 5 })).rejects.toThrow(/pot does not replay: .*drift.*Tick 0 is on show/)
    expect(page.showing).toMatchObject({ tick: 0, warnings: [expect.stringContaining('does not replay')] })
    await page.ask('seek', { tick: 9 })
    expect(page.showing).toMatchObject({ tick: 9, can: { input: true } })
  })
})

describe('the disk', () => {
  test('snapshots are thinned to their room, and every tick can still be reached', async () => {
    const page = await viewed(pot, { ticks: 9999 }, { snapshotBytes: 1 })
    await page.ask('step', { ticks: 4100 })
    const snapshots = (await gatewayOf(page).recording?.store.snapshotTicks()) ?? []
    expect([snapshots.length, snapshots[0]]).toEqual([4, 0])
    await page.ask('seek', { tick: 1234 })
    expect(await hashOf(page)).toBe(await plainHash(pot, 1234))
  })

  test('thinning keeps the first, the last and the fixed, and leaves the recent closest together', () => {
    const ticks = Array.from({ length: 101 }, (_, index) => index * 10)
    const dropped = thinned(ticks, 8, tick => tick === 330)
    const left = ticks.filter(tick => !dropped.includes(tick))
    expect(left).toHaveLength(9)
    expect(left).toEqual(expect.arrayContaining([0, 330, 1000]))
    expect(left[8] - left[7]).toBeLessThan(left[1] - left[0])
  })

  test('a world that fills its room is paused, and says why', async () => {
    const page = await viewed(pot, { ticks: Infinity }, { diskBytes: 1 })
    await page.ask('step', { ticks: 1000 })
    expect(page.showing).toMatchObject({ tick: 1, playing: false, warnings: [expect.stringContaining('have filled')] })
  })

  test('a temporary run is deleted with its track, and their folder with the viewer', async () => {
    const page = await viewed(pot)
    const { location } = gatewayOf(page).recording?.store ?? { location: '' }
    expect(existsSync(location)).toBe(true)
    await page.ask('restart')
    expect([existsSync(location), existsSync(dirname(location))]).toEqual([false, true])
    await page.viewer.close()
    expect(existsSync(dirname(location))).toBe(false)
  })

  test('a saved fork is a finished run that replays', async () => {
    const path = join(folderWith().path, 'saved.run')
    const page = await viewed(pot, {}, { library: { ...NO_LIBRARY, newRun: () => openStore(path) } })
    await page.ask('step', { ticks: 9 })
    await page.ask('seek', { tick: 4 })
    await page.ask('fork')
    stir(page, 2)
    await page.ask('step', { ticks: 3 })
    await page.ask('save', { name: 'saved' })
    const store = await openStore(path)
    expect(await store.info()).toMatchObject({ tick: 7, ending: 'finished', parent: { run: 'pot', tick: 4 } })
    expect(await replay(pot, store)).toMatchObject({ verified: true, hash: await hashOf(page) })
    await store.close()
  })
})

test('a run opens at its start, plays to its end, and goes on only as a fork', async () => {
  const store = memoryStore('first.run')
  const recording = await record(pot, store, {
    ticks: 12,
    stop: 'clock.tick >= 12',
    inputs: [{ tick: 3, input: { type: 'stir', by: 1 } }],
  })
  await recording.run()
  await recording.close()
  const run = async () => ({ world: pot as WorldDefinition, store })
  const page = await viewed(pot, {}, { library: { ...NO_LIBRARY, run } })
  expect(await page.ask('attach', { run: 'first.run' })).toEqual({ track: 2 })
  expect(page.showing).toMatchObject({ track: 1, tracks: [{}, { name: 'first.run', head: 12, live: false }] })
  await page.ask('open', { run: 'first.run' })
  expect(page.states.some(({ loading }) => loading === 'first.run')).toBe(true)
  expect(page.showing).toMatchObject({ mode: 'run', tick: 0, can: { input: false, restart: false, fork: true } })
  await page.ask('speed', { ticksPerSecond: null })
  await page.ask('play')
  await page.until(({ tick, playing }) => tick === 12 && !playing)
  expect(await hashOf(page)).toBe(recording.simulation.hash())
  await expect(page.ask('setParam', { name: 'heat', value: 2 })).rejects.toThrow('this is a recording; fork it')
  await page.ask('fork')
  await page.ask('step', { ticks: 1 })
  expect(page.showing).toMatchObject({ mode: 'run', tick: 13 })
  await page.ask('close')
  expect(page.state).toEqual({})
  await expect(page.ask('play')).rejects.toThrow('nothing is on show')
})

test('a history stays short however long its run, and keeps both ends and its gaps', () => {
  const chronicle = new MetricHistory()
  for (let tick = 0; tick <= 54_321; tick++) chronicle.add({ tick, values: { twice: 2 * tick, none: Number.NaN } })
  const { ticks, metrics } = chronicle.endingWith()
  expect(ticks.length).toBeGreaterThan(MAX_POINTS / 2)
  expect(ticks.length).toBeLessThanOrEqual(MAX_POINTS)
  expect([ticks[0], ticks.at(-1)]).toEqual([0, 54_321])
  expect(metrics).toEqual({ twice: ticks.map(tick => 2 * tick), none: ticks.map(() => null) })
})
