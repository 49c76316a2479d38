// A whole town as plain data. Given to `town` as its asset `ville`, it replaces that world's own map, settings and
// residents, and a recording keeps it.

import { type GridMap, jsonAsset } from 'tickworld'
import { Resident, TownshipSettings } from 'tickworld/systems'
import * as z from 'zod'

export type { Resident }

const Area = z.strictObject({ x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) })

const PlainMap = z.strictObject({
  /** From the top, a character a cell: `#` is a wall, `.` is open, and `=` blocks the way but not the view. */
  rows: z
    .array(z.string().regex(/^[#.=]+$/, 'expected only "#", "." and "="'))
    .min(1)
    .refine(rows => rows.every(row => row.length === rows[0].length), 'expected rows of one length'),
  /** Addresses are `world:sector:arena:object`. */
  places: z.array(z.strictObject({ address: z.string(), areas: z.array(Area) })),
})
type PlainMap = z.input<typeof PlainMap>

export const TownData = z.strictObject({
  /** The date and time of tick 0, such as `2023-02-13T00:00`. */
  start: z.string(),
  map: PlainMap,
  venues: TownshipSettings.shape.venues,
  /** The world's metrics follow the pieces named `party` and `candidacy`. */
  news: TownshipSettings.shape.news,
  residents: z.array(Resident).min(1),
})
export type TownData = z.input<typeof TownData>

/** A host gives a `TownData` for it, as in `createSimulation(town, { assets: { ville } })`. */
export const villeAsset = jsonAsset(TownData.optional())

export function plainMap({ width, height, walls, opaque = walls, places }: GridMap): PlainMap {
  const mark = (cell: number): string => (walls[cell] ? (opaque[cell] ? '#' : '=') : '.')
  const row = (y: number): string => Array.from({ length: width }, (_, x) => mark(y * width + x)).join('')
  return {
    rows: Array.from({ length: height }, (_, y) => row(y)),
    places: places.map(({ address, areas }) => ({ address, areas: [...areas] })),
  }
}

export function gridMap({ rows, places }: PlainMap): GridMap {
  const marks = rows.join('')
  return {
    width: rows[0].length,
    height: rows.length,
    walls: Uint8Array.from(marks, mark => Number(mark !== '.')),
    opaque: Uint8Array.from(marks, mark => Number(mark === '#')),
    places,
    spawns: [],
  }
}
