import * as z from 'zod'
import { handler, Nothing, type Viewing } from '../handler.ts'
import { chronicleOf } from './chronicle.ts'
import { FeedQuery, feedOf, Id } from './feed.ts'
import { decide, lawOf } from './law.ts'
import { explain } from './why.ts'

const Name = z.string().max(200)
const MOST_ACTORS = 200

export const ledgerHandlers = {
  events: handler(FeedQuery, feedOf),
  /** What the feed can be filtered by. */
  eventKinds: handler(Nothing, async (viewing: Viewing) => {
    const chronicle = await chronicleOf(viewing)
    const actors = viewing.world.law ? viewing.simulation.world.law.actors() : []
    return {
      types: chronicle.types,
      actors: actors.slice(0, MOST_ACTORS).map(({ name }) => name),
    }
  }),
  why: handler(Id, explain),
  law: handler(Nothing, lawOf),
  decide: handler(
    z.strictObject({ hold: Name, actor: Name, approve: z.boolean(), reason: z.string().max(2000).optional() }),
    decide,
  ),
}
