// Text for a person at a terminal, from a command or from a batch that a program runs.

import { sep } from 'node:path'
import { printable } from '../formats/problems.ts'

export function asText(lines: readonly string[]): string {
  return lines.map(line => `${printable(line)}\n`).join('')
}

/** Makes the paths in a message relative, where they lie under the current folder. */
export function nearby(message: string): string {
  return message.replaceAll(` ${process.cwd()}${sep}`, ' ')
}

export function warn(message: string): void {
  process.stderr.write(asText([`warning: ${nearby(message)}`]))
}
