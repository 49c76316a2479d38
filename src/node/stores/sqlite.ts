// A run as one SQLite file. It uses a rollback journal and not a write-ahead log: the file is then whole by itself
// after every commit, works on a network drive, and takes a large snapshot in one write instead of two.

import { mkdirSync, realpathSync, rmSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import Libsql from 'libsql'
import { alreadyLocked, StoreError } from '../../runs/store.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { reasonOf } from '../file-errors.ts'
import type { Database, Statement, Value } from './database.ts'
import { APPLICATION_ID } from './sqlite-header.ts'

/** How long to wait for another program that is reading or writing the file. */
const BUSY_MS = 60_000
/** Large pages suit snapshots, and small ones a commit of a few rows. */
const PAGE_BYTES = 16_384

// SQLite's primary result codes.
const BUSY = 5
const READONLY = 8
const IOERR = 10
const CORRUPT = 11
const FULL = 13
const NOTADB = 26

/** libsql reports a failure in three ways: with a code, as the text of one, or as a panic's message. */
function codeOf(error: unknown): number {
  const { rawCode } = Object(error)
  return Number(rawCode ?? /SqliteFailure\((\d+)/.exec(messageOf(error))?.[1]) & 0xff
}

/** Starts a text that has been given in hexadecimal. No text that comes as it is has anything but ASCII. */
const IN_HEX = '§'
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

/** libsql aborts the process at text that is not UTF-8, as a damaged file's may be, so it is shown only ASCII. */
function asAscii(sql: string): string {
  const names = /^SELECT (.*?) FROM /
    .exec(sql)?.[1]
    .split(',')
    .map((_, index) => `c${index}`)
  if (!names) return sql
  const cells = names.map(
    name => `iif(typeof(${name}) = 'text' AND ${name} GLOB '*[^ -~]*', '${IN_HEX}' || hex(${name}), ${name})`,
  )
  return `WITH found(${names}) AS (${sql}) SELECT ${cells} FROM found`
}

function cellOf(value: unknown): Value {
  if (typeof value === 'string' && value.startsWith(IN_HEX)) return utf8.decode(Buffer.from(value.slice(1), 'hex'))
  return value instanceof ArrayBuffer ? new Uint8Array(value) : (value as Value)
}

export class SqliteFile implements Database {
  readonly location: string
  readonly blob = 'BLOB'
  /** Absolute, since libsql would take some relative names for URLs. */
  readonly #path: string
  readonly #durable: boolean
  readonly #statements = new Map<string, Libsql.Statement>()
  #connection: Libsql.Database | undefined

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
      return (this.#prepared(sql).raw().all(values) as unknown[][]).map(row => row.map(cellOf))
    } catch (error) {
      throw this.#explained(error, 'read')
    }
  }

  /** With no pause between statements, in which another connection of this process could wait on this one for ever. */
  async execute(statements: readonly Statement[]): Promise<void> {
    for (const { sql, values, unchanged } of statements) {
      let changes = 1
      try {
        if (values) changes = this.#prepared(sql).run(values).changes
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
    let lock: Libsql.Database | undefined
    try {
      mkdirSync(dirname(path), { recursive: true })
      lock = new Libsql(path)
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    } catch (error) {
      lock?.close()
      if (codeOf(error) === BUSY) throw alreadyLocked(this.location)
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
    this.#statements.clear()
    this.#connection?.close()
    this.#connection = undefined
  }

  /** Reading undoes what a killed writer left half done, which may be all there was, and keeps a live one out. */
  #header(): { id: unknown; pageBytes: number; size: number } {
    const pragma = (name: string): unknown => (this.#prepared(`PRAGMA ${name}`).raw().all() as unknown[][])[0][0]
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

  #open(): Libsql.Database {
    if (this.#connection) return this.#connection
    const isEmpty = !this.#stats()?.size
    const connection = new Libsql(this.#path)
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

  #prepared(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(asAscii(sql))
    this.#statements.set(sql, statement)
    return statement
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
    if (code === NOTADB) return this.#foreign()
    if (code === CORRUPT || /^no such (table|column)|not valid for encoding/.test(messageOf(error)))
      return this.#damaged()
    const reasons: Record<number, string> = {
      [BUSY]: `another program has kept it locked for ${BUSY_MS / 1000} s`,
      [READONLY]: 'it is read-only',
      [IOERR]: verb === 'write' ? 'the disk is full or failing, or the file is at its size limit' : 'the disk failed',
      [FULL]: 'the disk is full',
    }
    return new StoreError(`cannot ${verb} ${this.location}: ${reasons[code] ?? messageOf(error)}`)
  }
}
