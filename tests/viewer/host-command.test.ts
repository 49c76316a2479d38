import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { folderWith, worldWith } from '../cli/support.ts'
import { mockModel } from '../minds/mock-model.ts'
import { viewOf } from './support.ts'

const counter = (start: number) => worldWith(`metrics: { count: world => ${start} + world.tick }`)

test('view alone lists and opens what is in the folder, saves there, and names nothing else', async () => {
  const folder = folderWith({
    'mine.ts': counter(0),
    'city/world.yaml': 'name: hamlet\nplaces: { square: {} }\n',
    'broken.ts': worldWith('', "throw new Error('listing must not run this')"),
    'helper.ts': 'export default 1',
    'package.json': '{ "name": "mine" }',
    'deep/er/world.ts': counter(0),
  })
  const temporary = folderWith().path
  const viewer = await viewOf('', { cwd: folder.path, env: { TMPDIR: temporary } })
  const page = await viewer.connect()
  expect(page.state).toEqual({})
  const { worlds } = await page.ask('catalogue')
  expect(worlds.filter(({ builtIn }) => !builtIn).map(({ name }) => name)).toEqual(['broken.ts', './city', 'mine.ts'])
  expect(worlds).toContainEqual({ name: 'city', builtIn: true, description: expect.any(String) })
  for (const world of ['deep/er/world.ts', 'helper.ts', join(folder.path, 'mine.ts')])
    await expect(page.ask('open', { world })).rejects.toThrow('the catalogue has no world')
  await page.ask('open', { world: 'mine.ts' })
  await expect(page.ask('open', { world: 'broken.ts' })).rejects.toThrow('cannot load broken.ts')
  await page.ask('step', { ticks: 4 })

  for (const name of ['../out', 'deep/out', '.hidden', 'postgres://localhost/a', ' '])
    await expect(page.ask('save', { name })).rejects.toThrow('cannot name a run')
  expect(await page.ask('save', { name: 'café 1' })).toEqual({ name: 'café 1.run' })
  await expect(page.ask('save', { name: 'café 1.run' })).rejects.toThrow('already exists')
  expect((await page.ask('catalogue')).runs).toMatchObject([{ name: 'café 1.run', world: 'mine', tick: 4 }])
  await expect(page.ask('open', { run: './café 1.run' })).rejects.toThrow('the catalogue has no run')

  const saved = readFileSync(join(folder.path, 'café 1.run'))
  folder.write('mine.ts', counter(1))
  await page.ask('open', { run: 'café 1.run' })
  expect(page.showing.warnings).toEqual([expect.stringContaining('the code of mine has changed')])
  await expect(page.ask('seek', { tick: 2 })).rejects.toThrow('café 1.run does not replay')
  await page.ask('fork')
  const ours = () => readdirSync(temporary).filter(name => name.startsWith('tickworld'))
  expect(ours()).toHaveLength(1)
  expect(await viewer.stop()).toBe(130)
  expect(ours()).toEqual([])
  expect(readFileSync(join(folder.path, 'café 1.run')).equals(saved)).toBe(true)
})

test('a restart runs the file as it is now', async () => {
  const folder = folderWith({ 'mine.ts': counter(0) })
  const page = await (await viewOf('mine.ts', { cwd: folder.path })).connect()
  folder.write('mine.ts', counter(7))
  await page.ask('restart', {})
  expect(page.showing.metrics).toEqual({ count: 7 })
})

test("view takes run's flags, keeps a run with --record, and opens it again", async () => {
  const { path: cwd, json } = folderWith()
  const flags = 'schelling --seed 4 --set agents=50 --ticks 3'
  const viewer = await viewOf(`${flags} --speed 1000 --record kept.run`, { cwd })
  expect(viewer.link).toBe(`${viewer.url}/#token=${viewer.token}`)
  const page = await viewer.connect()
  await page.ask('play')
  await page.until(({ tick, playing }) => tick === 3 && !playing)
  await expect(page.ask('restart')).rejects.toThrow('a recording cannot be restarted')
  const { hash } = await page.ask('hash')
  await viewer.stop('SIGHUP')
  expect(readdirSync(cwd)).toEqual(['kept.run'])

  const [ran, again] = await Promise.all([json(`run ${flags}`), viewOf('kept.run', { cwd })])
  const reopened = await again.connect()
  await reopened.ask('seek', { tick: 3 })
  expect([ran.hash, (await reopened.ask('hash')).hash]).toEqual([hash, hash])
})

test('a world is viewed with its model, and its run is then scrubbed and forked with none', async () => {
  const mock = await mockModel()
  onTestFinished(mock.close)
  const { path: cwd } = folderWith()
  const viewer = await viewOf(`town --model openai-compatible:mock --base-url ${mock.url} --no-cache`, { cwd })
  const page = await viewer.connect()
  await page.ask('step', { ticks: 20 })
  const played = await page.ask('hash')
  await page.ask('step', { ticks: 1 })
  await page.ask('save', { name: 'thought' })
  await viewer.stop()
  expect(mock.calls.length).toBeGreaterThan(0)
  await mock.close()

  const again = await (await viewOf('thought.run', { cwd })).connect()
  await again.ask('seek', { tick: 20 })
  expect([await again.ask('hash'), again.showing.warnings]).toEqual([played, []])
  await again.ask('fork')
  await again.ask('step', { ticks: 20 })
  expect(again.showing).toMatchObject({ tick: 40, warnings: [expect.stringContaining('rule-based minds')] })
})

test.each([
  ['view --seed 2', '--seed is for a world, but none is named'],
  ['view gone.run --reality messy', '--reality is for a world, but this is a run'],
  ['view --waive-policies', '--waive-policies is for a world'],
  ['view gone.run', 'there is no run at gone.run'],
  ['view schelling --set agents=-1', 'parameter agents'],
])('%s is refused', async (line, message) => {
  expect(await folderWith().tickworld(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})
