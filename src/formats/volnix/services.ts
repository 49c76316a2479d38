// `services`: Volnix's names for them, and the packs that those mean.

import { own } from '../../../systems/common/data.ts'
import { catalogue } from '../../../systems/services/catalogue.ts'
import { type Pack, pack } from '../../../systems/services/kit/pack.ts'
import { unknownName } from '../../sim/validation.ts'
import { BUILT_IN_PACKS, type PackList } from '../world-file/packs.ts'
import type { Reading } from './reading.ts'

/** Earlier releases named a pack for what it does. */
const FORMERLY: Readonly<Record<string, string>> = {
  email: 'gmail',
  chat: 'slack',
  tickets: 'zendesk',
  payments: 'stripe',
  repos: 'github',
  calendar: 'google_calendar',
}

export interface Services {
  readonly list: PackList
  /** One that is in a profile's file has no operations here, since the file is not yet read. */
  readonly packs: readonly Pack[]
  has(...names: string[]): boolean
  /** Ours, for the name that the file gives a service. Any other name stays as it is. */
  nameFor(called: string): string
}

export function servicesOf(reading: Reading): Services {
  const names = new Map<string, string>()
  const [list, packs]: [PackList, Pack[]] = [[], []]
  for (const [key, spec] of Object.entries(reading.world.services)) {
    const path = ['services', key]
    const [, tier, given] =
      /^(?:(verified|profiled)\/)?(.*)$/s.exec(typeof spec === 'string' ? spec : spec.provider) ?? []
    const name = own(FORMERLY, given) ?? given
    names.set(key, name)
    if (packs.some(other => other.name === name)) continue
    const builtIn = catalogue.find(other => other.name === name)
    if (!builtIn && tier === 'verified')
      reading.refuse(
        path,
        `${unknownName('verified service', name, BUILT_IN_PACKS).message}. For a service of your own, write profiled/NAME`,
      )
    reading.came(['services', 'packs', list.length], path)
    packs.push(builtIn ?? reading.at(path, () => pack({ name, description: '', records: [], operations: {} })))
    list.push(builtIn ? name : { name, file: `services/${name}.yaml` })
  }
  if (list.length === 0) reading.refuse(['services'], 'expected at least one service, such as slack: verified/slack')
  return {
    list,
    packs,
    has: (...wanted) => packs.some(({ name }) => wanted.includes(name)),
    nameFor: called => names.get(called) ?? called,
  }
}
