import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import seedrandom from 'seedrandom'
import { ledger, memoryStore, record, resume } from 'tickworld/runs'
import { beforeAll, expect, test, vi } from 'vitest'
import { SqlStore } from '../../src/node/stores/sql-store.ts'
import { SqliteFile } from '../../src/node/stores/sqlite.ts'
import { allRows } from '../../src/runs/store.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { all, newFile, newPostgresRun, opened } from './support.ts'
import { OPTIONS, sendInputs, TICKS, watchedBank } from './victim.ts'

const { path } = folderWith()
const program = join(path, 'victim.mjs')
let unbroken: { hash: string; events: string }

async function finish(recording) {
  sendInputs(recording)
  await recording.run()
  await recording.close()
  return recording.simulation.hash()
}

const eventsOf = async store => JSON.stringify(await all(ledger(store)))

beforeAll(async () => {
  symlinkSync(join(ROOT, 'node_modules'), join(path, 'node_modules'), 'junction')
  // One file starts several times faster than the package's many.
  const stdin = {
    contents: "import { main } from './victim.ts'; main(process.argv[2])",
    resolveDir: import.meta.dirname,
  }
  await build({ stdin, outfile: program, bundle: true, platform: 'node', format: 'esm', external: ['libsql', 'pg'] })
  const store = memoryStore()
  const world = watchedBank(() => {})
  unbroken = { hash: await finish(await record(world, store, OPTIONS)), events: await eventsOf(store) }
}, 60_000)

/** Kills the recording some microseconds after it begins a tick, and gives all that it said. */
async function killed(location: string, tick: number, micros: number) {
  const child = spawn(process.execPath, [program, location], { stdio: ['pipe', 'pipe', 'inherit'] })
  let said = ''
  child.stdout.on('data', text => {
    said += text
    if (child.killed || !said.includes(`ran ${tick}\n`)) return
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, micros / 1000)
    child.kill('SIGKILL')
  })
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
  const words = (first: string) => Array.from(said.matchAll(new RegExp(`${first} (.*)\n`, 'g')), ([, word]) => word)
  return { reached: Number(words('ran').at(-1)), answered: words('answered') }
}

/** Gives the tick at which the recording died, and whether that was in the middle of a commit. */
async function killAndResume(location: string, tick: number, micros: number) {
  const { reached, answered } = await killed(location, tick, micros)
  const midCommit = existsSync(`${location}-journal`)
  // Most of a run's time is spent waiting for the disk, which matters only to the one that is killed.
  const store = location.startsWith('postgres')
    ? await opened(location)
    : new SqlStore(new SqliteFile(location, { durable: false }))
  // A server takes a moment to notice that its client is dead.
  const writer = await vi.waitFor(() => store.lock(), { timeout: 10_000 })
  await writer.release()

  const repeated: number[] = []
  const world = watchedBank(tick => tick <= reached && repeated.push(tick))
  if (writer.existing) {
    const stored = (await allRows(store, 'inputs')).map(({ input }) => input.memo)
    expect(answered.filter(memo => !stored.includes(memo))).toEqual([])
  } else {
    expect({ reached, answered }).toEqual({ reached: 0, answered: [] })
  }
  const hash = await finish(await (writer.existing ? resume(world, store) : record(world, store, OPTIONS)))
  expect(hash).toBe(unbroken.hash)
  expect(await eventsOf(store)).toBe(unbroken.events)
  expect(repeated.length).toBeLessThanOrEqual(OPTIONS.every.snapshots)
  await store.close()
  return { reached, midCommit }
}

test.for([
  ['SQLite', 50, newFile],
  ['PostgreSQL', 8, newPostgresRun],
] as const)(
  'a recording in %s that is killed at %i moments resumes to the same hash, with every answered input',
  { timeout: 300_000 },
  async ([name, kills, place], context) => {
    const random = seedrandom(name)
    const deaths = []
    for (let kill = 0; kill < kills; kill++) {
      // Some fall while the run is being created, and some while it is being closed.
      const tick = Math.min(TICKS, Math.max(0, Math.floor(random() * (TICKS + 8)) - 6))
      deaths.push(await killAndResume(place(context), tick, random() * (tick === 0 ? 80_000 : 4000)))
    }
    expect(new Set(deaths.map(({ reached }) => reached)).size).toBeGreaterThan(kills / 4)
    await context.annotate(`${deaths.filter(({ midCommit }) => midCommit).length} left a journal to roll back`)
  },
)
