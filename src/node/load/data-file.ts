import { within } from '../../formats/problems.ts'
import { readJsonFile } from './json-file.ts'
import { readWorldText } from './world-file.ts'

/** JSON, or by its name YAML, which is read as a world file is and has the same limits. */
export async function readDataFile(path: string): Promise<unknown> {
  if (!/\.ya?ml$/i.test(path)) return readJsonFile(path)
  const { readDocument } = await import('../../formats/world-file/document.ts')
  const text = readWorldText(path)
  return within(path, () => readDocument(text, false)).value
}
