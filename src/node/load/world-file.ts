import { within } from '../../formats/problems.ts'
import { MAX_WORLD_FILE_BYTES } from '../../formats/world-file/limits.ts'
import type { WorldDefinition } from '../../sim/index.ts'
import { warn } from '../terminal.ts'
import { readText } from './text-file.ts'

export const WORLD_FILE_EXTENSIONS = ['.yaml', '.yml', '.json']

export function readWorldText(path: string): string {
  return within(path, () => readText(path, MAX_WORLD_FILE_BYTES))
}

/** The one place where a YAML or JSON world is loaded, from the disk or from a run. `name` is its file's. */
export async function loadWorldText(
  name: string,
  text: string,
  { quiet }: { quiet: boolean },
): Promise<WorldDefinition> {
  const { defineWritten, needsServices, readWorldFile } = await import('../../formats/world-file/read.ts')
  const written = readWorldFile(text, name)
  const define = needsServices(written)
    ? (await import('../../formats/world-file/parse.ts')).defineWithServices
    : defineWritten
  return define(written, { onWarning: quiet ? undefined : warn })
}
