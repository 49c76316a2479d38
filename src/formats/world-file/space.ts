// `map`, `places` and `routes`.

import type { Asset } from '../../sim/assets.ts'
import { InputError } from '../../sim/errors.ts'
import { type GridMap, graph, grid, mapAsset, type Space, unknownName } from '../../sim/index.ts'
import type { MapPlace } from '../../sim/space/map.ts'
import { parseAscii } from '../maps/ascii.ts'
import { checkLegend } from '../maps/cells.ts'
import type { WorldFile } from './schema.ts'
import type { Source } from './source.ts'

type MapSettings = NonNullable<WorldFile['map']>
type Ground = Partial<GridMap> & Pick<GridMap, 'width' | 'height'>

export interface Layout {
  readonly kind: Space['kind'] | 'none'
  /** `given` is the asset, which takes the place of any map in the file. */
  space(given: GridMap | undefined): Space | undefined
}

/** A map that is not in the file is an asset, so that a recording holds it. */
export function mapAssetOf({ drawing, file, width, blocked, legend }: MapSettings, source: Source): Asset {
  const asset = mapAsset({ optional: (drawing ?? width) !== undefined })
  if (file === undefined) return asset
  return { ...asset, file: { ...source.linked(['map', 'file'], file), options: { blocked, legend } } }
}

function drawn({ drawing, legend }: MapSettings, source: Source): GridMap {
  try {
    return parseAscii(drawing ?? '', legend)
  } catch (error) {
    const [, row, problem] = /^line (\d+)[:,] (.*)/s.exec((error as Error).message) ?? []
    if (!(error instanceof InputError) || !row) return source.blame(['map', 'drawing'], error)
    if (typeof drawing !== 'string') return source.refuse(['map', 'drawing', Number(row) - 1], problem)
    return source.refuse(['map', 'drawing'], problem, source.isBlock(['map', 'drawing']) ? Number(row) : 0)
  }
}

function groundOf(map: MapSettings, source: Source): Ground | undefined {
  const { drawing, file, width, height, legend, blocked } = map
  if ([drawing, file, width ?? height].filter(given => given !== undefined).length > 1)
    source.refuse(['map'], 'expected one of drawing, file, and width with height')
  if (blocked !== undefined && file === undefined)
    source.refuse(['map', 'blocked'], 'this is for a Tiled map in `file`')
  if (legend && (drawing ?? file) === undefined) source.refuse(['map', 'legend'], 'this is for a drawing or a file')
  source.at(['map', 'legend'], () => checkLegend(legend ?? {}))
  if (drawing !== undefined) return drawn(map, source)
  if (width !== undefined && height !== undefined) return { width, height }
  if ((width ?? height) !== undefined) source.refuse(['map'], 'expected both width and height')
  return undefined
}

function areasOn({ width, height }: Ground, { places = {} }: WorldFile, source: Source): MapPlace[] {
  return Object.entries(places).map(([address, place]) => ({
    address,
    areas: (place?.areas ?? []).map((given, index) => {
      const area = { width: 1, height: 1, ...given }
      if (area.x + area.width <= width && area.y + area.height <= height) return area
      return source.refuse(['places', address, 'areas', index], `it reaches beyond the ${width}x${height} map`)
    }),
  }))
}

function gridLayout(file: WorldFile, map: MapSettings, source: Source): Layout {
  if (file.routes) source.refuse(['routes'], 'routes join the places of a world with no map')
  for (const [name, place] of Object.entries(file.places ?? {}))
    if (place?.capacity !== undefined)
      source.refuse(['places', name, 'capacity'], 'only a place in a world with no map has a capacity')
  const own = groundOf(map, source)
  return {
    kind: 'grid',
    space(given): Space {
      const ground = (given ?? own) as Ground
      const marked = (ground.places ?? []).map(({ address }) => `${address}:`)
      const added = areasOn(ground, file, source).filter(({ address, areas }) => {
        if (areas.length > 0 || marked.some(other => other.startsWith(`${address}:`))) return areas.length > 0
        return source.refuse(['places', address], 'the map has no such place, so it needs areas')
      })
      return grid({ ...ground, places: [...(ground.places ?? []), ...added], wrap: map.wrap })
    },
  }
}

function graphLayout({ places = {}, routes = [], objects = [] }: WorldFile, source: Source): Layout {
  const names = Object.keys(places)
  if (names.length === 0) source.refuse([routes.length > 0 ? 'routes' : 'places'], 'expected at least one of `places`')
  for (const [index, route] of routes.entries())
    for (const end of ['from', 'to'] as const)
      if (!Object.hasOwn(places, route[end]))
        source.refuse(['routes', index, end], unknownName('place', route[end], names).message)
  const nodes = Object.entries(places).map(([name, place]) => {
    if (place?.areas) source.refuse(['places', name, 'areas'], 'areas are cells of a map, and this world has none')
    // A graph counts every entity in a place, and a file's capacity is for actors.
    const fixtures = place?.capacity === undefined ? undefined : objects.filter(({ at }) => at === name).length
    return [name, { capacity: fixtures === undefined ? undefined : Number(place?.capacity) + fixtures }]
  })
  const space = graph({ places: Object.fromEntries(nodes), routes })
  return { kind: 'graph', space: () => space }
}

export function layoutOf(file: WorldFile, source: Source): Layout {
  if (file.map) return gridLayout(file, file.map, source)
  return file.places || file.routes ? graphLayout(file, source) : { kind: 'none', space: () => undefined }
}

/** What every actor is told of the places. */
export function placeList({ places = {} }: WorldFile): object[] {
  return Object.entries(places).map(([name, place]) => {
    const { areas: _areas, ...known } = place ?? {}
    return { name, ...known }
  })
}
