// The records that a profiled service starts with.

import { InputError, messageOf, unknownName } from 'tickworld'
import { checkValue, type Names } from '../../behaviour/check-values.ts'
import { checkKnown, MachineError } from '../../behaviour/machine-error.ts'
import { own } from '../../common/data.ts'
import { type Api, HOUSE, type Operation, People, type Person } from '../kit/index.ts'
import { runStep, scopeOf } from '../kit/steps.ts'
import { checkComplete } from './check.ts'
import { valuesOf } from './effects.ts'
import { COMMON } from './fields.ts'
import type { Profile } from './schema.ts'
import type { Store } from './store.ts'
import type { Tables } from './tables.ts'

export function checkHistory({ seed = [] }: Profile, tables: Tables, operations: Record<string, Operation>): void {
  for (const table of tables.values())
    if (table.entity.enrol) checkComplete(table, Object.keys(table.entity.enrol.set), ['entities', table.name, 'enrol'])
  const names: Record<string, Names | null> = { ...COMMON, n: {} }
  for (const [at, { do: name, input = {}, as, each, name: kept }] of seed.entries()) {
    checkKnown(['seed', at, 'do'], 'operation', name, Object.keys(operations))
    if (as !== undefined && each) throw new MachineError(['seed', at, 'each'], 'expected `as` or `each`, not both')
    const { shape } = operations[name].input
    const stray = Object.keys(input).find(key => !Object.hasOwn(shape, key))
    if (stray !== undefined)
      throw new MachineError(['seed', at, 'input', stray], unknownName('argument', stray, Object.keys(shape)).message)
    const lacking = Object.keys(shape).find(
      key => !Object.hasOwn(input, key) && !shape[key].safeParse(undefined).success,
    )
    if (lacking !== undefined) throw new MachineError(['seed', at, 'input'], `${name} needs ${lacking}`)
    checkValue(input, names, ['seed', at, 'input'])
    if (kept !== undefined) names[kept] = null
  }
}

export function capacityOf({ seed = [], operations }: Profile, people: number): number {
  return seed.reduce((sum, { do: name, times = 1, each }) => {
    const made = 1 + (own(operations, name)?.effects?.length ?? 0)
    return sum + made * times * (each ? people : 1)
  }, 0)
}

export function enrol(api: Api, store: Store, person: Person): void {
  if (person.id === HOUSE) return
  for (const table of store.tables.values()) {
    const { each, set } = table.entity.enrol ?? {}
    if (each === person.kind) store.insert(api, table, valuesOf(set, scopeOf(api, { person })))
  }
}

export function populate(api: Api, { service, seed = [] }: Profile): void {
  for (const [at, { each, ...step }] of seed.entries()) {
    const doers = each
      ? People.list(api.world, { index: 'kind', equals: each }).filter(({ id }) => id !== HOUSE)
      : [api.me]
    try {
      for (const person of doers) runStep(api.as(person), { ...step, do: `${service}_${step.do}` })
    } catch (error) {
      throw new InputError(`the profile of ${service}: seed[${at}]: ${messageOf(error)}`)
    }
  }
}
