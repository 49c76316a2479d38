// One suite for every store.

import { createSimulation, defineWorld, InputError, jsonAsset, mapAsset, resource, system, tableAsset } from 'tickworld'
import { parseAscii, parseTable } from 'tickworld/formats'
import {
  causesOf,
  DivergenceError,
  diff,
  effectsOf,
  fork,
  ledger,
  memoryStore,
  type RunStore,
  record,
  replay,
  resume,
  simulationAt,
  stateAt,
} from 'tickworld/runs'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { allRows } from '../../src/runs/store.ts'
import { summarise } from '../../src/runs/summary.ts'
import bank, { Purse } from './bank.ts'
import { all, STORES } from './support.ts'

const every = { hashes: 5, snapshots: 10, metrics: 2 }
const ODD_TEXT = 'it\'s "x"\0\n; DROP TABLE run; -- ? $1 😀'
const inputs = [
  { tick: 22, input: { type: 'deposit', coins: 70 } },
  { tick: 2, input: { type: 'join', name: 'ann' } },
  { tick: 3, input: { type: 'deposit', coins: 500, memo: ODD_TEXT } },
  { tick: 3, input: { type: 'deposit', coins: -1 } },
  { tick: 12, input: { type: 'act', actor: 'ann', action: 'withdraw', input: { coins: 30 } } },
  { tick: 14, input: { type: 'act', actor: 'ann', action: 'withdraw', input: { coins: 200 } } },
  { tick: 15, input: { type: 'act', actor: 'b\0b', action: 'withdraw', input: { coins: 1 } } },
] as const

/** The same run with no runner and no store. */
async function plainRun(ticks: number, given: readonly { tick: number; input: never }[] = inputs as never) {
  const sim = await createSimulation(bank, { seed: 'pi' })
  const [events, hashes] = [[...sim.events], [sim.hash()]]
  while (sim.tick < ticks) {
    for (const { tick, input } of given) if (tick === sim.tick + 1) sim.input(input)
    sim.step()
    events.push(...sim.events)
    hashes.push(sim.hash())
  }
  return { sim, events, hashes }
}

async function finished(started: ReturnType<typeof record>, ticks?: number) {
  const recording = await started
  await recording.run({ ticks })
  await recording.close()
  return recording.simulation
}

async function recorded(store: RunStore, options = {}, ticks?: number) {
  await finished(record(bank, store, { seed: 'pi', every, inputs, ...options }), ticks)
  return store
}

const ticksOf = async (store: RunStore, table: 'hashes' | 'metrics') =>
  (await allRows(store, table)).map(row => row.tick)
const names = events => events.map(({ id, type }) => `${id.tick}:${id.sequence} ${type}`)

describe.each(Object.entries(STORES))('%s', (_, place) => {
  test('a run holds every input and event, set-up included, and its measures', async context => {
    const open = place(context)
    await recorded(await open(), { ticks: 23 })
    const [store, plain] = [await open(), await plainRun(23)]
    expect(await store.info()).toMatchObject({ world: 'bank', seed: 'pi', tick: 23, until: 23, ending: 'finished' })
    expect(await all(ledger(store))).toEqual(plain.events)
    expect(plain.events[0]).toMatchObject({ id: { tick: 0 }, type: 'opened', source: 'setup' })
    expect((await allRows(store, 'inputs')).map(({ tick, input }) => ({ tick, input }))).toEqual(
      inputs.toSorted((a, b) => a.tick - b.tick),
    )
    expect((await allRows(store, 'hashes')).map(({ tick, hash }) => [tick, hash])).toEqual(
      [0, 5, 10, 15, 20, 23].map(tick => [tick, plain.hashes[tick]]),
    )
    expect(await ticksOf(store, 'metrics')).toEqual([0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 23])
    expect(await summarise(store)).toMatchObject({
      inputs: 7,
      events: { action: 3, lucky: 23, opened: 1 },
      snapshots: [0, 10, 20, 23],
      metrics: { tick: 23, values: plain.sim.metrics() },
      params: { savers: 20, prize: 1 },
    })
    expect(await replay(bank, store)).toEqual({
      ticks: 23,
      hash: plain.hashes[23],
      verified: true,
      checked: { inputs: 7, events: plain.events.length, hashes: 6 },
    })
  })

  test('a ledger of many pages comes back whole and in order, filtered or not', async context => {
    const many = Array.from({ length: 1500 }, (_, n) => ({ tick: 1 + (n % 20), input: { type: 'deposit', coins: n } }))
    const store = await recorded(await place(context)(), { ticks: 23, inputs: many })
    const { events } = await plainRun(23, many as never)
    expect(events.length).toBeGreaterThan(4500)
    expect(names(await all(ledger(store)))).toEqual(names(events))
    expect(names(await all(ledger(store, { type: 'matured' })))).toEqual(
      names(events.filter(e => e.type === 'matured')),
    )
  })

  test('the ledger is filtered by type, actor, action, status and ticks', async context => {
    const store = await recorded(await place(context)())
    const found = async filter => (await all(ledger(store, filter))).map(({ id, type }) => `${id.tick} ${type}`)
    expect(await found({ type: ['deposited', 'matured'], from: 6, to: 22 })).toEqual(['6 matured', '22 deposited'])
    expect(await found({ actor: 'ann' })).toEqual(['2 joined', '12 input', '12 action', '14 input', '14 action'])
    expect(await found({ actor: 'b\0b', type: 'action' })).toEqual(['15 action'])
    expect(await found({ action: 'withdraw', status: 'refused' })).toEqual(['14 action', '15 action'])
    expect(await found({ actor: "' OR 1=1 --" })).toEqual([])
    expect(await found({ type: [] })).toEqual([])
  })

  test('an event is traced to the input behind it, and an input to all that came of it', async context => {
    const store = await recorded(await place(context)())
    expect(names(await causesOf(store, { tick: 6, sequence: 0 }))).toEqual([
      '6:0 matured',
      '3:1 deposited',
      '3:0 input',
    ])
    const effects = id => all(effectsOf(store, id))
    expect(names(await effects({ tick: 3, sequence: 0 }))).toEqual(['3:0 input', '3:1 deposited', '6:0 matured'])
    expect(names(await effects({ tick: 3, sequence: 2 }))).toEqual(['3:2 input', '3:3 refused'])
    await expect(causesOf(store, { tick: 6, sequence: 9 })).rejects.toThrow('has no event 6:9')
    await expect(effects({ tick: 99, sequence: 0 })).rejects.toThrow('has no event 99:0')
  })

  test('scrubbing to any tick equals playing to it', async context => {
    const store = await recorded(await place(context)(), { ticks: 24 })
    const hashes = []
    for (let tick = 0; tick <= 24; tick++) hashes.push((await simulationAt(bank, store, tick)).hash())
    expect(hashes).toEqual((await plainRun(24)).hashes)
    await expect(simulationAt(bank, store, 25)).rejects.toThrow('has no tick 25; expected a whole number from 0 to 24')
  })

  test('the state at a snapshot is read with no world, and between snapshots with one', async context => {
    const store = await recorded(await place(context)())
    const state = await stateAt(store, 10)
    const { world } = (await plainRun(10)).sim
    expect(state).toMatchObject({
      tick: 10,
      resources: { Vault: { coins: 500, due: [] } },
      grid: { rows: ['.#.', '...'] },
      layers: { Heat: [0, 0, 0, 0, 0, 0.5] },
    })
    expect(state.entities.map(({ handle }) => handle)).toEqual(Array.from(world.handles(world.query())))
    expect(state.entities.slice(0, 2).map(({ components }) => components)).toEqual([
      { Purse: world.get(1, Purse), Name: 'first', Wins: [3, 4], Owes: [2] },
      { Purse: world.get(2, Purse), Wins: [5] },
    ])
    const chosen = await stateAt(store, 10, { components: ['Wins'], entities: [world.handle(2), 3] })
    expect(chosen.entities).toEqual([{ id: 2, handle: world.handle(2), components: { Wins: [5] } }])
    await expect(stateAt(store, 13)).rejects.toThrow('no snapshot at tick 13; give the world')
    expect((await stateAt(store, 13, { world: bank })).resources.Vault).toEqual({ coins: 470, due: [] })
  })

  test('a submitted input is answered only once another reader can see it', async context => {
    const open = place(context)
    const recording = await record(bank, await open(), { ticks: Infinity })
    const reader = await open()
    const running = recording.run()
    for (const coins of [5, -5]) {
      const { id, refusal } = await recording.submit({ type: 'deposit', coins })
      expect((await allRows(reader, 'inputs')).at(-1)).toEqual({ ...id, input: { type: 'deposit', coins } })
      expect(refusal).toBe(coins < 0 ? 'a deposit cannot be negative' : undefined)
    }
    await recording.close()
    expect((await running).ending).toBe('aborted')
    expect(await reader.info()).toMatchObject({ until: null, ending: 'finished', tick: recording.simulation.tick })
    expect((await replay(bank, reader)).verified).toBe(true)
  })

  test('a run that is resumed again and again is given its remaining inputs, and ends as an unbroken one', async context => {
    const open = place(context)
    await recorded(await open(), {}, 2)
    for (const ticks of [0, 8, 3]) await finished(resume(bank, await open()), ticks)
    expect(await (await open()).info()).toMatchObject({ tick: 13, until: 40, ending: 'aborted' })
    const plain = await plainRun(45)
    expect((await finished(resume(bank, await open()))).hash()).toBe(plain.hashes[40])
    expect((await finished(resume(bank, await open(), { ticks: 45 }))).hash()).toBe(plain.hashes[45])
    expect(await all(ledger(await open()))).toEqual(plain.events)
    await expect(resume(bank, await open(), { ticks: 44 })).rejects.toThrow('cannot end at tick 44')
  })

  test('a host that steps by itself is recorded, and an input queued at a snapshot applies once', async context => {
    const store = await place(context)()
    const recording = await record(bank, store, { every })
    recording.simulation.step(7)
    recording.simulation.input({ type: 'deposit', coins: 9 })
    recording.simulation.step(1)
    recording.simulation.input({ type: 'deposit', coins: 1000 })
    await recording.close()
    const resumed = await resume(bank, store)
    resumed.simulation.input({ type: 'deposit', coins: 20 })
    expect((await finished(Promise.resolve(resumed))).metrics().vault).toBe(29)
    expect((await replay(bank, store)).verified).toBe(true)
  })

  test('a fork shares its past, takes its changes, and drops later inputs unless it keeps them', async context => {
    const parent = await recorded(await place(context)(), {}, 20)
    const before = await all(ledger(parent))
    const change = { type: 'param', name: 'prize', value: 5 } as const
    for (const keepInputs of [false, true]) {
      const store = await place(context)()
      const sim = await finished(fork(bank, parent, store, { at: 13, changes: [change], keepInputs }))
      const given = [{ tick: 14, input: change }, ...inputs.filter(({ tick }) => keepInputs || tick <= 13)]
      const plain = await plainRun(40, given as never)
      expect(sim.hash()).toBe(plain.hashes[40])
      expect(await all(ledger(store))).toEqual(plain.events)
      expect((await store.info()).parent).toEqual({ run: parent.location, tick: 13, changes: [change] })
      expect((await replay(bank, store)).verified).toBe(true)
    }
    expect(await all(ledger(parent))).toEqual(before)
  })

  test('a fork with no change and its inputs kept is its parent again', async context => {
    const parent = await recorded(await place(context)())
    const store = memoryStore()
    await finished(fork(bank, parent, store, { at: 7, keepInputs: true }))
    expect(await diff(parent, store)).toMatchObject({ divergence: null, state: null, setup: [], ticks: [40, 40] })
  })

  test('a fork whose change cannot apply is refused, and leaves nothing', async context => {
    const [parent, store] = [await recorded(await place(context)()), await place(context)()]
    const forked = (options, target = store) => fork(bank, parent, target, { at: 5, ...options })
    await expect(forked({ changes: [{ type: 'param', name: 'savers', value: 1 }] })).rejects.toThrow(
      /is refused.*savers/,
    )
    await expect(forked({ changes: [{ type: 'deposit', coin: 1 }] })).rejects.toThrow(/unknown field of deposit "coin"/)
    await expect(forked({ at: 40, changes: [{ type: 'deposit', coins: 1 }] })).rejects.toThrow('before its changes')
    await expect(forked({ at: 41 })).rejects.toThrow('has no tick 41')
    await expect(forked({ overwrite: true }, parent)).rejects.toThrow('holds the run that is being forked')
    await expect(store.info()).rejects.toThrow('there is no run')
  })

  test('diff names the first thing that differs, the parts of the state, and the metrics', async context => {
    const [a, b] = [await recorded(await place(context)()), await place(context)()]
    await finished(fork(bank, a, b, { at: 11, keepInputs: true, changes: [{ type: 'govern', governed: false }] }))
    const { divergence, state, metrics } = await diff(a, b)
    expect(divergence).toMatchObject({ tick: 12, kind: 'input', event: { tick: 12, sequence: 0 } })
    expect(state).toMatchObject({ tick: 15, agreedAt: 10, parts: expect.arrayContaining(['resource Vault']) })
    expect(metrics).toMatchObject({ tick: 40, values: { vault: [540, 340] } })

    const other = await recorded(memoryStore(), { params: { prize: 2 }, ticks: 9 })
    expect(await diff(a, other)).toMatchObject({
      ticks: [40, 9],
      setup: [{ name: 'param prize', values: [1, 2] }],
      divergence: {
        tick: 1,
        kind: 'event',
        message: expect.stringMatching(/data.prize.0 is 1 in .*, but 2 in memory/),
      },
      metrics: { tick: 8 },
    })
  })

  test('a changed world is caught by replay, which names the tick and the part', async context => {
    const store = await recorded(await place(context)())
    const leak = system('leak', world => void (world.tick === 17 && world.columns(Purse).coins[1]++))
    const changed = { ...bank, metrics: {}, systems: params => [...bank.systems(params), leak] }
    expect(await replay(changed, store)).toMatchObject({
      verified: false,
      ticks: 20,
      divergence: { kind: 'state', tick: 20, agreedAt: 15, parts: ['component Purse'] },
    })
    expect((await replay({ ...changed, metrics: bank.metrics }, store)).divergence).toMatchObject({
      kind: 'metric',
      tick: 18,
    })
    expect((await replay({ ...bank, stop: ({ tick }) => tick === 9 }, store)).divergence.kind).toBe('ending')
    expect((await replay({ ...bank, inputs: {} }, store)).divergence.message).toMatch(/input 3:0 is no longer accepted/)
    await expect(simulationAt({ ...changed, metrics: bank.metrics }, store, 19)).rejects.toThrow(DivergenceError)
    await expect(replay({ ...bank, name: 'shop' }, store)).rejects.toThrow('is a run of bank, not of shop')
  })

  test('a run has one writer, until it is closed', async context => {
    const open = place(context)
    const first = await record(bank, await open())
    await expect(resume(bank, await open())).rejects.toThrow('is being recorded already')
    await expect(record(bank, await open(), { overwrite: true })).rejects.toThrow('is being recorded already')
    await finished(Promise.resolve(first), 5)
    expect((await finished(resume(bank, await open()))).tick).toBe(40)
  })

  test('a run is replaced only when asked, and only by one that has started', async context => {
    const store = await recorded(await place(context)())
    await expect(record(bank, store)).rejects.toThrow('already holds a run of bank')
    await expect(record(bank, store, { overwrite: true, params: { savers: 0.5 } })).rejects.toThrow(InputError)
    const writer = await store.lock()
    const broken = (async function* () {
      yield { metrics: [{ tick: 0, values: {} }] }
      throw new Error('the parent is gone')
    })()
    const info = await store.info()
    await expect(writer.create(info, new Uint8Array(1), broken, info)).rejects.toThrow('the parent is gone')
    await writer.release()
    expect(await replay(bank, store)).toMatchObject({ verified: true, ticks: 40 })

    await recorded(store, { overwrite: true, seed: 2, ticks: 3, inputs: [] })
    expect(await summarise(store)).toMatchObject({ seed: 2, tick: 3, inputs: 0, snapshots: [0, 3] })
  })

  test('a world that throws leaves a run that says so, and can be resumed once it is mended', async context => {
    const store = await place(context)()
    const fault = system('fault', ({ tick }) => {
      if (tick === 17) throw new Error('ouch')
    })
    const faulty = { ...bank, systems: params => [...bank.systems(params), fault] }
    const recording = await record(faulty, store, { seed: 'pi', every, inputs })
    await expect(recording.run()).rejects.toThrow('ouch')
    await recording.close()
    expect(await store.info()).toMatchObject({
      tick: 16,
      ending: 'failed',
      error: 'system fault failed at tick 17: ouch',
    })
    expect((await finished(resume(bank, store))).hash()).toBe((await plainRun(40)).hashes[40])
    expect(await store.info()).toMatchObject({ ending: 'finished', error: null })
  })

  test('a world that stops is recorded as stopped', async context => {
    const store = await recorded(await place(context)(), { params: { closes: 7 } })
    expect(await store.info()).toMatchObject({ tick: 7, ending: 'stopped' })
    expect((await finished(resume(bank, store))).tick).toBe(7)
    expect((await replay(bank, store)).verified).toBe(true)
  })

  test('parameters and assets are kept, and a schema transforms each only once', async context => {
    const doubled = z.number().transform(value => 2 * value)
    const row = z.object({ size: doubled })
    const Seen = resource('Seen', { values: [] as unknown[] })
    const world = defineWorld({
      name: 'assets',
      params: z.object({ rate: doubled }),
      assets: { map: mapAsset(), prices: jsonAsset(z.object({ tea: doubled })), rooms: tableAsset(row) },
      systems: ({ rate }, { map, prices, rooms }) => [
        system('look', world => {
          world.resource(Seen).values = [rate, prices.tea, rooms[0].size, [...map.walls], map.costs === undefined]
        }),
      ],
      metrics: { never: () => Infinity },
    })
    const assets = { map: parseAscii('#.#'), prices: { tea: 2 }, rooms: parseTable('size\n3\n', row) }
    const store = await place(context)()
    await finished(record(world, store, { ticks: 4, params: { rate: 1 }, assets }), 2)
    const sim = await finished(resume(world, store))
    expect(sim.world.resource(Seen).values).toEqual([2, 4, 6, [1, 0, 1], true])
    expect(await replay(world, store)).toMatchObject({ verified: true, hash: sim.hash() })
    expect((await allRows(store, 'metrics'))[0].values).toEqual({ never: Number.NaN })
  })

  test('a place with no run says so', async context => {
    const store = await place(context)()
    for (const reading of [() => store.info(), () => resume(bank, store), () => all(ledger(store))])
      await expect(reading()).rejects.toThrow(`there is no run at ${store.location}`)
  })
})
