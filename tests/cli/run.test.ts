import { createSimulation } from 'tickworld'
import { schelling } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { folderWith, worldWith } from './support.ts'

const { concurrent } = test

concurrent('run reaches the same state as the library', async () => {
  const sim = await createSimulation(schelling, { seed: 7, params: { agents: 300 } })
  sim.step(5)
  const result = await folderWith({}, { fresh: true }).json('run schelling --seed 7 --set agents=300 --ticks 5')
  expect(result).toMatchObject({ code: 0, stderr: '', world: 'schelling', seed: 7, ticks: 5, entities: 300 })
  expect(result).toMatchObject({ hash: sim.hash(), metrics: sim.metrics(), msPerTick: expect.any(Number) })
})

concurrent('run shows time by system, metrics and hash, and no progress bar off a terminal', async () => {
  const world = worldWith("systems: [system('idle', () => {})], metrics: { big: () => 12345 }, stop: w => w.tick > 8")
  const { stdout, stderr } = await folderWith({ 'a.ts': world }).tickworld('run a.ts')
  expect(stdout).toMatch(
    /after 9 ticks, when its stop condition held.*idle .*100\.0%.*big +12,345.*Hash [0-9a-f]{16}\n$/s,
  )
  expect(stderr).toBe('')
})

concurrent("ticks default to the world's own, or else 100, and what it logs stays out of the JSON", async () => {
  const { json } = folderWith({ 'a.ts': worldWith('ticks: 12'), 'b.ts': worldWith("setup() { console.log('hello') }") })
  expect(await json('run a.ts')).toMatchObject({ ticks: 12 })
  expect(await json('run b.ts')).toMatchObject({ ticks: 100, stderr: 'hello\n' })
})

concurrent("--set reads a value as its parameter's schema wants it", async () => {
  const shape = `n: z.int(), x: z.number(), on: z.boolean(), code: z.string(), note: z.string(), mode: z.enum(['1', 'b']),
    list: z.array(z.int()), tags: z.array(z.string()), at: z.object({ x: z.int() }), twice: z.int().transform(n => 2 * n)`
  const values = 'n=10_000 x=.5 on=false code=007 note=a=b,c mode=1 list=4 tags=1,a at={"x":1} twice=2'
  const { json } = folderWith({ 'a.ts': worldWith(`params: z.object({ ${shape} })`) })
  const { params } = await json(`run a.ts --set ${values.replaceAll(' ', ' --set ')}`)
  expect(params).toEqual({
    ...{ n: 10_000, x: 0.5, on: false, code: '007', note: 'a=b,c', mode: '1' },
    ...{ list: [4], tags: ['1', 'a'], at: { x: 1 }, twice: 4 },
  })
})

const withAssets = folderWith({
  'a.ts': worldWith(`assets: { town: mapAsset(), crowd: jsonAsset(z.object({ size: z.int() })) },
    space: (_, { town }) => grid(town),
    setup(world, _, { crowd }) { for (let i = 0; i < crowd.size; i++) world.spawn(Cell(world.grid.randomCell())) },
    metrics: { width: world => world.grid.width }`),
  'town.txt': '#####\n#...#\n#####\n',
  'crowd.json': '\uFEFF{ "size": 3 }\r\n',
  'wrong.json': '{ "size": "three" }',
  'broken.json': '{\n "size": 3,\n}',
})

concurrent('--map and --data fill the assets that a world declares', async () => {
  const { json } = withAssets
  const result = await json('run a.ts --map town.txt --data crowd=crowd.json')
  expect(result).toMatchObject({ entities: 3, metrics: { width: 5 } })
  expect((await json('run a.ts --data town=town.txt --data crowd=crowd.json')).hash).toBe(result.hash)
})

concurrent.each([
  ['run nowhere', /no world "nowhere".*one of: .*city/],
  ['run .', /holds no world\.ts/],
  ['run town.txt', /town\.txt is not a world/],
  ['run schelling --ticks -1', /whole number, 0 or more/],
  ['run schelling --set agents', /then "="/],
  ['run schelling --set agent=3', /unknown parameter of schelling "agent"; expected one of: agents/],
  ['run schelling --set agents=0', /agents was given "0"; expected number to be >=1/],
  ['run schelling --map town.txt', /takes no map/],
  ['run city --blocked shapes', /there is no --map/],
  ['run a.ts', /needs its asset town; give it with --map FILE/],
  ['run a.ts --map town.txt --data crowd=wrong.json', /wrong\.json: asset crowd: size: .*expected number/],
  ['run a.ts --map town.txt --data crowd=broken.json', /broken\.json: line 3: expected valid JSON/],
  ['run a.ts --map town.txt --data crowd=absent.json', /absent\.json: no such file/],
  ['run a.ts --data mob=crowd.json', /unknown asset of mine "mob"/],
  ['walk', /unknown command 'walk'.*--help/],
  ['run schelling --agents 50', /as --set agents=50/],
  ['run town --speech false', /unknown option '--speech'.*--set NAME=VALUE/],
  ['run a.ts town.txt', /too many arguments.*"town.txt" needs a flag/],
  ['fork a.run --at 5', /--record.*where to record the fork/],
])('"%s" exits with 2, and one message', async (line, message) => {
  const { code, stdout, stderr } = await withAssets.tickworld(line)
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' })
  expect(stderr).toMatch(message)
  expect(stderr).toMatch(/^error: .*\n$/)
})

concurrent.each([
  [
    'a system throws',
    1,
    worldWith("systems: [system('s', fail)]", 'function fail(): void { null.x }'),
    /tick 1.*a\.ts:3/,
  ],
  ['set-up overfills it', 1, worldWith('capacity: 1, setup(w) { w.spawn(); w.spawn() }'), /capacity.*a\.ts:4/],
  ['it misuses the API', 2, worldWith('', "component('A', { x: 'float' })"), /"float".*a\.ts:3/],
  ['a key is misspelt', 2, worldWith('sytems: []'), /"sytems".*a\.ts:4/],
  ['its syntax is wrong', 2, worldWith('', 'const = 1'), /a\.ts:3/],
  ['an import is missing', 2, worldWith('', "import './gone.ts'"), /gone\.ts/],
  ['it exports nothing', 2, 'const a = 1', /export default defineWorld/],
])('when %s, one line says where', async (_, expected, source, message) => {
  const { code, stderr } = await folderWith({ 'a.ts': source }).tickworld('run a.ts')
  expect(stderr).toMatch(message)
  expect(stderr).toMatch(/^error: .*\n$/)
  expect(code).toBe(expected)
})

concurrent.each(['ts', 'mjs'])(
  'a folder of .%s files gets the running core, whatever is installed there',
  async type => {
    const { json } = folderWith({
      'node_modules/tickworld/index.js': 'exports.Position = "another copy"',
      [`w/parts.${type}`]: `import { Position } from 'tickworld'; import { Body } from 'tickworld/systems'
      export const parts = [Position({ x: 2, y: 2 }), Body]`,
      [`w/index.${type}`]: worldWith(
        'space: grid({ width: 4, height: 4 }), setup: w => w.spawn(...parts), systems: [physics()]',
        `import { parts } from './parts.${type}'; import { physics } from 'tickworld/systems'`,
      ),
    })
    expect(await json('run w')).toMatchObject({ code: 0, entities: 1, ticks: 100 })
  },
)

test.skipIf(process.platform === 'win32')('Ctrl-C stops at a tick, and reports the state there', async () => {
  const { start, json } = folderWith({
    'a.ts': worldWith("systems: [system('s', w => { if (w.tick === 2) console.error('running'); w.random.next() })]"),
  })
  const { child, says, ended } = start('run a.ts --ticks 1e15 --json')
  await says('running', 'stderr')
  child.kill('SIGINT')
  const { code, stdout } = await ended
  const { ticks, ending, hash } = JSON.parse(stdout)
  expect({ code, ending }).toEqual({ code: 130, ending: 'aborted' })
  expect((await json(`run a.ts --ticks ${ticks}`)).hash).toBe(hash)
})
