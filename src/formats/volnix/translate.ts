// A Volnix world, as the data of a world file of ours.

import type { Role } from '../../sim/index.ts'
import { nameFrom } from '../world-file/origins.ts'
import type { Written } from '../world-file/read.ts'
import { castOf, UNLIMITED } from './actors.ts'
import { lifeOf } from './life.ts'
import { policiesOf } from './policies.ts'
import { Reading } from './reading.ts'
import { realityFrom } from './reality.ts'
import { scheduleOf } from './schedule.ts'
import { servicesOf } from './services.ts'
import { siteSteps } from './sites.ts'

/** In UTC. At the usual start of a world of services, New York's market is still closed. */
const OPENING_BELL = '2024-03-04T14:30'

interface Translation extends Written {
  /** What was left out or assumed, each with its line. */
  readonly remarks: readonly string[]
}

/** For a role that only a policy names. Whoever is to decide comes with a team, or from outside. */
export function approverRole(): Role {
  return { description: 'Decides what a policy holds, and hears what one escalates', ...UNLIMITED }
}

function unlessEmpty<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined
}

export function fromVolnix({ data, source }: Written): Translation {
  const reading = new Reading(data, source)
  const { name = '', description, mission, seeds = [], deliverable, behavior = 'dynamic', mode, seed } = reading.world
  const services = servicesOf(reading)
  const { roles, actors, joiners, deciders, customers } = castOf(reading, services)
  const { policies, english } = policiesOf(reading, services)
  for (const { to } of [...policies, ...english]) if (to !== undefined && !roles.has(to)) roles.set(to, approverRole())
  for (const index of seeds.keys()) reading.came(['uncompiled', 'seeds', index], ['seeds', index])
  if (seed !== undefined) reading.remark(['seed'], `a seed is a run's and not a world's; give it as --seed ${seed}`)

  const world = {
    name: nameFrom(name.toLowerCase(), 'world'),
    description,
    clock: services.has('alpaca') ? { start: OPENING_BELL } : undefined,
    services: {
      packs: services.list,
      behaviour: behavior,
      reality: realityFrom(reading),
      ...lifeOf(reading, services, customers),
      events: unlessEmpty(scheduleOf(reading, services, { actors, customers })),
      seed: unlessEmpty(siteSteps(reading, services)),
      deliverable: typeof deliverable === 'object' ? deliverable.preset : deliverable,
    },
    roles: Object.fromEntries(roles),
    actors: unlessEmpty(actors),
    joiners,
    deciders,
    policies: unlessEmpty(policies),
    governed: mode === 'ungoverned' ? false : undefined,
    uncompiled:
      english.length + seeds.length > 0 ? { policies: unlessEmpty(english), seeds: unlessEmpty(seeds) } : undefined,
    metadata: { title: name, mission, fidelity: reading.world.fidelity },
  }
  return {
    // Without the keys that have no value.
    data: JSON.parse(JSON.stringify(world)),
    source: source.translated(path => reading.origins.of(path)),
    remarks: reading.remarks,
  }
}
