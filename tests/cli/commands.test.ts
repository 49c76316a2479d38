import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith, ROOT, worldWith } from './support.ts'

const { concurrent } = test

concurrent('every command has help with an example, and the manual has its every flag', async () => {
  const { tickworld } = folderWith()
  const manual = readFileSync(join(ROOT, 'docs/cli.md'), 'utf8')
  const names = (await tickworld('--help')).stdout.match(/(?<=^ {2})\w+(?= \[options\])/gm) ?? []
  expect(names).toEqual(Array.from(manual.matchAll(/^\| \[?`(\w+) /gm), ([, name]) => name).slice(0, names.length))
  expect(names).toContain('run')
  const taught = manual.match(/--[a-z-]+/g)
  for (const name of names) {
    const { code, stdout } = await tickworld(`${name} --help`)
    expect(code).toBe(0)
    expect(stdout).toMatch(new RegExp(`Examples?:\n  tickworld ${name}`))
    expect(stdout.match(/--[a-z-]+/g)?.filter(flag => !taught?.includes(flag))).toEqual([])
  }
})

concurrent('list has a world for each folder of worlds/, with its parameters and metrics', async () => {
  const { json, tickworld } = folderWith()
  const { worlds } = await json('list')
  const folders = readdirSync(join(ROOT, 'worlds')).filter(name => !name.includes('.'))
  expect(worlds.map(({ name }) => name).sort()).toEqual(folders.sort())
  for (const { description } of worlds) expect(description).not.toBe('')
  expect((await tickworld('list city')).stdout).toMatch(
    /^city: .*--set agents=100000 .*--map FILE.*metrics: .*inWalls/s,
  )
})

concurrent('init writes a world that runs and passes the check, in an empty folder', async () => {
  const { json, tickworld } = folderWith()
  expect((await tickworld('init meadow')).stdout).toContain('tickworld run meadow')
  const { world, metrics } = await json('run meadow')
  expect(world).toBe('meadow')
  expect(metrics.alive).toBeGreaterThan(0)
  expect(metrics.alive).toBeLessThan(200)
  expect(await json('check meadow --ticks 30')).toMatchObject({ code: 0, ok: true, problems: [], warnings: [] })
})

concurrent('no result is written over a world file, or the map beside it', async () => {
  const world = '{ "name": "w", "map": { "file": "m.json", "blocked": "none" } }'
  const map = JSON.stringify({
    ...{ width: 2, height: 1, tilewidth: 16, tileheight: 16, orientation: 'orthogonal', tilesets: [] },
    layers: [{ type: 'tilelayer', name: 'Collisions', width: 2, height: 1, data: [0, 0] }],
  })
  const { path, tickworld } = folderWith({ 'w.json': world, 'm.json': map })
  for (const line of ['run w.json --out w.json', 'run w.json --out ./m.json', 'bench w.json --save w.json'])
    expect(await tickworld(line)).toMatchObject({ code: 2, stderr: expect.stringContaining('would overwrite') })
  expect(['w.json', 'm.json'].map(name => readFileSync(join(path, name), 'utf8'))).toEqual([world, map])
})

concurrent('no result is written over a JSON asset', async () => {
  const { tickworld } = folderWith({ 'w.ts': worldWith('assets: { a: jsonAsset(z.unknown()) }'), 'a.json': '[]' })
  expect((await tickworld('run w.ts --data a=a.json --out a.json')).stderr).toContain('would overwrite a.json')
})

concurrent('init never overwrites', async () => {
  const { path, tickworld } = folderWith({ 'world.ts': 'precious' })
  expect(await tickworld('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('already exists') })
  expect(readFileSync(join(path, 'world.ts'), 'utf8')).toBe('precious')
})

concurrent('check with no world passes on this installation', async () => {
  expect(await folderWith().json('check')).toMatchObject({ code: 0, ok: true, problems: [] })
})

const COUNT = "const Count = component('Count', { value: 'f64' })"

concurrent('check names the tick and component that differ, and the line that calls Math.random', async () => {
  const luck = "system('luck', w => { if (w.tick === 50) w.spawn(Count({ value: Math.random() })) })"
  const { code, stdout, stderr } = await folderWith({ 'a.ts': worldWith(`systems: [${luck}]`, COUNT) }).tickworld(
    'check a.ts',
  )
  expect(code).toBe(1)
  expect(stdout).toMatch(/rerun: .* at tick 50, in component Count\./)
  expect(stderr).toBe('warning: Math.random has no seed; use world.random (at a.ts:4)\n')
})

concurrent('check catches what set-up leaves in a module variable, though it is the same in every run', async () => {
  const { json } = folderWith({
    'shared.ts': 'export const shared = { leader: 0 }',
    'a.ts': worldWith(
      "setup(w) { shared.leader = w.spawn(Count) }, systems: [system('s', w => { w.columns(Count).value[shared.leader]++ })]",
      `import { shared } from './shared.ts'; ${COUNT}`,
    ),
  })
  expect(await json('check a.ts')).toMatchObject({ code: 1, ok: false, problems: [{ code: 'restore', tick: 1 }] })
})

concurrent('a module that two files of a world import is evaluated once', async () => {
  const { json } = folderWith({
    'count.ts': `import { component } from 'tickworld'; export ${COUNT}`,
    'part.ts': "import { Count } from './count'; export const part = Count({ value: 1 })",
    'a.ts': worldWith(
      'setup(w) { w.spawn(part); w.spawn(Count) }',
      "import { Count } from './count.js'; import { part } from './part.ts'",
    ),
  })
  expect(await json('check a.ts --ticks 5')).toMatchObject({ code: 0, problems: [] })
})

concurrent('a world that does not load fails the check, and a missing one is bad usage', async () => {
  const { json, tickworld } = folderWith({ 'a.ts': worldWith('sytems: []') })
  expect(await json('check a.ts')).toMatchObject({ code: 1, ok: false, problems: [{ code: 'invalid' }] })
  expect((await tickworld('check b.ts')).code).toBe(2)
})

concurrent('map and path read their files and flags', async () => {
  const { json } = folderWith({
    'a.map': 'type octile\nheight 2\nwidth 3\nmap\n..@\n...\n',
    'a.scen': 'version 1\n0\ta.map\t3\t2\t0\t0\t1\t1\t1.41421356\n',
  })
  expect(await json('map a.map')).toMatchObject({ code: 0, width: 3, height: 2, blocked: 1 })
  expect((await json('path a.map --scen a.scen')).lengths).toEqual([expect.closeTo(Math.SQRT2)])
  expect((await json('path a.map --scen a.scen --moves 4')).lengths).toEqual([2])
})
