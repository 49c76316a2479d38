// A database's driver is loaded only when a run is in one.

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { RunInfo } from '../../runs/format.ts'
import type { RunStore } from '../../runs/store.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { reasonOf } from '../file-errors.ts'
import { type PostgresUrl, postgresUrl } from './postgres-url.ts'
import { SqlStore } from './sql-store.ts'
import { looksLikeRun } from './sqlite-header.ts'

/** A run, or why it cannot be read. */
export type ListedRun = { readonly location: string } & ({ readonly info: RunInfo } | { readonly problem: string })

async function postgresStore(url: PostgresUrl): Promise<RunStore> {
  return new SqlStore(await (await import('./postgres.ts')).PostgresSchema.open(url))
}

async function fileStore(path: string): Promise<RunStore> {
  if (path === '') throw new InputError('a run needs a name; expected a file, or a postgres:// URL')
  return new SqlStore(new (await import('./sqlite.ts')).SqliteFile(path))
}

/** The store at an SQLite file's path, or at `postgres://HOST/DATABASE#RUN`. Nothing is made until a run is recorded. */
export async function openStore(location: string): Promise<RunStore> {
  const url = postgresUrl(location)
  return url ? postgresStore(url) : fileStore(location)
}

function runFiles(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map(name => join(folder, name))
      .filter(looksLikeRun)
  } catch (error) {
    throw new InputError(`cannot list ${folder}: ${reasonOf(error)}`)
  }
}

/** The runs in a folder, or in a PostgreSQL database, by name. */
export async function listRuns(place: string): Promise<ListedRun[]> {
  const url = postgresUrl(place)
  const names = url ? await (await import('./postgres.ts')).postgresRuns(url) : runFiles(place)
  const runs: ListedRun[] = []
  for (const name of names) {
    const store = await (url ? postgresStore({ ...url, run: name }) : fileStore(name))
    try {
      runs.push({ location: store.location, info: await store.info() })
    } catch (error) {
      runs.push({ location: store.location, problem: messageOf(error) })
    } finally {
      await store.close()
    }
  }
  return runs
}
