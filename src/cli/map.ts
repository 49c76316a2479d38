import { boundsOf, cellsIn } from '../formats/maps/areas.ts'
import type { LoadedMap, MapFormat } from '../formats/maps/loaded-map.ts'
import { quote } from '../formats/problems.ts'
import { plural } from '../formats/words.ts'
import { loadMapFile } from '../node/load/map-files.ts'
import { warn } from '../node/terminal.ts'
import type { MapPlace } from '../sim/space/map.ts'
import { drawMap, PLACE_LETTERS } from './map/picture.ts'
import { CUT_OFF, countInPlace, findReach, REACHED, type Reach } from './map/reach.ts'
import { print, printJson } from './output.ts'

const FORMAT_NAMES: Record<MapFormat, string> = {
  ascii: 'ASCII',
  array: 'JSON rows',
  'moving-ai': 'Moving AI',
  tiled: 'Tiled',
  smallville: 'Smallville',
}
/** Longer lists are cut short, except with `--json`. */
const MAX_LISTED = PLACE_LETTERS.length
const DEFAULT_COLUMNS = 100

/** `tickworld map`: shows what was understood of a map file. */
export function runMap(file: string, options: { blocked?: string; json?: boolean }): void {
  const map = loadMapFile(file, options.blocked)
  const reach = findReach(map)
  const unreachable = new Set(map.places.filter(place => countInPlace(place, reach, map.width, REACHED) === 0))
  const warnings = [...map.warnings, ...reachWarnings(map, reach, unreachable)]

  const columns = process.stdout.columns || Number(process.env.COLUMNS) || DEFAULT_COLUMNS
  if (options.json)
    printJson({
      format: map.format,
      width: map.width,
      height: map.height,
      ...map.tiled,
      blocked: map.walls.length - reach.open,
      open: reach.open,
      reachable: reach.reached,
      regions: reach.regions,
      places: map.places.map(place => ({ ...place, reachable: !unreachable.has(place) })),
      spawns: map.spawns,
      warnings,
    })
  else print([file, ...summary(map, reach), '', ...drawMap(map, reach, columns), ...lists(map, unreachable)])
  for (const warning of listed(warnings, String)) warn(warning)
}

function reachWarnings(map: LoadedMap, reach: Reach, unreachable: ReadonlySet<MapPlace>): string[] {
  const places = Array.from(unreachable, place => {
    const why = countInPlace(place, reach, map.width, CUT_OFF) > 0 ? `from the ${reach.from}` : 'as it is all wall'
    return `the place ${quote(place.address)} is unreachable ${why}`
  })
  const spawns = map.spawns
    .filter(({ x, y }) => map.walls[y * map.width + x] !== 0)
    .map(({ name, x, y }) => `the spawn point ${quote(name)} at ${x},${y} is in a wall`)
  return [...places, ...spawns]
}

function summary({ format, width, height, walls, tiled }: LoadedMap, reach: Reach): string[] {
  const share = (count: number, whole: number): string => `${Math.floor((1000 * count) / (whole || 1)) / 10}%`
  const blocked = walls.length - reach.open
  const isShifted = tiled && (tiled.origin.x !== 0 || tiled.origin.y !== 0)
  const facts = {
    format:
      FORMAT_NAMES[format] +
      (tiled ? `, ${tiled.orientation}, tiles of ${tiled.tileSize.width}x${tiled.tileSize.height} pixels` : ''),
    size: `${width}x${height} cells${isShifted ? `; cell 0,0 is Tiled's ${tiled.origin.x},${tiled.origin.y}` : ''}`,
    rule: tiled && `${tiled.rule}${tiled.ruleDetected ? ' (found by its name; choose another with --blocked)' : ''}`,
    blocked: `${plural(blocked, 'cell')} (${share(blocked, walls.length)})`,
    open: `${plural(reach.open, 'cell')} in ${plural(reach.regions, 'region')}`,
    reachable: `${plural(reach.reached, 'cell')} (${share(reach.reached, reach.open)} of open) from the ${reach.from}`,
  }
  return Object.entries(facts).flatMap(([label, fact]) => (fact ? [`  ${label.padEnd(10)} ${fact}`] : []))
}

function lists({ places, spawns }: LoadedMap, unreachable: ReadonlySet<MapPlace>): string[] {
  const placeLines = listed(places, (place, index) => {
    const { x, y, width, height } = boundsOf(place.areas)
    const shape = place.areas.length > 1 ? `${plural(cellsIn(place.areas), 'cell')} within ` : ''
    const remark = unreachable.has(place) ? ', unreachable' : ''
    return `${PLACE_LETTERS[index]}  ${place.address}  (${shape}${width}x${height} at ${x},${y}${remark})`
  })
  const spawnLines = listed(
    spawns,
    ({ name, kind, x, y }) => `@  ${name || 'unnamed'}  (${kind && kind !== name ? `${kind} ` : ''}at ${x},${y})`,
  )
  const indent = (line: string): string => `  ${line}`
  return [
    '',
    plural(places.length, 'place'),
    ...placeLines.map(indent),
    plural(spawns.length, 'spawn point'),
    ...spawnLines.map(indent),
  ]
}

function listed<T>(items: readonly T[], describe: (item: T, index: number) => string): string[] {
  const rest = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more, which --json lists`] : []
  return [...items.slice(0, MAX_LISTED).map(describe), ...rest]
}
