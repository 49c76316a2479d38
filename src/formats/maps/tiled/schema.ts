// The parts of Tiled's JSON format that a grid needs. XML is brought to the same shape first.
// Layers, objects and tilesets are checked one at a time, so that a complaint can name the one at fault.
import * as z from 'zod'
import { isRecord } from '../../../../systems/common/data.ts'

export type Properties = ReadonlyMap<string, string | number | boolean>

/** Passes a list on without copying it or looking inside. */
const list = z.custom<readonly unknown[]>(Array.isArray, 'expected a list')
/** Far beyond any grid, yet small enough that sums and products stay exact. */
const coordinate = z.number().min(-1e9).max(1e9)
const cellCoordinate = z.int().min(-1e9).max(1e9)
const gid = z.int().min(0).max(0xffff_ffff)

/** Before version 1.2, Tiled wrote as an object what is now a list. */
function listOrKeyed<T>(item: z.ZodType<T>, toItem: (key: string, value: unknown) => unknown): z.ZodType<T[]> {
  return z.preprocess(
    value => (isRecord(value) ? Object.entries(value).map(([key, member]) => toItem(key, member)) : (value ?? [])),
    z.array(item),
  )
}

/** Keeps plain values only: classes and lists have no place in a spawn point or a rule. */
const properties: z.ZodType<Properties> = listOrKeyed(
  z.object({ name: z.string(), value: z.unknown().optional() }),
  (name, value) => ({ name, value }),
).transform(entries => {
  const plain = new Map<string, string | number | boolean>()
  for (const { name, value } of entries) {
    const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    // A snapshot cannot hold the key `__proto__`.
    if (isPlain && name !== '__proto__') plain.set(name, value)
  }
  return plain
})

const tilesetLink = z.looseObject({ firstgid: gid, source: z.string().optional() })

export const mapSchema = z.object({
  layers: list,
  orientation: z.enum(['orthogonal', 'isometric', 'oblique', 'staggered', 'hexagonal']).default('orthogonal'),
  width: z.number(),
  height: z.number(),
  tilewidth: z.number().min(1).max(1e6),
  tileheight: z.number().min(1).max(1e6),
  infinite: z.boolean().default(false),
  tilesets: z.array(tilesetLink).default([]),
})

const tileData = z.custom<string | ArrayLike<unknown>>(
  data => typeof data === 'string' || Array.isArray(data) || ArrayBuffer.isView(data),
  'expected a list of tile ids, or encoded text',
)

const chunk = z.object({
  x: cellCoordinate,
  y: cellCoordinate,
  width: z.int().min(1),
  height: z.int().min(1),
  data: tileData,
})

export const layerSchema = z.object({
  type: z.enum(['tilelayer', 'objectgroup', 'imagelayer', 'group']),
  name: z.string().default(''),
  offsetx: coordinate.default(0),
  offsety: coordinate.default(0),
  properties,
  width: z.number().optional(),
  height: z.number().optional(),
  encoding: z.enum(['csv', 'base64']).default('csv'),
  compression: z.enum(['', 'zlib', 'gzip', 'zstd']).default(''),
  data: tileData.optional(),
  chunks: z.array(chunk).default([]),
  objects: list.default([]),
  layers: list.default([]),
})

const points = z.array(z.object({ x: coordinate, y: coordinate }))

/** Has no defaults, because what an object leaves out comes from its template. */
export const objectSchema = z
  .object({
    id: z.number(),
    name: z.string(),
    type: z.string(),
    /** Tiled 1.9's word for `type`. */
    class: z.string(),
    x: coordinate,
    y: coordinate,
    width: coordinate,
    height: coordinate,
    rotation: coordinate,
    gid,
    point: z.boolean(),
    ellipse: z.boolean(),
    polygon: points,
    polyline: points,
    text: z.unknown(),
    template: z.string(),
  })
  .partial()
  .extend({ properties })

export const templateSchema = z.object({ object: objectSchema, tileset: tilesetLink.optional() })

const tile = z.object({
  id: z.int().min(0),
  type: z.string().optional(),
  class: z.string().optional(),
  properties,
  objectgroup: z.object({ objects: list.default([]) }).optional(),
})

export const tilesetSchema = z.object({
  type: z.literal('tileset').optional(),
  objectalignment: z.string().default('unspecified'),
  tiles: listOrKeyed(tile, (id, value) => ({ ...Object(value), id: Number(id) })),
  /** Where tiles' properties were before version 1.2. */
  tileproperties: listOrKeyed(tile, (id, value) => ({ id: Number(id), properties: value })),
})

export type MapHeader = z.output<typeof mapSchema>
export type LayerRecord = z.output<typeof layerSchema>
export type Chunk = z.output<typeof chunk>
export type ObjectRecord = z.output<typeof objectSchema>
export type TilesetLink = z.output<typeof tilesetLink>
