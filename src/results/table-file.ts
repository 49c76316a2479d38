import {
  accessSync,
  closeSync,
  constants,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { cannotWrite } from '../node/file-errors.ts'
import { InputError } from '../sim/errors.ts'
import type { Column } from './columns.ts'
import { formatOf, type RowSink, TableWriter } from './table-writer.ts'

/** `run.csv` and `agents` give `run.agents.csv`. */
export function beside(path: string, part: string): string {
  return path.replace(/(\.\w+)?$/, `.${part}$&`)
}

/** A table on disk, in the format that its name ends in. Rows go to a draft, so an older file lasts until `commit`. */
export class TableFile implements RowSink {
  readonly path: string
  readonly draft: string
  /** Where `path` leads, so that a link is written through and not replaced. */
  readonly #target: string
  readonly #writer: TableWriter
  #descriptor: number | undefined

  /** With `lasting`, the draft is `NAME.partial.EXT` for any process, and replaces one that was left there. */
  constructor(path: string, columns: readonly (Column | string)[], { lasting = false } = {}) {
    const format = formatOf(path)
    this.path = path
    try {
      const older = statSync(path, { throwIfNoEntry: false })
      if (older && !older.isFile()) throw new Error(`it is a ${older.isDirectory() ? 'folder' : 'device or pipe'}`)
      if (older) accessSync(path, constants.W_OK)
      this.#target = older ? realpathSync(path) : path
      this.draft = lasting ? beside(this.#target, 'partial') : `${this.#target}.${process.pid}.partial`
      if (lasting) rmSync(this.draft, { force: true })
      this.#descriptor = openSync(this.draft, 'wx', older?.mode)
    } catch (error) {
      throw new InputError(cannotWrite(path, error))
    }
    try {
      this.#writer = new TableWriter(format, columns, part => this.#append(part))
    } catch (error) {
      this.discard()
      throw error
    }
  }

  get rows(): number {
    return this.#writer.rows
  }

  write(row: readonly unknown[]): void {
    this.#writer.write(row)
  }

  /** Lets a reader of the draft see the rows so far, if the format can be read before it ends. */
  show(): void {
    if (formatOf(this.path) !== 'parquet') this.#writer.flush()
  }

  /** Leaves a whole table at `draft`. */
  close(): void {
    if (this.#descriptor === undefined) return
    try {
      this.#writer.end()
    } finally {
      this.#release()
    }
  }

  commit(): void {
    this.close()
    renameSync(this.draft, this.#target)
  }

  discard(): void {
    this.#release()
    rmSync(this.draft, { force: true })
  }

  #append(part: string | Uint8Array): void {
    try {
      writeFileSync(this.#descriptor as number, part)
    } catch (error) {
      throw new Error(cannotWrite(this.path, error))
    }
  }

  #release(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor)
    this.#descriptor = undefined
  }
}
