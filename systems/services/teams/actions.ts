// The team's own actions. They are no service's operations, so no outage can lose a deliverable.

import { type Action, type Actor, action, type WorldView } from 'tickworld'
import * as z from 'zod'
import { apiOf } from '../kit/actions.ts'
import { keepResult } from '../kit/steps.ts'
import { type Crew, isMate, present } from './crew.ts'
import { CONTENTS, type Deliverable, Deliverables, Delivered, deliverableOf } from './deliverable.ts'
import { deadlineOf, enter, Standing } from './phases.ts'
import { MAX_POST, OWN_POST, Posts, reportsTo, spread } from './talk.ts'

export const [DELIVER, CONCLUDE, OWN_READ] = ['team_deliver', 'team_conclude', 'team_read']
const service = 'team'

/** The `team` part of a member's observation. */
function outlook(world: WorldView, crew: Crew, actor: Actor): object | undefined {
  if (!isMate(crew, actor.name)) return undefined
  const isLead = actor.name === crew.lead.name
  const heard = new Set([actor.name, ...reportsTo(world, actor).map(({ from }) => from)])
  return {
    phase: world.resource(Standing).phase,
    deadline_tick: deadlineOf(world, crew),
    ...(isLead && { not_heard_from: crew.mates.map(({ name }) => name).filter(name => !heard.has(name)) }),
    // The run's own model writes it in a thought of its own, which holds every report.
    to_deliver: isLead && !actor.scripted && !deliverableOf(world) ? [crew.type] : [],
  }
}

export function leadActions(crew: Crew): Action[] {
  const { type, mission, lead } = crew
  const can = (world: WorldView, { actor }: { readonly actor: Actor }): true | string => {
    if (actor.name !== lead.name) return `only the lead, ${lead.name}, does this`
    return !deliverableOf(world) || `the ${type} has been handed in`
  }
  const deliver = action(DELIVER, {
    service,
    description: `Hand in the team's ${type}. This ends its work.`,
    input: z.strictObject({ type: z.enum([type]), ...CONTENTS[type].shape }),
    options: { type: 'team.to_deliver' },
    prepaid: true,
    observation: { team: (world, actor) => outlook(world, crew, actor) },
    can,
    handler(world, { actor, input: { type: _, ...content } }) {
      const api = apiOf(world)
      const author = actor.scripted ? world.resource(Standing).author : 'outside'
      const draft = { type, mission, by: actor.name, author, tick: world.tick, content } as Deliverable
      const deliverable = api.as(api.personOf(actor)).create(Deliverables, draft)
      keepResult(api, 'deliverable', deliverable)
      world.because([world.emit(Delivered, deliverable)], () => enter(world, crew, 'done', `the ${type} is in`))
      return { id: deliverable.id }
    },
  })
  const conclude = action(CONCLUDE, {
    service,
    description: `End the team's work, once the mission is done and the members have reported. You then write the ${type}.`,
    can,
    handler: world => ({ concluding: enter(world, crew, 'conclude', 'the lead chose to') }),
  })
  return [deliver, conclude] as Action[]
}

/** For a team with no Slack. */
export function channelActions(crew: Crew): Action[] {
  const can = (_: WorldView, { actor }: { readonly actor: Actor }): true | string =>
    isMate(crew, actor.name) || 'only the members of the team use its channel'
  const post = action(OWN_POST, {
    service,
    description: "Post a message in the team's channel. Write @name to call on a member.",
    input: z.object({ text: z.string().min(1).max(MAX_POST) }),
    can,
    handler(world, { actor, input: { text } }) {
      const api = apiOf(world)
      const { id } = api.as(api.personOf(actor)).create(Posts, { from: actor.name, tick: world.tick, text })
      const readers = present(world, crew).map(({ actor }) => actor)
      spread(world, crew, { from: actor.name, text, channel: crew.channel, readers })
      return { id }
    },
  })
  const read = action(OWN_READ, {
    service,
    access: 'read',
    description: "Read the team's channel, 20 posts at a time and the newest first.",
    input: z.object({ before: z.int().min(1).optional().describe('The id of a post') }),
    can,
    handler: (world, { input: { before } }) =>
      Posts.list(world, { to: before === undefined ? undefined : before - 1, reverse: true, limit: 20 }),
  })
  return [post, read] as Action[]
}
