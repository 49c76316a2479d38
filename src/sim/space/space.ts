import { InputError } from '../errors.ts'
import { checkGridSize } from '../limits.ts'
import { checkKeys } from '../validation.ts'
import type { GridMap } from './map.ts'

export interface GridSpace extends Partial<GridMap> {
  readonly kind: 'grid'
  readonly width: number
  readonly height: number
  readonly wrap: boolean
}

export interface GraphRoute {
  readonly from: string
  readonly to: string
  /** Travel time, 1 by default. */
  readonly ticks?: number
  readonly oneWay?: boolean
}

export interface GraphSpace {
  readonly kind: 'graph'
  /** By name. A place with no capacity holds any number. */
  readonly places: Readonly<Record<string, { readonly capacity?: number }>>
  readonly routes: readonly GraphRoute[]
}

export type Space = GridSpace | GraphSpace

/** A grid from a map, or an open one, which is square unless it has a height. With `wrap`, opposite edges join. */
export function grid(map: Partial<GridMap> & { width: number; wrap?: boolean }): GridSpace {
  // A parsed map also says how its file was read, and a grid may be made from another.
  const { format, warnings, tiled, kind, ...settings } = map as typeof map & Record<string, unknown>
  checkKeys('a grid', settings, 'width height wrap walls opaque costs places spawns')
  const { width, height = width, walls, opaque, costs, places, spawns, wrap = false } = map
  checkGridSize(width, height)
  for (const [name, values] of Object.entries({ walls, opaque, costs })) {
    if (values && values.length !== width * height) {
      throw new InputError(`${name} has ${values.length} values; a ${width}x${height} grid needs ${width * height}`)
    }
  }
  if (costs?.includes(0)) throw new InputError(`cell ${costs.indexOf(0)} of the map costs 0; expected 1 to 255`)
  return { kind: 'grid', width, height, wrap, walls, opaque, costs, places, spawns }
}

/** Named places joined by routes. */
export function graph(layout: Omit<GraphSpace, 'kind'>): GraphSpace {
  checkKeys('a graph', layout, 'places routes')
  const { places = {}, routes = [] } = layout
  for (const name in places) checkKeys(`place ${name}`, places[name], 'capacity')
  for (const route of routes) checkKeys('a route', route, 'from to ticks oneWay')
  return { kind: 'graph', places, routes }
}
