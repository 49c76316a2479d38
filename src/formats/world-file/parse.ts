import type { WorldDefinition } from '../../sim/index.ts'
import { isVolnix } from '../volnix/recognise.ts'
import { fromVolnix } from '../volnix/translate.ts'
import { defineWritten, readWorldFile, type WorldFileOptions, type Written } from './read.ts'
import { WorldFile } from './schema.ts'
import { ServicesSection, servingOf } from './services.ts'

export function defineWithServices(written: Written, options: WorldFileOptions): WorldDefinition {
  if (!isVolnix(written.data)) {
    const misplaced = Object.keys(written.data).find(
      key => !Object.hasOwn(WorldFile.shape, key) && Object.hasOwn(ServicesSection.shape, key),
    )
    if (misplaced && 'services' in written.data) written.source.refuse([misplaced], 'this belongs under `services`')
    return defineWritten(written, options, servingOf)
  }
  const translation = fromVolnix(written)
  for (const remark of translation.remarks) options.onWarning?.(remark)
  return defineWritten(translation, options, servingOf)
}

/**
 * Reads a world file, a Volnix world or a Miniverse scenario, from its YAML or JSON text or from its data. It runs no
 * code of the file's. All that can be checked without an asset or a seed is checked here.
 */
export function parseWorldFile(file: string | object, options: WorldFileOptions = {}): WorldDefinition {
  return defineWithServices(readWorldFile(file, options.name), options)
}
