import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'

const YARD = `name: yard
ticks: 30
params: { rate: { default: 1, live: true } }
map: { file: maps/yard.txt, legend: { g: { place: gate } } }
variables: { total: 0 }
actors: [{ name: a, at: { x: 0, y: 0 } }]
events:
  - { every: 1, set: { state.total: state.total + params.rate } }
  - { at: 1, for: a, act: { action: go_to, input: { place: gate } } }
metrics:
  arrived: count(state.actors.filter(a, a.place == 'gate'))
`
const SCENARIO = JSON.stringify({
  name: 'Night shift',
  remarks: '',
  resources: { metrics: { backlog: { value: 6 } } },
  agents: [{ profile: { agent_id: 'lin' }, status: {} }],
})

test('init writes a world file, whose folder runs, checks, lists and benchmarks', async () => {
  const { path, json } = folderWith()
  expect(await json('init shop --template file')).toMatchObject({ world: 'shop', file: join('shop', 'world.yaml') })
  const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(path, 'shop/world.yaml'), 'utf8')) ?? []
  expect(existsSync(fileURLToPath(schema))).toBe(true)
  expect(await json('run shop --set bakers=3 --ticks 5')).toMatchObject({ code: 0, world: 'shop', entities: 4 })
  expect(await json('check shop --ticks 5')).toMatchObject({ code: 0, ok: true })
  expect((await json('list shop')).worlds).toMatchObject([{ ticks: 120, params: { bakers: { default: 2 } } }])
  expect((await json('bench shop --ticks 2 --repeats 1 --vary bakers=1,2')).results).toHaveLength(2)
  expect(await json('show tool order shop')).toMatchObject({
    cost: 'computed',
    roles: [{ name: 'baker' }],
    policies: [{ name: 'large-orders', to: 'manager' }],
  })
})

test('a recording replays, resumes and forks after the file and its map are deleted', async () => {
  const { path, json } = folderWith({ 'w/yard.yml': YARD, 'w/maps/yard.txt': '.#g\n...\n' })
  const whole = await json('run w/yard.yml')
  expect(whole.metrics).toEqual({ total: 30, arrived: 1 })
  const { hash } = await json('run w/yard.yml --ticks 5 --record a.run')
  rmSync(join(path, 'w'), { recursive: true })
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash, stderr: '' })
  expect((await json('resume a.run --ticks 30')).hash).toBe(whole.hash)
  expect((await json('fork a.run --at 3 --set rate=2 --record b.run')).metrics).toEqual({ total: 57, arrived: 1 })
})

test('serve takes a world file', async () => {
  const { start } = folderWith({ 'world.json': '{ "name": "tiny", "actions": { "ping": { "description": "Ping" } } }' })
  const { says, output } = start('serve . --port 0 --json')
  await says('\n')
  expect(JSON.parse(output.stdout)).toMatchObject({
    url: expect.stringContaining('127.0.0.1'),
    token: expect.any(String),
  })
})

test('a scenario warns once as it is checked, and a module beside it adds rules', async () => {
  const { json } = folderWith({
    'world.json': SCENARIO,
    'world.ts': `
      import { system } from 'tickworld'
      import { extendWorld, parseWorldFile } from 'tickworld/formats'
      import { addToVariable } from 'tickworld/systems'
      import scenario from './world.json' with { type: 'json' }
      export default extendWorld(parseWorldFile(scenario), { systems: [system('work', world => addToVariable(world, 'backlog', -1))] })`,
  })
  const { ok, stderr } = await json('check world.json --ticks 3')
  expect([ok, stderr.match(/unknown key "remarks"/g)?.length]).toEqual([true, 1])
  expect((await json('run . --ticks 4')).metrics).toEqual({ backlog: 2 })
})

test('the built-in systems and tools are listed', async () => {
  const { tickworld, json } = folderWith()
  expect((await json('list systems')).systems).toContainEqual(
    expect.objectContaining({ name: 'travel', space: 'graph' }),
  )
  expect((await tickworld('show system perception')).stdout).toMatch(/radius +integer from 1/)
  expect((await tickworld('list tools')).stdout).toContain('go_to(place, actor, cell)')
})

const world = (imports: string) => `${imports}\nexport default { name: 'mine' }`
const mistakes = folderWith({
  'slip.yaml': 'name: a\ntikcs: 3\n',
  'lost.yaml': 'name: a\nmap:\n  file: gone.txt\n',
  'walker.ts': world(
    "import {\n  system, // and, also\n  Walker as W,\n} from 'tickworld'\nexport const later = () => W",
  ),
  'outer.ts': world("import './inner.js'"),
  'inner.js': "\nimport { grid } from 'tickworld/systems'\ngrid({})",
  'types.ts': world("import { Cell } from 'tickworld/formats'\nexport const open: Cell = {}"),
})

test.each([
  ['run slip.yaml', /^error: slip\.yaml: line 2: tikcs: .*did you mean "ticks"\?\)\n$/],
  ['run lost.yaml', /lost\.yaml: line 3: map\.file: gone\.txt: no such file/],
  ['run walker.ts', /Walker is not in 'tickworld'; import it from 'tickworld\/systems' \(at walker\.ts:1\)/],
  ['run outer.ts', /grid is not in 'tickworld\/systems'; import it from 'tickworld' \(at inner\.js:2\)/],
])('%s says what is wrong', async (line, message) => {
  expect(await mistakes.tickworld(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})

test("a type that shares its name with another entry's value is no wrong import", async () => {
  expect(await mistakes.json('run types.ts --ticks 1')).toMatchObject({ code: 0 })
})

test('check warns of a goal whose field is misspelt', async () => {
  const goal = (name: string, field: string) =>
    `    - { name: ${name}, records: zendesk.User, satisfy: row.${field} != '' }\n`
  const { json } = folderWith({
    'w.yaml': `name: w\nticks: 2\nservices:\n  packs: [zendesk]\n  goals:\n${goal('right', 'name') + goal('wrong', 'nmae')}`,
  })
  const { warnings } = await json('check w.yaml')
  expect(warnings).toEqual([{ code: 'goal', message: expect.stringMatching(/"wrong" .* misspelt/) }])
})
