import fc from 'fast-check'
import {
  createSimulation,
  defineWorld,
  fixedStep,
  grid,
  input,
  logInputs,
  Position,
  restoreSimulation,
  system,
  tag,
  watchEntities,
} from 'tickworld'
import { parseInputLines } from 'tickworld/formats'
import { Runner } from 'tickworld/runs'
import { wolfSheep } from 'tickworld/worlds'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { sandbox } from '../support/worlds.ts'

const Mark = tag('Mark')

const runner = defineWorld({
  name: 'runner',
  setup: world => void world.spawn(Position),
  systems: [system('run', world => void world.columns(Position).x[1]++)],
  inputs: {
    hop: input(z.object({ by: z.number(), tick: z.int().optional() }), (world, { by }) => {
      if (by < 0) throw new Error('no hopping back')
      world.set(1, Position({ y: world.get(1, Position).y + by * world.random.float() }))
    }),
  },
  stop: world => world.tick >= 500,
})

/** A loop at one tick a second, whose `tick` makes a change and stops half way through showing it. */
async function halfway(settings = {}, options = {}) {
  let change = _world => {}
  const { sim, act, world } = await sandbox({ ...settings, systems: [system('change', world => change(world))] })
  const loop = fixedStep(sim, { ticksPerSecond: 1, ...options })
  loop.advance(500)
  const tick = next => {
    change = next
    loop.advance(1000)
    change = () => {}
  }
  return { sim, act, world, loop, tick, drawn: (id = 1) => [loop.x(id), loop.y(id)] }
}

describe('a fixed step', () => {
  async function played(frames: number[]) {
    const sim = await createSimulation(runner)
    const loop = fixedStep(sim, { ticksPerSecond: 60, beforeTick: tick => sim.input({ type: 'hop', by: tick % 3 }) })
    for (const ms of frames) {
      loop.advance(ms)
      expect(loop.alpha >= 0 && loop.alpha < 1).toBe(true)
    }
    return [sim.tick, sim.hash()]
  }

  test('30, 60 and 144 Hz hosts reach one hash, and so does any that stutters', async () => {
    const expected = await played(Array(120).fill(1000 / 60))
    expect(expected[0]).toBe(120)
    for (const hertz of [30, 75, 144, 165, 240])
      expect(await played(Array(2 * hertz).fill(1000 / hertz))).toEqual(expected)
    const stutters = fc.array(fc.double({ min: 0, max: 100, noNaN: true }), { minLength: 20, maxLength: 20 })
    await fc.assert(
      fc.asyncProperty(stutters, async parts => {
        expect(await played(parts.flatMap(ms => [ms, 100 - ms]))).toEqual(expected)
      }),
      { seed: 1, numRuns: 20 },
    )
  })

  test('a long pause is dropped, and time that runs backwards is none', async () => {
    const sim = await createSimulation(runner)
    const loop = fixedStep(sim, { ticksPerSecond: 60 })
    expect([3_600_000, 0, -50, 1000 / 60, 1e300, Number.MAX_VALUE, 0].map(ms => loop.advance(ms))).toEqual([
      15, 0, 0, 1, 15, 15, 0,
    ])
    expect(loop.alpha).toBeLessThan(1)
    expect(fixedStep(sim, { ticksPerSecond: 60, maxCatchUp: 2 }).advance(1000)).toBe(2)
  })

  test('what is drawn moves evenly, a tick behind, and comes to rest where the world stops', async () => {
    const sim = await createSimulation(runner)
    let asked = 0
    const loop = fixedStep(sim, { ticksPerSecond: 100, beforeTick: () => asked++ })
    for (let ms = 7; ms < 5100; ms += 7) {
      loop.advance(7)
      expect(loop.x(1)).toBeCloseTo(Math.min(500, Math.max(0, ms / 10 - 1)), 4)
    }
    expect([asked, loop.alpha, loop.advance(1), loop.alpha]).toEqual([500, 1, 0, 1])
  })

  test('a newcomer starts where it is, even with a reused id or a position that it had lost', async () => {
    const { tick, drawn } = await halfway()
    tick(world => world.spawn(Position({ x: 2, y: 2 })))
    expect(drawn()).toEqual([2, 2])
    tick(world => world.set(1, Position({ x: 3, y: 1 })))
    expect(drawn()).toEqual([2.5, 1.5])
    tick(world => world.remove(1, Position))
    tick(world => world.set(1, Position({ x: 1, y: 1 })))
    expect(drawn()).toEqual([1, 1])
  })

  test('a handle in place of an id is refused, and an id whose entity has gone is not', async () => {
    const { world, loop, tick, drawn } = await halfway()
    tick(world => world.spawn(Position({ x: 2, y: 2 })))
    for (const method of ['x', 'y', 'snap']) expect(() => loop[method](world.handle(1))).toThrow('that is a handle')
    tick(world => world.despawn(1))
    expect(drawn().every(Number.isFinite)).toBe(true)
  })

  test("an id that changes hands within a tick does not glide from its last owner's place", async () => {
    const { sim, world, tick, drawn } = await halfway()
    tick(world => world.spawn(Position({ x: 2, y: 2 })))
    sim.input({ type: 'despawn', entity: world.handle(1) })
    tick(world => expect(world.spawn(Position({ x: 3, y: 3 }))).toBe(1))
    expect(drawn()).toEqual([3, 3])
  })

  test('a long move, a snapped one, and ticks that someone else ran are jumps', async () => {
    const { act, loop, tick, drawn } = await halfway({}, { teleportBeyond: 5 })
    tick(world => world.spawn(Position))
    tick(world => world.set(1, Position({ x: 3, y: 4 })))
    expect(drawn()).toEqual([1.5, 2])
    loop.snap(1)
    expect(drawn()).toEqual([3, 4])
    tick(world => world.set(1, Position({ x: 7, y: 8 })))
    expect(drawn()).toEqual([7, 8])
    act(world => world.set(1, Position({ x: 8, y: 8 })))
    expect(drawn()).toEqual([8, 8])
  })

  test('on a wrapping grid a move takes the short way, and is drawn on the grid', async () => {
    const { loop, tick, drawn } = await halfway({ space: grid({ width: 20, height: 5, wrap: true }) })
    tick(world => world.spawn(Position({ x: 19, y: 0.25 })))
    tick(world => world.set(1, Position({ x: 0.5, y: 4.25 })))
    expect([loop.previous.x[1], loop.previous.y[1]]).toEqual([-1, 5.25])
    expect(drawn()).toEqual([19.75, 4.75])
  })

  test('a sprite is placed rightly from within its notice', async () => {
    const { sim, tick, drawn } = await halfway()
    const places = []
    watchEntities(sim, [Position], { spawned: (_, id) => places.push(drawn(id)) })
    tick(world => world.spawn(Position({ x: 1, y: 2 })))
    expect(places).toEqual([[1, 2]])
  })

  test.each([
    [undefined, /ticksPerSecond is undefined; expected a number over 0/],
    [{ ticksPerSecond: '30' }, /ticksPerSecond is "30"/],
    [{ ticksPerSecond: Infinity }, /ticksPerSecond is Infinity/],
    [{ ticksPerSecond: 30, maxCatchUp: 0 }, /maxCatchUp is 0/],
    [{ ticksPerSecond: 30, teleportBeyond: NaN }, /teleportBeyond is NaN/],
    [{ ticksPerSecond: 30, beforTick() {} }, /did you mean "beforeTick"/],
    [{ ticksPerSecond: 30, async beforeTick() {} }, /beforeTick is async/],
  ])('the options %o are refused', async (options, message) => {
    const sim = await createSimulation(runner)
    expect(() => fixedStep(sim, options)).toThrow(message)
  })

  test('a frame with no length is refused, and spoils no later one', async () => {
    const loop = fixedStep(await createSimulation(runner), { ticksPerSecond: 10 })
    expect(() => loop.advance(undefined)).toThrow(/given undefined; expected the milliseconds/)
    expect(loop.advance(200)).toBe(2)
  })
})

describe('a watch', () => {
  async function watched(terms = [Mark]) {
    const box = await sandbox()
    const notices: string[] = []
    const stop = watchEntities(box.sim, terms, {
      spawned: (_, id) => notices.push(`+${id}`),
      despawned: (_, id) => notices.push(`-${id}`),
    })
    return { ...box, notices, stop }
  }

  test('keeps a map of sprites equal to a churning world, whose hash it leaves alone', async () => {
    const [sim, alone] = [await createSimulation(wolfSheep), await createSimulation(wolfSheep)]
    const sprites = new Map<number, number>()
    let wrong = 0
    watchEntities(sim, [Position], {
      spawned(handle, id) {
        wrong += Number(sprites.has(handle))
        sprites.set(handle, id)
      },
      despawned(handle) {
        wrong += Number(!sprites.delete(handle))
      },
    })
    watchEntities(sim, [Mark], {})
    const loop = fixedStep(sim, { ticksPerSecond: 10 })
    while (sim.tick < 20) {
      const ids = sim.world.query(Position)
      expect([wrong, sprites.size]).toEqual([0, ids.length])
      expect(ids.every(id => sprites.get(sim.world.handle(id)) === id)).toBe(true)
      loop.advance(200)
    }
    alone.step(20)
    expect(sim.hash()).toBe(alone.hash())
    expect(Buffer.compare(sim.snapshot(), alone.snapshot())).toBe(0)
  })

  test('hears nothing of what came and went in a tick, or was rolled back', async () => {
    const { act, notices } = await watched()
    act(world => world.spawn(Mark))
    act(world => {
      world.despawn(world.spawn(Mark))
      const undone = () =>
        world.transaction(transaction => {
          transaction.spawn(Mark)
          transaction.despawn(1)
          throw new Error('undo')
        })
      expect(undone).toThrow('undo')
    })
    expect(notices).toEqual(['+1'])
  })

  test('hears of a reused id going before it comes, of a lost component, and of nothing once stopped', async () => {
    const { sim, world, act, notices, stop } = await watched()
    act(world => world.spawn(Mark))
    sim.input({ type: 'despawn', entity: world.handle(1) })
    act(world => world.spawn(Mark))
    act(world => world.remove(1, Mark))
    stop()
    act(world => world.spawn(Mark))
    expect(notices).toEqual(['+1', '-1', '+1', '-1'])
  })

  test('loses no other notice when one throws', async () => {
    const { sim, act } = await sandbox()
    const heard: number[] = []
    watchEntities(sim, [Mark], {
      spawned(_, id) {
        if (id === 1) throw new Error('no texture')
        heard.push(id)
      },
    })
    expect(() => act(world => [world.spawn(Mark), world.spawn(Mark)])).toThrow('no texture')
    sim.step()
    expect(heard).toEqual([2])
  })

  test('refuses a bare component and a misspelt listener', async () => {
    const { sim } = await sandbox()
    expect(() => watchEntities(sim, Mark, {})).toThrow(/a list of query terms/)
    expect(() => watchEntities(sim, [Mark], { spawn() {} })).toThrow(/did you mean "spawned"/)
  })
})

test("a renderer's columns are the very arrays that systems write", async () => {
  const { world, act } = await sandbox()
  const { x } = world.columns(Position)
  expect(act(inside => inside.columns(Position).x)).toBe(x)
  const id = act(inside => inside.spawn(Position({ x: 7 })))
  expect(x[id]).toBe(7)
  expect(world.columns(Position).x).toBe(x)
})

describe('a log of inputs', () => {
  async function replayed(text: string, ticks: number) {
    const sim = await createSimulation(runner)
    await new Runner(sim, parseInputLines(text)).run({ ticks })
    return sim.hash()
  }

  test('replays to the same hash, with refused inputs and those that have a field called tick', async () => {
    const sim = await createSimulation(runner)
    const log = logInputs(sim)
    for (const fields of [{ by: 0.1 + 0.2 }, { by: -1 }, { by: 2, tick: 99 }]) {
      sim.input({ type: 'hop', ...fields })
      sim.step(2)
    }
    expect(log.entries.map(({ tick }) => tick)).toEqual([1, 3, 5])
    expect(await replayed(log.text(), 6)).toBe(sim.hash())
  })

  test('replays from the start after a saved game is loaded, without what was undone', async () => {
    const first = await createSimulation(runner)
    const before = logInputs(first)
    first.input({ type: 'hop', by: 1 })
    first.step()
    first.input({ type: 'hop', by: 2 })
    const saved = first.snapshot()
    first.input({ type: 'hop', by: 3 })
    first.step(3)

    const loaded = await restoreSimulation(runner, saved)
    const log = logInputs(loaded, JSON.parse(JSON.stringify(before.entries)))
    loaded.step(3)
    expect(log.entries.map(({ input }) => input.by)).toEqual([1, 2])
    expect(await replayed(log.text(), 4)).toBe(loaded.hash())
  })
})

test('a simulation that was not awaited is named as a promise', () => {
  const promised = Promise.resolve() as never
  expect(() => fixedStep(promised, { ticksPerSecond: 30 })).toThrow(/fixedStep was given a promise.*await/)
  expect(() => watchEntities(promised, [Position], {})).toThrow(/watchEntities was given a promise/)
  expect(() => logInputs(promised)).toThrow(/logInputs was given a promise/)
})
