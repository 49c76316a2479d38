import * as z from 'zod'
import { scorecardOf } from '../../../../systems/services/scorecard/card.ts'
import { InputError } from '../../../sim/errors.ts'
import { handler, type Viewing } from '../handler.ts'
import { kindsOf, RecordQuery, RecordsQuery, recordOf, recordPage } from './records.ts'

const Nothing = z.strictObject({})
const MOST_ACTORS = 100

export const servicesHandlers = {
  scorecard: handler(Nothing, ({ simulation }: Viewing) => {
    const card = scorecardOf(simulation.world)
    if (!card) throw new InputError('this world has no services, and so no scorecard')
    return { ...card, actors: card.actors.slice(0, MOST_ACTORS), actorCount: card.actors.length }
  }),
  recordKinds: handler(Nothing, kindsOf),
  records: handler(RecordsQuery, recordPage),
  record: handler(RecordQuery, recordOf),
}
