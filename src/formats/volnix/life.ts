// The people of a world, and `animator`: what they do of their own accord.

import { own } from '../../../systems/common/data.ts'
import type { PersonSettings } from '../../../systems/services/kit/people.ts'
import { actionsCalled } from '../../../systems/services/teams/volnix-names.ts'
import type { ServiceSettings } from '../../../systems/services/world/settings.ts'
import type { Reading } from './reading.ts'
import type { Services } from './services.ts'

const PACE = {
  rare: { perHour: 1, every: '1h' },
  moderate: { perHour: 4, every: '15m' },
  medium: { perHour: 4, every: '15m' },
  frequent: { perHour: 12, every: '5m' },
}
const CREATIVITY = {
  low: 'Keep to routine events.',
  medium: 'Mostly routine events, with a complication now and then.',
  high: 'Favour surprises and complications.',
}
/** What people outside the organisation can do in each service. */
const OUTSIDERS_DO: Readonly<Record<string, readonly string[]>> = {
  zendesk: ['create_request', 'update_request'],
  gmail: ['send_message'],
  github: ['create_issue'],
  twitter: ['create_tweet'],
  reddit: ['submit', 'comment'],
}
/** Volnix has a model fill its services. Ours draw a history from their people, so there must be some. */
const CROWD = { staff: 4, customers: 10, public: 30 }
const CUSTOMERS_A_CASE = 3
const NEVER = '365d'
const MOST_EVENTS = 10

function improvising(reading: Reading, { packs }: Services): ServiceSettings['improvise'] {
  const { animator, description } = reading.world
  const { creativity = 'medium', event_frequency = 'moderate', contextual_targeting = true } = animator ?? {}
  const { creativity_budget_per_tick: most } = animator ?? {}
  const operations = packs.flatMap(pack =>
    (own(OUTSIDERS_DO, pack.name) ?? []).flatMap(name => actionsCalled([pack], name)),
  )
  if (most === 0) return undefined
  if (operations.length === 0) {
    if (animator) reading.remark(['animator'], 'nobody outside can act in these services, so no event is improvised')
    return undefined
  }
  if (most !== undefined && most > MOST_EVENTS)
    reading.remark(['animator', 'creativity_budget_per_tick'], `at most ${MOST_EVENTS} events are improvised at a time`)
  const targeting = contextual_targeting && 'Prefer events that bear on the newest records.'
  return {
    every: PACE[event_frequency].every,
    operations: [...new Set(operations)],
    guidance: [description, CREATIVITY[creativity], targeting].filter(Boolean).join(' '),
    most: most && Math.min(most, MOST_EVENTS),
  }
}

export function lifeOf(
  reading: Reading,
  services: Services,
  customers: readonly PersonSettings[],
): Pick<ServiceSettings, 'people' | 'population' | 'customers' | 'improvise'> {
  const { event_frequency = 'moderate', escalation_on_inaction = true } = reading.world.animator ?? {}
  const hasDesk = services.has('zendesk', 'gmail')
  if (customers.length > 0 && !hasDesk)
    reading.remark(
      ['actors'],
      'with neither zendesk nor gmail the customers have nowhere to write, so they raise no cases',
    )
  return {
    people: customers.length > 0 ? customers : undefined,
    population: {
      staff: CROWD.staff,
      customers: customers.length === 0 && (hasDesk || services.has('stripe')) ? CROWD.customers : undefined,
      public: services.has('twitter', 'reddit', 'github') ? CROWD.public : undefined,
    },
    customers:
      customers.length > 0 && hasDesk
        ? {
            drawn: Math.ceil(customers.length / CUSTOMERS_A_CASE),
            perHour: PACE[event_frequency].perHour,
            patience: escalation_on_inaction ? undefined : NEVER,
          }
        : undefined,
    improvise: improvising(reading, services),
  }
}
