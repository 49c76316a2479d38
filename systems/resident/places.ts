// The map as residents think of it: sites, such as a cafe, and the spots in them, such as its counter.

import { derived, document, type Point, Position, type Transaction, unknownName, type WorldView } from 'tickworld'
import * as z from 'zod'
import { pathfinder } from '../paths/pathfinder.ts'
import { minutesIn, ofDay } from './clock.ts'
import { type Town, townOf } from './town.ts'

/** The addresses that a resident has seen or been told of. */
export const KnownPlaces = document('resident.KnownPlaces', z.custom<readonly string[]>())

interface Atlas {
  /** `world:`, if one place holds all the others. Residents leave it unsaid. */
  readonly root: string
  readonly all: ReadonlySet<string>
  /** The site of each address that has one. */
  readonly sites: ReadonlyMap<string, string>
  readonly parents: ReadonlySet<string>
}

const parentOf = (address: string): string => address.slice(0, Math.max(0, address.lastIndexOf(':')))

const atlasOf = derived((world): Atlas => {
  const { addresses } = world.grid.places
  const outermost = addresses.filter(address => !address.includes(':'))
  const root = outermost.length === 1 && addresses.length > 1 ? `${outermost[0]}:` : ''
  const inner = addresses.filter(address => address.startsWith(root))
  const sites = new Map(inner.map(address => [address, root + address.slice(root.length).split(':')[0]]))
  return { root, sites, all: new Set(addresses), parents: new Set(addresses.map(parentOf)) }
})

export function isWithin(address: string, outer: string): boolean {
  return address === outer || (address[outer.length] === ':' && address.startsWith(outer))
}

/** An address as residents say it. */
export function labelOf(world: WorldView, address: string): string {
  const { root } = atlasOf(world)
  return address.startsWith(root) ? address.slice(root.length) : address
}

/** The address that is meant by a whole one, or by one without the name of the world. `what` is for the error. */
export function addressOf(world: WorldView, name: string, what = 'place'): string {
  const { root, all } = atlasOf(world)
  const address = [root + name, name].find(candidate => all.has(candidate))
  if (address !== undefined) return address
  throw unknownName(
    what,
    name,
    Array.from(all, other => labelOf(world, other)),
  )
}

/** The site that an address lies in, or is. None for the open ground of the world. */
export function siteOf(world: WorldView, address: string): string | undefined {
  return atlasOf(world).sites.get(address)
}

export function placeOf(world: WorldView, id: number): string | undefined {
  const { x, y } = world.get(id, Position)
  const address = world.grid.places.at(x, y)
  return address !== undefined && siteOf(world, address) !== undefined ? address : undefined
}

export function whereabouts(world: WorldView, id: number): string {
  const address = placeOf(world, id)
  return address === undefined ? 'outdoors' : `at ${labelOf(world, address)}`
}

export function knownSites(world: WorldView, id: number): string[] {
  return [...new Set(world.get(id, KnownPlaces).flatMap(address => siteOf(world, address) ?? []))]
}

/** The innermost places that a resident knows within one, or else that place itself. */
export function knownSpots(world: WorldView, id: number, outer: string): string[] {
  const known = world.get(id, KnownPlaces).filter(address => isWithin(address, outer))
  const leaves = known.filter(address => !atlasOf(world).parents.has(address))
  return [leaves, known, [outer]].find(spots => spots.length > 0) as string[]
}

export function placesWithin(world: WorldView, outer: string): string[] {
  return world.grid.places.addresses.filter(address => isWithin(address, outer))
}

/** Gives the sites among them of which the resident knew nothing. */
export function learnPlaces(world: Transaction, id: number, addresses: Iterable<string>): string[] {
  const known = world.get(id, KnownPlaces)
  const fresh = [...new Set(addresses)].filter(address => !known.includes(address) && siteOf(world, address))
  if (fresh.length === 0) return []
  const sites = knownSites(world, id)
  world.set(id, KnownPlaces([...known, ...fresh]))
  return knownSites(world, id).slice(sites.length)
}

export function venueAt(world: WorldView, address: string): Town['venues'][number] | undefined {
  return townOf(world).venues.find(({ place }) => isWithin(address, place))
}

export function isOpen(world: WorldView, address: string, minute: number): boolean {
  const { opens = '00:00', closes = '00:00' } = venueAt(world, address) ?? {}
  const length = ofDay(minutesIn(closes) - minutesIn(opens))
  return length === 0 || ofDay(minute - minutesIn(opens)) < length
}

/** The cells of a place that can be reached from a point. For a solid thing, such as a table, those beside it. */
export function cellsToReach(world: WorldView, from: Point, address: string): Point[] {
  const paths = pathfinder(world)
  const reachable = (cell: Point): boolean => paths.reachable(from, cell)
  const cells = world.grid.places.cells(address)
  const open = cells.filter(({ x, y }) => !world.grid.isWall(x, y))
  if (open.length > 0) return open.filter(reachable)
  const beside = cells.flatMap(({ x, y }) => [
    { x: x - 1, y },
    { x: x + 1, y },
    { x, y: y - 1 },
    { x, y: y + 1 },
  ])
  const room = parentOf(address)
  return beside.filter(cell => reachable(cell) && (room === '' || world.grid.places.contains(room, cell.x, cell.y)))
}
