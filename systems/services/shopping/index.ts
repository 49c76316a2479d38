import { InputError, type LawSettings, system, unknownName, type World, type WorldView } from 'tickworld'
import { addressOf } from '../../resident/places.ts'
import { townOf } from '../../resident/town.ts'
import { apiOf } from '../kit/actions.ts'
import { pack } from '../kit/pack.ts'
import { withRoles } from '../kit/roles.ts'
import { eachStep } from '../kit/steps.ts'
import type { Feature, Scenario } from '../world/feature.ts'
import { findFaults, noteEndings, noteHearsay, noteRefunds, TALES } from './aftermath.ts'
import { BUY, browse, buy, greetArrivals } from './buying.ts'
import { Purchases, Shopper, Takings } from './purchases.ts'
import type { Shopping } from './settings.ts'

export { ShoppingSettings } from './settings.ts'

function checkTown(world: WorldView, settings: Shopping): void {
  const names = townOf(world).news.map(({ name }) => name)
  eachStep(settings.shops, ['shopping', 'shops'], ({ place }) => void addressOf(world, place, 'shop'))
  for (const tale of TALES) {
    const name = settings[tale]
    if (name !== undefined && !names.includes(name)) throw unknownName(`news for the ${tale}`, name, names)
  }
}

function withBuyers(settings: LawSettings, buyers: readonly string[]): LawSettings {
  const roles = Object.entries(settings.roles ?? {}).map(([name, role]) => {
    const { write = [] } = role
    return [name, buyers.includes(name) && write !== 'all' ? { ...role, write: [...new Set([...write, BUY])] } : role]
  })
  return { ...settings, roles: Object.fromEntries(roles) }
}

export function shoppingFeature({ shopping: settings, packs, customers }: Scenario): Feature {
  if (!settings) return {}
  const { roles = [] } = customers ?? {}
  if (!packs.some(({ name }) => name === 'stripe')) throw new InputError('shopping needs the service stripe')
  if (roles.length === 0)
    throw new InputError(
      "shopping needs the residents' role among the customers', as in customers: { roles: [resident] }",
    )

  const aftermath = (world: World): void =>
    world.transaction(() => {
      const api = apiOf(world)
      noteRefunds(api)
      noteEndings(api, settings)
      noteHearsay(api, settings)
      findFaults(api)
    })

  return {
    packs: [
      pack({ name: 'shopping', description: 'What residents have bought', records: [Purchases], operations: {} }),
    ],
    actions: [buy(settings)],
    thoughts: [browse],
    askers: [system('browsing', world => greetArrivals(world, settings, roles))],
    after: [system('shopping', aftermath, { components: [Shopper, Takings] })],
    law: own => withBuyers(withRoles(own, {}), roles),
    begin: ({ world }) => checkTown(world, settings),
  }
}
