// A list's query parameters, as paging and filters.

import { MAX_PAGE, type Paging } from '../../../../systems/services/profiles/schema.ts'
import type { Parameter } from './calls.ts'
import { scalarText } from './document.ts'
import type { Sketch } from './entities.ts'
import { isFieldName } from './fields.ts'
import { among, bare, singularOf } from './names.ts'

const SIZES = 'limit perpage pagesize maxresults size count top take pagelimit max maxitems itemsperpage'.split(' ')
const CURSORS = 'cursor pagetoken nextpagetoken nexttoken continuationtoken startcursor nextcursor marker after'.split(
  ' ',
)
const AFTERS = 'startingafter afterid sinceid after'.split(' ')
const OFFSETS = 'offset skip start startat startindex'.split(' ')
const PAGES = 'page pagenumber pageno pagenum pageindex'.split(' ')

export function takesCursor(query: readonly Parameter[]): boolean {
  return query.some(({ name, shape }) =>
    [...CURSORS, ...AFTERS, ...(shape.type === 'string' ? ['page', 'offset'] : [])].includes(bare(name)),
  )
}

/** `continues` says that a reply has room for a cursor, and `links` for the address of the next page. */
export function pagingOf(query: readonly Parameter[], continues: boolean, links: boolean): Paging {
  const usable = query.filter(({ name }) => isFieldName(name))
  const find = (wanted: readonly string[], fits: (parameter: Parameter) => boolean): Parameter | undefined => {
    const name = among(
      usable.filter(fits).map(({ name }) => name),
      wanted,
    )
    return usable.find(parameter => parameter.name === name)
  }
  const counts = ({ shape }: Parameter): boolean => shape.type !== 'string'
  const isTimeless = ({ shape }: Parameter): boolean => !scalarText(shape.rules.format).startsWith('date')
  const size = find(SIZES, () => true)
  const [offset, page] = [find(OFFSETS, counts), find(PAGES, counts)]
  const cursor =
    continues || links ? find([...CURSORS, 'page', 'offset'], given => !counts(given) && isTimeless(given)) : undefined
  const after = cursor ? undefined : find(AFTERS, isTimeless)
  const bounded = (value: unknown): number | undefined =>
    Number.isInteger(value) && (value as number) >= 1 ? Math.min(value as number, MAX_PAGE) : undefined
  const goesOn = cursor ?? after ?? offset ?? page
  const max = size && (bounded(size.shape.rules.maximum) ?? MAX_PAGE)
  const paging: Paging = {
    size: size?.name,
    cursor: cursor?.name ?? ((links || continues) && !goesOn ? 'cursor' : undefined),
    after: after?.name,
    offset: offset?.name,
    page: page?.name,
    first: (page?.shape.rules.default ?? page?.shape.rules.minimum) === 0 ? 0 : undefined,
    // With no way to go on, a caller who sets no limit must not lose records.
    default: bounded(size?.shape.rules.default) ?? (goesOn || links || continues ? undefined : max),
    max,
  }
  return Object.fromEntries(Object.entries(paging).filter(([, value]) => value !== undefined))
}

/** The field that a parameter selects by. One that is plural, or a list, asks for any of several values. */
export function filteredBy({ name, shape }: Parameter, { fields, id, within }: Sketch): string | undefined {
  if (!isFieldName(name) || shape.type === 'object') return undefined
  const open = [...fields].flatMap(([field, { type = '', hidden, stamp }]) =>
    hidden || stamp || /object$|json$/.test(type) || within.includes(field) ? [] : field,
  )
  const wanted = bare(name)
  const field = among(id.hidden ? open : [...open, id.field], [wanted, singularOf(wanted), `${wanted}s`])
  // A parameter that allows `all`, say, means more than a value of the field.
  const { values } = fields.get(field ?? '') ?? {}
  return values &&
    shape.rules.default !== undefined &&
    ![shape.rules.default].flat().every(value => values.includes(value as string))
    ? undefined
    : field
}
