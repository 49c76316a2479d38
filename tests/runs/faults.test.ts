// What can go wrong with a file or a database, and what a run holds afterwards.

import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import Libsql from 'libsql'
import { InputError } from 'tickworld'
import { listRuns, openStore } from 'tickworld/node'
import { ledger, memoryStore, record, replay, resume, StoreError, stateAt } from 'tickworld/runs'
import { describe, expect, test } from 'vitest'
import { SqlStore } from '../../src/node/stores/sql-store.ts'
import { SqliteFile } from '../../src/node/stores/sqlite.ts'
import { allRows } from '../../src/runs/store.ts'
import bank from './bank.ts'
import { all, newFile, newPostgresRun, opened, postgresDatabase, postgresQuery } from './support.ts'

const PAGE = 16_384
const inputs = [{ tick: 13, input: { type: 'deposit', coins: 5 } as const }]

async function recorded(location = newFile(), ticks = 40) {
  const store = await openStore(location)
  const recording = await record(bank, store, { ticks, inputs, every: { hashes: 5, snapshots: 10 } })
  await recording.run()
  await recording.close()
  await store.close()
  return location
}

function edit(path: string, sql: string) {
  const database = new Libsql(path)
  database.exec(sql)
  database.close()
}

/** Every way of using a run gives this complaint, and leaves the folder as it was. */
async function expectRefused(path: string, message: RegExp) {
  const [bytes, files] = [readFileSync(path), readdirSync(dirname(path))]
  const store = await opened(path)
  const uses = [
    () => store.info(),
    () => replay(bank, store),
    () => resume(bank, store),
    () => record(bank, store, { overwrite: true }),
  ]
  for (const use of uses) {
    const error = await use().catch(error => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toMatch(message)
  }
  expect(readFileSync(path).equals(bytes)).toBe(true)
  expect(readdirSync(dirname(path))).toEqual(files)
}

test.each([
  [{ tiks: 5 }, /unknown key of record's options "tiks".*did you mean "ticks"/],
  [{ every: { snapshot: 5 } }, /unknown key of every "snapshot".*did you mean "snapshots"/],
  [{ every: 5 }, /expected an object for every, but got 5/],
])('the options %j are refused, and leave no run behind', async (options, message) => {
  const location = newFile()
  await expect(record(bank, await opened(location), options as never)).rejects.toThrow(message)
  expect(existsSync(location)).toBe(false)
})

describe('a file', () => {
  test('is all that a finished run leaves, and one that never starts leaves nothing', async () => {
    const path = newFile()
    await expect(record(bank, await opened(path), { params: { savers: 0 } })).rejects.toThrow('there is no entity 1')
    expect(readdirSync(dirname(path))).toEqual([])
    await recorded(path)
    expect(readdirSync(dirname(path))).toHaveLength(1)
  })

  test('that is cut short anywhere is refused', async () => {
    const whole = readFileSync(await recorded())
    for (const length of [1, 15, 100, 5000, PAGE, whole.length / 2, whole.length - PAGE, whole.length - 1]) {
      const path = newFile()
      writeFileSync(path, whole.subarray(0, length))
      await expectRefused(path, length < 100 ? /is not a Tickworld run|cut short/ : /is damaged or cut short/)
    }
  })

  test("that is text, or another program's database, is refused", async () => {
    const [text, database] = [newFile(), newFile()]
    writeFileSync(text, 'my thesis\n'.repeat(500))
    edit(database, 'CREATE TABLE run (miles); INSERT INTO run VALUES (5)')
    for (const path of [text, database]) await expectRefused(path, /is not a Tickworld run, and is left as it is/)
  })

  test('from a newer Tickworld is refused, whatever else has changed in it', async () => {
    const path = await recorded()
    edit(path, 'UPDATE run SET format = 2; DROP TABLE progress')
    await expectRefused(path, /has format version 2; this Tickworld reads 1, so it needs a newer Tickworld/)
    expect(await listRuns(dirname(path))).toEqual([{ location: path, problem: expect.stringContaining('version 2') }])
  })

  test('with other hashes can be read, but not run', async () => {
    const path = await recorded()
    edit(path, "UPDATE run SET header = json_set(header, '$.hashAlgorithm', 'next')")
    const store = await opened(path)
    expect((await stateAt(store, 20)).resources.Vault).toMatchObject({ coins: 5 })
    await expect(replay(bank, store)).rejects.toThrow('is hashed with next')
  })

  test('with any one page wiped gives the right answer or says that it is damaged', async () => {
    const whole = readFileSync(await recorded(newFile(), 200))
    const outcomes = new Set()
    for (let start = PAGE; start < whole.length; start += PAGE) {
      const path = newFile()
      writeFileSync(path, Buffer.from(whole).fill(0, start, start + PAGE))
      const result = await replay(bank, await opened(path)).catch(error => error)
      outcomes.add(result instanceof InputError ? result.message.replace(path, '') : result.verified || result)
    }
    outcomes.delete(true)
    expect([...outcomes]).toEqual([' is damaged or cut short, and is left as it is'])
  })

  test('on a full disk fails the run, answers no input that it lacks, and resumes once there is room', async () => {
    const path = newFile()
    const file = new SqliteFile(path)
    const recording = await record(bank, new SqlStore(file), { ticks: 500 })
    const [[pages]] = await file.query('PRAGMA page_count')
    await file.query(`PRAGMA max_page_count = ${Number(pages) + 3}`)
    const deposit = (tick: number) => ({ type: 'deposit', coins: tick, memo: 'x'.repeat(1000) }) as const
    const answers: Promise<unknown>[] = []
    recording.listen({ beforeTick: tick => void answers.push(recording.submit(deposit(tick)).catch(error => error)) })
    const error = await recording.run().catch(error => error)
    await recording.close()

    const stored = answers.length - 1
    expect(stored).toBeGreaterThan(5)
    expect(error).toBeInstanceOf(StoreError)
    expect(error.message).toBe(`cannot write ${path}: the disk is full; the run is whole up to tick ${stored}`)
    expect((await Promise.all(answers)).findIndex(answer => answer instanceof Error)).toBe(stored)
    const store = await opened(path)
    expect(await allRows(store, 'inputs')).toHaveLength(stored)

    const sent = Array.from({ length: stored }, (_, index) => ({ tick: index + 1, input: deposit(index + 1) }))
    const runs = [await resume(bank, store), await record(bank, memoryStore(), { ticks: 500, inputs: sent })]
    for (const run of runs) await run.run().then(() => run.close())
    expect(runs[0].simulation.hash()).toBe(runs[1].simulation.hash())
  })

  test('has one writer by any name, and even if its lock is deleted', async () => {
    const path = await recorded()
    const first = await resume(bank, await opened(path), { ticks: 60 })
    symlinkSync(path, `${path}.link`)
    await expect(resume(bank, await opened(`${path}.link`))).rejects.toThrow('is being recorded already')
    rmSync(`${path}-lock`)
    const second = await resume(bank, await opened(path))
    await first.run({ ticks: 3 })
    await expect(second.run({ ticks: 5 })).rejects.toThrow('is being recorded already')
    await second.close()
    await first.close()
    expect(await replay(bank, await opened(path))).toMatchObject({ ticks: 43, verified: true })
    expect(existsSync(`${path}-lock`)).toBe(false)
  })

  test('that has the name of a lock is not taken for one', async () => {
    const path = newFile()
    await recorded(`${path}-lock`)
    await expect(record(bank, await opened(path))).rejects.toThrow('another file has the name of its lock')
    expect((await replay(bank, await opened(`${path}-lock`))).verified).toBe(true)
  })

  test('that is overwritten keeps nothing of the run before', async () => {
    const path = await recorded(newFile(), 1000)
    const recording = await record(bank, await opened(path), { overwrite: true })
    await recording.close()
    expect(statSync(path).size).toBeLessThanOrEqual(statSync(await recorded()).size)
  })

  test('holds a batch in little more than the bytes of its columns', async () => {
    const path = newFile()
    const recording = await record(bank, await opened(path), { ticks: 1, params: { savers: 9000 } })
    await recording.run()
    await recording.close()
    const [{ data }] = await all(ledger(await opened(path), { type: 'lucky' }))
    const [[bytes]] = await new SqliteFile(path).query("SELECT length(batch) FROM events WHERE type = 'lucky'")
    expect(data.entity.length).toBeGreaterThan(1000)
    expect(bytes).toBeLessThan(data.entity.length * (8 + 1 + 4) + 50)
  })
})

describe('replay names what was tampered with', () => {
  const coins = `'"coins":5', '"coins":500'`
  test.each([
    [
      `UPDATE inputs SET input = replace(input, ${coins})`,
      'input 13:0 (deposit) differs: data.coins is 5 in the recording, but 500 in the replay',
    ],
    ['DELETE FROM inputs', 'input 13:0 (deposit) is only in the recording'],
    ['UPDATE inputs SET tick = 12', 'input 12:0 (deposit) is only in the replay'],
    [`UPDATE inputs SET input = replace(input, 'coins', 'coin')`, 'input 13:0 is no longer accepted'],
    [`UPDATE events SET data = replace(data, ${coins}) WHERE type = 'matured'`, 'event 16:0 (matured) differs'],
    [
      `UPDATE inputs SET input = replace(input, ${coins}); UPDATE events SET data = replace(data, ${coins})`,
      'the state differs at tick 15, in resource Vault; it last agreed at tick 10',
    ],
    ["UPDATE run SET header = json_set(header, '$.seed', 2)", 'event 1:0 (lucky) differs'],
    [
      'UPDATE snapshots SET snapshot = substr(snapshot, 1, 99) WHERE tick = 20',
      'at tick 20, this is not a whole Tickworld snapshot',
    ],
  ])('%s', async (sql, message) => {
    const path = await recorded()
    edit(path, sql)
    const { verified, divergence } = await replay(bank, await opened(path))
    expect([verified, divergence.message]).toEqual([false, expect.stringContaining(message)])
  })

  test('a row that is no longer JSON', async () => {
    const path = await recorded()
    edit(path, "UPDATE inputs SET input = '{'")
    await expect(replay(bank, await opened(path))).rejects.toThrow(
      'is damaged: a row of inputs at tick 13 cannot be read',
    )
  })
})

describe('PostgreSQL', () => {
  test.each([
    'postgres://me:123/hunter2@127.0.0.1/db',
    'postgres://me:123#hunter2@127.0.0.1/db',
    'postgres://me:123?hunter2@127.0.0.1/db',
    'postgres://me:hunter2@127.0.0.1:port/db',
    'postgres://me:hunter2@127.0.0.1/db#a"b',
    'postgres:/me:hunter2@127.0.0.1/db',
    'postgress://me:hunter2@127.0.0.1/db',
  ])('%s is refused before any connection, with no word of the password', async url => {
    const error = await openStore(url).catch(error => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.stack).not.toContain('hunter2')
  })

  test('a password that fails is not repeated', async context => {
    const url = new URL(postgresDatabase(context))
    Object.assign(url, { username: 'nobody', password: 'hunter2', search: '?password=hunter2' })
    const error = await openStore(url.href).catch(error => error)
    expect(error).toBeInstanceOf(StoreError)
    expect(error.message).toMatch(/^cannot connect to postgres(ql)?:\/\/nobody@/)
    expect(error.stack).not.toContain('hunter2')
  })

  test('runs are listed by name, and a newer one is refused', async context => {
    const [url, newer] = [await recorded(newPostgresRun(context)), await recorded(newPostgresRun(context))]
    await postgresQuery(url, `UPDATE "tickworld_${newer.split('#')[1]}".run SET format = 2`)
    const listed = await listRuns(postgresDatabase(context))
    const entry = (url: string) => listed.find(({ location }) => location.endsWith(url.split('#')[1]))
    expect(entry(url)).toMatchObject({ info: { world: 'bank', tick: 40 } })
    expect(entry(newer)).toMatchObject({ problem: expect.stringContaining('needs a newer Tickworld') })
    expect(new URL(entry(url).location).password).toBe('')
  })

  test("a schema that holds someone else's tables is left alone", async context => {
    const url = newPostgresRun(context)
    const schema = `"tickworld_${url.split('#')[1]}"`
    await postgresQuery(url, `CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.events AS SELECT 1 AS party`)
    await expect(record(bank, await opened(url), { overwrite: true })).rejects.toThrow('is not a Tickworld run')
    expect(await postgresQuery(url, `SELECT * FROM ${schema}.events`)).toEqual([{ party: 1 }])
  })

  test('a lost connection fails the run, which can then be resumed', async context => {
    const [database, name] = newPostgresRun(context).split('#')
    const url = new URL(`${database}#${name}`)
    url.searchParams.set('application_name', name)
    const recording = await record(bank, await opened(url.href))
    await recording.run({ ticks: 10 })
    await postgresQuery(
      database,
      `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '${name}'`,
    )
    await expect(recording.run()).rejects.toThrow(/cannot write postgres.*the run is whole up to tick 10/)
    await recording.close()
    const resumed = await resume(bank, await opened(url.href))
    expect(await resumed.run()).toMatchObject({ ticks: 30, ending: 'finished' })
  })
})
