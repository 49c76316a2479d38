import type { WorldDefinition } from '../../sim/index.ts'
import { defineWritten, readWorldFile, type WorldFileOptions, type Written } from './read.ts'
import { servingOf } from './services.ts'

export type { WorldFileOptions }

export function defineWithServices(written: Written, options: WorldFileOptions): WorldDefinition {
  return defineWritten(written, options, servingOf)
}

/**
 * Reads a world file or a Miniverse scenario, from its YAML or JSON text or from its data. It runs no code of the
 * file's. All that can be checked without an asset or a seed is checked here.
 */
export function parseWorldFile(file: string | object, options: WorldFileOptions = {}): WorldDefinition {
  return defineWithServices(readWorldFile(file, options.name), options)
}
