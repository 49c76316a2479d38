import {
  component,
  defineWorld,
  grid,
  InputError,
  layer,
  mapAsset,
  Position,
  system,
  tableAsset,
  tag,
  type World,
} from 'tickworld'
import {
  deposit,
  diffuse,
  draws,
  fieldTotal,
  type LinkRow,
  labelsOf,
  linkRandom,
  linkRows,
  linkScaleFree,
  linkSmallWorld,
  network,
  networkMemory,
} from 'tickworld/systems'
import * as z from 'zod'

/**
 * The dose that a person can still take. It starts as an exponential draw, so a dose of d infects with
 * the chance 1 - exp(-d), and no contact needs a draw of its own (Sellke's construction).
 */
const Resistance = component('Resistance', { dose: 'f32' })
export const Susceptible = tag('Susceptible')
const Infected = tag('Infected')
const Recovered = tag('Recovered')
export const Contacts = network('Contacts')
/** Germs in the air. A case breathes out 1 a tick. */
const Air = layer('Air', 'f32')

/** The share of a cell's air that mixes with its neighbours' in a tick. */
const MIXING = 0.5
/** With no case left and fewer germs than this in all the air, the epidemic is over. */
const CLEAN_AIR = 0.001
/** The generators' own limit, which is checked here before millions of people are spawned. */
const MAX_LINKS = 20_000_000

const share = z.number().min(0).max(1)
const params = z.object({
  agents: z.int().min(1).default(20_000).describe('people'),
  cases: z.int().min(1).default(10).describe('people infected at the start'),
  network: z.enum(['small-world', 'random', 'scale-free']).default('small-world').describe('how contacts are chosen'),
  degree: z.int().min(0).multipleOf(2).default(10).describe('contacts a person, on average: an even number'),
  rewiring: share.default(0.1).describe("the share of a small world's contacts that are far off"),
  density: z.number().positive().default(1).describe('people a cell, which sizes the grid'),
  transmission: z.number().min(0).default(0.03).describe('the dose a tick from an infected contact'),
  airborne: z.number().min(0).default(0.02).describe("the dose a tick from each unit of germs in a person's cell"),
  ventilation: share.default(0.3).describe('the share of germs that leave the air in a tick'),
  recovery: share.default(0.1).describe("a case's chance of recovering in a tick"),
  isolation: share.default(0.02).describe("a case's chance in a tick of giving up all contacts"),
})
type Params = z.output<typeof params>

const label = z.union([z.string(), z.number()])
export const Contact = z.object({ from: label, to: label, weight: z.number().min(0).default(1) })
type Listed = { readonly contacts: readonly LinkRow[] | undefined }

const population = ({ agents }: Params, { contacts }: Listed): number => (contacts ? labelsOf(contacts).length : agents)

/** Gives each a random cell. Ids follow the cells' order, so a pass over the people reads the air from top to bottom. */
function spawnPeople(world: World, count: number): number[] {
  const draw = draws(world)
  const homes = Array.from({ length: count }, () => world.grid.randomCell()).sort((a, b) => a.y - b.y || a.x - b.x)
  return homes.map(home => world.spawn(Susceptible, Resistance({ dose: draw.exponential() }), Position(home)))
}

function checkDegree({ agents, degree }: Params): void {
  if (degree >= agents) throw new InputError(`degree is ${degree}; expected less than agents, which is ${agents}`)
  if ((agents * degree) / 2 > MAX_LINKS)
    throw new InputError(`${agents} people of degree ${degree} have more than ${MAX_LINKS} links, which is the most`)
}

function generateContacts(world: World, people: number[], { network, degree, rewiring }: Params): void {
  if (network === 'small-world') linkSmallWorld(world, Contacts, people, { degree, rewiring })
  else if (network === 'random') linkRandom(world, Contacts, people, { meanDegree: degree })
  // Shuffled, or all the hubs would live at the top.
  else linkScaleFree(world, Contacts, world.random.shuffled(people), { links: degree / 2 })
}

function infect(world: World, id: number): void {
  world.remove(id, Susceptible)
  world.set(id, Infected)
}

function exposeContacts(world: World, { transmission }: Params): void {
  Contacts.of(world).spread(world.query(Infected), world.columns(Resistance).dose, -transmission)
}

function shareAir(world: World, { airborne, ventilation }: Params): void {
  deposit(world, Air, world.query(Infected), 1)
  const resistance = world.columns(Resistance).dose
  const { x, y } = world.columns(Position)
  const germs = world.layer(Air)
  for (const id of world.query(Susceptible)) resistance[id] -= airborne * germs[world.grid.cell(x[id], y[id])]
  diffuse(world, Air, MIXING, { decay: ventilation })
}

/** Last in a tick, so that nobody passes on an infection in the tick of catching it. */
function progress(world: World, { recovery, isolation }: Params): void {
  const resistance = world.columns(Resistance).dose
  for (const id of world.query(Susceptible)) if (resistance[id] < 0) infect(world, id)
  for (const id of world.query(Infected)) {
    if (world.random.chance(recovery)) {
      world.remove(id, Infected)
      world.set(id, Recovered)
    } else if (world.random.chance(isolation)) {
      Contacts.of(world).isolate(id)
    }
  }
}

export default defineWorld({
  name: 'epidemic',
  description: 'An infection spreads along a network of contacts, and through the air',
  params,
  live: ['transmission', 'airborne', 'ventilation', 'recovery', 'isolation'],
  assets: { contacts: tableAsset(Contact, { optional: true }), map: mapAsset({ optional: true }) },
  ticks: 500,
  capacity: (params, assets) => Math.max(1, population(params, assets)),
  space(params, assets) {
    if (assets.map) return grid(assets.map)
    const side = Math.max(1, Math.round(Math.sqrt(population(params, assets) / params.density)))
    return grid({ width: side, height: side, wrap: true })
  },

  setup(world, params, assets) {
    if (!assets.contacts) checkDegree(params)
    const people = spawnPeople(world, population(params, assets))
    if (assets.contacts) {
      const unnamed = world.random.shuffled(people)
      linkRows(world, Contacts, assets.contacts, () => unnamed.pop())
    } else {
      generateContacts(world, people, params)
    }
    if (params.cases > people.length)
      throw new InputError(`cases is ${params.cases}, but there are only ${people.length} people`)
    for (const id of draws(world).sample(people, params.cases)) infect(world, id)
  },

  systems: (params, { contacts }) => [
    system('contacts', world => exposeContacts(world, params), {
      memory: () =>
        contacts
          ? networkMemory(contacts.length, { weighted: true })
          : networkMemory((params.agents * params.degree) / 2),
    }),
    system('air', world => shareAir(world, params)),
    system('progress', world => progress(world, params)),
  ],

  metrics: {
    susceptible: world => world.query(Susceptible).length,
    infected: world => world.query(Infected).length,
    recovered: world => world.query(Recovered).length,
    contacts: world => Contacts.of(world).count(),
    germs: world => fieldTotal(world, Air),
  },
  stop: world => fieldTotal(world, Air) < CLEAN_AIR && world.query(Infected).length === 0,
  components: [Susceptible, Infected, Recovered, Air, ...Contacts.components],
  look: {
    entities: [
      { has: 'Infected', colour: 'red', size: 1.2 },
      { has: 'Susceptible', colour: '#7fb0e6', size: 0.7 },
      { has: 'Recovered', colour: 'grey', size: 0.5 },
    ],
    layers: { Air: { label: 'Germs in the air', colour: '#f08c2ec0', range: [0, 2], scale: 'sqrt', draw: 'smooth' } },
    networks: { Contacts: { hidden: true } },
  },
})
