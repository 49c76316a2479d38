// Finds the parts of Smallville in a folder, and reads them.

import { InputError } from '../../sim/errors.ts'
import { within } from '../problems.ts'
import { withoutByteOrderMark } from '../text.ts'
import { plural } from '../words.ts'

export const MAX_VILLE_BYTES = 64 * 1024 * 1024

/** Gives the text of a file, by a path with `/` from the folder, or undefined if there is no such file. */
export type VilleFiles = (path: string) => string | undefined

export const MAZE_META = 'matrix/maze_meta_info.json'
export const SIMULATION_META = 'reverie/meta.json'
export const USUAL_MAZE = 'the_ville'

const USUAL_SIMULATION = 'base_the_ville_n25'
/** Where a clone's server lies from its root, from `environment`, and from itself. */
const SERVERS = ['environment/frontend_server/', 'frontend_server/', '']

/** Files under one path. Whatever is wrong with one is reported under its name. */
export class Folder {
  constructor(
    private readonly files: VilleFiles,
    readonly path = '',
  ) {}

  /** Undefined if there is no such file. */
  optional<Value>(name: string, read: (text: string) => Value): Value | undefined {
    return within(this.path + name, () => {
      const text = this.files(this.path + name)
      return text === undefined ? undefined : read(checked(text))
    })
  }

  read<Value extends object>(name: string, read: (text: string) => Value): Value {
    return (
      this.optional(name, read) ??
      within(this.path + name, () => {
        throw new InputError('no such file')
      })
    )
  }

  /** The first of `paths` that holds `marker`. */
  find(paths: readonly string[], marker: string): Folder | undefined {
    const folders = paths.map(path => new Folder(this.files, this.path + path))
    return folders.find(folder => folder.optional(marker, () => true))
  }
}

function checked(text: string): string {
  if (text.length > MAX_VILLE_BYTES)
    throw new InputError(`found ${plural(text.length, 'character')}; expected at most ${MAX_VILLE_BYTES / 2 ** 20} MiB`)
  if (/[\0\uFFFD]/.test(text)) throw new InputError('found binary data or another encoding; expected UTF-8 text')
  return withoutByteOrderMark(text).replace(/\r\n?/g, '\n')
}

/** The folder of the residents: the one given, or else the simulation of 25. */
export function findSimulation(root: Folder): Folder | undefined {
  const stored = SERVERS.map(server => `${server}storage/${USUAL_SIMULATION}/`)
  return root.find(['', `${USUAL_SIMULATION}/`, ...stored, `../${USUAL_SIMULATION}/`], SIMULATION_META)
}

export function findMaze(root: Folder, name: string): Folder {
  const assets = [...SERVERS, '../../'].map(server => `${server}static_dirs/assets/${name}/`)
  const maze = root.find([`${name}/`, ...assets, '', `../${name}/`], MAZE_META)
  if (maze) return maze
  throw notSmallville(`${name}/${MAZE_META}`)
}

export function noSimulation(): InputError {
  return notSmallville(`${USUAL_SIMULATION}/${SIMULATION_META}`)
}

function notSmallville(missing: string): InputError {
  return new InputError(
    `found no ${missing}; expected a clone of generative_agents, one simulation in its storage, ` +
      `or a folder with ${USUAL_MAZE} and ${USUAL_SIMULATION} in it`,
  )
}
