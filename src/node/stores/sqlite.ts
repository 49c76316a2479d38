// A run as one SQLite file. It uses a rollback journal and not a write-ahead log: the file is then whole by itself
// after every commit, works on a network drive, and takes a large snapshot in one write instead of two.

import { mkdirSync, realpathSync, rmSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { alreadyLocked, StoreError } from '../../runs/store.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { reasonOf } from '../file-errors.ts'
import type { Database, Statement, Value } from './database.ts'
import { CODES, codeOf, SqliteConnection } from './sqlite-connection.ts'
import { APPLICATION_ID } from './sqlite-header.ts'

/** How long to wait for another program that is reading or writing the file. */
const BUSY_MS = 60_000
/** Large pages suit snapshots, and small ones a commit of a few rows. */
const PAGE_BYTES = 16_384

export class SqliteFile implements Database {
  readonly location: string
  readonly blob = 'BLOB'
  readonly #path: string
  readonly #durable: boolean
  #connection: SqliteConnection | undefined

  /** A file that is not `durable` is never synchronised, which suits one that need not outlast its process. */
  constructor(path: string, { durable = true } = {}) {
    this.#durable = durable
    this.location = path
    this.#path = resolve(path)
  }

  async holdsRun(): Promise<boolean> {
    const stats = this.#stats()
    if (stats && !stats.isFile()) throw new InputError(`${this.location} is not a file; expected a run`)
    if (!stats?.size) return false
    const { id, pageBytes, size } = this.#header()
    if (size === 0) return false
    if (id !== APPLICATION_ID) throw this.#foreign()
    // SQLite notices missing pages, but would fill a partial one with zeros.
    if (size % pageBytes !== 0) throw this.#damaged()
    return true
  }

  async prepare(): Promise<Statement[]> {
    // With no vacuuming, an overwritten run would stay in the file's free pages.
    return [{ sql: 'PRAGMA auto_vacuum = FULL' }, { sql: `PRAGMA application_id = ${APPLICATION_ID}` }]
  }

  async query(sql: string, values: readonly Value[] = []): Promise<Value[][]> {
    try {
      return this.#open().rows(sql, values)
    } catch (error) {
      throw this.#explained(error, 'read')
    }
  }

  /** With no pause between statements, in which another connection of this process could wait on this one for ever. */
  async execute(statements: readonly Statement[]): Promise<void> {
    for (const { sql, values, unchanged } of statements) {
      let changes = 1
      try {
        if (values) changes = this.#open().run(sql, values)
        else this.#open().exec(sql)
      } catch (error) {
        throw this.#explained(error, 'write')
      }
      if (unchanged && changes === 0) throw unchanged()
    }
  }

  /** An exclusive transaction on an empty file beside the run, which the system ends when the process does. */
  async lock(): Promise<() => Promise<void>> {
    const isNew = !(await this.holdsRun()) && !this.#stats()
    const path = `${isNew ? this.#path : realpathSync(this.#path)}-lock`
    if (statSync(path, { throwIfNoEntry: false })?.size)
      throw new InputError(`cannot lock ${this.location}: another file has the name of its lock, ${basename(path)}`)
    let lock: SqliteConnection | undefined
    try {
      mkdirSync(dirname(path), { recursive: true })
      lock = new SqliteConnection(path)
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    } catch (error) {
      lock?.close()
      if (codeOf(error) === CODES.busy) throw alreadyLocked(this.location)
      throw new InputError(`cannot write ${this.location}: its folder cannot be made or written to`)
    }
    return async () => {
      if (isNew && this.#stats()?.size === 0) {
        await this.close()
        rmSync(this.#path, { force: true })
      }
      lock.close()
      rmSync(path, { force: true })
    }
  }

  async close(): Promise<void> {
    this.#connection?.close()
    this.#connection = undefined
  }

  /** Reading undoes what a killed writer left half done, which may be all there was, and keeps a live one out. */
  #header(): { id: unknown; pageBytes: number; size: number } {
    const pragma = (name: string): unknown => this.#open().rows(`PRAGMA ${name}`)[0][0]
    try {
      const connection = this.#open()
      connection.exec('BEGIN')
      try {
        return { id: pragma('application_id'), pageBytes: Number(pragma('page_size')), size: this.#stats()?.size ?? 0 }
      } finally {
        if (connection.inTransaction) connection.exec('ROLLBACK')
      }
    } catch (error) {
      throw this.#explained(error, 'read')
    }
  }

  #open(): SqliteConnection {
    if (this.#connection) return this.#connection
    const isEmpty = !this.#stats()?.size
    const connection = new SqliteConnection(this.#path)
    try {
      connection.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA trusted_schema = OFF`)
      connection.exec(`PRAGMA synchronous = ${this.#durable ? 'EXTRA' : 'OFF'}`)
      if (isEmpty) connection.exec(`PRAGMA page_size = ${PAGE_BYTES}`)
    } catch (error) {
      connection.close()
      throw error
    }
    this.#connection = connection
    return connection
  }

  #stats(): Stats | undefined {
    try {
      return statSync(this.#path, { throwIfNoEntry: false })
    } catch (error) {
      throw new InputError(`cannot open ${this.location}: ${reasonOf(error)}`)
    }
  }

  #foreign(): InputError {
    return new InputError(`${this.location} is not a Tickworld run, and is left as it is`)
  }

  #damaged(): InputError {
    return new InputError(`${this.location} is damaged or cut short, and is left as it is`)
  }

  #explained(error: unknown, verb: 'read' | 'write'): Error {
    const code = codeOf(error)
    if (code === CODES.notDatabase) return this.#foreign()
    if (code === CODES.corrupt || /^no such (table|column)|not valid for encoding/.test(messageOf(error)))
      return this.#damaged()
    const reasons: Record<number, string> = {
      [CODES.busy]: `another program has kept it locked for ${BUSY_MS / 1000} s`,
      [CODES.readOnly]: 'it is read-only',
      [CODES.io]:
        verb === 'write' ? 'the disk is full or failing, or the file is at its size limit' : 'the disk failed',
      [CODES.full]: 'the disk is full',
    }
    return new StoreError(`cannot ${verb} ${this.location}: ${reasons[code] ?? messageOf(error)}`)
  }
}
