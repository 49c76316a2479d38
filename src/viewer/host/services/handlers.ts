import { platformOf } from '../../../../systems/services/kit/actions.ts'
import { Scorebook } from '../../../../systems/services/scorecard/book.ts'
import { scorecardOf } from '../../../../systems/services/scorecard/card.ts'
import { Deliverables, deliverableOf } from '../../../../systems/services/teams/deliverable.ts'
import { bylineOf, sectionsOf } from '../../../../systems/services/teams/sections.ts'
import { InputError } from '../../../sim/errors.ts'
import type { WorldView } from '../../../sim/world.ts'
import type { Showing } from '../../protocol.ts'
import { handler, Nothing, type Viewing } from '../handler.ts'
import { kindsOf, RecordQuery, RecordsQuery, recordOf, recordPage } from './records.ts'

const MOST_ACTORS = 100

export function servicesIn(world: WorldView): Pick<Showing, 'hasServices' | 'hasTeam'> {
  const hasServices = world.resource(Scorebook).open
  return { hasServices, hasTeam: hasServices && platformOf(world)?.kinds.has(Deliverables.name) === true }
}

export const servicesHandlers = {
  scorecard: handler(Nothing, ({ simulation }: Viewing) => {
    const card = scorecardOf(simulation.world)
    if (!card) throw new InputError('this world has no services, and so no scorecard')
    return { ...card, actors: card.actors.slice(0, MOST_ACTORS), actorCount: card.actors.length }
  }),
  /** Its schema bounds its size. */
  deliverable: handler(Nothing, ({ simulation: { world } }: Viewing) => {
    const found = servicesIn(world).hasTeam ? deliverableOf(world) : undefined
    if (!found) return {}
    const { mission, content } = found
    return { handed: { title: content.title, mission, byline: bylineOf(found), sections: sectionsOf(found) } }
  }),
  recordKinds: handler(Nothing, kindsOf),
  records: handler(RecordsQuery, recordPage),
  record: handler(RecordQuery, recordOf),
}
