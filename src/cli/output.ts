// Results go to standard output. Warnings and errors go to standard error.

import { asText, nearby } from '../node/terminal.ts'
import { withBlame } from '../runner/blame.ts'
import { InputError } from '../sim/errors.ts'

const CHUNK_CHARACTERS = 65_536

/** The start of a line for the user to paste. One who came by `npx` has no `tickworld` on the PATH. */
export function ownCommand(): string {
  return process.env.npm_command === 'exec' ? 'npx tickworld' : 'tickworld'
}

export function print(lines: readonly string[]): void {
  process.stdout.write(asText(lines))
}

/** Prints lines as fast as they are taken, and stops when the reader has gone. */
export async function printAsRead(lines: AsyncIterable<string>): Promise<void> {
  const written = (text: string): Promise<boolean> =>
    new Promise(resolve => process.stdout.write(text, error => resolve(!error)))
  let text = ''
  for await (const line of lines) {
    text += asText([line])
    if (text.length < CHUNK_CHARACTERS) continue
    if (!(await written(text))) return
    text = ''
  }
  await written(text)
}

export function printJson(value: unknown): void {
  print([JSON.stringify(value)])
}

/** Tells a person something that is no part of the result. */
export function note(message: string): void {
  process.stderr.write(asText([message]))
}

export function fail(error: unknown): void {
  process.stderr.write(asText(`error: ${nearby(withBlame(error))}`.split('\n')))
  if (process.env.TICKWORLD_DEBUG) console.error(error)
  process.exitCode = error instanceof InputError ? 2 : 1
}

/** Indented lines with their columns lined up. `align` has an `l` or an `r` for each column; the rest go left. */
export function table(rows: readonly (readonly string[])[], align = ''): string[] {
  const widths: number[] = []
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length)
  const pad = (cell: string, column: number): string =>
    align[column] === 'r' ? cell.padStart(widths[column]) : cell.padEnd(widths[column])
  return rows.map(row => `  ${row.map(pad).join('  ')}`.trimEnd())
}

/** A table under a title, after an empty line. With no rows there is nothing. */
export function section(title: string, rows: readonly (readonly string[])[], align?: string): string[] {
  return rows.length > 0 ? ['', title, ...table(rows, align)] : []
}
