// The finished trials of an unfinished batch, in an SQLite file. A trial is in it whole or not at all, however the
// process ends. Trials finish in any order, and wait here, not in memory, until their turn to be written.

import { rmSync, statSync } from 'node:fs'
import Libsql from 'libsql'
import { cannotWrite } from '../node/file-errors.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { Part, Piece } from './job.ts'

/** "Tkbj". */
const APPLICATION_ID = 0x546b626a
const JOURNAL_VERSION = 1

const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${JOURNAL_VERSION};
  CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE trials (trial INTEGER PRIMARY KEY, error TEXT);
  CREATE TABLE pieces (trial INTEGER NOT NULL, part TEXT NOT NULL, bytes BLOB NOT NULL);
  CREATE INDEX pieces_by_trial ON pieces (trial);`

export class Journal {
  readonly path: string
  readonly #database: Libsql.Database
  readonly #statements = new Map<string, Libsql.Statement>()

  /** Holds the file until `close`, so that two batches cannot share it. `path` is absolute. */
  constructor(path: string) {
    this.path = path
    try {
      if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error('it is not a file')
      this.#database = new Libsql(path)
    } catch (error) {
      throw new InputError(
        cannotWrite(path, /^it is/.test(messageOf(error)) ? error : 'its folder cannot be written to'),
      )
    }
    try {
      this.#open()
    } catch (error) {
      this.close()
      if (error instanceof InputError) throw error
      if (/I\/O|full|readonly/.test(messageOf(error))) throw new InputError(cannotWrite(path, error))
      if (/locked/.test(messageOf(error)))
        throw new InputError(`another batch is running with ${path}; wait for it to end`)
      throw new InputError(
        `${path} is damaged, or is not the journal of a batch; move it away, or choose another --out`,
      )
    }
  }

  note(name: string): unknown {
    const [json] = this.#first('SELECT json FROM notes WHERE name = ?', name) ?? []
    return json === undefined ? undefined : JSON.parse(json as string)
  }

  setNote(name: string, value: unknown): void {
    this.#run('INSERT OR REPLACE INTO notes VALUES (?, ?)', name, JSON.stringify(value))
  }

  get finished(): { readonly trials: number; readonly failed: number } {
    const [trials, failed] = this.#first('SELECT count(*), count(error) FROM trials') as number[]
    return { trials, failed }
  }

  /** Undefined until the trial has finished. */
  ending(trial: number): { readonly error?: string } | undefined {
    const row = this.#first('SELECT error FROM trials WHERE trial = ?', trial)
    return row && { error: (row[0] as string | null) ?? undefined }
  }

  /** One at a time, in the order in which they were added. */
  *pieces(trial: number): Iterable<Piece> {
    const next = 'SELECT rowid, part, bytes FROM pieces WHERE trial = ? AND rowid > ? ORDER BY rowid LIMIT 1'
    for (let row = this.#first(next, trial, 0); row; row = this.#first(next, trial, row[0]))
      yield { part: row[1] as Part, bytes: new Uint8Array(row[2] as ArrayBuffer) }
  }

  add(trial: number, { part, bytes }: Piece): void {
    this.#run(
      'INSERT INTO pieces VALUES (?, ?, ?)',
      trial,
      part,
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    )
  }

  drop(trial: number): void {
    this.#run('DELETE FROM pieces WHERE trial = ?', trial)
  }

  /** Pieces count only once this has been called. */
  finish(trial: number, error?: string): void {
    if (error !== undefined) this.drop(trial)
    this.#run('INSERT INTO trials VALUES (?, ?)', trial, error ?? null)
  }

  forgetFailures(): void {
    this.#run('DELETE FROM trials WHERE error IS NOT NULL')
  }

  clear(): void {
    this.#database.exec('BEGIN; DELETE FROM notes; DELETE FROM trials; DELETE FROM pieces; COMMIT')
  }

  close(): void {
    if (!this.#database.open) return
    // libsql leaves a connection open until its statements are collected, so the lock is given up by hand.
    try {
      if (this.#statements.size > 0)
        this.#database.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT * FROM notes LIMIT 0')
    } finally {
      this.#statements.clear()
      this.#database.close()
    }
  }

  remove(): void {
    this.close()
    rmSync(this.path, { force: true })
  }

  #open(): void {
    const database = this.#database
    const value = (sql: string): unknown => (database.prepare(sql).raw().get() as unknown[])[0]
    const isNew = value('PRAGMA page_count') === 0
    if (!isNew && value('PRAGMA application_id') !== APPLICATION_ID) throw new Error('it is foreign')
    const version = isNew ? JOURNAL_VERSION : value('PRAGMA user_version')
    if (version !== JOURNAL_VERSION)
      throw new InputError(`${this.path} has format ${version}; this Tickworld reads ${JOURNAL_VERSION}`)
    database.exec(`PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ${isNew ? SCHEMA : ''} COMMIT`)
    // A commit then costs one write and no wait for the disk. A power cut may lose the last trials, but spoils none.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    this.#run('DELETE FROM pieces WHERE trial NOT IN (SELECT trial FROM trials)')
  }

  #prepared(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #first(sql: string, ...values: unknown[]): unknown[] | undefined {
    return this.#prepared(sql).raw().get(values) as unknown[] | undefined
  }

  #run(sql: string, ...values: unknown[]): void {
    try {
      this.#prepared(sql).run(values)
    } catch (error) {
      throw new Error(cannotWrite(this.path, error))
    }
  }
}
