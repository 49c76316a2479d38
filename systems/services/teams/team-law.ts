// What a team adds to a law: its members' welcome, and the actions by which they talk and hand in.

import type { LawSettings, Role } from 'tickworld'
import type { Scenario } from '../world/feature.ts'
import { CONCLUDE, channelActions, DELIVER, leadActions, OWN_READ } from './actions.ts'
import { welcomeFor } from './briefing.ts'
import { checkPlaybooks } from './check-playbook.ts'
import type { Crew } from './crew.ts'
import { granting } from './seats.ts'
import type { Team } from './settings.ts'
import { OWN_POST, SLACK_POST } from './talk.ts'

const USUAL_INBOX = 20

function isOnSlack({ read = [], write = [] }: Role): boolean {
  const posts = write === 'all' || write.includes('slack') || write.includes(SLACK_POST)
  return posts && (read === 'all' || read.some(name => name === 'slack' || name.startsWith('slack_')))
}

export function withTeam(settings: LawSettings, team: Team, crew: Crew, { seed = [] }: Scenario): LawSettings {
  const roles = new Map(Object.entries(settings.roles ?? {}))
  const own = [...new Set(crew.mates.map(({ role }) => role))].map(name => [name, roles.get(name) as Role] as const)
  const inSlack = settings.actions.some(({ name }) => name === SLACK_POST) && own.every(([, role]) => isOnSlack(role))
  for (const [name, role] of own) {
    const writes = [...(inSlack ? [] : [OWN_POST]), ...(name === crew.lead.role ? [DELIVER, CONCLUDE] : [])]
    roles.set(name, {
      ...role,
      read: granting(role.read, inSlack ? [] : [OWN_READ]),
      write: granting(role.write, writes),
      welcome: [role.welcome, welcomeFor(crew, inSlack)].filter(Boolean).join('\n'),
    })
  }
  const actions = [...settings.actions, ...leadActions(crew), ...(inSlack ? [] : channelActions(crew))]
  const seeded = seed.flatMap(({ name }) => name ?? [])
  checkPlaybooks(team, seeded, actions)
  // Every member may report in the same tick.
  const inbox = Math.max(settings.inbox ?? USUAL_INBOX, 2 * crew.mates.length)
  return { ...settings, actions, inbox, roles: Object.fromEntries(roles) }
}
