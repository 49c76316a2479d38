import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TableWriter } from '../../src/results/table-writer.ts'
import { folderWith, sharedWorld, worldWith } from './support.ts'

const { concurrent } = test

const TOWN = sharedWorld(`
import { component, defineWorld, document, grid, layer, system, tableAsset, tag } from 'tickworld'
import * as z from 'zod'

const Purse = component('Purse', { coins: 'f64' })
const Card = document('Card', z.object({ name: z.string() }))
const Rich = tag('Rich')
const Dust = layer('Dust', 'f32')

export default defineWorld({
  name: 'town',
  params: z.object({ failAt: z.int().default(0), stopAt: z.int().default(99) }),
  assets: { people: tableAsset(z.object({ name: z.string(), coins: z.number() })) },
  space: grid({ width: 3, height: 2 }),
  components: [Rich, layer('Mud', 'u8')],
  setup(world, _, { people }) {
    for (const { name, coins } of people) world.spawn(Card({ name }), Purse({ coins }))
  },
  systems: ({ failAt }) => [system('earn', world => {
    if (world.tick === failAt) throw new Error('the bank broke')
    for (const id of world.query(Purse)) if (++world.columns(Purse).coins[id] > 3) world.set(id, Rich)
    if (world.tick === 2) world.remove(1, Purse)
    world.setLayer(Dust, 2, 0, world.tick)
  })],
  stop: (world, { stopAt }) => world.tick === stopAt,
  metrics: {
    coins: world => world.query(Purse).reduce((sum, id) => sum + world.get(id, Purse).coins, 0),
    inverse: world => -1 / world.tick,
  },
})`)
const RUN = `run ${TOWN} --data people=people.csv`

function town(files: Record<string, string> = {}) {
  const folder = folderWith({ 'people.csv': 'name,coins\n=1+1,-5\n"Bo;=2",1.5\n', ...files })
  const read = (name: string) => readFileSync(join(folder.path, name), 'utf8')
  const column = (name: string) =>
    read(name)
      .trim()
      .split('\n')
      .slice(1)
      .map(line => Number.parseInt(line, 10))
  return { ...folder, read, ticksIn: column, files: () => readdirSync(folder.path).sort() }
}

concurrent('a table as a spreadsheet saves it gives the same run as a clean one', async () => {
  const { json } = town({ 'sheet.csv': '\uFEFFTownsfolk;;\r\n;;\r\nCoins;NAME;\r\n-5;=1+1;\r\n1,500;"Bo;=2";\r\n' })
  const { hash } = await json(RUN)
  expect(await json(`run ${TOWN} --data people=sheet.csv --decimal comma`)).toMatchObject({ hash, stderr: '' })
})

concurrent('a bad table is one line that names the file, line, column and cause', async () => {
  const { tickworld } = town({ 'people.csv': 'name,coins\nAl,1\nBo,lots\n' })
  const stderr = 'error: people.csv: line 3, column "coins": found "lots"; expected a number\n'
  expect(await tickworld(RUN)).toEqual({ code: 2, stdout: '', stderr })
})

concurrent("list shows a table's columns", async () => {
  expect((await town().tickworld(`list ${TOWN}`)).stdout).toMatch(/--data people=FILE +a table of name, coins/)
})

concurrent('--every samples the first tick, each multiple and the last, once each', async () => {
  const { json, ticksIn } = town()
  const { written } = await json(`${RUN} --ticks 10 --every 3 --out a.csv`)
  expect(written).toEqual([{ file: 'a.csv', rows: 5 }])
  expect(ticksIn('a.csv')).toEqual([0, 3, 6, 9, 10])
  await json(`${RUN} --set stopAt=6 --every 3 --out a.csv`)
  expect(ticksIn('a.csv')).toEqual([0, 3, 6])
})

concurrent('the extension chooses the format', async () => {
  const { json, read } = town()
  for (const name of ['a.TSV', 'a.json', 'a.jsonl']) await json(`${RUN} --ticks 1 --out ${name}`)
  const rows = [
    { tick: 0, coins: -3.5, inverse: null },
    { tick: 1, coins: -1.5, inverse: -1 },
  ]
  expect(read('a.TSV')).toBe('tick\tcoins\tinverse\n0\t-3.5\t\n1\t-1.5\t-1\n')
  expect(JSON.parse(read('a.json'))).toEqual(rows)
  expect(read('a.jsonl')).toBe(rows.map(row => `${JSON.stringify(row)}\n`).join(''))
})

concurrent(
  "agents' values and layers go beside the metrics, formulas stay text, and the run is unchanged",
  async () => {
    const { json, read } = town()
    const { hash } = await json(`${RUN} --ticks 2`)
    const flags = '--ticks 2 --every 2 --out a.csv --components Purse,Card.name --components Rich --layers Dust'
    expect(await json(`${RUN} ${flags}`)).toMatchObject({ hash, stderr: '' })
    expect(read('a.agents.csv').split('\n')).toEqual([
      'tick,entity,Purse.coins,Card.name,Rich',
      "0,4194305,-5,'=1+1,false",
      '0,4194306,1.5,"Bo;=2",false',
      "2,4194305,,'=1+1,false",
      '2,4194306,3.5,"Bo;=2",true',
      '',
    ])
    const cells = read('a.layers.csv').trim().split('\n')
    expect(cells).toHaveLength(1 + 2 * 6)
    expect(cells.filter(line => !line.endsWith(',0'))).toEqual(['tick,x,y,Dust', '2,2,0,2'])
  },
)

concurrent('a name that never had a value gets a warning', async () => {
  const { stderr } = await town().json(`${RUN} --ticks 1 --out a.json --components Card.nam --layers Dust,Mud`)
  expect(stderr).toMatch(/no entity had Card\.nam .*layer Mud had no value but zero.*: Dust\n$/s)
})

concurrent.each([
  ['--out old.csv --set nothing=1', 2, 'unknown parameter'],
  ['--out old.csv --components Purse.coin', 2, 'unknown field of Purse "coin"; expected one of: coins'],
  ['--out old.csv --components purse', 2, 'unknown component "purse"; expected one of: Card, Purse, Rich'],
  ['--out old.csv --layers dust', 2, 'unknown layer "dust"; expected one of: Dust, Mud (did you mean "Dust"?)'],
  ['--out old.csv --layers x', 2, 'two columns would be named x'],
  ['--out old.csv --set failAt=1', 1, 'the bank broke'],
  ['--out ./people.csv', 2, 'would overwrite ./people.csv, which this run reads'],
  ['--out old.xlsx', 2, 'expected it to end in .csv'],
  ['--out nowhere/a.csv', 2, 'cannot write nowhere/a.csv: its folder does not exist'],
  ['--every 2', 2, 'there is no --out'],
])('%s fails and leaves the files as they were', async (flags, code, message) => {
  const { tickworld, read, files } = town({ 'old.csv': 'precious' })
  expect(await tickworld(`${RUN} ${flags}`)).toMatchObject({ code, stderr: expect.stringContaining(message) })
  expect(read('old.csv')).toBe('precious')
  expect(files()).toEqual(['old.csv', 'people.csv'])
})

concurrent('a run that fails later keeps the older file, and its own rows in a draft', async () => {
  const { tickworld, read } = town({ 'a.json': 'precious' })
  const { code, stderr } = await tickworld(`${RUN} --set failAt=3 --out a.json`)
  expect([code, read('a.json')]).toEqual([1, 'precious'])
  expect(JSON.parse(read(/a\.json\.\d+\.partial/.exec(stderr)?.[0] ?? ''))).toHaveLength(3)
})

test.skipIf(process.platform === 'win32')('Ctrl-C leaves a whole file that ends at the last tick', async () => {
  const talk = "system('talk', w => { if (w.tick === 5) console.log('running') })"
  const { start, read } = town({ 'a.ts': worldWith(`systems: [${talk}]`) })
  const { child, says, ended } = start('run a.ts --ticks 1_000_000_000 --every 1_000_000_000 --out a.json --json')
  await says('running', 'stderr')
  child.kill('SIGINT')
  const { ticks } = JSON.parse((await ended).stdout)
  expect(JSON.parse(read('a.json'))).toEqual([{ tick: 0 }, { tick: ticks }])
})

test('a writer passes rows on as they come, and they join into one table', () => {
  let text = ''
  const writer = new TableWriter('json', ['n'], part => {
    text += part
  })
  const rows = Array.from({ length: 5000 }, (_, n) => ({ n }))
  for (const { n } of rows) writer.write([n])
  expect(text).toContain('{"n":4000}')
  writer.end()
  expect(JSON.parse(text)).toEqual(rows)
})

concurrent('a network among --components is written as links, just as the world itself lists them', async () => {
  const source = worldWith(
    `components: Owes.components,
    setup(world) { linkRing(world, Knows, Array.from({ length: 12 }, () => world.spawn())) },
    systems: [system('churn', world => {
      const [gone, lone, a, b] = world.random.shuffled(world.query())
      world.despawn(gone)
      const born = world.spawn()
      for (const net of [Knows, Owes]) {
        net.of(world).isolate(lone)
        net.of(world).linkAll({ from: [a, born, b], to: [born, b, b], weight: [world.tick / 2, 1, 1] })
      }
    })],
    metrics: { listed(world) {
      for (const net of [Knows, Owes]) {
        const { from, to, weight } = net.of(world).all()
        from.forEach((id, n) => console.error([world.tick, net.name, world.handle(id), world.handle(to[n]), weight[n]].join()))
      }
      return 0
    } }`,
    "import { linkRing, network } from 'tickworld/systems'; const Knows = network('Knows'), Owes = network('Owes', { directed: true })",
  )
  const { path, json } = folderWith({ 'a.ts': source })
  const { stderr, written } = await json('run a.ts --ticks 20 --out a.csv --components Knows,Owes')
  const [header, ...rows] = readFileSync(join(path, 'a.links.csv'), 'utf8').trim().split('\n')
  expect([header, written.map(({ file }) => file)]).toEqual(['tick,network,from,to,weight', ['a.csv', 'a.links.csv']])
  expect(rows.length).toBeGreaterThan(200)
  expect(rows).toEqual([...new Set(stderr.trim().split('\n'))])
})

concurrent('a run warns of a component whose system is missing', async () => {
  const source = worldWith("setup: world => world.spawn(component('Fuse', {}, { drivenBy: 'burning()' }))")
  expect(await folderWith({ 'a.ts': source }).json('run a.ts --ticks 1')).toMatchObject({
    code: 0,
    stderr: 'warning: Fuse is used, but burning() is not among the systems\n',
  })
})
