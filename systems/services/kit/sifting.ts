// To filter or sort by a field reveals it, so a role may do that only with the fields that it sees.

import type { Actor, WorldView } from 'tickworld'
import { own, same } from '../../common/data.ts'
import { failure } from './errors.ts'
import type { Arguments } from './http.ts'
import type { Operation } from './pack.ts'

/** It reads no record, so a refusal tells nothing of any. */
export function checkSifting({ law }: WorldView, { role }: Actor, operation: Operation, input: Arguments): void {
  const { sees } = law.roles[role]
  if (!sees) return
  for (const [param, sift = []] of Object.entries(operation.sifts ?? {})) {
    const value = input[param]
    if (same(value, operation.input.shape[param].safeParse(undefined).data)) continue
    for (const { kind, field } of typeof sift === 'function' ? sift(value) : sift) {
      const view = own(sees, kind)
      if (view === 'all' || (view?.fields?.includes(field) ?? true)) continue
      const message = `this ${param} filters or sorts by the ${field} of ${kind}, which your role does not see`
      throw failure('forbidden', message, { param })
    }
  }
}
