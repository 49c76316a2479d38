import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createSimulation, Position } from 'tickworld'
import { parseTable } from 'tickworld/formats'
import { ByRule, MemoryRow, memoriesOf, Walker } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { table } from '../worlds/town-support.ts'
import { load, refusal, start } from './support.ts'

const MAP = `
    map:
      drawing: |
        AA#BB#CC#g#
        .......####
        ...v.....#x
      legend:
        { A: { place: Ash }, B: { place: Birch }, C: { place: Cafe }, g: { place: Gaol }, x: { place: "Birch:bed" }, v: { spawn: gate } }`
const townWith = (section: string, rest = '') => load(`${MAP}\n    town: ${section}\n    ${rest}`)
const ANN = table('name,home\nAnn,Ash')

async function faults(section: string, csv: string, more = {}) {
  const made = createSimulation(townWith(section), { assets: { residents: table(csv), ...more } })
  return made.then(String, error => `${error.name}: ${error.message}`)
}

test('every unknown or unreachable home, workplace, venue and source is named at once', async () => {
  const section = `{ venues: [{ place: Caff }, { place: Gaol }], news: [{ name: fair, text: A fair, keywords: [fair], sources: [Anne], gathering: { place: Green, day: 1, start: "10:00", end: "11:00" } }] }`
  const message = await faults(
    section,
    'name,home,work,by rule\nAnn,ash,Gaol,\nBo,Gaol,Mill,speek\nCy,Ash,Cafe,\nCy,Cafe,,',
  )
  expect(message.split(/; |\. /)).toEqual([
    'InputError: the town has 10 faults: unknown home of Ann "ash" (did you mean "Ash"?)',
    'unreachable workplace of Ann "Gaol"',
    'unreachable home of Bo "Gaol"',
    'unknown workplace of Bo "Mill"',
    'unknown venue "Caff" (did you mean "Cafe"?)',
    'unreachable venue "Gaol"',
    'unknown place of fair "Green"',
    'unknown rule-based thought of Bo "speek" (did you mean "speak"?)',
    'two residents are named "Cy"',
    'unknown source of fair "Anne" (did you mean "Ann"?)',
    expect.stringMatching(/"sources".*world.yaml/),
    '"tickworld map FILE" lists the places of a map',
  ])
})

test('a bed that is walled off is named, though the rest of its home can be reached', async () => {
  expect(await faults('{}', 'name,home\nAnn,Ash\nBo,Birch')).toBe(
    'InputError: Bo starts at Birch:bed, which is unreachable',
  )
})

test('a no-break space in a name or a place is a space', () => {
  expect(table('name,home\nAnn\u00a0Lee,Mill\u00a0House')[0]).toMatchObject({ name: 'Ann Lee', home: 'Mill House' })
})

test('memories come from both tables, once each, and one of nobody is refused', async () => {
  const csv = 'name,home,memories,byRule\nAnn, Ash ,"I like tea; I keep bees\nI swim","plan, Speak"'
  const memories = (actor: string) =>
    parseTable(`actor,text,kind,importance\n${actor},I keep bees,reflection,9\n${actor},It rained,,`, MemoryRow)
  const { sim, id } = await start(townWith('{}'), { assets: { residents: table(csv), memories: memories('Ann') } })
  expect(memoriesOf(sim.world, id('Ann')).map(({ text, kind, importance }) => `${text} ${kind} ${importance}`)).toEqual(
    ['I like tea observation 5', 'I swim observation 5', 'I keep bees reflection 9', 'It rained observation 5'],
  )
  expect(sim.world.get(id('Ann'), ByRule)).toEqual(['plan', 'speak'])
  expect(await faults('{}', csv, { memories: memories('Anne') })).toContain('unknown resident in the memories "Anne"')
})

test("a town keeps to its memory settings, has ticks of ten seconds, and gives its metrics to the file's expressions", async () => {
  const world = townWith('{ memory: { limit: 2 } }', 'stop: state.thoughts >= 5')
  const { sim, id } = await start(world, { assets: { residents: table('name,home,routine\nAnn,Ash,Wakes at 00:05') } })
  sim.step(2000)
  expect([sim.stopped, sim.metrics().thoughts, sim.world.time.seconds]).toEqual([true, 5, 10 * sim.tick])
  expect(memoriesOf(sim.world, id('Ann'))).toHaveLength(2)
})

test('a joiner starts at the first venue and walks as residents do, unless the file says otherwise', async () => {
  const joined = async (rest: string) => {
    const { sim, send, id } = await start(townWith('{ speed: 2, venues: [{ place: Cafe }] }', rest), {
      assets: { residents: ANN },
    })
    send({ type: 'join', name: 'Jo' })
    const { x, y } = sim.world.get(id('Jo'), Position)
    return [sim.world.grid.places.at(x, y) ?? `${x},${y}`, sim.world.get(id('Jo'), Walker).speed]
  }
  expect(await joined('')).toEqual(['Cafe', 2])
  expect(await joined('joiners: { at: gate, speed: 0.5 }')).toEqual(['3.5,2.5', 0.5])
})

test.each([
  ['town: {}', 'line 2: town: a town needs a map'],
  ['map: { width: 2, height: 2 }\ntown: {}\nsystems: [navigation]', 'line 4: systems: the town needs perception too'],
  [
    'map: { width: 2, height: 2 }\ntown: {}\nbuiltInActions: [go_to]',
    "line 4: builtInActions: the town's residents need say too",
  ],
  [
    'map: { width: 2, height: 2 }\ntown: {}\nvariables: { asleep: 1 }',
    'line 4: variables.asleep: the town has a metric asleep',
  ],
  [
    'map: { width: 2, height: 2 }\ntown: {}\ndeciders: {}',
    'line 4: deciders: a town cannot have deciders, since they and its minds would both steer the same actors',
  ],
  [
    'town:\n  venues: [{ place: Inn, opens: 9am }]',
    'line 3: town.venues[0].opens: found "9am"; expected a time such as 08:30',
  ],
])('%j is refused with its line', (text, message) => {
  expect(refusal(`name: test\n${text}`)).toContain(message)
})

test('init writes a town that lives as the built-in one does, and whose recording needs none of its files', async () => {
  const [installed, { path, json }] = [folderWith(), folderWith()]
  installed.install()
  expect((await installed.tickworld('init mine --template town')).code).toBe(0)
  renameSync(join(installed.path, 'mine'), join(path, 'mine'))
  expect(readdirSync(join(path, 'mine')).sort()).toEqual(['map.tmx', 'residents.csv', 'tiles.png', 'world.yaml'])
  const flags = '--ticks 3000 --set crowd=30'
  const [mine, builtIn] = [await json(`run mine ${flags} --record a.run`), await json(`run town ${flags}`)]
  expect(mine.metrics.conversations).toBeGreaterThan(0)
  expect(mine.metrics).toEqual(builtIn.metrics)
  rmSync(join(path, 'mine'), { recursive: true })
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash: mine.hash })
})

test('init writes nothing beside a table that exists, and check names a home that the map lacks', async () => {
  const { path, write, tickworld, json } = folderWith({ 'old/residents.csv': 'mine' })
  expect((await tickworld('init old --template town')).stderr).toContain('residents.csv already exists')
  expect(existsSync(join(path, 'old/world.yaml'))).toBe(false)
  await tickworld('init new --template town')
  write(
    'new/residents.csv',
    readFileSync(join(path, 'new/residents.csv'), 'utf8').replace('Well Cottage', 'Wel Cottage'),
  )
  const { code, problems } = await json('check new')
  expect(code).toBe(1)
  expect(problems[0].message).toContain(
    'unknown home of Barnaby Thistlewood "Wel Cottage" (did you mean "Well Cottage"?)',
  )
})
