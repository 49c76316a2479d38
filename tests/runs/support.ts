import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import pg from 'pg'
import { openStore } from 'tickworld/node'
import { memoryStore, type RunStore } from 'tickworld/runs'
import { onTestFinished } from 'vitest'
import { folderWith } from '../cli/support.ts'

type Context = { skip(reason: string): never }

/** The database for tests. Skips the calling test when there is none; in CI that is a failure. */
export function postgresDatabase(context: Context): string {
  const url = process.env.TICKWORLD_POSTGRES
  if (url) return url
  if (process.env.CI) throw new Error('TICKWORLD_POSTGRES must be set in CI')
  return context.skip('needs PostgreSQL: set TICKWORLD_POSTGRES to the URL of a database (see docs/runs.md)')
}

export async function postgresQuery(url: string, sql: string) {
  const client = new pg.Client(url.split('#')[0])
  await client.connect()
  try {
    return (await client.query(sql)).rows
  } finally {
    await client.end()
  }
}

/** A location that is cleared away after the test. */
export function newPostgresRun(context: Context): string {
  const [url, name] = [postgresDatabase(context), randomUUID()]
  onTestFinished(async () => void (await postgresQuery(url, `DROP SCHEMA IF EXISTS "tickworld_${name}" CASCADE`)))
  return `${url}#${name}`
}

export function newFile(): string {
  return join(folderWith().path, 'a run #1?.db')
}

export async function opened(location: string): Promise<RunStore> {
  const store = await openStore(location)
  onTestFinished(() => store.close())
  return store
}

/** Each makes an empty place for a run. What it returns opens that place, as another process would. */
export const STORES: Record<string, (context: Context) => () => Promise<RunStore>> = {
  memory() {
    const store = memoryStore()
    return async () => store
  },
  SQLite() {
    const path = newFile()
    return () => opened(path)
  },
  PostgreSQL(context) {
    const url = newPostgresRun(context)
    return () => opened(url)
  },
}

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = []
  for await (const item of items) list.push(item)
  return list
}
