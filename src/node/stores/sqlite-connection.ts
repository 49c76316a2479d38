// The one way to libsql, which aborts the process at text that is not UTF-8, as a damaged file's may be. So a query is
// rewritten to show it only ASCII.

import Libsql from 'libsql'
import { messageOf } from '../../sim/errors.ts'
import type { Value } from './database.ts'

/** SQLite's primary result codes. */
export const CODES = { busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, notDatabase: 26 } as const

/** libsql reports a failure in three ways: with a code, as the text of one, or as a panic's message. */
export function codeOf(error: unknown): number {
  const { rawCode } = Object(error)
  return Number(rawCode ?? /SqliteFailure\((\d+)/.exec(messageOf(error))?.[1]) & 0xff
}

/** Starts a text that has been given in hexadecimal. No text that comes as it is has anything but ASCII. */
const IN_HEX = '§'
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })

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

export class SqliteConnection {
  readonly #database: Libsql.Database
  readonly #statements = new Map<string, Libsql.Statement>()

  /** `path` is absolute, since libsql would take some relative names for URLs. */
  constructor(path: string) {
    this.#database = new Libsql(path)
  }

  get inTransaction(): boolean {
    return this.#database.inTransaction
  }

  /** Of `SELECT a, b FROM ...`, with no other comma before `FROM`, or of a pragma that gives numbers. */
  rows(sql: string, values: readonly Value[] = []): Value[][] {
    return (this.#prepared(sql).raw().all(values) as unknown[][]).map(row => row.map(cellOf))
  }

  /** Gives how many rows it changed. */
  run(sql: string, values: readonly Value[]): number {
    return this.#prepared(sql).run(values).changes
  }

  exec(statements: string): void {
    this.#database.exec(statements)
  }

  close(): void {
    this.#statements.clear()
    if (this.#database.open) this.#database.close()
  }

  #prepared(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(asAscii(sql))
    this.#statements.set(sql, statement)
    return statement
  }
}
