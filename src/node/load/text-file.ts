import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { printable } from '../../formats/problems.ts'
import { lineAt } from '../../formats/text.ts'
import { plural } from '../../formats/words.ts'
import { InputError, messageOf } from '../../sim/errors.ts'

/** The files that this command has read. */
const read = new Set<string>()

/** The same for all the paths to one file, whether or not it is there yet. A bad path is reported when it is opened. */
export function identity(path: string): string {
  if (existsSync(path)) {
    const { dev, ino } = statSync(path, { bigint: true })
    return `${dev} ${ino}`
  }
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : resolve(path)
}

function noteRead(path: string): void {
  read.add(identity(path))
}

/** A process may run one command after another. */
export function forgetReads(): void {
  read.clear()
}

export function refuseOverwritingInput(flag: string, path: string): void {
  if (existsSync(path) && read.has(identity(path)))
    throw new InputError(`${flag} would overwrite ${path}, which this run reads; choose another name`)
}

export function readBytes(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) throw new Error('no such file')
    // A device or a pipe might never end.
    if (!stats.isFile())
      throw new Error(`found a ${stats.isDirectory() ? 'folder' : 'device or pipe'}; expected a file`)
    if (stats.size > maxBytes) {
      throw new Error(`the file has ${plural(stats.size, 'byte')}; expected at most ${maxBytes / 2 ** 20} MiB`)
    }
    noteRead(path)
    return readFileSync(path)
  } catch (error) {
    throw new InputError(printable(messageOf(error)))
  }
}

/** Text in another encoding is refused, since its accents would be lost without a word. */
export function readText(path: string, maxBytes: number): string {
  const bytes = readBytes(path, maxBytes)
  if (bytes.includes(0)) throw new InputError('found binary data or UTF-16; save the file as UTF-8 text')
  const text = bytes.toString()
  if (isUtf8(bytes)) return text
  const line = lineAt(text, text.indexOf('\uFFFD'))
  throw new InputError(`line ${line}: found bytes that are not UTF-8 text; save the file as UTF-8`)
}
