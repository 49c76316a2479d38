import { InputError } from '../../../sim/errors.ts'
import { printable, quote } from '../../problems.ts'
import { plural } from '../../words.ts'
import type { Layer, TileSurvey } from './layers.ts'
import type { LinkedFiles, Tile } from './linked-files.ts'
import type { MapObject, MapObjects } from './objects.ts'
import type { Properties } from './schema.ts'
import { TILE_ID_BITS } from './tile-data.ts'

/** Everything in a map that a rule can point at. */
export interface Contents extends TileSurvey, MapObjects {
  readonly layers: readonly Layer[]
  readonly files: LinkedFiles
}

/** What a rule makes into walls. */
export interface Blockers {
  /** With all their tiles and objects. */
  readonly layers: ReadonlySet<Layer>
  /** On whichever layer they lie. */
  readonly tileIds: ReadonlySet<number>
  readonly objects: ReadonlySet<MapObject>
}

const NOTHING: Blockers = { layers: new Set(), tileIds: new Set(), objects: new Set() }
const RULE_FORMS = 'layer:NAME, property:NAME, layer-property:NAME, shapes, tiles:1,2 or none'
const COLLISION_LAYER = /^(collisions?|collides?|colliders?|blocked|blocking|obstacles?)([ _-]?layer)?[ _-]?\d*$/
const COLLISION_PROPERTY = /^(is_?|ge_)?(collides?|collisions?|collidable|solid|blocked|blocking|obstacle|wall)$/
/** Tried last, since a layer of this name is often only the picture of the walls. */
const WALL_LAYER = /^(walls?|solids?)([ _-]?layer)?[ _-]?\d*$/
const MAX_LISTED = 40

export function applyRule(rule: string, contents: Contents, warnings: Set<string>): Blockers {
  const [, kind, argument] = /^([^:]*):?(.*)$/s.exec(rule) ?? []
  const found = <T>(matches: readonly T[], what: string): readonly T[] => {
    if (matches.length > 0) return matches
    throw new InputError(`found no ${what}; expected one of these rules:${listChoices(contents)}`)
  }
  const hasProperty = ({ properties }: { properties: Properties }): boolean => properties.has(argument)
  const isSet = ({ properties }: { properties: Properties }): boolean => isTrue(properties.get(argument))

  if (rule === 'none') return NOTHING
  if (rule === 'shapes') return { ...NOTHING, tileIds: idsWhere(placedTiles(contents), tile => tile.hasShapes) }
  if (kind === 'tiles' && /^\s*\d+\s*(,\s*\d+\s*)*$/.test(argument)) {
    const tileIds = new Set(argument.split(',').map(id => Number(id) & TILE_ID_BITS))
    if (tileIds.has(0)) throw new InputError(`the rule is ${quote(rule)}; expected tile ids from 1, as 0 means no tile`)
    for (const id of tileIds) if (!contents.tileIds.has(id)) warnings.add(`no layer holds tile ${id}`)
    return { ...NOTHING, tileIds }
  }
  if (kind === 'layer' && rule !== kind) {
    // A comma separates names only when it is not part of one.
    const names = layersNamed(argument, contents.layers).length > 0 ? [argument] : argument.split(',')
    const layers = names.flatMap(name => found(layersNamed(name, contents.layers), `layer named ${quote(name)}`))
    return { ...NOTHING, layers: new Set(layers) }
  }
  if (kind === 'layer-property' && argument) {
    const layers = found(contents.layers.filter(hasProperty), `layer with the property ${quote(argument)}`)
    return { ...NOTHING, layers: new Set(layers.filter(isSet)) }
  }
  if (kind === 'property' && argument) {
    const tiles = placedTiles(contents)
    const holders = [...tiles.values(), ...contents.objects].filter(hasProperty)
    found(holders, `tile or object on the map with the property ${quote(argument)}`)
    return { ...NOTHING, tileIds: idsWhere(tiles, isSet), objects: new Set(contents.objects.filter(isSet)) }
  }
  throw new InputError(`the rule is ${quote(rule)}; expected ${RULE_FORMS}`)
}

/** The rule for a map that marks its walls in one of the usual ways. Those that need no tileset are tried first. */
export function detectRule(contents: Contents): string {
  const layerRule = (pattern: RegExp): string | undefined => {
    const paths = contents.layers
      .filter(layer => sizeOf(layer, contents) > 0)
      .flatMap(({ names }) => {
        const depth = names.findIndex(name => pattern.test(fold(name)))
        return depth < 0 ? [] : [names.slice(0, depth + 1).join('/')]
      })
    return paths.length > 0 ? `layer:${[...new Set(paths)].join(',')}` : undefined
  }
  const propertyRule = (kind: string, holders: readonly { properties: Properties }[]): string | undefined => {
    const name = trueProperties(holders).find(name => COLLISION_PROPERTY.test(fold(name)))
    return name && `${kind}:${name}`
  }
  const { tiles, failures } = lookUpTiles(contents)
  const rule =
    layerRule(COLLISION_LAYER) ??
    propertyRule('layer-property', contents.layers) ??
    propertyRule('property', [...tiles.values(), ...contents.objects]) ??
    // An unread tileset may hold a better answer than this guess.
    (failures.size === 0 ? layerRule(WALL_LAYER) : undefined)
  if (rule) return rule
  throw new InputError(
    `found no usual collision layer or property; say what blocks with --blocked (in code, "blocked"):${listChoices(contents)}`,
  )
}

function listChoices(contents: Contents): string {
  const { tiles, failures } = lookUpTiles(contents)
  const layers = contents.layers.filter(layer => sizeOf(layer, contents) > 0)
  const ids = [...contents.tileIds].sort((a, b) => a - b)
  const choices = [
    ...layers
      .slice(0, MAX_LISTED)
      .map(
        layer => `layer:${layer.path}  (${plural(sizeOf(layer, contents), layer.chunks.length ? 'tile' : 'object')})`,
      ),
    ...(layers.length > MAX_LISTED ? [`(and ${plural(layers.length - MAX_LISTED, 'more layer')})`] : []),
    ...trueProperties(layers)
      .slice(0, MAX_LISTED)
      .map(name => `layer-property:${name}`),
    ...trueProperties([...tiles.values(), ...contents.objects])
      .slice(0, MAX_LISTED)
      .map(name => `property:${name}`),
    ...([...tiles.values()].some(tile => tile.hasShapes) ? ['shapes  (tiles with a collision shape)'] : []),
    ...(ids.length > 0
      ? [`tiles:ID,ID  (the map uses ${ids.slice(0, 12).join(', ')}${ids.length > 12 ? ', ...' : ''})`]
      : []),
    'none  (no walls)',
    ...Array.from(failures, failure => `(there may be more in ${failure.message})`).slice(0, MAX_LISTED),
  ]
  return choices.map(choice => `\n  ${printable(choice)}`).join('')
}

/** By path, else by own name, else either without regard to case. A group's name stands for the layers in it. */
function layersNamed(name: string, layers: readonly Layer[]): Layer[] {
  const tests: ((layer: Layer) => boolean)[] = [
    ({ path }) => `${path}/`.startsWith(`${name}/`),
    ({ names }) => names.includes(name),
    ({ path, names }) => `${fold(path)}/`.startsWith(`${fold(name)}/`) || names.map(fold).includes(fold(name)),
  ]
  return tests.map(test => layers.filter(test)).find(matches => matches.length > 0) ?? []
}

function lookUpTiles({ tileIds, files }: Contents): { tiles: Map<number, Tile>; failures: Set<InputError> } {
  const tiles = new Map<number, Tile>()
  const failures = new Set<InputError>()
  for (const id of tileIds) {
    const tile = files.tile(id)
    if (tile instanceof InputError) failures.add(tile)
    else tiles.set(id, tile)
  }
  return { tiles, failures }
}

/** For rules that cannot do without the tilesets. */
function placedTiles(contents: Contents): Map<number, Tile> {
  const { tiles, failures } = lookUpTiles(contents)
  for (const failure of failures) throw failure
  return tiles
}

function idsWhere(tiles: ReadonlyMap<number, Tile>, test: (tile: Tile) => boolean): Set<number> {
  return new Set([...tiles].filter(([, tile]) => test(tile)).map(([id]) => id))
}

function trueProperties(holders: readonly { properties: Properties }[]): string[] {
  const names = new Set<string>()
  for (const { properties } of holders) for (const [name, value] of properties) if (isTrue(value)) names.add(name)
  return [...names]
}

/** Properties had no types before Tiled 0.16, and many people still leave them as text. */
function isTrue(value: string | number | boolean | undefined): boolean {
  return /^(true|yes|1)$/.test(fold(String(value)))
}

function sizeOf(layer: Layer, { tileCounts }: Contents): number {
  return (tileCounts.get(layer) ?? 0) + layer.objects.length
}

function fold(name: string): string {
  return name.trim().normalize().toLowerCase()
}
