import { relative, sep } from 'node:path'
import { type Chosen, type ModelChoice, type RouteChoice, routesOf } from '../mind/config/choices.ts'
import { dotted } from '../mind/config/layers.ts'
import { thoughtsIn } from '../mind/routes.ts'
import { readOptions, type WorldFlags } from '../node/load/world-options.ts'
import { findWorld } from '../node/load/world-source.ts'
import { InputError } from '../sim/errors.ts'
import { type Thoughts, writePrompts } from './models/prompts.ts'
import { type Configuration, type ModelFlags, readConfiguration, readPrompts } from './models/settings.ts'
import { print, printJson, table } from './output.ts'

interface ConfigFlags extends ModelFlags, WorldFlags {
  readonly writePrompts?: string
}

type Settings = Record<string, Chosen<unknown> | undefined>

const PLACE_KEYS = { http: 'base_url', module: 'module', command: 'command' }
const TUNING = ['temperature', 'timeout', 'concurrency', 'context_tokens', 'max_output_tokens'] as const
const OVERALL = ['prompts', 'cache', 'retries', 'max_spend', 'max_calls', 'max_fallback_rate'] as const

function settingsOfModel(choice: ModelChoice & Partial<RouteChoice>): Settings {
  const { model, location, price, options } = choice
  const tuning = Object.fromEntries(TUNING.map(key => [key, choice[key]]))
  return { model, [PLACE_KEYS[location.kind]]: location.place, ...tuning, price, options }
}

/** Every setting that has a value, by its dotted key. */
function flatten(configuration: Configuration): Record<string, Chosen<unknown>> {
  const { route, tasks, embedding } = configuration
  const groups: (readonly [string[], Settings])[] = [
    [[], route ? settingsOfModel(route) : {}],
    [[], Object.fromEntries(OVERALL.map(key => [key, configuration[key]]))],
    ...Array.from(tasks, ([name, task]): [string[], Settings] => [
      ['tasks', name],
      task.location ? settingsOfModel(task) : task,
    ]),
    [['embedding'], embedding ? settingsOfModel(embedding) : {}],
  ]
  const entries = groups.flatMap(([path, settings]) =>
    Object.entries(settings).flatMap(([key, chosen]) =>
      chosen ? [[dotted([...path, key]), { value: chosen.value, source: chosen.source }] as const] : [],
    ),
  )
  return Object.fromEntries(entries)
}

function keysOf(configuration: Configuration): Record<string, { set: boolean; required: boolean }> {
  const entries = [...routesOf(configuration), configuration.embedding].flatMap(choice => {
    if (choice?.location.kind !== 'http') return []
    const { variable, required, read } = choice.location.key
    return [[variable, { set: read() !== undefined, required }] as const]
  })
  return Object.fromEntries(entries)
}

function shown(value: unknown): string {
  if (typeof value !== 'string') return JSON.stringify(value)
  return value.startsWith(process.cwd() + sep) ? relative('.', value) : value
}

/** A task's line is left out if it only repeats the default model's. */
function settingRows(settings: Record<string, Chosen<unknown>>): string[][] {
  return Object.entries(settings).flatMap(([key, chosen]) => {
    const own = /^tasks\..*\.(\w+)$/.exec(key)?.[1]
    const repeats = own && own !== 'model' && JSON.stringify(settings[own]) === JSON.stringify(chosen)
    return repeats ? [] : [[key, shown(chosen.value), chosen.source]]
  })
}

/** A world's systems, and so its thoughts, may depend on its parameters and assets. */
async function openWorld(name: string, flags: WorldFlags): Promise<{ name: string; thoughts: Thoughts }> {
  const world = await (await findWorld(name)).load()
  return { name: world.name, thoughts: thoughtsIn(world, await readOptions(world, flags)) }
}

/** `tickworld config`. */
export async function runConfig(name: string | undefined, flags: ConfigFlags): Promise<void> {
  const world = name === undefined ? undefined : await openWorld(name, flags)
  if (flags.writePrompts !== undefined) {
    if (!world)
      throw new InputError('--write-prompts writes the prompts of a world; name one, as in "tickworld config town"')
    return writePrompts(world.name, world.thoughts, flags.writePrompts, flags)
  }
  const configuration = readConfiguration(flags)
  const { files, route, tasks } = configuration
  const [settings, keys, prompts] = [flatten(configuration), keysOf(configuration), readPrompts(configuration)]
  const thoughts = Object.values(world?.thoughts ?? {}).map(({ name }) => ({
    name,
    model: (tasks.get(name) ?? route)?.model.value ?? 'rules',
    prompt: Object.hasOwn(prompts, name) ? prompts[name].source : 'default',
  }))
  if (flags.json) return printJson({ files, settings, keys, ...(world && { tasks: thoughts }) })

  const section = (heading: string, rows: string[][]): string[] => (rows.length > 0 ? [heading, ...table(rows)] : [])
  const keyState = ({ set, required }: (typeof keys)[string]): string =>
    set ? 'set' : required ? 'NOT SET' : 'not set, and optional'
  print([
    ...section(
      'Files',
      files.map(({ file, found }) => [file, found ? 'read' : 'not there']),
    ),
    ...section('Settings, and where each came from', settingRows(settings)),
    ...section(
      'Keys',
      Object.entries(keys).map(([variable, key]) => [variable, keyState(key)]),
    ),
    ...section(`Tasks of ${world?.name}, with their models and prompts`, thoughts.map(Object.values)),
    ...(routesOf(configuration).length > 0
      ? []
      : [
          'No model is named, so every mind is rule-based. Give --model PROVIDER:NAME, or set model in tickworld.toml.',
        ]),
  ])
}
