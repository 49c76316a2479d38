import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { cannotWrite } from '../node/file-errors.ts'
import { InputError } from '../sim/errors.ts'

/** Makes its folder too. Without `overwrite`, a file that is there is an error. */
export function saveFile(
  path: string,
  data: string | Uint8Array,
  { overwrite }: { readonly overwrite?: boolean } = {},
): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, data, { flag: overwrite ? 'w' : 'wx' })
  } catch (error) {
    throw new InputError(cannotWrite(path, error))
  }
}
