// The map: five matrices of ids, and the tables that name the ids.

import * as z from 'zod'
import { InputError } from '../../sim/errors.ts'
import { MapBuilder } from '../maps/cells.ts'
import { type LoadedMap, loadedMap } from '../maps/loaded-map.ts'
import { quote, validate } from '../problems.ts'
import { checkLines } from '../tables/limits.ts'
import { forEachRecord } from '../tables/records.ts'
import { parseJson } from '../text.ts'
import { plural } from '../words.ts'
import { type Folder, MAZE_META } from './folder.ts'
import { tidied } from './prose.ts'

const MAX_SIDE = 1024
const MAX_BLOCKS = 10_000
const MAX_NAME = 90
const MAX_PLACES = 20_000

const Side = z.int().min(1).max(MAX_SIDE)
const Meta = z.object({ maze_width: Side, maze_height: Side })
/** The columns of each table, after the id. */
const COLUMNS = {
  world: ['world'],
  sector: ['world', 'sector'],
  arena: ['world', 'sector', 'arena'],
  game_object: ['world', '<all>', 'object'],
  spawning_location: ['world', 'sector', 'arena', 'name'],
} as const
type Layer = keyof typeof COLUMNS
const ID = /^\d{1,10}$/

/** The name of each id. */
function parseBlocks(text: string, columns: readonly string[]): Map<number, string> {
  checkLines(text)
  const names = new Map<number, string>()
  // A spreadsheet may have saved it with another delimiter.
  const delimiter = /^[ "]*\d+"? *([,;\t])/m.exec(text)?.[1] ?? ','
  forEachRecord(text, delimiter, 1, (cells, line) => {
    const [id, ...fields] = cells.slice(0, cells.findLastIndex(Boolean) + 1).map(tidied)
    const name = fields.at(-1) ?? ''
    const refuse = (problem: string): never => {
      throw new InputError(`line ${line}: ${problem}`)
    }
    if (!ID.test(id)) refuse(`found ${quote(id)}; expected an id, as the table has no header`)
    if (fields.length !== columns.length)
      refuse(`found ${plural(fields.length + 1, 'cell')}; expected: id, ${columns.join(', ')}`)
    if (name.length > MAX_NAME || name.includes(':'))
      refuse(`found ${quote(name)}; expected a name of at most ${MAX_NAME} characters, with no colon`)
    if ((names.get(Number(id)) ?? name) !== name) refuse(`the id ${id} has another name above`)
    if (names.set(Number(id), name).size > MAX_BLOCKS) refuse(`expected at most ${plural(MAX_BLOCKS, 'row')}`)
  })
  return names
}

/** The original is one line, and Tiled exports a line for each row. */
function parseMatrix(text: string, width: number, height: number): Uint32Array {
  const ids = new Uint32Array(width * height)
  const expected = `expected ${ids.length.toLocaleString('en-US')}, for ${width}x${height} cells`
  let count = 0
  for (const [cell] of text.matchAll(/[^\s,;"]+/g)) {
    if (count === ids.length) throw new InputError(`found too many numbers; ${expected}`)
    if (!ID.test(cell) && cell !== '-1')
      throw new InputError(`cell ${count % width},${Math.floor(count / width)}: found ${quote(cell)}; expected an id`)
    // Tiled writes -1 for no tile.
    ids[count++] = Math.max(0, Number(cell))
  }
  if (count < ids.length) throw new InputError(`found ${plural(count, 'number')}; ${expected}`)
  return ids
}

export function readMaze(folder: Folder): LoadedMap {
  const { maze_width: width, maze_height: height } = folder.read(MAZE_META, text => validate(Meta, parseJson(text)))
  const warnings: string[] = []
  const matrix = (layer: string): Uint32Array =>
    folder.read(`matrix/maze/${layer}_maze.csv`, text => parseMatrix(text, width, height))
  const blocks = (layer: Layer): Map<number, string> =>
    folder.read(`matrix/special_blocks/${layer}_blocks.csv`, text => {
      const names = parseBlocks(text, COLUMNS[layer])
      if (names.size === 0 && layer === 'world') throw new InputError("found no rows; expected the world's id and name")
      return names
    })
  const named = (layer: Layer): (string | undefined)[] => {
    const [names, ids] = [blocks(layer), matrix(layer)]
    const strays = ids.filter(id => id !== 0 && !names.has(id))
    if (strays.length > 0)
      warnings.push(
        `${layer}_blocks.csv lacks the id of ${plural(strays.length, 'cell')}, such as ${strays[0]}, so they have no name`,
      )
    return Array.from(ids, id => names.get(id))
  }

  const [world] = blocks('world').values()
  const walls = matrix('collision')
  const levels = (['sector', 'arena', 'game_object'] as const).map(named)
  const spawns = named('spawning_location')
  const builder = new MapBuilder(width, height)
  const addresses = new Set<string>()
  for (let cell = 0; cell < walls.length; cell++) {
    // An object is a kind of thing, and only the sector and arena around it give it an address.
    const names = [...levels.map(level => level[cell]), undefined]
    const path = names.slice(0, names.indexOf(undefined))
    const place = path.length > 0 ? [world, ...path].join(':') : undefined
    if (place && addresses.add(place).size > MAX_PLACES)
      throw new InputError(`the map has too many places; expected at most ${MAX_PLACES.toLocaleString('en-US')}`)
    builder.set(cell % width, Math.floor(cell / width), { wall: walls[cell] !== 0, place, spawn: spawns[cell] })
  }
  const map = builder.build()
  // Sectors first, since a list of places may be cut short.
  const places = map.places.toSorted((a, b) => a.address.split(':').length - b.address.split(':').length)
  return loadedMap({ ...map, places }, 'smallville', warnings)
}
