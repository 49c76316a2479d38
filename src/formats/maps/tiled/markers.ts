import type { Area, GridMap, SpawnPoint } from '../../../sim/space/map.ts'
import { quote, within } from '../../problems.ts'
import { plural } from '../../words.ts'
import { boundsOf } from '../areas.ts'
import type { Geometry } from './geometry.ts'
import { nestRegions, type Region } from './nesting.ts'
import { describeObject, type MapObject } from './objects.ts'

/** Points and named tile objects become spawn points; named shapes become places. Lines and text become nothing. */
export function readMarkers(
  objects: readonly MapObject[],
  geometry: Geometry,
  { width, height }: Area,
  warnings: Set<string>,
): Pick<GridMap, 'places' | 'spawns'> {
  const spawns: SpawnPoint[] = []
  const regions: Region[] = []
  let nameless = 0
  for (const object of objects) {
    const { shape, name, kind } = object
    const label = name || kind
    const skipAsOutside = (): unknown => warnings.add(`${describeObject(object)}: skipped, as it lies outside the map`)

    if (shape === 'point' || (shape === 'tile' && label)) {
      const { x, y } = geometry.cellOf(object)
      if (x < 0 || y < 0 || x >= width || y >= height) skipAsOutside()
      else spawns.push({ x, y, name, kind, properties: Object.fromEntries(object.properties) })
    } else if (shape === 'rectangle' || shape === 'ellipse' || shape === 'polygon') {
      if (!label) {
        nameless++
        continue
      }
      const areas = within(describeObject(object), () => geometry.areasOf(object))
      if (areas.length === 0) skipAsOutside()
      else regions.push({ name: withoutColons(label, warnings), areas, drawnSize: drawnSizeOf(object) })
    }
  }
  if (nameless > 0) warnings.add(`skipped ${plural(nameless, 'shape')} with no name or class; a place needs one`)
  return { places: nestRegions(regions), spawns }
}

function withoutColons(name: string, warnings: Set<string>): string {
  const safe = name.replaceAll(':', '-')
  if (safe !== name) warnings.add(`the place ${quote(name)} is named ${quote(safe)}, since colons divide an address`)
  return safe
}

function drawnSizeOf({ record }: MapObject): number {
  const { width = 0, height = 0 } = record.polygon
    ? boundsOf(record.polygon.map(corner => ({ ...corner, width: 0, height: 0 })))
    : record
  return Math.abs(width * height)
}
