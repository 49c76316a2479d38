import { InputError, type System, system } from 'tickworld'
import { Api, type Organisation, type Platform } from './api.ts'
import { forgetOldKeys, Receipts } from './idempotency.ts'
import { landLateWrites } from './outages.ts'
import type { Pack } from './pack.ts'
import { People } from './people.ts'
import type { Reality } from './reality.ts'
import type { Listener } from './signals.ts'
import { Named } from './steps.ts'

function uniquely<Value>(what: string, entries: readonly (readonly [string, Value])[]): Map<string, Value> {
  const map = new Map<string, Value>()
  for (const [name, value] of entries) {
    if (map.has(name)) throw new InputError(`two ${what} are named ${name}`)
    map.set(name, value)
  }
  return map
}

export function platformFrom(
  packs: readonly Pack[],
  organisation: Organisation,
  reality: Reality,
  behaviour: Platform['behaviour'],
): Platform {
  const operations = packs.flatMap(({ name, operations }) =>
    Object.entries(operations).map(([key, operation]) => [`${name}_${key}`, operation] as const),
  )
  const kinds = [People, ...packs.flatMap(({ records }) => records)].map(kind => [kind.name, kind] as const)
  const listeners = new Map<string, Listener[]>()
  for (const listener of packs.flatMap(({ on = [] }) => on))
    listeners.set(listener.signal, [...(listeners.get(listener.signal) ?? []), listener])
  return {
    packs: [
      ...uniquely(
        'services',
        packs.map(pack => [pack.name, pack] as const),
      ).values(),
    ],
    operations: uniquely('operations', operations),
    kinds: uniquely('kinds of record', kinds),
    listeners,
    organisation,
    reality,
    behaviour,
  }
}

/** It goes after every system that makes actors act. */
export function servicesSystem(platform: Platform): System {
  const { packs, organisation, reality, kinds } = platform
  return system(
    'services',
    world => {
      const api = new Api(world, platform)
      if (reality.timeouts > 0) landLateWrites(world)
      forgetOldKeys(api)
      for (const { upkeep } of packs) if (upkeep) world.transaction(() => upkeep(api))
    },
    {
      components: [...kinds.values(), Receipts, Named].map(({ component }) => component),
      memory: ({ capacity }) => packs.reduce((sum, { memory }) => sum + (memory?.(capacity) ?? 0), 0),
      setup(world): void {
        const api = new Api(world, platform)
        const { name, domain } = organisation
        const house = api.addPerson({ name, kind: 'staff', email: `hello@${domain}` })
        for (const { setup } of packs) setup?.(api)
        api.enrol(house)
      },
    },
  )
}
