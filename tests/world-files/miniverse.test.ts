import { readFileSync } from 'node:fs'
import { action, Position, system } from 'tickworld'
import { extendWorld, parseWorldFile } from 'tickworld/formats'
import { addToAttribute, addToVariable, attribute, behaviours, Metadata, variable } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { corpusFile } from '../support/corpus.ts'
import { lineOf, refusal, start } from './support.ts'

const agent = (id: string, status = {}) => ({
  profile: { agent_id: id, role: 'Deck hand' },
  status: { agent_id: id, attributes: { energy: { value: 50, unit: '%' } }, ...status },
})
const SHIP = {
  name: 'The Ship',
  initial_timestamp: '2100-05-01T10:00:00.250+02:00',
  environment: { metrics: { 'hull °C': { value: 4 }, water: 1 } },
  resources: { metrics: { water: { value: 9 }, jobs: { value: 3 } } },
  environment_graph: { nodes: { deck: {}, hold: { capacity: 1 } }, adjacency: { deck: ['hold'] } },
  agents: [agent('ann', { location: 'deck' }), agent('bob', { location: 'deck' })],
  initial_events: [
    { event_id: 'leak', tick: 0, description: 'It costs $state.jobs', affected_agents: ['bob'] },
    { event_id: 'storm', tick: 2, description: 'Storm', severity: 5 },
  ],
}

describe('a scenario', () => {
  test('its clock, values and events come across, and it is kept whole', async () => {
    const warnings: string[] = []
    const world = parseWorldFile(SHIP, { onWarning: warning => warnings.push(warning) })
    const { sim, alerts } = await start(world)
    sim.step(2)
    expect([world.name, sim.world.time.text]).toEqual(['the-ship', '2100-05-01T10:02:00'])
    expect(sim.metrics()).toEqual({ 'hull °C': 4, environment_water: 1, resources_water: 9, jobs: 3 })
    expect(['ann', 'bob'].map(alerts)).toEqual([['Storm'], ['It costs $state.jobs', 'Storm']])
    expect(sim.world.resource(Metadata)).toEqual(SHIP)
    expect(warnings).toEqual(['environment', 'resources'].map(block => expect.stringContaining(`${block}_water`)))
  })

  test('rows and columns are not swapped', async () => {
    const { sim, id } = await start(
      parseWorldFile({
        name: 'Strip',
        environment_grid: { width: 6, height: 2, tiles: { '1,4': { collision: true } } },
        agents: [agent('ann', { grid_position: [0, 5] })],
      }),
    )
    const { grid } = sim.world
    expect([grid.width, grid.height, grid.isWall(4, 1)]).toEqual([6, 2, true])
    expect(sim.world.get(id('ann'), Position)).toEqual({ x: 5.5, y: 0.5 })
  })

  test("a mistake is placed by the scenario's own lines and keys", async () => {
    const text = JSON.stringify(SHIP, null, 2)
    const line = lineOf(text, '"hold"\n')
    expect(refusal(text.replace('"hold"\n', '"hodl"\n'), 's.json')).toContain(
      `s.json: line ${line}: environment_graph.adjacency.deck[0]: unknown place "hodl"`,
    )
    await expect(start(parseWorldFile(text.replace('"location": "deck"', '"location": "dek"')))).rejects.toThrow(
      /agents\[0\]\.status\.location: .*did you mean "deck"/,
    )
  })

  test('an unknown key is a warning', () => {
    const warnings: string[] = []
    parseWorldFile({ ...SHIP, initial_event: [] }, { onWarning: warning => warnings.push(warning) })
    expect(warnings[0]).toContain('did you mean "initial_events"')
  })
})

describe('extendWorld', () => {
  const work = action('work', {
    description: 'Do a job.',
    handler(world, { actor }) {
      addToVariable(world, 'jobs', -1)
      addToAttribute(world, actor.id, 'energy', -30)
    },
  })
  const world = extendWorld(parseWorldFile(SHIP), {
    params: z.object({ rest: z.number().default(0) }),
    live: ['rest'],
    setup: world => addToVariable(world, 'jobs', 1),
    systems: params => [
      system('rest', world => {
        for (const { id } of world.law.actors()) addToAttribute(world, id, 'energy', params.rest)
      }),
      behaviours({ 'Deck-hand': { start: 'busy', states: { busy: { transitions: [{ action: 'work', retry: 1 }] } } } }),
    ],
    law: { actions: [work], policies: [{ name: 'tired', on: 'work', when: 'actor.energy < 30', effect: 'block' }] },
    metrics: { done: world => 4 - Number(variable(world, 'jobs')) },
    stop: world => Number(variable(world, 'jobs')) <= 0,
  })

  test("added actions, policies, systems and parameters work beside the scenario's own", async () => {
    const { sim, send, act } = await start(world)
    sim.step(5)
    expect(sim.metrics()).toMatchObject({ jobs: 2, done: 2 })
    expect(act('ann', 'go_to', { place: 'hold' }).status).toBe('started')
    send({ type: 'param', name: 'rest', value: 5 })
    sim.step(10)
    expect([sim.stopped, sim.metrics().done]).toEqual([true, 4])
  })

  test('the result passes the check', async () => {
    expect((await checkWorld(world, { ticks: 6, params: { rest: 2 } })).problems).toEqual([])
  })

  test('a name that the world already has is refused', () => {
    expect(() => extendWorld(world, { metrics: { jobs: () => 0 } })).toThrow('already has the metric jobs')
  })
})

describe('the published scenarios', () => {
  const read = (context: Parameters<typeof corpusFile>[0], name: string) => {
    const text = readFileSync(corpusFile(context, `miniverse/${name}.json`), 'utf8')
    const warnings: string[] = []
    return {
      data: JSON.parse(text),
      warnings,
      world: parseWorldFile(text, { name: `${name}.json`, onWarning: warning => warnings.push(warning) }),
    }
  }

  test.for(['standup', 'stanford', 'workshop'])('%s keeps every value, and passes the check', async (name, context) => {
    const { data, warnings, world } = read(context, name)
    const { sim, law, id } = await start(world)
    expect([warnings, sim.world.time.text]).toEqual([[], data.initial_timestamp])
    const values = (stats: object) => Object.entries(stats).map(([key, { value }]) => [key, value])
    for (const [key, value] of values({ ...data.environment.metrics, ...data.resources.metrics }))
      expect(variable(sim.world, key)).toBe(value)
    for (const { profile, status } of data.agents) {
      expect(law.actor(profile.agent_id)).toMatchObject({ role: profile.role, profile })
      for (const [key, value] of values(status.attributes))
        expect(attribute(sim.world, id(profile.agent_id), key)).toBe(value)
    }
    expect(await checkWorld(world, { ticks: 10 })).toMatchObject({ problems: [], warnings: [] })
  })

  test("the workshop's bench holds one, so the lead waits for the technician to leave", async context => {
    const { sim, act, id } = await start(read(context, 'workshop').world)
    act('lead', 'go_to', { place: 'workbench' })
    sim.step(3)
    expect(sim.world.graph.placeOf(id('lead'))).not.toBe('workbench')
    act('tech', 'go_to', { place: 'inventory' })
    sim.step(5)
    expect(['lead', 'tech'].map(name => sim.world.graph.placeOf(id(name)))).toEqual(['workbench', 'inventory'])
  })

  test('in stanford, Maria starts in row 8 and walks to the cafe', async context => {
    const { sim, act, id } = await start(read(context, 'stanford').world)
    const cell = () => Object.values(sim.world.get(id('maria'), Position)).map(Math.floor)
    expect(cell()).toEqual([2, 8])
    act('maria', 'go_to', { place: 'neighborhood:main_square:cafe' })
    sim.step(10)
    expect(cell()).toEqual([3, 3])
  })
})
