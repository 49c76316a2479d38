// Reads the configuration of models: its files, the variables and the flags.

import { existsSync, readdirSync } from 'node:fs'
import { dirname, extname, join, relative, resolve } from 'node:path'
import { quote, within } from '../../formats/problems.ts'
import { linesOf } from '../../formats/text.ts'
import { type Choices, type Chosen, choose, routesOf } from '../../mind/config/choices.ts'
import { fileLayer, type Layer, settingLayer, variableLayers } from '../../mind/config/layers.ts'
import { type Room, widened } from '../../mind/config/room.ts'
import { type LoadModule, settingsOf } from '../../mind/config/settings.ts'
import type { ModelSettings } from '../../mind/model.ts'
import { type Variables, withoutSecrets } from '../../mind/providers/secrets.ts'
import { readText } from '../../node/load/text-file.ts'
import { InputError, messageOf } from '../../sim/errors.ts'
import { flagName } from '../flags/names.ts'

export interface ModelFlags {
  readonly model?: string
  readonly baseUrl?: string
  readonly config?: string
  readonly env?: string
  readonly maxSpend?: number
  readonly maxCalls?: number
  /** From 0 to 1. */
  readonly maxFallbackRate?: number
  /** A folder, or false for none. */
  readonly cache?: string | false
  readonly prompts?: string
}

/** What the command finds around it. */
interface Surroundings {
  readonly folder: string
  readonly variables: Variables
}

export interface Configuration extends Choices {
  /** In the order in which they apply. */
  readonly files: readonly { readonly file: string; readonly found: boolean }[]
}

/** In the order in which they apply: a base URL goes with the model before it. */
const FLAG_KEYS = {
  model: 'model',
  baseUrl: 'base_url',
  maxSpend: 'max_spend',
  maxCalls: 'max_calls',
  maxFallbackRate: 'max_fallback_rate',
  cache: 'cache',
  prompts: 'prompts',
} as const

const MAX_BYTES = 2 ** 20
const LOCAL = 'local'

const here = (): Surroundings => ({ folder: process.cwd(), variables: process.env })

function filesFor(flags: ModelFlags, { folder, variables }: Surroundings): Configuration['files'] {
  const named = flags.config ?? (variables.TICKWORLD_CONFIG?.trim() || undefined)
  const environment = flags.env ?? (variables.TICKWORLD_ENV?.trim() || undefined)
  if (environment !== undefined && (!/^[\w-]+$/.test(environment) || environment === LOCAL))
    throw new InputError(
      `the environment is ${quote(environment)}; expected letters, digits, "_" or "-", and not ${LOCAL}, whose file is always read`,
    )
  const base = named ?? 'tickworld.toml'
  const beside = (part: string): string => `${base.replace(/\.toml$/i, '')}.${part}.toml`
  const wanted = [
    { file: base, by: named === undefined ? '' : flags.config ? '--config' : '$TICKWORLD_CONFIG' },
    ...(environment ? [{ file: beside(environment), by: flags.env ? '--env' : '$TICKWORLD_ENV' }] : []),
    { file: beside(LOCAL), by: '' },
  ]
  return wanted.map(({ file, by }) => {
    const found = existsSync(resolve(folder, file))
    if (by && !found) throw new InputError(`${by} asks for ${file}, but there is no such file`)
    return { file, found }
  })
}

function flagLayers(flags: ModelFlags, folder: string): Layer[] {
  return Object.entries(FLAG_KEYS).flatMap(([flag, key]) => {
    const value = flags[flag as keyof typeof FLAG_KEYS]
    return value === undefined ? [] : settingLayer(flagName(flag, value), folder, key, value)
  })
}

export function readConfiguration(flags: ModelFlags, surroundings: Surroundings = here()): Configuration {
  const { folder, variables } = surroundings
  const files = filesFor(flags, surroundings)
  const home = dirname(resolve(folder, files[0].file))
  const layers = [
    ...files
      .filter(({ found }) => found)
      .map(({ file }) =>
        fileLayer(
          file,
          home,
          within(file, () => readText(resolve(folder, file), MAX_BYTES)),
        ),
      ),
    ...variableLayers(variables, folder),
    ...flagLayers(flags, folder),
  ]
  return { ...choose(layers, variables, home), files }
}

function promptFiles({ value: folder, source }: Chosen<string>): string[] {
  let names: string[]
  try {
    names = readdirSync(folder)
  } catch (error) {
    const absent = ['ENOENT', 'ENOTDIR'].includes(Object(error).code)
    throw new InputError(
      `${source}: cannot read the prompts in ${folder}: ${absent ? 'no such folder' : messageOf(error)}`,
    )
  }
  // Editors and macOS leave hidden files beside those that they touch.
  const files = names.filter(name => /^[^.~].*\.txt$/i.test(name)).sort()
  if (files.length > 0) return files
  throw new InputError(
    `${source}: ${folder} holds no NAME.txt; "tickworld config WORLD --write-prompts FOLDER" writes them`,
  )
}

export function readPrompts({ prompts }: Choices, from: string = process.cwd()): ModelSettings['prompts'] {
  if (!prompts) return {}
  const entries = promptFiles(prompts).map(name => {
    const path = join(prompts.value, name)
    const source = relative(from, path)
    return within(source, () => {
      const text = linesOf(readText(path, MAX_BYTES))
        .map(line => line.trimEnd())
        .join('\n')
        .trim()
      if (text === '') throw new InputError('the prompt is empty; delete the file to keep the usual one')
      return [name.slice(0, -extname(name).length), { text, source }] as const
    })
  })
  return Object.fromEntries(entries)
}

const loadProvider: LoadModule = async file => {
  try {
    if (!existsSync(file)) throw new Error('no such file')
    return Object(await (await import('../../node/load/world-source.ts')).evaluate(file))
  } catch (error) {
    throw new InputError(
      `cannot load the provider ${file}: ${withoutSecrets(messageOf(error)).replace(/\s*\n\s*/g, ' ')}`,
    )
  }
}

export function openModels(choices: Choices, prompts: ModelSettings['prompts']): Promise<ModelSettings | undefined> {
  return settingsOf(choices, prompts, loadProvider)
}

/** Undefined if no model is named anywhere. No model is called, and no key is needed yet. */
export async function readModelSettings(
  flags: ModelFlags,
  surroundings: Surroundings = here(),
  room?: Room,
): Promise<ModelSettings | undefined> {
  const configuration = readConfiguration(flags, surroundings)
  if (routesOf(configuration).length === 0) return undefined
  const { route, tasks } = configuration
  const roomy = room && {
    route: route && widened(route, room),
    tasks: new Map([...tasks].map(([task, own]) => [task, own.location ? widened(own, room) : own])),
  }
  return openModels({ ...configuration, ...roomy }, readPrompts(configuration, surroundings.folder))
}
