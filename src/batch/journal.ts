// The finished trials of an unfinished batch, in an SQLite file. A trial is in it whole or not at all, however the
// process ends. Trials finish in any order, and wait here, not in memory, until their turn to be written.

import { existsSync, rmSync, statSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import * as z from 'zod'
import { Usage } from '../mind/meter.ts'
import { cannotWrite } from '../node/file-errors.ts'
import type { Value } from '../node/stores/database.ts'
import { CODES, codeOf, SqliteConnection } from '../node/stores/sqlite-connection.ts'
import { InputError } from '../sim/errors.ts'
import type { Part, Piece } from './job.ts'

/** "Tkbj". */
const APPLICATION_ID = 0x546b626a
const JOURNAL_VERSION = 1

/** A file's own definitions must be these, to the letter. */
const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${JOURNAL_VERSION};
  CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE trials (trial INTEGER PRIMARY KEY, error TEXT);
  CREATE TABLE pieces (trial INTEGER NOT NULL, part TEXT NOT NULL, bytes BLOB NOT NULL, checksum INTEGER NOT NULL);
  CREATE INDEX pieces_by_trial ON pieces (trial);`

const Notes = z
  .object({
    /** Digests of what makes the batch this one. */
    identity: z.record(z.string(), z.string()),
    began: z.iso.datetime(),
    /** Whether every trial has finished, and the files have been written. */
    ended: z.boolean(),
    /** Each Tickworld that has run some trials. */
    engines: z.array(z.string()),
    usage: Usage,
    /** The id under which it was last put on a queue. */
    dispatch: z.uuid(),
  })
  .partial()
type Notes = z.output<typeof Notes>

/** Nothing replays a batch, so without this a damaged number would pass for a result. */
function checksumOf(trial: number, { part, bytes }: Piece): number {
  return crc32(bytes, crc32(`${trial} ${part}`))
}

export class Journal {
  readonly path: string
  readonly #connection: SqliteConnection
  #isHeld = false

  /** Holds the file until `close`, so that two batches cannot share it. `path` is absolute. */
  constructor(path: string) {
    this.path = path
    if (existsSync(path) && !statSync(path).isFile()) throw new InputError(cannotWrite(path, 'it is not a file'))
    try {
      this.#connection = new SqliteConnection(path)
    } catch {
      throw new InputError(cannotWrite(path, 'its folder cannot be written to'))
    }
    try {
      this.#open()
    } catch (error) {
      this.close()
      throw error instanceof InputError ? error : this.#explained(error)
    }
  }

  get notes(): Notes {
    const rows = this.#connection.rows('SELECT name, json FROM notes')
    return Notes.parse(Object.fromEntries(rows.map(([name, json]) => [name, JSON.parse(String(json))])))
  }

  note(notes: Notes): void {
    for (const [name, value] of Object.entries(notes))
      this.#run('INSERT OR REPLACE INTO notes VALUES (?, ?)', name, JSON.stringify(value))
  }

  get finished(): { readonly trials: number; readonly failed: number } {
    const [[trials, failed]] = this.#connection.rows('SELECT count(*), count(error) FROM trials') as number[][]
    return { trials, failed }
  }

  /** Undefined until the trial has finished. */
  ending(trial: number): { readonly error?: string } | undefined {
    const [row] = this.#connection.rows('SELECT error FROM trials WHERE trial = ?', [trial])
    return row && (row[0] === null ? {} : { error: String(row[0]) })
  }

  /** One at a time, in the order in which they were added. */
  *pieces(trial: number): Iterable<Piece & { readonly checksum: Value }> {
    const next = 'SELECT rowid, part, bytes, checksum FROM pieces WHERE trial = ? AND rowid > ? ORDER BY rowid LIMIT 1'
    const after = (rowid: Value): Value[] | undefined => this.#connection.rows(next, [trial, rowid])[0]
    for (let row = after(0); row; row = after(row[0]))
      yield { part: row[1] as Part, bytes: row[2] as Uint8Array, checksum: row[3] }
  }

  add(trial: number, piece: Piece): void {
    this.#run('INSERT INTO pieces VALUES (?, ?, ?, ?)', trial, piece.part, piece.bytes, checksumOf(trial, piece))
  }

  drop(trial: number): void {
    this.#run('DELETE FROM pieces WHERE trial = ?', trial)
  }

  /** Pieces count only once this has been called. A trial that has not failed has at least one. */
  finish(trial: number, error?: string): void {
    if (error !== undefined) this.drop(trial)
    this.#run('INSERT INTO trials VALUES (?, ?)', trial, error ?? null)
  }

  /** A trial that failed has no piece, and so no checksum of its number. */
  checkWithin(trials: number): void {
    if (this.#connection.rows('SELECT 1 FROM trials WHERE trial < 0 OR trial >= ? LIMIT 1', [trials]).length > 0)
      throw this.#damaged()
  }

  forgetFailures(): void {
    this.#run('DELETE FROM trials WHERE error IS NOT NULL')
  }

  clear(): void {
    this.#connection.exec('BEGIN; DELETE FROM notes; DELETE FROM trials; DELETE FROM pieces; COMMIT')
  }

  close(): void {
    // libsql leaves a connection open until its statements are collected, so the lock is given up by hand.
    try {
      if (this.#isHeld)
        this.#connection.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT * FROM notes LIMIT 0')
    } finally {
      this.#isHeld = false
      this.#connection.close()
    }
  }

  remove(): void {
    this.close()
    rmSync(this.path, { force: true })
  }

  #open(): void {
    const connection = this.#connection
    const isNew = this.#value('PRAGMA page_count') === 0
    if (!isNew) this.#verify()
    connection.exec(`PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ${isNew ? SCHEMA : ''} COMMIT`)
    // A commit then costs one write and no wait for the disk. A power cut may lose the last trials, but spoils none.
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    this.#isHeld = true
    connection.exec('DELETE FROM pieces WHERE trial NOT IN (SELECT trial FROM trials)')
  }

  /** Reads the whole file, so that damage is found before any trial is run, and nothing later need look for it. */
  #verify(): void {
    if (this.#value('PRAGMA application_id') !== APPLICATION_ID) throw this.#damaged()
    const version = this.#value('PRAGMA user_version')
    if (version !== JOURNAL_VERSION)
      throw new InputError(`${this.path} has format ${version}; this Tickworld reads ${JOURNAL_VERSION}`)
    const definitions = this.#connection.rows('SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL')
    if (!definitions.every(([sql]) => SCHEMA.includes(`${sql};`))) throw this.#damaged()
    if (this.#value('SELECT integrity_check FROM pragma_integrity_check') !== 'ok') throw this.#damaged()
    if (!this.notes.identity && this.finished.trials > 0) throw this.#damaged()
    const after = (trial: Value): Value[][] =>
      this.#connection.rows('SELECT trial, error FROM trials WHERE trial > ? ORDER BY trial LIMIT 1000', [trial])
    for (let rows = after(-Infinity); rows.length > 0; rows = after(rows[rows.length - 1][0]))
      for (const [trial, error] of rows) if (error === null && !this.#isWhole(Number(trial))) throw this.#damaged()
  }

  #isWhole(trial: number): boolean {
    let hasMetrics = false
    for (const piece of this.pieces(trial)) {
      if (piece.checksum !== checksumOf(trial, piece)) return false
      hasMetrics ||= piece.part === 'metrics'
    }
    return hasMetrics
  }

  #value(sql: string): Value {
    return this.#connection.rows(sql)[0][0]
  }

  #run(sql: string, ...values: Value[]): void {
    try {
      this.#connection.run(sql, values)
    } catch (error) {
      throw new Error(cannotWrite(this.path, error))
    }
  }

  #damaged(): InputError {
    return new InputError(
      `${this.path} is damaged, or is not the journal of a batch; move it away, or choose another --out`,
    )
  }

  #explained(error: unknown): InputError {
    const code = codeOf(error)
    if (code === CODES.busy) return new InputError(`another batch is running with ${this.path}; wait for it to end`)
    const isUnwritable = code === CODES.io || code === CODES.full || code === CODES.readOnly
    return isUnwritable ? new InputError(cannotWrite(this.path, error)) : this.#damaged()
  }
}
