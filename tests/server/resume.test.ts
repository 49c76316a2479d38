import { memoryStore, replay } from 'tickworld/runs'
import { expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { desk, Notes, served } from '../client/support.ts'
import { eventually } from '../support/waiting.ts'

/** A run that broke off at tick 4, with a clerk who has had a message and a guest who came by invitation. */
async function broken() {
  const store = memoryStore()
  const { server, client } = await served(desk, { record: { store } })
  const ann = await (await client()).join({ name: 'ann' })
  await (await client({ token: server.invite({ role: 'guest' }) })).join({ name: 'gus' })
  await ann.act('note', { what: 'before' })
  await ann.act('send', { to: 'gus', text: 'Still there?' })
  await server.close()
  return store
}

test('a run that is served again gives its agents back by name, and replays whole', async () => {
  const store = await broken()
  const { server, client } = await served(desk, { resume: store })
  const ann = await (await client()).join({ name: 'ann' })
  expect(server.status.tick).toBe(4)
  await expect((await client()).join({ name: 'ann' })).rejects.toThrow('already driven')
  await expect((await client()).join({ name: 'gus' })).rejects.toThrow('a role that this joiner may not take')
  const gus = await (await client({ token: server.invite({ name: 'gus' }) })).join()
  expect((await gus.observe()).messages).toMatchObject([{ text: 'Still there?' }])
  await ann.act('note', { what: 'after' })
  expect(server.simulation.world.resource(Notes).all).toEqual(['ann before', 'ann after'])
  await expect(server.operate({ command: 'reset' })).rejects.toThrow('being recorded')
  await server.close()
  expect(await replay(desk, store)).toMatchObject({ verified: true, ticks: 5 })
})

test('a newcomer is not given the name, and so the spending, of one who left before the run was served again', async () => {
  const store = memoryStore()
  const before = await served(desk, { record: { store } })
  const first = await (await before.client()).join()
  await first.leave()
  await before.server.close()
  const second = await (await (await served(desk, { resume: store })).client()).join()
  expect([first.name, second.name]).toEqual(['agent-1', 'agent-2'])
})

test('those who do not come back leave, and the last tick counts from the start of the run', async () => {
  const { server } = await served(desk, { resume: await broken(), ticks: 7, limits: { lingerMs: 0 } })
  await eventually(() => expect(server.simulation.world.law.actors()).toEqual([]))
  await server.operate({ command: 'step', ticks: 10 })
  expect(server.status).toMatchObject({ tick: 7, ended: true })
})

test('what sets up a new run is refused, and so is a run that has no ticks left', async () => {
  await expect(served(desk, { resume: await broken(), seed: 2 })).rejects.toThrow('seed is for a new run')
  const { tickworld } = folderWith()
  await tickworld('run chat --ticks 2 --record a.run')
  for (const [line, message] of [
    ['serve --port 0', 'name a world to serve, or a run with --resume'],
    ['serve --port 0 --resume a.run --seed 2', "cannot be used with option '--seed"],
    ['serve --port 0 --resume a.run', 'has reached its last tick, 2'],
    ['serve workshop --port 0 --resume a.run', 'is a run of chat, not of workshop'],
  ])
    expect(await tickworld(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})
