import { component, defineWorld, grid, system } from 'tickworld'
import { Contacts, physics, timer } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import { expect, test } from 'vitest'
import { sandbox } from '../support/worlds.ts'

const Fuse = component('Fuse', { left: 'u8' }, { drivenBy: 'burning()' })
const WARNING = 'Fuse is used, but burning() is not among the systems'

test('a component without its system is warned of once an entity has had it, even one that is gone', async () => {
  const { sim, act } = await sandbox({ components: [Fuse] })
  act(world => world.query(Fuse))
  expect(sim.warnings()).toEqual([])
  const id = act(world => world.spawn(Fuse))
  act(world => world.despawn(id))
  expect(sim.warnings()).toEqual([WARNING])
})

test('any system that lists the component drives it', async () => {
  const { sim, act } = await sandbox({ systems: [system('mine', () => {}, { components: [Fuse] })] })
  act(world => world.spawn(Fuse))
  expect(sim.warnings()).toEqual([])
})

test('a timer that nothing rings is warned of', async () => {
  const recovery = timer('recovery')
  for (const systems of [[], [recovery.whenDue(() => {})]]) {
    const { sim, act } = await sandbox({ systems })
    act(world => recovery.start(world, world.spawn(), 5))
    const forgotten = "recovery is used, but that timer's whenDue(rule) is not among the systems"
    expect(sim.warnings()).toEqual(systems.length > 0 ? [] : [forgotten])
  }
})

test('the check passes such a world, with a warning', async () => {
  const report = await checkWorld(defineWorld({ name: 'test', ticks: 2, setup: world => world.spawn(Fuse) }))
  expect(report).toMatchObject({ ok: true, warnings: [{ code: 'missing-system', message: WARNING }] })
})

test('reading contacts is an error unless physics was asked for them, even before its first tick', async () => {
  const space = grid({ width: 2, height: 2 })
  for (const systems of [[], [physics()]]) {
    const { world } = await sandbox({ space, systems })
    expect(() => world.events(Contacts)).toThrow(
      'physics.contacts events are read, but physics({ contacts: true }) is not among the systems',
    )
  }
  expect((await sandbox({ space, systems: [physics({ contacts: true })] })).world.events(Contacts)).toEqual([])
})
