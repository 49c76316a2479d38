import fc from 'fast-check'
import { InputError, type Transaction, type World, type WorldView } from 'tickworld'
import { type Network, network, networkMemory } from 'tickworld/systems'
import { describe, expect, test } from 'vitest'
import { inWorld, sandbox } from '../support/worlds.ts'

const Friends = network('Friends')
const Follows = network('Follows', { directed: true })
const spawn = (world: World, count: number) => Array.from({ length: count }, () => world.spawn())

function visited(world: WorldView, kind: Network, ids: number[], direction?: 'in' | 'out') {
  const found: number[][] = []
  kind.of(world).forEach(ids, (...link) => found.push(link), direction)
  return found
}

describe.each([Friends, Follows])('$name', kind => {
  const CAPACITY = 7
  const IDS = Array.from({ length: CAPACITY }, (_, index) => index + 1)
  const id = fc.constantFrom(...IDS)
  const link = fc.tuple(id, id, fc.constantFrom(1, 1, 0, -2, 0.1))
  const change = fc.oneof(
    { weight: 4, arbitrary: fc.record({ type: fc.constant('link'), link }) },
    fc.record({ type: fc.constant('linkAll'), links: fc.array(link) }),
    fc.record({ type: fc.constantFrom('unlink', 'isolate', 'despawn', 'spawn'), link }),
    fc.record({ type: fc.constantFrom('unlink', 'isolate', 'despawn', 'spawn'), link }),
  )
  type Change = typeof change extends fc.Arbitrary<infer Value> ? Value : never
  /** Weights by `10 * from + to`. */
  type Model = Map<number, number>
  const keysOf = (from: number, to: number) => (kind.directed ? [10 * from + to] : [10 * from + to, 10 * to + from])

  function apply(world: Transaction, model: Model, change: Change) {
    const links = kind.of(world)
    const living = ([from, to]: number[]) => world.alive(from) && world.alive(to)
    const note = ([from, to, weight]: number[]) => keysOf(from, to).map(key => model.set(key, weight))
    if (change.type === 'linkAll') {
      const given = change.links.filter(living)
      const [from, to, weight] = [0, 1, 2].map(column => given.map(each => each[column]))
      links.linkAll({ from, to, weight })
      return given.map(note)
    }
    if (change.type === 'spawn') return trySpawn(world)
    if (!living(change.link)) return
    const [from, to, weight] = change.link
    if (change.type === 'link') return [links.link(from, to, weight), note(change.link)]
    if (change.type === 'unlink')
      return expect(links.unlink(from, to)).toBe(keysOf(from, to).map(key => model.delete(key))[0])
    if (change.type === 'isolate') links.isolate(from)
    else world.despawn(from)
    return IDS.map(other => [model.delete(10 * from + other), model.delete(10 * other + from)])
  }

  function trySpawn(world: Transaction) {
    try {
      return world.spawn()
    } catch (error) {
      return expect(String(error)).toMatch('full')
    }
  }

  function expectModel(world: WorldView, model: Model) {
    const links = kind.of(world)
    const living = IDS.filter(id => world.alive(id))
    const matrix = (weight: (from: number, to: number) => number | undefined) =>
      living.flatMap(from => living.map(to => [from, to, weight(from, to)])).filter(link => link[2] !== undefined)
    const outward = matrix((from, to) => model.get(10 * from + to))
    const inward = matrix((to, from) => model.get(10 * from + to))
    const once = outward.filter(([from = 0, to = 0]) => kind.directed || from <= to)
    const all = links.all()
    const ends = (list: typeof outward) => living.map(id => list.filter(link => link[0] === id).map(link => link[1]))
    const spread = (direction?: 'in') => {
      const totals = new Float64Array(CAPACITY + 1)
      links.spread(living, totals, 3, direction)
      return living.map(id => totals[id])
    }
    const arriving = (list: typeof outward) =>
      living.map(id => list.reduce((sum, [, to, weight = 0]) => (to === id ? sum + 3 * weight : sum), 0))
    expect({
      spread: [spread(), spread('in')],
      weights: matrix((from, to) => links.weight(from, to)),
      visits: [visited(world, kind, living), visited(world, kind, living, 'in')],
      neighbours: [living.map(id => links.neighbours(id)), living.map(id => links.neighbours(id, 'in'))],
      degrees: living.map(id => links.degree(id, 'in')),
      all: Array.from(all.from, (from, index) => [from, all.to[index], all.weight[index]]),
      count: links.count(),
    }).toEqual({
      spread: [arriving(outward), arriving(inward)],
      weights: outward,
      visits: [outward, inward],
      neighbours: [ends(outward), ends(inward)],
      degrees: ends(inward).map(list => list.length),
      all: once,
      count: once.length,
    })
  }

  test('any changes, rollbacks, despawns, reused ids and restores agree with a table of weights', async () => {
    const changes = fc.array(change, { maxLength: 6 })
    const tick = fc.record({ kept: changes, undone: changes, restore: fc.boolean() })
    const property = fc.asyncProperty(fc.array(tick, { minLength: 4, maxLength: 12 }), async ticks => {
      const plain = await sandbox({ capacity: CAPACITY })
      let box = await sandbox({ capacity: CAPACITY })
      const [model, plainModel] = [new Map(), new Map()]
      for (const each of [plain, box]) each.act(world => spawn(world, 5))
      for (const { kept, undone, restore } of ticks) {
        plain.act(world => kept.map(change => apply(world, plainModel, change)))
        box.act(world => {
          for (const change of kept) apply(world, model, change)
          const doomed = () => {
            const draft = new Map(model)
            for (const change of undone) apply(world, draft, change)
            expectModel(world, draft)
            throw new Error('undo it')
          }
          expect(() => world.transaction(doomed)).toThrow('undo it')
          expectModel(world, model)
        })
        if (restore) {
          const { sim } = box
          box = await box.restored()
          sim.dispose()
        }
        expectModel(box.world, model)
        expect(box.sim.hash()).toBe(plain.sim.hash())
      }
      for (const { sim } of [plain, box]) sim.dispose()
    })
    await fc.assert(property, { seed: 1, numRuns: 40 })
  })

  test("the next owner of an id has none of the last one's links", async () => {
    const { act, world } = await sandbox()
    act(world => spawn(world, 3).map(id => kind.of(world).link(1, id)))
    for (let reuse = 0; reuse < 300; reuse++) {
      act(world => world.despawn(2))
      act(world => kind.of(world).link(3, world.spawn()))
      expect([kind.of(world).neighbours(1), kind.of(world).neighbours(2, 'in')]).toEqual([[1, 3], [3]])
    }
  })

  test('one despawned by the running system has no links, and changes to it are dropped', () =>
    inWorld({}, world => {
      const links = kind.of(world)
      const [a, b, c] = spawn(world, 3)
      links.link(a, b)
      world.despawn(b)
      links.link(b, c)
      links.linkAll({ from: [c, a], to: [b, c] })
      links.isolate(b)
      expect([links.unlink(a, b), links.degree(b), links.neighbours(b, 'in')]).toEqual([false, 0, []])
      expect(visited(world, kind, [a, b])).toEqual([[a, c, 1]])
    }))

  test('a hub keeps 5,000 neighbours in order, and a visit goes in the order of its list', () =>
    inWorld({}, world => {
      const [hub, ...others] = spawn(world, 5001)
      const to = world.random.shuffled(others)
      kind.of(world).linkAll({ from: to.map(() => hub), to, weight: to })
      expect(kind.of(world).neighbours(hub)).toEqual(others)
      expect(visited(world, kind, to, 'in')).toEqual(to.map(id => [id, hub, id]))
    }))

  test('networkMemory is enough for a weighted network that grows link by link', async () => {
    const [count, links] = [120, kind.directed ? 120 * 120 : (120 * 121) / 2]
    const memory = 0.1 + networkMemory(links, { weighted: true }) / 2 ** 20
    const grow = (world: World) => {
      const ids = spawn(world, count)
      for (const from of ids) for (const to of ids) if (kind.directed || from <= to) kind.of(world).link(from, to, 2)
      return kind.of(world).count()
    }
    expect(await inWorld({ capacity: count, memory }, grow)).toBe(links)
    await expect(inWorld({ capacity: count, memory: 0.1 }, grow)).rejects.toThrow('raise its `memory` setting')
  })
})

test('a visit skips links that go with a despawn, may nest, and may not change the network', () =>
  inWorld({}, world => {
    const links = Friends.of(world)
    spawn(world, 5)
    links.linkAll({ from: [1, 1, 1, 2, 2], to: [2, 3, 4, 4, 5] })
    const seen: string[] = []
    links.forEach([1, 2], (id, other) => {
      seen.push(`${id}-${other} of ${visited(world, Friends, [id]).length}`)
      world.despawn(id === 1 ? 3 : other === 4 ? 2 : 3)
    })
    expect(seen).toEqual(['1-2 of 3', '1-4 of 2', '2-1 of 3', '2-4 of 3'])
    const changes = [
      () => links.link(1, 5),
      () => links.linkAll({ from: [1], to: [5] }),
      () => links.unlink(1, 4),
      () => links.isolate(1),
    ]
    for (const change of changes) expect(() => links.forEach([1], change)).toThrow('cannot change during its forEach')
    links.forEach([1], (id, other) => Follows.of(world).link(other, id))
    expect([links.unlink(1, 4), Follows.of(world).neighbours(4)]).toEqual([true, [1]])
  }))

test('bad ids, weights and columns are refused by name, and add nothing', () =>
  inWorld({}, world => {
    const links = Friends.of(world)
    const [a, b] = spawn(world, 2)
    const mistakes: [() => unknown, string][] = [
      [() => links.link(a, 9), 'there is no entity 9'],
      [() => links.neighbours(1.5), 'there is no entity 1.5'],
      [() => links.forEach([a, -1], () => {}), 'there is no entity -1'],
      [() => links.forEach(a as never, () => {}), 'expected a list of ids'],
      [() => links.spread([a], new Float32Array(2), 1), 'an f32 or f64 column, indexed by id'],
      [() => links.spread([a], new Int32Array(world.capacity + 1) as never, 1), 'an f32 or f64 column'],
      [() => links.spread([a], new Float32Array(world.capacity + 1), Number.NaN), 'the amount to spread is NaN'],
      [() => links.link(world.handle(a), b), 'that is a handle'],
      [() => links.link(a, b, Number.NaN), 'weighs NaN'],
      [() => links.linkAll({ from: [a, a], to: [b, 9] }), 'there is no entity 9'],
      [() => links.linkAll({ from: [a, a], to: [b, a], weight: [1, Infinity] }), 'weighs Infinity'],
      [() => links.linkAll({ from: [a, a], to: [b] }), 'have lengths 2, 1'],
      [() => links.degree(a, 'both' as never), "expected 'out' or 'in'"],
    ]
    for (const [mistake, message] of mistakes) {
      expect(mistake).toThrow(InputError)
      expect(mistake).toThrow(message)
    }
    expect(links.count()).toBe(0)
  }))

test('a watcher can read a network and leave no trace, but cannot change it', async () => {
  const { sim, act, world } = await sandbox()
  act(world => spawn(world, 2))
  const hash = sim.hash()
  expect(Friends.of(world).neighbours(1)).toEqual([])
  expect(() => Friends.of(world as World).link(1, 2)).toThrow('watching changes nothing')
  expect(sim.hash()).toBe(hash)
})

test('the hash covers who is linked, and how heavily', async () => {
  const hashes = new Set<string>()
  for (const [to, weight] of [
    [2, 1],
    [2, 0.5],
    [3, 1],
  ]) {
    const { sim, act } = await sandbox()
    act(world => Friends.of(world).link(spawn(world, 3)[0], to, weight))
    hashes.add(sim.hash())
  }
  expect(hashes.size).toBe(3)
})
