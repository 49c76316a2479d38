import { InputError, type LawSettings, system } from 'tickworld'
import { pack } from '../kit/pack.ts'
import { atPath, eachStep } from '../kit/steps.ts'
import type { Feature, Scenario } from '../world/feature.ts'
import { CONCLUDE } from './actions.ts'
import { goalFor } from './briefing.ts'
import { conclusionOf } from './conclusion.ts'
import { crewOf } from './crew.ts'
import { Deliverables } from './deliverable.ts'
import { News, passNews } from './news.ts'
import { hasReached, Standing } from './phases.ts'
import { Playing } from './play.ts'
import { Spending } from './pressure.ts'
import { assigning, seat, withSeats } from './seats.ts'
import { type Agents, namesOf, type Team } from './settings.ts'
import { isModelled, steer } from './steering.ts'
import { chatListener, OWN_POST, openChannel, Posts, Reports, SLACK_POST, usesSlack } from './talk.ts'
import { withTeam } from './team-law.ts'

export { TeamSettings } from './settings.ts'

/** Its memories, and its posts. */
const ENTITIES_A_MEMBER = 700
/** Of those that a member has. */
const AT_HAND = [SLACK_POST, OWN_POST, CONCLUDE, 'approve', 'reject']

function ownTeam(team: Team, scenario: Scenario): Feature {
  const crew = crewOf(team, scenario.deliverable)
  const conclusion = conclusionOf(crew)
  const description = "The team's own channel, and its deliverable"
  return {
    packs: [
      pack({ name: 'team', description, records: [Deliverables, Posts], operations: {}, on: [chatListener(crew)] }),
    ],
    capacity: crew.mates.length * ENTITIES_A_MEMBER,
    deciders: {
      actors: Object.fromEntries(crew.mates.map(mate => [mate.name, { goal: goalFor(crew, mate), always: AT_HAND }])),
    },
    thoughts: [conclusion],
    before: [
      system('team', world => steer(world, crew, scenario.behaviour, conclusion), {
        components: [Standing, Spending, News, Reports, Playing],
      }),
    ],
    after: [
      system('team-news', world => {
        if (isModelled(world) && !hasReached(world, 'gather')) passNews(world, crew)
      }),
    ],
    roles: settings => withSeats(settings, team.agents, scenario.packs, 'team'),
    law: settings => withTeam(settings, team, crew, scenario),
    cast(api): void {
      for (const mate of crew.mates) seat(api, mate.name, mate, true)
    },
    begin(api): void {
      api.world.resource(Standing).reason = 'the run has begun'
      if (usesSlack(api.world)) atPath(['team', 'channel'], () => openChannel(api, crew))
    },
  }
}

function checkApart({ agents }: Agents, team: Team | undefined): void {
  const members = new Set(team?.agents.flatMap(namesOf))
  eachStep(agents, ['agents', 'agents'], agent => {
    const taken = namesOf(agent).find(name => members.has(name))
    if (taken) throw new InputError(`the team has a member named ${taken} too; give one of them another id`)
  })
}

export function teamsFeature(scenario: Scenario): Feature {
  const { team, agents, deliverable, packs } = scenario
  if (deliverable !== undefined && !team)
    throw new InputError(
      `a ${deliverable} is asked for, but there is no team to make it; give one with --internal FILE`,
    )
  const inside = team ? ownTeam(team, scenario) : {}
  if (!agents) return inside
  checkApart(agents, team)
  return {
    ...inside,
    roles(settings): LawSettings {
      const seated = withSeats(settings, agents.agents, packs, 'agents')
      const joined = { ...seated, assignRole: assigning(agents.agents, seated) }
      return inside.roles?.(joined) ?? joined
    },
    cast(api): void {
      for (const agent of agents.agents) for (const name of namesOf(agent)) seat(api, name, agent, false)
      inside.cast?.(api)
    },
  }
}
