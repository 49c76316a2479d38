import { defineWorld, event, system } from 'tickworld'
import { fork, memoryStore, type RunStore, record, replay, resume, simulationAt } from 'tickworld/runs'
import { expect, test } from 'vitest'
import * as z from 'zod'

const Rang = event('rang', z.null())
/** Its metric reads events, so a snapshot has to keep the verdict of a condition on it. */
const bell = defineWorld({
  name: 'bell',
  systems: [system('ring', world => void (world.tick === 5 && world.emit(Rang, null)))],
  metrics: { rings: world => world.events(Rang).length },
})

async function endOf(starting: ReturnType<typeof resume<typeof bell>>) {
  const recording = await starting
  await recording.run()
  const { tick } = recording.simulation
  await recording.close()
  return tick
}

async function forked(parent: RunStore, options: Parameters<typeof fork<typeof bell>>[3]) {
  const store = memoryStore()
  return { store, end: await endOf(fork(bell, parent, store, options)) }
}

async function stoppedBy(stop: string) {
  const store = memoryStore()
  expect(await endOf(record(bell, store, { ticks: 12, stop }))).toBe(5)
  return store
}

test.each(['clock.tick >= 5', 'state.rings > 0'])('a fork with no stop goes on past %s', async condition => {
  const parent = await stoppedBy(condition)
  expect((await forked(parent, { at: 5 })).end).toBe(5)
  const { store, end } = await forked(parent, { at: 5, stop: false })
  expect([end, (await store.info()).stop]).toEqual([12, undefined])
  expect((await simulationAt(bell, store, 8)).tick).toBe(8)
  expect(await endOf(resume(bell, store, { ticks: 14 }))).toBe(14)
  expect(await replay(bell, store)).toMatchObject({ verified: true, ticks: 14 })
})

test("a fork's own stop is kept, and is not tried on the history that it shares", async () => {
  const { store, end } = await forked(await stoppedBy('clock.tick >= 5'), { at: 5, stop: 'clock.tick in [2, 9]' })
  expect(end).toBe(9)
  expect((await simulationAt(bell, store, 4)).tick).toBe(4)
  expect([(await forked(store, { at: 1 })).end, (await forked(store, { at: 3 })).end]).toEqual([2, 9])
})

test("a fork's stop that is no condition is refused, and nothing is recorded", async () => {
  const store = memoryStore()
  const forking = fork(bell, await stoppedBy('clock.tick >= 5'), store, { at: 5, stop: 'state.rings' })
  await expect(forking).rejects.toThrow('expected true or false')
  await expect(store.info()).rejects.toThrow()
})
