// A stored simulation: when it starts, who is in it, where they stand and what they know.

import * as z from 'zod'
import { InputError } from '../../sim/errors.ts'
import type { GridMap, Point } from '../../sim/space/map.ts'
import { unknownName } from '../../sim/validation.ts'
import { quote, validate } from '../problems.ts'
import { parseTable } from '../tables/parse-table.ts'
import { parseJson } from '../text.ts'
import { plural } from '../words.ts'
import { type Folder, SIMULATION_META, USUAL_MAZE } from './folder.ts'
import { dateIn, tidied } from './prose.ts'

const MAX_PERSONAS = 1000
const MAX_STATEMENTS = 1000
const MAX_STATEMENT = 5000

/** It becomes part of a path, and must not lead out of the folder. */
const FolderName = z
  .string()
  .trim()
  .max(100)
  .regex(/^(?!\.+$)[^/\\:\p{Cc}]+$/u, 'expected a name that a folder can have')

const Meta = z.object({
  curr_time: z.string().max(100),
  sec_per_step: z.number().default(10),
  step: z.int().min(0).default(0),
  maze_name: FolderName.default(USUAL_MAZE),
  persona_names: z
    .array(FolderName)
    .min(1)
    .max(MAX_PERSONAS)
    .refine(names => new Set(names).size === names.length, 'expected each name once'),
})
type Meta = z.output<typeof Meta> & { readonly start: string }

const Prose = z
  .string()
  .trim()
  .max(1900)
  .nullish()
  .transform(text => text ?? '')

const Scratch = z.object({
  age: z.union([z.number(), z.string().max(20)]).nullish(),
  innate: Prose,
  learned: Prose,
  currently: Prose,
  lifestyle: Prose,
  daily_plan_req: Prose,
  living_area: z.string().max(400),
})

const SpatialMemory = z.record(z.string(), z.record(z.string(), z.record(z.string(), z.array(z.string()))))
const Positions = z.record(z.string(), z.object({ x: z.int(), y: z.int() }))
const History = z.object({ name: z.string(), whisper: z.string() })

export interface Persona extends z.output<typeof Scratch> {
  readonly name: string
  readonly at: Point
  /** Addresses. */
  readonly knows: readonly string[]
  readonly history: readonly string[]
}

type Warn = (message: string) => void

export function readMeta(simulation: Folder): Meta {
  return simulation.read(SIMULATION_META, text => {
    const meta = validate(Meta, parseJson(text))
    const [date, time] = [dateIn(meta.curr_time), / ((?:[01]\d|2[0-3]):[0-5]\d):[0-5]\d$/.exec(meta.curr_time.trim())]
    if (date && time) return { ...meta, start: `${date}T${time[1]}` }
    throw new InputError(
      `key "curr_time": found ${quote(meta.curr_time)}; expected a time such as "February 13, 2023, 00:00:00"`,
    )
  })
}

const addressOf = (...names: string[]): string => names.map(tidied).join(':')

function knownPlaces(text: string, addresses: ReadonlySet<string>, warn: Warn): string[] {
  const known: string[] = []
  for (const [world, sectors] of Object.entries(validate(SpatialMemory, parseJson(text)))) {
    for (const [sector, arenas] of Object.entries(sectors)) {
      known.push(addressOf(world, sector))
      for (const [arena, objects] of Object.entries(arenas)) {
        if (arena !== '') known.push(addressOf(world, sector, arena))
        for (const object of objects) known.push(addressOf(world, sector, arena, object))
      }
    }
  }
  const strays = known.filter(address => !addresses.has(address))
  if (strays.length > 0)
    warn(`left out ${plural(strays.length, 'place')} that the map lacks, such as ${quote(strays[0])}`)
  return [...new Set(known)].filter(address => addresses.has(address))
}

function startCells(text: string, names: readonly string[], { width, height, walls }: GridMap): Point[] {
  const positions = validate(Positions, parseJson(text))
  return names.map(name => {
    if (!Object.hasOwn(positions, name)) throw new InputError(`found no cell for ${quote(name)}`)
    const { x, y } = positions[name]
    const isOutside = x < 0 || y < 0 || x >= width || y >= height
    if (!isOutside && walls[y * width + x] === 0) return { x, y }
    throw new InputError(`${quote(name)} is at ${x},${y}, which is ${isOutside ? 'off the map' : 'a wall'}`)
  })
}

/** The statements of each persona, from the table that the original loads for so many of them. */
function readHistories(maze: Folder, names: readonly string[], warn: Warn): Map<string, string[]> {
  const file = `agent_history_init_n${names.length}.csv`
  const histories = new Map(names.map(name => [tidied(name), [] as string[]]))
  const text = maze.optional(file, text => text)
  if (text === undefined) {
    warn(`there is no ${maze.path}${file}, so the residents start with no memories and know nobody`)
    return histories
  }
  for (const { name, whisper } of parseTable(text, History, { name: maze.path + file, onWarning: warn })) {
    const history = histories.get(tidied(name))
    if (!history) {
      warn(`${maze.path}${file}: left out the row of ${quote(name)}, who is not in the simulation`)
      continue
    }
    for (const statement of whisper.split(';').map(piece => piece.replace(/\s+/g, ' ').trim())) {
      if (statement === '' || (history.push(statement) <= MAX_STATEMENTS && statement.length <= MAX_STATEMENT)) continue
      throw new InputError(
        `${maze.path}${file}: the history of ${quote(name)} is too long; ` +
          `expected at most ${plural(MAX_STATEMENTS, 'statement')} of ${plural(MAX_STATEMENT, 'character')}`,
      )
    }
  }
  return histories
}

export function readPersonas(simulation: Folder, maze: Folder, meta: Meta, map: GridMap, warn: Warn): Persona[] {
  const names = meta.persona_names
  const addresses = new Set(map.places.map(({ address }) => address))
  const cells = simulation.read(`environment/${meta.step}.json`, text => startCells(text, names, map))
  const histories = readHistories(maze, names, warn)
  return names.map((name, index) => {
    const folder = `personas/${name}/bootstrap_memory`
    const scratch = simulation.read(`${folder}/scratch.json`, text => {
      const read = validate(Scratch, parseJson(text))
      const home = addressOf(...read.living_area.split(':', 8))
      if (!addresses.has(home)) throw unknownName('living_area', home, [...addresses])
      return { ...read, living_area: home }
    })
    const memory = `${folder}/spatial_memory.json`
    const knows = simulation.read(memory, text =>
      knownPlaces(text, addresses, message => warn(`${simulation.path}${memory}: ${message}`)),
    )
    return { ...scratch, name, at: cells[index], knows, history: histories.get(tidied(name)) ?? [] }
  })
}
