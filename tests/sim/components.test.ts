import { arena, component, document, not, resource, tag } from 'tickworld'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { inWorld, sandbox } from '../support/worlds.ts'

const Health = component('Health', { points: 'u8', armour: 'f32' }, { defaults: { points: 100 } })
const Awake = tag('Awake')

describe('numeric components and tags', () => {
  test('fields that are not given take their defaults, and a later set keeps the others', () =>
    inWorld({}, world => {
      const id = world.spawn(Health({ armour: 0.5 }))
      expect(world.get(id, Health)).toEqual({ points: 100, armour: 0.5 })
      world.set(id, Health({ points: 7 }), Health)
      expect(world.get(id, Health)).toEqual({ points: 7, armour: 0.5 })
    }))

  test.each([
    ['i8', -128, 127],
    ['u8', 0, 255],
    ['i16', -32_768, 32_767],
    ['u16', 0, 65_535],
    ['i32', -(2 ** 31), 2 ** 31 - 1],
    ['u32', 0, 2 ** 32 - 1],
    ['handle', 0, 2 ** 53 - 1],
  ] as const)('a field of type %s holds its whole range and refuses what it would wrap', (type, low, high) =>
    inWorld({}, world => {
      const Count = component('Count', { value: type })
      for (const value of [low, high]) expect(world.get(world.spawn(Count({ value })), Count)).toEqual({ value })
      for (const value of [low - 1, high + 1, 0.5, Number.NaN])
        expect(() => world.spawn(Count({ value }))).toThrow(`Count.value was given ${value}`)
    }),
  )

  test('columns are the values themselves, in the memory that kernels read', () =>
    inWorld({}, world => {
      const id = world.spawn(Health)
      const { points } = world.columns(Health)
      points[id] = 3
      expect(world.get(id, Health).points).toBe(3)
      expect(points.buffer).toBe(world.memory.array('u8', 1).buffer)
    }))

  test('required components come with their defaults, and never overwrite', () =>
    inWorld({}, world => {
      const Soldier = tag('Soldier', { requires: [Health] })
      expect(world.get(world.spawn(Soldier), Health).points).toBe(100)
      expect(world.get(world.spawn(Health({ points: 1 }), Soldier), Health).points).toBe(1)
      expect(world.get(world.spawn(Soldier, Health({ points: 2 })), Health).points).toBe(2)
    }))

  test('a removed component is gone, and starts afresh when added again', () =>
    inWorld({}, world => {
      const id = world.spawn(Health({ points: 1, armour: 2 }))
      world.remove(id, Health)
      expect(() => world.get(id, Health)).toThrow('entity 1 has no Health')
      world.set(id, Health)
      expect(world.get(id, Health)).toEqual({ points: 100, armour: 0 })
    }))

  test('a spawn that fails leaves no half-made entity', () =>
    inWorld({}, world => {
      expect(() => world.spawn(Awake, Health({ points: -1 }))).toThrow('Health.points was given -1')
      expect([world.query().length, world.query(Awake).length]).toEqual([0, 0])
    }))

  test('mistakes that no compiler checked are named', () =>
    inWorld({}, world => {
      expect(() => component('Bad', { x: 'f16' as 'f32' })).toThrow('unknown number type in Bad.x: "f16"')
      expect(() => tag('two words')).toThrow('must be a letter')
      expect(() => world.spawn(Health({ pionts: 1 } as object))).toThrow('expected one of: points, armour')
      expect(() => world.spawn(undefined as never)).toThrow('expected a component, but got undefined')
      expect(() => world.query(tag('Health'), Health)).toThrow('two different components are named Health')
    }))

  test('NaN in a column stops a hash, and names its place', async () => {
    const { act, sim } = await sandbox()
    act(world => world.columns(Health).armour.fill(Number.NaN, world.spawn(Health)))
    expect(() => sim.hash()).toThrow('Health.armour is NaN for entity 1')
  })
})

describe('documents', () => {
  const Ticket = document('Ticket', z.object({ queue: z.string(), rank: z.number(), note: z.any().optional() }), {
    indexes: { order: ({ queue, rank }) => [queue, rank] },
  })

  test('a document is checked, copied and frozen', () =>
    inWorld({}, world => {
      const note = { tags: ['a'] }
      const id = world.spawn(Ticket({ queue: 'x', rank: 1, note }))
      note.tags.push('b')
      expect(world.get(id, Ticket).note).toEqual({ tags: ['a'] })
      expect(() => world.get(id, Ticket).note.tags.push('c')).toThrow(TypeError)
      expect(() => world.set(id, Ticket({ queue: 1, rank: 1 } as never))).toThrow(/^Ticket: queue/)
    }))

  test('a document enters in the form that a snapshot gives back', async () => {
    const box = await sandbox()
    const id = box.act(world => world.spawn(Ticket({ queue: '\ud800', rank: -0, note: { gone: undefined } })))
    const stored = { queue: '\ufffd', rank: 0, note: {} }
    expect(box.world.get(id, Ticket)).toStrictEqual(stored)
    expect((await box.restored()).world.get(id, Ticket)).toStrictEqual(stored)
  })

  test('what a snapshot could not hold is refused', () =>
    inWorld({}, world => {
      const spawning = (note: unknown) => () => world.spawn(Ticket({ queue: '', rank: 0, note }))
      const loop: unknown[] = []
      loop.push(loop)
      expect(spawning(new Map())).toThrow('Ticket.note is a Map')
      expect(spawning([Number.NaN])).toThrow('Ticket.note.0 is NaN')
      expect(spawning(JSON.parse('{"__proto__":1}'))).toThrow('__proto__')
      expect(spawning(loop)).toThrow('nested more than 64 levels')
    }))

  test('an index orders by key and then id, takes partial bounds, and follows changes', () =>
    inWorld({}, world => {
      const ranks = Array.from({ length: 1500 }, () => world.random.below(100))
      const ids = ranks.map(rank => world.spawn(Ticket({ queue: 'b', rank })))
      const sorted = ids.toSorted((a, b) => ranks[a - 1] - ranks[b - 1])
      expect(world.lookup(Ticket, 'order')).toEqual(sorted)
      const [first, second, ...rest] = sorted
      world.set(second, Ticket({ queue: 'a', rank: 500 }))
      world.despawn(first)
      expect(world.lookup(Ticket, 'order', { equals: 'a' })).toEqual([second])
      for (const to of [['a'], ['b', 20], ['b', 79]]) {
        const backwards = { from: ['b', 80], to }
        expect([world.lookup(Ticket, 'order', backwards), world.count(Ticket, 'order', backwards)]).toEqual([[], 0])
      }
      expect(world.lookup(Ticket, 'order', { from: ['b', 20], to: ['b', 80], reverse: true, limit: 700 })).toEqual(
        rest
          .filter(id => ranks[id - 1] >= 20 && ranks[id - 1] <= 80)
          .reverse()
          .slice(0, 700),
      )
    }))
})

describe('arenas', () => {
  const Trail = arena('Trail', 'i16')

  test('lists keep their values as the arena is compacted and outgrown', () =>
    inWorld({ capacity: 4 }, world => {
      const lists = [[], [], [], []].map(list => ({ id: world.spawn(Trail(list)), list: list as number[] }))
      for (let round = 0; round < 200; round++) {
        const changed = world.random.pick(lists)
        changed.list = Array.from({ length: world.random.int(0, round) }, () => world.random.int(-999, 999))
        world.set(changed.id, Trail(changed.list))
        const { values, start, length } = world.lists(Trail)
        for (const { id, list } of lists)
          expect(values.subarray(start[id], start[id] + length[id]).join()).toBe(list.join())
      }
    }))

  test('a list refuses numbers that do not fit', () =>
    inWorld({}, world => expect(() => world.spawn(Trail([1, 40_000]))).toThrow('Trail was given 40000')))
})

describe('resources', () => {
  const Bank = resource('Bank', { balance: 0, log: [] as string[] })

  test('each simulation changes its own copy, which a snapshot carries', async () => {
    const [box, other] = [await sandbox(), await sandbox()]
    box.act(world => world.resource(Bank).log.push('opened'))
    expect(other.world.resource(Bank).log).toEqual([])
    expect((await box.restored()).world.resource(Bank)).toEqual({ balance: 0, log: ['opened'] })
  })

  test('one object in two places is refused, since a restore would part them', async () => {
    const Pair = resource('Pair', { left: [0], right: [0] })
    const { act, sim } = await sandbox()
    act(world => Object.assign(world.resource(Pair), { left: world.resource(Pair).right }))
    expect(() => sim.snapshot()).toThrow('Pair holds one object in two places')
  })
})

describe('queries', () => {
  test('ids ascend whatever the order in which they joined', () =>
    inWorld({}, world => {
      const ids = Array.from({ length: 100 }, () => world.spawn(Health))
      for (const id of world.random.shuffled(ids)) if (id % 3 === 0) world.set(id, Awake)
      expect([...world.query(Awake, Health)]).toEqual(ids.filter(id => id % 3 === 0))
      expect([...world.query(not(Awake))]).toEqual(ids.filter(id => id % 3 !== 0))
      expect([...world.query()]).toEqual(ids)
    }))

  test('a system sees the members that it began with, while has and alive answer at once', async () => {
    const { act, world: view } = await sandbox()
    const old = act(world => world.spawn(Awake))
    const young = act(world => {
      world.despawn(old)
      const id = world.spawn(Awake)
      expect([...world.query(Awake)]).toEqual([old])
      expect([world.alive(old), world.has(old, Awake), world.has(id, Awake)]).toEqual([false, false, true])
      return id
    })
    expect([...view.query(Awake)]).toEqual([young])
  })

  test('a list is rebuilt only when its own members change', async () => {
    const { act, world: view } = await sandbox()
    act(world => world.spawn(Awake))
    const before = act(world => world.query(Awake))
    act(world => world.spawn(Health))
    expect(act(world => world.query(Awake))).toBe(before)
    act(world => world.spawn(Awake))
    expect([before.length, view.query(Awake).length]).toEqual([1, 2])
  })
})
