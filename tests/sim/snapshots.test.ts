import { decode } from '@msgpack/msgpack'
import {
  arena,
  component,
  createSimulation,
  defineWorld,
  document,
  event,
  grid,
  layer,
  resource,
  restoreSimulation,
  system,
  tag,
  type WorldDefinition,
} from 'tickworld'
import { wolfSheep } from 'tickworld/worlds'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { sandbox } from '../support/worlds.ts'

const Wealth = component('Wealth', { coins: 'u8' })

async function meadow(capacity?: number) {
  const sim = await createSimulation(wolfSheep, { params: { size: 12, sheep: 30, wolves: 6 }, capacity })
  sim.step(15)
  return sim
}

describe('snapshots', () => {
  test('a restore into a larger capacity has the same future, queued inputs included', async () => {
    const sim = await meadow()
    sim.input({ type: 'wall', x: 3, y: 4, solid: true })
    const restored = await restoreSimulation(wolfSheep, sim.snapshot(), { capacity: 50_000 })
    expect(restored.world.capacity).toBe(50_000)
    for (let tick = 0; tick < 20; tick++) {
      expect(restored.hashes()).toEqual(sim.hashes())
      for (const each of [sim, restored]) each.step()
    }
    expect(restored.world.grid.isWall(3, 4)).toBe(true)
  })

  test('a world restores into the memory that it ran in', async () => {
    const Depth = layer('Depth', 'f64')
    const setup = world => world.layer(Depth).fill(2)
    const sea = defineWorld({ name: 'sea', space: grid({ width: 500 }), memory: 5, components: [Depth], setup })
    const restored = await restoreSimulation(sea, (await createSimulation(sea)).snapshot())
    expect(restored.world.layer(Depth).at(-1)).toBe(2)
  })

  test('a restored simulation gives the same bytes again, and does not lean on them', async () => {
    const sim = await meadow()
    const bytes = sim.snapshot()
    const restored = await restoreSimulation(wolfSheep, bytes)
    bytes.fill(0)
    expect(restored.snapshot()).toEqual(sim.snapshot())
  })

  test('capacity leaves no trace in the hash, but too little is refused', async () => {
    const sim = await meadow(1000)
    expect((await meadow(4097)).hash()).toBe(sim.hash())
    await expect(restoreSimulation(wolfSheep, sim.snapshot(), { capacity: 5 })).rejects.toThrow('needs a `capacity` of')
  })

  test('a snapshot is MessagePack that names its components and fields', async () => {
    const { act, sim } = await sandbox()
    act(world => world.spawn(Wealth({ coins: 7 })))
    const saved = { version: 1, shape: { fields: { coins: 'u8' } }, values: { coins: Uint8Array.of(7) } }
    expect(decode(sim.snapshot())).toMatchObject({ world: 'test', state: { tick: 1, components: [['Wealth', saved]] } })
  })

  test('a snapshot that is cut short, damaged or of another world is refused', async () => {
    const bytes = (await meadow()).snapshot()
    const damaged = bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 1 : byte))
    await expect(restoreSimulation(wolfSheep, bytes.subarray(0, 200))).rejects.toThrow('not a whole Tickworld snapshot')
    await expect(restoreSimulation(wolfSheep, Uint8Array.of(1))).rejects.toThrow('not a Tickworld snapshot')
    await expect(restoreSimulation(wolfSheep, damaged)).rejects.toThrow('checksum does not match')
    await expect(restoreSimulation(defineWorld({ name: 'other' }), bytes)).rejects.toThrow(
      'of wolf-sheep, not of other',
    )
    const resized = { ...wolfSheep, space: grid({ width: 9, height: 16 }) }
    await expect(restoreSimulation(resized, bytes)).rejects.toThrow('has a 12x12 grid, but the world has a 9x16 grid')
  })

  test('a stop that rested on an event survives a restore', async () => {
    const Bell = event('bell', z.null())
    const school = defineWorld({
      name: 'school',
      systems: [system('ring', world => world.emit(Bell, null), { every: 3 })],
      stop: world => world.events(Bell).length > 0,
    })
    const sim = await createSimulation(school)
    expect(sim.step(10)).toBe(3)
    expect((await restoreSimulation(school, sim.snapshot())).step(10)).toBe(0)
  })
})

describe('the hash', () => {
  test('it names the one part that differs', async () => {
    const [a, b] = [await sandbox(), await sandbox()]
    a.act(world => world.spawn(Wealth({ coins: 1 }), tag('Same')))
    b.act(world => world.spawn(tag('Same'), Wealth({ coins: 2 })))
    const theirs = b.sim.hashes()
    expect(Object.entries(a.sim.hashes()).flatMap(([name, hash]) => (hash === theirs[name] ? [] : name))).toEqual([
      'component Wealth',
    ])
    expect(a.sim.hash()).not.toBe(b.sim.hash())
  })

  test("a document's cached hash goes when it is replaced", async () => {
    const Name = document('Name', z.string())
    const { act, sim } = await sandbox()
    const id = act(world => world.spawn())
    const hashes = ['Ann', 'Bo', 'Ann'].map(name => {
      act(world => world.set(id, Name(name)))
      return sim.hashes()['component Name']
    })
    expect(hashes.map(hash => hash === hashes[0])).toEqual([true, false, true])
  })
})

describe('migration', () => {
  async function restoreOld(components: WorldDefinition['components']) {
    const { act, sim } = await sandbox({ space: grid({ width: 2, height: 2 }) })
    act(world => {
      world.spawn(Wealth({ coins: 3 }), document('Name', z.string())('Ann'), arena('Trail', 'u8')([1, 2]))
      world.resource(resource('Bank', { coins: 0 })).coins = 5
      world.setLayer(layer('Scent', 'u8'), 0, 0, 1)
    })
    const later = defineWorld({ name: 'test', space: grid({ width: 2, height: 2 }), components })
    return (await restoreSimulation(later, sim.snapshot())).world
  }

  test('each kind of component, and a resource, is brought up to date', async () => {
    const version = 2
    const Cents = component(
      'Wealth',
      { cents: 'u32' },
      { version, migrate: (old: { coins: number }) => ({ cents: 100 * old.coins }) },
    )
    const Name = document('Name', z.object({ first: z.string() }), { version, migrate: (first: string) => ({ first }) })
    const Trail = arena('Trail', 'f32', { version, migrate: (old: Uint8Array) => Array.from(old, step => step / 2) })
    const Bank = resource(
      'Bank',
      { cents: 0 },
      { version, migrate: (old: { coins: number }) => ({ cents: 100 * old.coins }) },
    )
    const world = await restoreOld([Cents, Name, Trail, Bank])
    expect([world.get(1, Cents), world.get(1, Name), world.get(1, Trail), world.resource(Bank)]).toEqual([
      { cents: 300 },
      { first: 'Ann' },
      Float32Array.of(0.5, 1),
      { cents: 500 },
    ])
  })

  test('a change with no migration is refused, whether or not the world lists it', async () => {
    const Wider = component('Wealth', { coins: 'u32' })
    await expect(restoreOld([Wider])).rejects.toThrow('give it a higher `version` and a `migrate`')
    const world = await restoreOld([])
    expect(() => world.query(Wider)).toThrow("list it in the world's `components`")
    expect(() => world.resource(resource('Bank', {}, { version: 2 }))).toThrow('holds version 1 of Bank')
    expect(() => world.layer(layer('Scent', 'f32'))).toThrow('holds layer Scent as u8')
  })
})
