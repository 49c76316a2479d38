import { InputError, type LawSettings, secondsOf, system, type World } from 'tickworld'
import { Cameo } from '../../behaviour/behaviours.ts'
import { draws } from '../../chance/draws.ts'
import { apiOf } from '../kit/actions.ts'
import { operation, type Pack, pack } from '../kit/pack.ts'
import { eachStep, keepResult } from '../kit/steps.ts'
import { DAY, HOUR, nowOf } from '../kit/time.ts'
import type { Feature, Scenario } from '../world/feature.ts'
import { Cases, Overpayments } from './cases.ts'
import { CUSTOMER, customerActions } from './deeds.ts'
import { handbookFor, linesOf, Rules, writeHandbook } from './handbook.ts'
import { listeners } from './hearing.ts'
import { customerMachine } from './machine.ts'
import { type Climate, openCase } from './opening.ts'
import { withCustomerRole, withCustomersApart } from './role.ts'
import { Opening } from './settings.ts'
import { changeCast, keepHours, viewOf } from './stage.ts'
import { customerWords } from './voice.ts'

export { CustomerSettings } from './settings.ts'

const SERVICES = ['zendesk', 'gmail', 'stripe']
/** With its customer, charges, messages and their receipts. */
const RECORDS_A_CASE = 80
/** Room is made for arrivals over so long, where they never stop. */
const USUAL_RUN = 7 * DAY

function hasCases({ cases, customers, seed = [], events = [] }: Scenario): boolean {
  const steps = [...seed, ...events.flatMap(({ steps }) => steps)]
  return cases !== undefined || customers !== undefined || steps.some(step => step.do === 'customers_open_case')
}

/** Without a climate, it only keeps people's moods. */
function customersPack(climate: Climate | undefined): Pack {
  const open_case = operation({
    description:
      'A customer raises a case, with the charges and the ticket or mail behind it, and then presses it until it is settled.',
    backstage: true,
    input: Opening,
    handler(api, opening): unknown {
      if (!climate) throw new InputError('this world has no cases; give its services `customers: {}`')
      return api.show(Cases, openCase(api, opening, climate, nowOf(api.world) - api.now))
    },
  })
  return pack({
    name: 'customers',
    description: "What the organisation's customers want",
    records: [Cases, Overpayments, Rules],
    operations: { open_case },
    on: listeners(climate !== undefined),
  })
}

function withHandbook(
  settings: LawSettings,
  handbook: readonly string[],
  outsiders: readonly string[] = [],
): LawSettings {
  if (linesOf(handbook, settings).length === 0) return settings
  const observation: LawSettings['observation'] = {
    handbook: (world, actor) => ([CUSTOMER, ...outsiders].includes(actor.role) ? undefined : handbookFor(world, actor)),
  }
  return { ...settings, observation: { ...observation, ...settings.observation } }
}

export function customersFeature(scenario: Scenario): Feature {
  const { behaviour, packs, cases = [], customers = {}, handbook = [] } = scenario
  const plain: Feature = {
    packs: [customersPack(undefined)],
    law: settings => withHandbook(settings, handbook),
    begin: api => writeHandbook(api, handbook),
  }
  if (!hasCases(scenario)) return plain
  if (!packs.some(({ name }) => SERVICES.includes(name)))
    throw new InputError(`customers need one of the services ${SERVICES.join(', ')}`)

  const { drawn = 0, until, pool, patience = '2h', machine = customerMachine, byRule = false, roles = [] } = customers
  const climate = { pool, patience: secondsOf(patience), isStatic: behaviour === 'static', roles }
  const perSecond = behaviour === 'dynamic' ? (customers.perHour ?? (scenario.shopping ? 0 : 2)) / HOUR : 0
  const lastArrival = until === undefined ? Infinity : secondsOf(until)
  const still: Feature = {
    ...plain,
    packs: [customersPack(climate)],
    capacity: RECORDS_A_CASE * Math.ceil(cases.length + drawn + perSecond * (until ? lastArrival : USUAL_RUN)),
    begin(api): void {
      writeHandbook(api, handbook)
      eachStep(cases, ['cases'], ({ name, ago = '0s', ...opening }) => {
        const waited = Math.round(secondsOf(ago))
        const row = openCase(api.as(api.me, api.now - waited), opening, climate, waited)
        if (name !== undefined) keepResult(api, name, api.show(Cases, row))
      })
      for (let made = 0; made < drawn; made++) openCase(api, {}, climate)
    },
  }
  if (climate.isStatic) return still

  function comeAndGo(world: World): void {
    const isOpen = perSecond > 0 && world.time.seconds <= lastArrival
    const arrivals = isOpen ? draws(world).poisson(perSecond * world.clock.secondsPerTick) : 0
    if (roles.length > 0) keepHours(world)
    world.transaction(() => {
      const api = apiOf(world)
      for (let made = 0; made < arrivals; made++) openCase(api, {}, climate)
      changeCast(api, CUSTOMER, byRule)
    })
  }

  const calm = behaviour === 'dynamic' ? climate.patience : undefined
  return {
    ...still,
    actions: customerActions,
    machines: { [CUSTOMER]: machine },
    thoughts: [customerWords],
    before: [system('customers', comeAndGo, { components: roles.length > 0 ? [Cameo] : [] })],
    roles: withCustomerRole,
    law(own): LawSettings {
      const settings = withCustomersApart(withHandbook(own, handbook, roles), roles)
      return {
        ...settings,
        observation: { ...settings.observation, case: (world, actor) => viewOf(world, actor, calm) },
      }
    },
  }
}
