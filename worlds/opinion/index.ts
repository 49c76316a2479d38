import { defineWorld, grid, law, system } from 'tickworld'
import {
  crowdOf,
  isTeamDone,
  operation,
  type Pack,
  pack,
  type ServiceOptions,
  type Services,
  serviceAssets,
  serviceInputs,
  serviceParams,
  services,
  twitterFor,
  withChoices,
} from 'tickworld/services'
import { builtInActions, draws, networkMemory, thoughtMetrics } from 'tickworld/systems'
import * as z from 'zod'
import { crowdMetrics, readers, settle, View } from './crowd.ts'
import { POSTERS, post } from './posters.ts'
import { RULE } from './stance.ts'

const POLLED = 1000
/** A view nearer to 0 than this is no answer in a poll. */
const UNDECIDED = 0.2
/** Each of the crowd follows about so many. */
const FOLLOWING = 10

const share = z.number().min(0).max(1)
const params = z.object({
  agents: z.int().min(1).max(1_000_000).default(100_000).describe('people in the crowd'),
  posters: z.int().min(0).max(POSTERS.length).default(POSTERS.length).describe('scripted posters: for, against, news'),
  following: share.default(0.1).describe('the share of the crowd that follows each poster, and each agent who joins'),
  confidence: z.number().positive().max(2).default(0.7).describe('how near a stance must be to move a view'),
  pull: share.default(0.1).describe('the share of the way that it then moves'),
  ...serviceParams,
})
type Params = z.output<typeof params>
type Assets = Parameters<typeof withChoices>[2]

const WELCOME = `The city will vote on closing its centre to cars. People read Twitter, and a tweet moves the views of \
those who read it and do not already disagree too much. It spreads as time passes, so wait after you post. Its stance is \
read from its words, and more of them make it stronger. ${RULE}`

function city({ agents, following }: Params): Pack {
  const poll = operation({
    description: `Ask ${POLLED} people at random whether the centre should be closed to cars. By chance alone, a count differs by about 20 from one poll to the next`,
    access: 'read',
    handler({ world }) {
      const [crowd, { value }] = [crowdOf(world), world.columns(View)]
      const asked = draws(world, world.stream('polls')).sample(crowd, Math.min(POLLED, crowd.length))
      const [inFavour, against] = [1, -1].map(side => asked.filter(id => side * value[id] > UNDECIDED).length)
      return { asked: asked.length, inFavour, against, undecided: asked.length - inFavour - against }
    },
  })
  return pack({
    name: 'opinion',
    description: 'Polls of the city',
    records: [],
    operations: { poll },
    enrol(api, person) {
      const isHeard = person.actor !== null || POSTERS.some(poster => poster.person.handle === person.handle)
      if (isHeard) api.as(person).perform('twitter_seed_followers', { count: Math.round(following * agents) })
    },
  })
}

function site(chosen: Params, assets: Assets): Services {
  const own: ServiceOptions = {
    packs: [twitterFor(readers(chosen)), city(chosen)],
    organisation: { name: 'City Hall', domain: 'city.example' },
    behaviour: 'dynamic',
    history: false,
    people: POSTERS.slice(0, chosen.posters).map(({ person }) => ({ ...person, kind: 'staff' })),
  }
  return services(withChoices(own, chosen, assets))
}

export default defineWorld({
  name: 'opinion',
  description: "A crowd on Twitter's follower graph, whose views shift with what is posted",
  params,
  assets: serviceAssets,
  ticks: 480,
  stop: isTeamDone,
  pace: 'on-demand',
  clock: { start: '2024-03-04T09:00', secondsPerTick: 60 },
  capacity: (chosen, assets) => chosen.agents + site(chosen, assets).capacity,
  space: ({ agents }) => grid({ width: Math.ceil(Math.sqrt(agents)) }),
  law: (chosen, assets) =>
    law(
      site(chosen, assets).law({
        actions: builtInActions(['observe', 'wait']),
        roles: { agent: { welcome: WELCOME } },
      }),
    ),
  systems: (chosen, assets) =>
    site(chosen, assets).systems({
      systems: [system('posters', post, { memory: () => networkMemory(chosen.agents * FOLLOWING) })],
    }),
  setup(world, chosen, assets) {
    settle(world, chosen.agents)
    site(chosen, assets).setup(world)
  },
  inputs: serviceInputs,
  metrics: { ...crowdMetrics, ...thoughtMetrics },
  components: [View],
  look: {
    entities: [
      {
        by: 'View.value',
        label: 'View, from against to in favour',
        range: [-1, 1],
        colour: ['orange', 'white', 'blue'],
        shape: 'square',
        size: 1,
      },
    ],
    networks: {},
  },
})
