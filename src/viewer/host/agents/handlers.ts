import * as z from 'zod'
import { GatewayError, MAX_QUESTION } from '../../../client/protocol.ts'
import { Halt } from '../../../mind/halt.ts'
import { answerTo, questionFor } from '../../../mind/interview.ts'
import { handler, Nothing, type Viewing } from '../handler.ts'
import { chronicleOf } from '../ledger/chronicle.ts'
import { momentOf } from '../ledger/words.ts'
import { stripsOf } from './activity.ts'
import { componentsOf } from './components.ts'
import { act, choicesFor, controlOf, release, takeOver } from './control.ts'
import { conversationsOf } from './conversations.ts'
import { Entities } from './entities.ts'
import { recollect } from './memories.ts'
import { profileOf } from './profile.ts'
import { TableQuery, tableOf } from './table.ts'

const Name = z.string().max(200)
const Entity = z.strictObject({ entity: z.int().min(0) })
const Named = z.strictObject({ actor: Name })

/** Null if no entity has the handle at the tick on show. */
function about<Answer>(
  { simulation }: Viewing,
  handle: number,
  read: (entities: Entities, id: number) => Answer,
): Answer | null {
  const id = simulation.world.resolve(handle)
  return id === undefined ? null : read(new Entities(simulation), id)
}

export const agentsHandlers = {
  profile: handler(Entity, (viewing: Viewing, { entity }) => ({
    entity,
    tick: viewing.simulation.tick,
    profile: about(viewing, entity, profileOf),
  })),
  components: handler(Entity, (viewing: Viewing, { entity }) => about(viewing, entity, componentsOf) ?? []),
  memories: handler(
    Entity.extend({ text: Name.default(''), kind: Name.optional(), limit: z.int().min(1).max(500).default(10) }),
    (viewing: Viewing, query) => about(viewing, query.entity, (entities, id) => recollect(entities, id, query)),
  ),
  conversations: handler(Named, async (viewing: Viewing, { actor }) =>
    conversationsOf(viewing, await chronicleOf(viewing), actor),
  ),
  activity: handler(Named, async (viewing: Viewing, { actor }) => {
    const chronicle = await chronicleOf(viewing)
    const [from, to] = [momentOf(viewing, chronicle.first), momentOf(viewing, chronicle.tick)]
    return { from, to, strips: stripsOf(chronicle, actor) }
  }),
  entities: handler(TableQuery, ({ simulation }: Viewing, query) => tableOf(new Entities(simulation), query)),

  control: handler(Entity.partial(), (viewing: Viewing, { entity }) => controlOf(viewing, entity)),
  takeOver: handler(Entity, (viewing: Viewing, { entity }) => takeOver(viewing, entity)),
  release: handler(Nothing, (viewing: Viewing) => {
    release(viewing)
    return {}
  }),
  choices: handler(z.strictObject({ action: Name }), (viewing: Viewing, { action }) => choicesFor(viewing, action)),
  act: handler(z.strictObject({ action: Name, input: z.unknown().optional() }), (viewing: Viewing, { action, input }) =>
    act(viewing, action, input),
  ),

  interview: handler(
    Named.extend({ question: z.string().trim().min(1).max(MAX_QUESTION) }),
    ({ simulation, asker }: Viewing, { actor, question }) =>
      answerTo(questionFor(simulation, actor, question), asker).catch(error => {
        throw error instanceof Halt ? new GatewayError('refused', error.message) : error
      }),
  ),
  whisper: handler(Named.extend({ text: z.string().trim().min(1).max(4000) }), async (viewing: Viewing, whisper) => {
    await viewing.live().operate({ command: 'whisper', ...whisper })
    return {}
  }),
}
