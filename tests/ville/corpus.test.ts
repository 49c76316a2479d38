import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createSimulation } from 'tickworld'
import { parseVille, parseVilleMap } from 'tickworld/formats'
import { town } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { countInPlace, findReach, REACHED } from '../../src/cli/map/reach.ts'
import { cellsIn } from '../../src/formats/maps/areas.ts'
import { TICKS_A_DAY, TICKS_AN_HOUR } from '../minds/hamlet.ts'
import { corpusFile } from '../support/corpus.ts'
import { eventsOf } from '../support/events.ts'

function filesOf(context: Parameters<typeof corpusFile>[0]) {
  const root = corpusFile(context, 'smallville')
  return (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined)
}

const strictly = { onWarning: (message: string) => expect.fail(message) }

test("Smallville's map has the published counts", context => {
  const map = parseVilleMap(filesOf(context))
  const reach = findReach(map)
  expect([map.width, map.height, map.spawns.length, map.warnings]).toEqual([140, 100, 40, []])
  expect([map.walls.length - reach.open, reach.open, reach.regions, reach.reached]).toEqual([2064, 11_936, 17, 4158])
  const levels = [2, 3, 4].map(depth => map.places.filter(({ address }) => address.split(':').length === depth))
  expect(levels.map(places => places.length)).toEqual([19, 63, 222])
  expect(levels.map(places => cellsIn(places.flatMap(({ areas }) => areas)))).toEqual([3584, 2495, 680])
  expect(map.places.filter(place => countInPlace(place, reach, map.width, REACHED) === 0)).toEqual([])
})

test("Smallville's personas have their places, histories, work and news", context => {
  const { start, residents, venues = [], news = [] } = parseVille(filesOf(context), strictly)
  expect([start, residents.length]).toEqual(['2023-02-13T00:00', 25])
  expect(new Set(residents.map(({ at }) => `${at?.x},${at?.y}`)).size).toBe(25)
  expect(residents.flatMap(({ memories }) => memories).length).toBe(248)
  expect(residents.flatMap(({ knows = [] }) => knows.filter(place => place.split(':').length === 4)).length).toBe(895)
  expect(residents.filter(({ work }) => work).length).toBe(11)
  const hours = venues.flatMap(({ opens, closes }) => (opens ? `${opens}-${closes}` : [])).sort()
  expect([venues.length, hours]).toEqual([6, ['08:00-17:00', '08:00-18:00', '08:00-20:00', '17:00-22:00']])
  expect(news).toMatchObject([
    { name: 'party', sources: ['Isabella Rodriguez'], gathering: { day: 2, start: '17:00', end: '19:00' } },
    { name: 'candidacy', sources: ['Sam Moore'] },
  ])
})

test('without speech, lunchtime in Smallville leaves the news with those who had it', async context => {
  const ville = { ...parseVille(filesOf(context), strictly), start: '2023-02-13T11:00' }
  const [silent, talking] = await Promise.all(
    [false, true].map(speech => createSimulation(town, { assets: { ville }, params: { speech } })),
  )
  for (const sim of [silent, talking]) sim.step(2 * TICKS_AN_HOUR)
  expect(talking.metrics().partyKnown).toBeGreaterThan(1)
  expect(silent.metrics()).toMatchObject({ partyKnown: 1, candidacyKnown: 2, conversations: 0 })
})

test('in two days of Smallville with no model, residents sleep, work, meet, arrive and pass on the news', async context => {
  const ville = parseVille(filesOf(context), strictly)
  const sim = await createSimulation(town, { assets: { ville } })
  const events = eventsOf(sim)
  const first = sim.metrics()
  // The candidate's wife has it in her history.
  expect(first).toMatchObject({ partyKnown: 1, candidacyKnown: 2 })
  sim.step(3 * TICKS_AN_HOUR)
  expect(sim.metrics().asleep).toBe(25)
  sim.step(9 * TICKS_AN_HOUR)
  expect(sim.metrics().asleep).toBe(0)
  sim.step(15 * TICKS_AN_HOUR)
  expect(sim.metrics().asleep).toBe(25)
  sim.step(2 * TICKS_A_DAY - sim.tick)

  const last = sim.metrics()
  expect(last).toMatchObject({ stranded: 0, modelCalls: 0 })
  const arrivals = events('resident.journeyed').filter(({ outcome }) => outcome === 'arrived')
  for (const { name, home, work = home } of ville.residents) {
    const own = arrivals.filter(({ actor }) => actor === name)
    expect(
      own.some(({ activity, place }) => activity === 'sleeping' && place === `${home}:bed`),
      name,
    ).toBe(true)
    if (work !== home)
      expect(
        own.some(({ activity, place }) => /^(working|studying)$/.test(activity) && place.startsWith(work)),
        name,
      ).toBe(true)
  }
  expect(last.conversations).toBeGreaterThan(50)
  expect(last.acquaintance).toBeGreaterThan(first.acquaintance)
  for (const piece of ['party', 'candidacy'])
    expect(events('resident.learned').filter(({ news, from }) => news === piece && from).length, piece).toBeGreaterThan(
      4,
    )
  expect(events('resident.attended').length).toBeGreaterThan(1)
  sim.dispose()
})
