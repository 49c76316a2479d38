import { LinksView, type NetworkParts } from '../../../../systems/networks/links-view.ts'
import type { Contents } from '../../../formats/look/contents.ts'
import type { Placed } from './arrangement.ts'
import { lotOf, type Marked } from './marks.ts'
import type { LinkPicture } from './types.ts'

/** Of each network, in one frame. */
export const MAX_LINKS = 20_000

interface Linked {
  readonly directed: boolean
  /** Those that an entity has a link to. */
  neighbours(id: number): number[]
  degree(id: number): number
}

/** A network is known by its components, which are named as `network` names them. */
export function linksOf(contents: Contents, name: string): Linked {
  const { world } = contents
  const relation = contents.find(name, 'relation')
  if (relation) {
    const neighbours = (id: number): number[] => world.targets(id, relation)
    return { directed: true, neighbours, degree: id => neighbours(id).length }
  }
  const side = (way: string): object =>
    Object.fromEntries(['ends', 'weights', 'newest'].map(part => [part, contents.component(`${name}.${way}.${part}`)]))
  const directed = contents.find(`${name}.out.ends`, 'arena') !== undefined
  const parts = {
    name,
    membership: contents.component(name),
    outward: side(directed ? 'out' : 'both'),
    inward: directed ? side('in') : undefined,
  }
  return new LinksView(world, parts as NetworkParts)
}

/** The links of the entities on show: all of them, or those of a share that is spread evenly over the map. */
export function traceLinks(
  links: Linked,
  { x, y, has }: Placed,
  { ids, numbers }: Marked,
): Pick<LinkPicture, 'ends' | 'marks'> & { readonly isCut: boolean } {
  const probes = Math.min(ids.length, 500)
  let degrees = 0
  for (let probe = 0; probe < probes; probe++) degrees += links.degree(ids[Math.floor((probe * ids.length) / probes)])
  const expected = ((degrees / Math.max(1, probes)) * ids.length) / (links.directed ? 1 : 2)
  // A power of two, so that the same links stay on show as their number drifts.
  const share = expected <= MAX_LINKS ? 1 : 2 ** -Math.ceil(Math.log2((2 * expected) / MAX_LINKS))
  const isTraced = (id: number): boolean => numbers[id] > 0 && (share === 1 || lotOf(~id) < share)

  const ends: number[] = []
  const marks: number[] = []
  let isCut = share < 1
  for (let index = 0; index < ids.length && marks.length <= 2 * MAX_LINKS; index++) {
    const id = ids[index]
    for (const other of isTraced(id) ? links.neighbours(id) : []) {
      if (other === id || !has(other) || (!links.directed && other < id && isTraced(other))) continue
      ends.push(x[id], y[id], x[other], y[other])
      if (marks.push(numbers[id] - 1, (numbers[other] ?? 0) - 1) <= 2 * MAX_LINKS) continue
      isCut = true
      break
    }
  }
  return {
    ends: Float32Array.from(ends.slice(0, 4 * MAX_LINKS)),
    marks: Int32Array.from(marks.slice(0, 2 * MAX_LINKS)),
    isCut,
  }
}
