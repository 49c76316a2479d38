// What the members are told of their team and their part in it.

import { CONCLUDE } from './actions.ts'
import type { Crew, Mate } from './crew.ts'
import type { DeliverableType } from './deliverable.ts'
import { OWN_POST, SLACK_POST } from './talk.ts'

export const PURPOSES: Readonly<Record<DeliverableType, string>> = {
  synthesis: 'what the team found and did, what that adds up to, and what is still open',
  prediction: 'a forecast with its confidence, scenarios whose probabilities add up to 1, and its risks',
  decision: 'one choice with its reasons, the options that were weighed, and any dissent',
  brainstorm: 'many distinct ideas, each with its source, and the most promising',
  assessment: 'a score, the strengths, and each issue with its severity and remedy',
  recommendation: 'what should be done, in order of priority, with reasons and risks',
}

/** It is the role's welcome, so an agent that joins in a member's place is told it too. */
export function welcomeFor({ mission, type, lead, mates, channel }: Crew, inSlack: boolean): string {
  const roster = mates.map(({ name, role }) => (name === role ? `@${name}` : `@${name} (${role})`))
  const how = inSlack ? `${SLACK_POST}, to #${channel}` : OWN_POST
  return [
    `Your team's mission: ${mission}`,
    `The team is ${roster.join(', ')}. @${lead.name} leads it, and will hand in its ${type}: ${PURPOSES[type]}.`,
    `Nobody sees what you read or do. Tell them by ${how}. A post reaches the lead and those whom it calls by @name. ` +
      "With @here it reaches all, as does a post of the lead's that calls nobody.",
    'Every action counts against your budget. Never post only to acknowledge. With nothing to do, give no actions.',
  ].join('\n')
}

const LEADING =
  'You lead. First delegate: in one post, give each member a task by @name. Then monitor: weigh their reports, decide ' +
  'what awaits your approval, and hand out new work. They do the digging. When the mission is done and you ' +
  `have their findings, call ${CONCLUDE}.`
const FOLLOWING =
  'Do what the lead asks, and your own part of the mission. Then post what you found and did, with ids and figures, ' +
  'while your budget still allows a post.'

export function goalFor(crew: Crew, { name, personality }: Mate): string {
  return [personality && `Who you are: ${personality}`, name === crew.lead.name ? LEADING : FOLLOWING]
    .filter(Boolean)
    .join('\n')
}

export function gatherText({ type }: Crew, reason: string): string {
  return `It is time to wind up, since ${reason}. Start no new work. In one post, ask those whose findings you still need for them, or else call ${CONCLUDE}. The ${type} is due soon.`
}
