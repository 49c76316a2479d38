// `services.packs`: the built-in services by name, and a file's own from profiles.

import * as z from 'zod'
import { catalogue } from '../../../systems/services/catalogue.ts'
import type { Pack } from '../../../systems/services/kit/pack.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Source } from './source.ts'

export const PackList = z
  .array(z.string().describe('A built-in service, such as stripe'))
  .min(1)
  .max(100)
  .describe('The services that the world has')
export type PackList = z.output<typeof PackList>

export const BUILT_IN_PACKS = catalogue.map(({ name }) => name)

export function packsOf(list: PackList, source: Source): Pack[] {
  return list.map(
    (entry, index) =>
      catalogue.find(({ name }) => name === entry) ??
      source.refuse(['services', 'packs', index], unknownName('service', entry, BUILT_IN_PACKS).message),
  )
}
