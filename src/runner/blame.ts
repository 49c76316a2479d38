// Finds the line of a user's world in a stack trace, so that a message can do without the rest.

import { messageOf } from '../sim/errors.ts'

/** The end of a frame, in V8's form or that of other engines. */
const FRAME = /^(?:\s+at (?:async )?(?:[^(]* \((?=.*\)$))?|[^@\s]*@)(.+):(\d+):\d+\)?$/

function pathOf(location: string): string {
  return location.startsWith('file://') ? decodeURIComponent(location).replace(/^file:\/\/(\/(?=\w:))?/, '') : location
}

/** Of the source, or dist/, where Node's copy of this module is in a chunk. */
const ROOT = pathOf(import.meta.url).replace(/(src\/runner|node\/chunks)\/[^/]+$/, '')
const ENGINE = ['src/', 'systems/', 'assembly/', 'node/'].map(folder => ROOT + folder)

function isUsers(file: string): boolean {
  const path = file.replaceAll('\\', '/')
  return !/^(node|wasm):|\/node_modules\//.test(path) && !ENGINE.some(folder => path.startsWith(folder))
}

/** `file:line` of the innermost call outside Tickworld and other packages, from the error's first cause. */
export function blame(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  if (error.cause !== undefined) return blame(error.cause)
  for (const line of error.stack?.split('\n') ?? []) {
    const [, location, number] = FRAME.exec(line) ?? []
    if (location && isUsers(pathOf(location))) return `${pathOf(location)}:${number}`
  }
  return undefined
}

export function withBlame(error: unknown): string {
  const place = blame(error)
  return messageOf(error) + (place ? ` (at ${place})` : '')
}
