// The services' records, a page at a time. They are as they truly are, whatever a role may see or reality does.

import * as z from 'zod'
import { platformOf, recordsOf } from '../../../../systems/services/kit/actions.ts'
import { BY_CREATION, type Id, type Records, type Shown } from '../../../../systems/services/kit/records.ts'
import type { WorldView } from '../../../sim/world.ts'
import { bounded, phrase } from '../agents/bounded.ts'
import type { Viewing } from '../handler.ts'

const PAGE = 50
/** What one search may look through. The page asks again to go further. */
const MOST_VISITS = 2000
const MOST_COLUMNS = 6
const LONGEST_CELL = 120
/** The oldest few choose the columns, which so stay the same from page to page. */
const SAMPLE = 20
/** Fields that tell records apart at a glance, in the order of their columns. */
const TELLING = 'name title subject text snippet description amount status state priority email kind type'.split(' ')
const PLUMBING = /^(id|object|node_id|etag|livemode)$|url$/i

const Kind = z.string().max(200)
export const RecordsQuery = z.strictObject({
  kind: Kind,
  text: z.string().max(200).default(''),
  /** An earlier page's `older`. */
  before: z.int().min(0).optional(),
})
export const RecordQuery = z.strictObject({ kind: Kind, id: z.union([z.string().max(1000), z.number()]) })

export interface RecordPage {
  readonly columns: readonly string[]
  /** The latest first. */
  readonly rows: readonly { readonly id: Id; readonly cells: readonly string[] }[]
  /** Absent once the oldest record has been reached. A search's page may be short, or empty. */
  readonly older?: number
}

export function kindsOf({ simulation: { world } }: Viewing): { name: string; count: number }[] {
  return Array.from(platformOf(world)?.kinds.values() ?? [], kind => ({ name: kind.name, count: kind.count(world) }))
}

function columnsOf(world: WorldView, kind: Records): string[] {
  const sample = kind.list(world, { limit: SAMPLE }).map(row => kind.present(world, row))
  const valuesOf = (key: string): unknown[] => sample.map(shown => shown[key] ?? '')
  const isPlain = (key: string): boolean =>
    valuesOf(key).every(value => typeof value !== 'object') && valuesOf(key).some(value => value !== '')
  const rank = (key: string): number =>
    TELLING.includes(key) ? TELLING.indexOf(key) : TELLING.length + Number(new Set(valuesOf(key)).size === 1)
  const keys = [...new Set(sample.flatMap(shown => Object.keys(shown)))].filter(key => !PLUMBING.test(key))
  const plain = keys.filter(isPlain)
  return (plain.length > 0 ? plain : keys).sort((a, b) => rank(a) - rank(b)).slice(0, MOST_COLUMNS)
}

export function recordPage({ simulation: { world } }: Viewing, query: z.output<typeof RecordsQuery>): RecordPage {
  const kind: Records = recordsOf(world, query.kind)
  const columns = columnsOf(world, kind)
  const words = query.text.toLowerCase().split(/\s+/).filter(Boolean)
  const lineOf = (id: Id, shown: Shown): RecordPage['rows'][number] => ({
    id,
    cells: columns.map(key => phrase(shown[key] ?? '', LONGEST_CELL)),
  })
  // An id finds its record at once, however old it is.
  const typed = query.text.trim()
  const exact = typed === '' ? undefined : (kind.find(world, typed) ?? kind.find(world, Number(typed) || undefined))
  const rows = exact && query.before === undefined ? [lineOf(exact.id, kind.present(world, exact))] : []

  const visits = words.length > 0 ? MOST_VISITS : PAGE
  const to = query.before === undefined ? undefined : [query.before - 1]
  const entities = world.lookup(kind.component, BY_CREATION, { to, reverse: true, limit: visits + 1 })
  for (const [index, entity] of entities.entries()) {
    const { row, serial } = kind.stored(world, entity)
    if (index === visits || rows.length === PAGE) return { columns, rows, older: serial + 1 }
    const shown = kind.present(world, row)
    const said = words.length > 0 ? JSON.stringify(Object.values(shown)).toLowerCase() : ''
    if (row.id !== exact?.id && words.every(word => said.includes(word))) rows.push(lineOf(row.id, shown))
  }
  return { columns, rows }
}

/** `value` is absent at a tick that has no such record. */
export function recordOf({ simulation: { world } }: Viewing, query: z.output<typeof RecordQuery>): { value?: unknown } {
  const kind = recordsOf(world, query.kind)
  const row = kind.find(world, query.id)
  return row ? { value: bounded(kind.present(world, row)) } : {}
}
