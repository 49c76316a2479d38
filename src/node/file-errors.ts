import { messageOf } from '../sim/errors.ts'

/** A file error's message, without Node's code, call and path. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^\w+: |, \w+( '.*')?$/g, '')
}

export function cannotWrite(path: string, error: unknown): string {
  return `cannot write ${path}: ${Object(error).code === 'ENOENT' ? 'its folder does not exist' : reasonOf(error)}`
}
