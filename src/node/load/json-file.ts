import { within } from '../../formats/problems.ts'
import { parseJson } from '../../formats/text.ts'
import { readText } from './text-file.ts'

const MAX_BYTES = 256 * 2 ** 20

export function readJsonFile(path: string): unknown {
  return within(path, () => parseJson(readText(path, MAX_BYTES)))
}
