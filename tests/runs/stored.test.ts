// What the first release stored opens, whole, in this one. If a change breaks these, it needs a migration.

import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Libsql from 'libsql'
import { restoreSimulation } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { ledger } from 'tickworld/runs'
import { describe, expect, test } from 'vitest'
import { Journal } from '../../src/batch/journal.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { all, opened } from './support.ts'

function copied() {
  const folder = folderWith()
  cpSync(join(ROOT, 'tests/fixtures/v1'), folder.path, { recursive: true })
  return { ...folder, read: (name: string) => readFileSync(join(folder.path, name)) }
}

describe('a run of version 1', () => {
  test('is read with its inputs, events and metrics', async () => {
    const store = await opened(join(copied().path, 'cafe.run'))
    expect(await store.info()).toMatchObject({ world: 'cafe', seed: 7, tick: 40, ending: 'finished' })
    expect(await store.snapshotTicks()).toEqual([0, 20, 40])
    const actions = await all(ledger(store, { type: 'action' }))
    expect(actions.map(({ id, data }) => [id.tick, data.actor, data.action, data.outcome.status])).toEqual([
      [3, 'ann', 'refund', 'held'],
      [16, 'ann', 'go_to', 'started'],
      [21, 'olga', 'approve', 'done'],
      [21, 'ann', 'refund', 'done'],
    ])
  })

  test('replays, forks, and resumes with the input that was still to come', async () => {
    const { json } = copied()
    expect(await json('replay cafe.run')).toMatchObject({ verified: true, ticks: 40 })
    const fork = await json('fork cafe.run --at 10 --ticks 40 --record fork.run')
    expect(fork).toMatchObject({ code: 0, metrics: { till: 100 } })
    expect(await json('resume cafe.run --ticks 60')).toMatchObject({ code: 0, metrics: { till: 70, orders: 39 } })
    expect(await json('replay cafe.run')).toMatchObject({ verified: true, ticks: 60 })
  })

  test("keeps a model's calls and a scorecard, and replays with no model", async () => {
    const { json, tickworld, read } = copied()
    expect(await json('replay desk.run')).toMatchObject({ verified: true, ticks: 12 })
    expect(await json('fork desk.run --at 12 --ticks 12 --model rules --record again.run')).toMatchObject({
      metrics: { modelCalls: 3, fallbacks: 0 },
      scorecard: { score: 100, goals: [{ name: 'refunded', met: true }] },
    })
    expect((await tickworld('inspect desk.run calls')).stdout).toContain('clerk')
    expect((await tickworld('report desk.run --out desk.html')).code).toBe(0)
    expect(read('desk.html').toString()).toContain('refunded')
  })
})

test('a snapshot of version 1 restores, with its queued input, its hold and its walk', async () => {
  const { read } = copied()
  const sim = await restoreSimulation(parseWorldFile(read('cafe.yaml').toString()), read('cafe.snapshot'))
  const { law } = sim.world
  expect([sim.tick, sim.metrics(), law.holds().length]).toEqual([20, { orders: 5, till: 100 }, 1])
  sim.step(100)
  expect([sim.metrics().till, law.holds()]).toEqual([75, []])
  expect(law.observe('ann')).toMatchObject({
    endings: expect.arrayContaining([expect.objectContaining({ action: 'go_to', status: 'done' })]),
  })
})

test('an interrupted batch of version 1 keeps its trials, and is finished', async () => {
  const { json, read, path } = copied()
  // So that this Tickworld is never the one that began it.
  const journal = new Journal(join(path, 'sweep.journal'))
  expect(journal.notes.engines).toEqual([expect.stringMatching(/^0\.1\.0\+/)])
  journal.note({ engines: ['0.1.0+earlier'] })
  journal.close()
  const sweep = 'batch cafe.yaml --vary rush=0,0.5,1 --seeds 2 --ticks 600 --every 200 --workers 1'
  const { code, resumed, stderr } = await json(`${sweep} --out sweep.csv`)
  expect([code, resumed]).toEqual([0, 5])
  expect(stderr).toContain('finished trials are kept from Tickworld 0.1.0+earlier')
  expect(JSON.parse(read('sweep.csv.provenance.json').toString()).earlierEngines).toEqual(['0.1.0+earlier'])
  await json(`${sweep} --out fresh.csv`)
  expect(read('sweep.csv').toString()).toBe(read('fresh.csv').toString())
  expect(read('sweep.csv').toString()).toMatch(/^5,2,1,600,600,100,/m)
})

test.each([
  ['text that is not UTF-8', "UPDATE trials SET error = CAST(x'ff' AS TEXT)"],
  ['a note of another shape', "UPDATE notes SET json = '7' WHERE name = 'engines'"],
  ["another trial's rows", 'UPDATE pieces SET bytes = (SELECT max(bytes) FROM pieces)'],
  ['a trial with no rows', 'DELETE FROM pieces'],
])('a journal that has %s is refused', (_, damage) => {
  const path = join(copied().path, 'sweep.journal')
  const database = new Libsql(path)
  database.exec(damage)
  database.close()
  expect(() => new Journal(path)).toThrow(/sweep.journal is damaged/)
})
