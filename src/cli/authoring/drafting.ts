// What the commands share that have a model write a file.

import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, extname } from 'node:path'
import { type Asker, asker } from '../../mind/ask.ts'
import { widened } from '../../mind/config/room.ts'
import { refuseOverwritingInput } from '../../node/load/text-file.ts'
import { warn } from '../../node/terminal.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { type ModelFlags, openModels, readConfiguration } from '../models/settings.ts'

export interface DraftFlags extends ModelFlags {
  readonly out?: string
  readonly overwrite?: boolean
  readonly tries?: number
  readonly json?: boolean
}

/** A file is far longer than a thought. */
const ROOM = { prompt: 24_576, reply: 8192, seconds: 600 }

/** The model of one task, which is named as its command is. */
export async function draftingAsker(task: string, flags: ModelFlags): Promise<Asker> {
  const configuration = readConfiguration(flags)
  const route = configuration.tasks.get(task) ?? configuration.route
  const settings =
    route?.location &&
    (await openModels({ ...configuration, route: widened(route, ROOM), tasks: new Map(), embedding: undefined }, {}))
  if (!settings)
    throw new InputError(`${task} needs a model; name one with --model PROVIDER:NAME, or in tickworld.toml`)
  return asker(settings, { warn })
}

/** Call it before the model, whose work would otherwise be for nothing. */
export function checkOutput(path: string, { overwrite }: DraftFlags): void {
  if (!/^\.ya?ml$/i.test(extname(path))) throw new InputError(`${path} is to hold YAML; end its name with .yaml`)
  if (!existsSync(path)) return
  if (statSync(path).isDirectory()) throw new InputError(`${path} is a folder; expected the name of a file`)
  refuseOverwritingInput('--out', path)
  if (!overwrite) throw new InputError(`${path} already exists; choose another --out, or add --overwrite`)
}

/** `NAME.yaml`, or else the first of `NAME-2.yaml`, `NAME-3.yaml` and so on that is free. */
export function freePath(path: string): string {
  const extension = extname(path)
  let free = path
  for (let number = 2; existsSync(free); number++) free = `${path.slice(0, -extension.length)}-${number}${extension}`
  return free
}

export function saveText(path: string, text: string, { overwrite }: Pick<DraftFlags, 'overwrite'> = {}): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text, { flag: overwrite ? 'w' : 'wx' })
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${messageOf(error).replace(/^\w+: |, \w+( '.*')?$/g, '')}`)
  }
}

/** Keeps a draft that never passed beside where it would have gone, and gives its path. */
export function saveFailedDraft(path: string, text: string): string {
  const kept = freePath(path.replace(/\.ya?ml$/i, '.draft$&'))
  saveText(kept, text)
  return kept
}
