// What happens in a world of services that none of its actors does.

import { type System, system, type World } from 'tickworld'
import { Happened } from '../../animator/happening.ts'
import type { Feature, Scenario } from '../world/feature.ts'
import { eventsOf, MOST_WAITING, Waits } from './events.ts'
import { checkImprovising, improvising } from './improvising.ts'

export { AnimatorSettings } from './settings.ts'

export function animatorFeature({ events: list = [], improvise, behaviour }: Scenario): Feature {
  const events = eventsOf(list, behaviour)
  const { run: propose, ...proposing } =
    improvise && behaviour === 'dynamic' ? improvising(improvise) : { run: undefined }
  const animator: System = system('animator', events.run, { components: [Waits.component, Happened] })
  return {
    ...proposing,
    before: propose && [system('improvising', propose)],
    after: list.length > 0 ? [animator] : [],
    capacity: list.length > 0 ? MOST_WAITING : 0,
    check: platform => improvise && checkImprovising(platform, improvise),
    begin: ({ world }) => events.begin(world as World),
  }
}
