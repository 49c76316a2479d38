// The forms that Stripe's operations take: every one expands, and every list pages in the same way.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import {
  type Api,
  type Operation,
  operation,
  type PageQuery,
  type Records,
  type Shown,
  type Sifts,
} from '../kit/index.ts'
import { id, referred, refused } from './arguments.ts'
import { expanded } from './expand.ts'
import { listOf, type StripeObject } from './objects.ts'

type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>

interface Endpoint<Shape extends z.ZodRawShape> {
  readonly description: string
  /** Without it, the operation is backstage. */
  readonly http?: string | readonly string[]
  readonly input: Shape
  readonly sifts?: Sifts<Record<keyof Shape, string>>
  dollars?(world: WorldView, input: Input<Shape>): number
  earlierDollars?(world: WorldView, input: Input<Shape>): number
  handler(api: Api, input: Input<Shape>): Shown
}

const expand = z.array(z.string().max(200)).max(20).optional().describe('Ids to give as objects, such as customer')

export function endpoint<Shape extends z.ZodRawShape>({ input, handler, ...rest }: Endpoint<Shape>): Operation {
  return operation<z.ZodObject>({
    ...(rest as Omit<Endpoint<z.ZodRawShape>, 'input' | 'handler'>),
    backstage: rest.http === undefined,
    input: z.object({ ...input, expand }),
    handler(api, { expand: paths, ...given }) {
      const result = handler(api, given as Input<Shape>)
      return 'error' in result ? result : expanded(api, result, paths as string[] | undefined)
    },
  })
}

export function getter(kind: Records, path: string, description: string): Operation {
  return endpoint({
    description,
    http: `GET ${path}/:id`,
    input: { id },
    handler: (api, { id }) => api.show(kind, api.get(kind, id)),
  })
}

export const limit = z.int().min(1).max(100).default(10)
const moment = z.int().optional()
const PAGING = {
  created: z
    .union([z.int(), z.strictObject({ gt: moment, gte: moment, lt: moment, lte: moment })])
    .optional()
    .describe('In seconds since 1970'),
  limit,
  starting_after: id.optional().describe('For the next page: the id of the last object of this one'),
  ending_before: id.optional(),
}
type Paging = Input<typeof PAGING>

function span(created: Paging['created'] = {}): { from: number; to: number } {
  if (typeof created === 'number') return { from: created, to: created }
  const far = Number.MAX_SAFE_INTEGER
  const { gt = -far, gte = -far, lt = far, lte = far } = created
  return { from: Math.max(gt + 1, gte), to: Math.min(lt - 1, lte) }
}

type Selection<Row> = Pick<PageQuery<Row>, 'index' | 'equals' | 'where'>

/** Rows whose keys have all the values given. The first of them is found through its index. */
export function matching<Row>(filters: Partial<Record<keyof Row & string, string | boolean>>): Selection<Row> {
  const given = Object.entries(filters).filter(([, value]) => value !== undefined) as [keyof Row & string, string][]
  const [[index, equals] = []] = given
  return { index, equals, where: row => given.every(([key, value]) => row[key] === value) }
}

interface Listing<Row, Shape extends z.ZodRawShape> {
  readonly description: string
  /** The most selective first. */
  readonly filters: Shape
  /** By default, each filter is a key of the record and has an index. */
  select?(filters: Input<Shape>): Selection<Row>
}

export function lister<Row extends StripeObject, Shape extends z.ZodRawShape>(
  kind: Records<Row>,
  path: string,
  { description, filters, select = given => matching<Row>(given as never) }: Listing<Row, Shape>,
): Operation {
  // An invoice shows its subscription under `parent`.
  const sifts = [...Object.keys(filters), 'created'].map(key => [
    key,
    kind.fields(key === 'subscription' ? 'parent' : key),
  ])
  return endpoint({
    description: `${description}, newest first`,
    http: `GET ${path}`,
    input: { ...filters, ...PAGING },
    sifts: Object.fromEntries(sifts),
    handler(api, input) {
      const { created, limit, starting_after, ending_before, ...given } = input as Paging
      if (starting_after && ending_before)
        throw refused('You may only specify one of starting_after and ending_before.', 'parameters_exclusive')
      const [after, before] = Object.entries({ starting_after, ending_before }).map(([param, cursor]) =>
        cursor === undefined ? undefined : referred(api, kind, cursor, param),
      )
      const { index = 'created', ...selection } = select(given as Input<Shape>)
      const { items, more } = api.page(kind, {
        index,
        ...selection,
        ...span(created),
        limit,
        after,
        before,
        reverse: true,
      })
      return listOf(path, items, more)
    },
  })
}
