import { createSimulation, Position, restoreSimulation, type Simulation } from 'tickworld'
import { Activity, Citizen, memoriesOf, Persona, pathfinder, Walker } from 'tickworld/systems'
import { beforeAll, describe, expect, test } from 'vitest'
import { minutesIn, ofDay } from '../../systems/resident/clock.ts'
import { Talk } from '../../systems/resident/talking.ts'
import { plainMap } from '../../worlds/town/data.ts'
import town from '../../worlds/town/index.ts'
import { eventsOf } from '../support/events.ts'
import { PINNED } from './pinned.ts'
import { census, estate, HOUR, table, townFrom } from './town-support.ts'

const outcomesOf = (journeys: { outcome: string }[]) => [...new Set(journeys.map(({ outcome }) => outcome))]

describe.each([
  { subject: 'the town', assets: {}, residents: 25, hash: PINNED.town.hash },
  { subject: 'fifty residents on another map', assets: estate(), residents: 50, hash: '59ff8c89ac60848f' },
])('$subject, with no model', ({ assets, residents, hash }) => {
  let sim: Simulation
  let of: ReturnType<typeof eventsOf>
  const hourly: ReturnType<typeof census>[] = []

  beforeAll(async () => {
    sim = await createSimulation(town, { assets })
    of = eventsOf(sim)
    for (let hour = 0; hour < 48; hour++) {
      hourly.push(census(sim))
      sim.step(HOUR)
    }
  }, 600_000)

  test('everyone is asleep in a bed at home at three on both nights', () => {
    for (const night of [hourly[3], hourly[27]]) {
      expect(night).toHaveLength(residents)
      for (const one of night)
        expect(one).toMatchObject({ doing: 'sleeping', atHome: true, spot: expect.stringMatching(/:bed$/) })
    }
  })

  test('everyone with a workplace works there for hours on both days', () => {
    const workers = hourly[0].flatMap(({ work }, index) => (work ? index : []))
    expect(workers.length).toBeGreaterThan(0.8 * residents)
    for (const day of [hourly.slice(0, 24), hourly.slice(24)])
      for (const index of workers)
        expect(
          day.filter(all => /^(working|studying)$/.test(all[index].doing) && all[index].atWork).length,
          day[0][index].name,
        ).toBeGreaterThan(1)
  })

  test('no plan has a dash home between two outings', () => {
    const plans = of('thought.decided').filter(({ kind }) => kind === 'plan')
    expect(plans.length).toBeGreaterThanOrEqual(2 * residents)
    const dashes = plans.flatMap(({ reply: { parts } }) =>
      parts.slice(1, -1).filter((part, index) => {
        const [before, after] = [parts[index], parts[index + 2]]
        const isBetween = part.place === 'home' && before.place !== 'home' && after.place !== 'home'
        return isBetween && ofDay(minutesIn(after.start) - minutesIn(part.start)) < 40
      }),
    )
    expect(dashes).toEqual([])
  })

  test('every journey ends at its destination, and everyone has a conversation', () => {
    expect(outcomesOf(of('resident.journeyed'))).toEqual(['arrived'])
    expect(sim.metrics().journeys).toBeGreaterThan(30 * residents)
    expect(new Set(of('resident.conversed').flatMap(({ actor, partner }) => [actor, partner])).size).toBe(residents)
  })

  test('both pieces of news spread, some come to the party, and the run reaches its pinned hash', () => {
    const { partyKnown, partyAttended, candidacyKnown, modelCalls } = sim.metrics()
    expect(Math.min(partyKnown, candidacyKnown, partyAttended)).toBeGreaterThan(3)
    expect(partyAttended).toBeLessThan(partyKnown)
    expect(modelCalls).toBe(0)
    expect(sim.hash()).toBe(hash)
  })

  test('another seed has other meetings', async () => {
    const other = await createSimulation(town, { assets, seed: 2 })
    const theirs = eventsOf(other)
    while (other.metrics().conversations < 5 && other.tick < 24 * HOUR) other.step(HOUR / 6)
    const pairs = (talks: ReturnType<typeof of>) => talks.slice(0, 5).map(({ actor, partner }) => [actor, partner])
    expect(pairs(theirs('resident.conversed'))).toHaveLength(5)
    expect(pairs(theirs('resident.conversed'))).not.toEqual(pairs(of('resident.conversed')))
  })

  test('without speech, hours in which the news had spread leave it with its sources', async () => {
    const silent = await createSimulation(town, { assets, params: { speech: false } })
    const tried = eventsOf(silent)
    silent.step(of('resident.learned')[3].id.tick + HOUR)
    expect(tried('action').filter(({ action }) => action === 'say').length).toBeGreaterThan(5)
    expect(silent.metrics()).toMatchObject({ partyKnown: 1, candidacyKnown: 1, conversations: 0, stranded: 0 })
  })
})

describe('in a crowd', () => {
  const inCrowd = (crowd: number, assets = {}) => createSimulation(townFrom('07:00'), { params: { crowd }, assets })

  test('the map grows, townspeople walk it and keep out of homes, and residents get to work', async () => {
    const sim = await inCrowd(2000)
    const { world } = sim
    const of = eventsOf(sim)
    sim.step(3 * HOUR)
    const citizens = Array.from(world.query(Citizen))
    expect(citizens).toHaveLength(2000)
    expect(world.grid.width * world.grid.height).toBeGreaterThan(2000 * 8)
    expect(citizens.filter(id => world.get(id, Citizen).arrivals > 0).length).toBeGreaterThan(1900)
    const spots = citizens.map(id => world.get(id, Position)).map(({ x, y }) => world.grid.places.at(x, y) ?? '')
    expect(spots.filter(spot => /(Cottage|House|Lodgings):/.test(spot))).toEqual([])
    expect(outcomesOf(of('resident.journeyed'))).toEqual(['arrived'])
    const working = census(sim).filter(({ doing }) => doing === 'working' || doing === 'studying')
    expect(working.length).toBeGreaterThan(15)
    expect(working.filter(({ atWork }) => !atWork)).toEqual([])
  })

  test('a walled town gets gates to the streets around it', async () => {
    const rows = ['#######', '#.....#', '#.....#', '#######', '#######']
    const map = { rows, places: [{ address: 'Hut', areas: [{ x: 1, y: 1, width: 1, height: 2 }] }] }
    const ville = { start: '2023-02-13T00:00', map, residents: [{ name: 'Ann', home: 'Hut' }] }
    const { world } = await inCrowd(100, { ville })
    const cutOff = world
      .query(Citizen)
      .filter(id => !pathfinder(world).reachable({ x: 1, y: 1 }, world.get(id, Position)))
    expect(cutOff).toHaveLength(0)
    expect([0, 1].map(x => world.grid.isWall(x, 3))).toEqual([true, true])
  })

  test('one of the crowd takes a mind, goes to work, and goes back to its errands without it', async () => {
    const sim = await inCrowd(300)
    const { world } = sim
    sim.step(10)
    const id = world.query(Citizen)[150]
    const mind = { home: 'Heron Lodgings', work: 'Library', routine: 'Wakes at 6, works 7am to 5pm' }
    sim.input({ type: 'give-mind', name: 'Wim', entity: world.handle(id), mind })
    sim.step(HOUR)
    expect(census(sim).find(({ name }) => name === 'Wim')).toMatchObject({ doing: 'working', atWork: true })
    expect(memoriesOf(world, id)).not.toEqual([])

    sim.input({ type: 'take-mind', actor: 'wim' })
    sim.step()
    const { arrivals } = world.get(id, Citizen)
    while (world.get(id, Citizen).arrivals === arrivals && sim.tick < 4 * HOUR) sim.step(10)
    expect([world.has(id, Persona), world.has(id, Activity), world.law.actor(id)]).toEqual([false, false, undefined])
    expect(memoriesOf(world, id)).toEqual([])
    expect(world.get(id, Walker).speed).toBe(0.25)
    expect(world.get(id, Citizen).arrivals).toBeGreaterThan(arrivals)
    expect(sim.metrics().residents).toBe(25)
  })

  test('a mind for whose memories there is no room is refused', async () => {
    const sim = await inCrowd(120)
    const errors: unknown[] = []
    sim.onTick(({ inputs }) => errors.push(...inputs.flatMap(({ refusal }) => refusal ?? [])))
    for (const id of sim.world.query(Citizen).slice(0, 101))
      sim.input({
        type: 'give-mind',
        name: `Extra ${id}`,
        entity: sim.world.handle(id),
        mind: { home: 'Heron Lodgings' },
      })
    sim.step()
    expect(errors.map(String)).toEqual([expect.stringContaining('room for the memories of 125 minds')])
  })

  test('it reruns and restores exactly', async () => {
    const [sim, again] = [await inCrowd(400), await inCrowd(400)]
    while (sim.world.query(Talk).length === 0 && sim.tick < 2 * HOUR) sim.step()
    expect(sim.world.query(Talk)).not.toHaveLength(0)
    again.step(sim.tick)
    const restored = await restoreSimulation(townFrom('07:00'), again.snapshot())
    for (const one of [sim, restored]) one.step(100)
    expect(restored.hash()).toBe(sim.hash())
  })
})

test('a joiner starts in the square, and a resident who hears its news knows it', async () => {
  const residents = table('name,home,work,routine\nAnn,Well Cottage,Market Square,works 8am to 5pm\nBo,Rook House,,')
  const sim = await createSimulation(townFrom('09:00'), { assets: { residents } })
  const { world } = sim
  const of = eventsOf(sim)
  sim.input({ type: 'join', name: 'Visitor' })
  sim.step(HOUR / 2)
  const { x, y } = world.get(world.law.actor('Visitor')?.id as number, Position)
  expect(world.grid.places.contains('Market Square', x, y)).toBe(true)
  sim.input({ type: 'act', actor: 'Visitor', action: 'go_to', input: { actor: 'Ann' } })
  sim.step(25)
  sim.input({ type: 'act', actor: 'Visitor', action: 'say', input: { text: 'Bo wants to be harbour master' } })
  sim.step(4)
  expect(of('resident.learned')).toContainEqual(
    expect.objectContaining({ actor: 'Ann', news: 'candidacy', from: 'Visitor' }),
  )
})

test('with other residents and another map, the news starts with the first two, at a place that exists', async () => {
  const { world } = await createSimulation(town, { assets: estate() })
  const first = (name: string) => memoriesOf(world, world.law.actor(name)?.id as number)[0].text
  expect(first('Person 1')).toMatch(/^There is a lantern party at the Mill on Tuesday/)
  expect(first('Person 2')).toMatch(/^Person 2 is standing for harbour master/)
})

test('a ville replaces the map, the news and the residents, and sets the clock', async () => {
  const map = plainMap(estate().map)
  const residents = [{ name: 'Ann', home: 'House 0', at: { x: 0, y: 7 } }]
  const from = (start: string) => createSimulation(town, { assets: { ville: { start, map, residents } } })
  const sim = await from('2024-07-04T09:30')
  const { world } = sim
  expect(census({ world })).toHaveLength(1)
  expect(world.get(world.law.actor('Ann')?.id as number, Position)).toEqual({ x: 0.5, y: 7.5 })
  sim.step(HOUR)
  expect(world.time).toMatchObject({ text: '2024-07-04T10:30:00', weekday: 4 })
  expect(sim.metrics().asleep).toBe(0)
  await expect(from('2023-02-30')).rejects.toThrow('the clock starts at "2023-02-30"; expected a real date')
})
