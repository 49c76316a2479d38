import type { Pack } from 'tickworld/services'
import type { Setting } from '../support.ts'

// biome-ignore lint/suspicious/noExplicitAny: A result has its vendor's shape.
export type Result = any
export type Call = readonly [action: string, input: Record<string, unknown>]

/** What the conformance suite must be told of a pack. Calls are made by the actors ann and bob, who are staff. */
export interface Probe<Context = Result> {
  readonly pack: Pack
  /** The fewest operations that it must offer to actors. */
  readonly operations: number
  /** Anything more that its world needs. By default there are three customers, and no history. */
  readonly setting?: Partial<Setting>
  /** Makes what the other calls need, such as a repository, as ann. */
  prepare?(call: (action: string, input?: unknown) => Result): Context
  /** The kind of record that the calls below are about, such as `stripe.Customer`. */
  readonly kind: string
  /** Makes the nth of them. */
  create(n: number, context: Context): Call
  /** From the result of `create`. */
  idOf(created: Result): string | number
  /** What the vendor's ids look like. */
  readonly id: RegExp
  get(id: string | number, context: Context): Call
  /** An id of the right form that no record has. */
  readonly absent: string | number
  /** `cursor` is undefined for the first page. */
  list(size: number, cursor: Result, context: Context): Call
  /** If the vendor gives no page smaller than this. */
  readonly smallestPage?: number
  /** From the result of `list`. `next` is undefined on the last page. */
  pageOf(result: Result, cursor: Result): { readonly ids: readonly (string | number)[]; readonly next: Result }
  /** A call that filters by this field, and finds some of them. Absent if none does. */
  readonly sift?: readonly [field: string, call: (context: Context) => Call]
  /** `get` as a GET request: its path with any query, and the headers that it needs beside the token. */
  path(id: string | number, context: Context): string
  readonly headers?: Record<string, string>
  /** A path under the service's prefix that it does not support. */
  readonly unsupported: string
  /** The vendor's own code or message in an error's body. Undefined if the body is not the vendor's error. */
  errorOf(body: Result): string | undefined
}
