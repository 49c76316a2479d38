// The bundles that Node loads, as they are installed.

import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { BIN, folderWith, ROOT, worldWith } from '../cli/support.ts'
import { inNewProcess } from '../support/commands.ts'

const { path, install, json } = folderWith({
  'node_modules/plugin/package.json': '{ "name": "plugin", "type": "module", "main": "index.js" }',
  'node_modules/plugin/index.js': "export { Position } from 'tickworld'; export { ZodObject } from 'zod'",
  'world.mjs': worldWith(
    'metrics: { core: () => Number(plugin.Position === Position), zod: () => Number(plugin.ZodObject === z.ZodObject) }',
    "import { Position } from 'tickworld'; import * as plugin from 'plugin'",
  ),
  'library.mjs': `import { schelling } from 'tickworld/worlds'; import * as z from 'zod'
    console.log(Object.getPrototypeOf(schelling.params) === Object.getPrototypeOf(z.object({})))`,
})
install()
const shipped = join(path, 'node_modules/tickworld/dist')

/** The packages that importing a file loads at once. */
async function loadedBy(file: string) {
  const options = { bundle: true, write: false, metafile: true, format: 'esm', platform: 'node' } as const
  const { inputs } = (await build({ ...options, absWorkingDir: ROOT, entryPoints: [file], packages: 'external' }))
    .metafile
  const reached = new Set([file.slice(ROOT.length).replaceAll('\\', '/')])
  for (const module of reached)
    for (const { path, kind } of inputs[module]?.imports ?? []) if (kind === 'import-statement') reached.add(path)
  return [...reached].filter(name => !/^(dist\/|node:)/.test(name))
}

test('a package that a world imports has the core and the zod of the command', async () => {
  expect((await json('run world.mjs --ticks 1')).metrics).toEqual({ core: 1, zod: 1 })
})

test('the library makes its schemas with the zod that is installed', async () => {
  expect(await inNewProcess('library.mjs', [], path)).toEqual({ code: 0, stdout: 'true\n', stderr: '' })
})

test('the command loads only its parser at first, and the entry for Node no heavy library', async () => {
  expect(await loadedBy(BIN)).toEqual(['commander'])
  const loaded = await loadedBy(join(ROOT, 'dist/node/src/node.js'))
  expect(loaded).toContain('zod')
  expect(loaded.filter(name => /^(@ai-sdk|assemblyscript|@modelcontextprotocol|bullmq|pg$|jiti)/.test(name))).toEqual(
    [],
  )
})

test("a recording notices a change in its built-in world's code, and none in another's", async () => {
  await json('run schelling --set agents=20 --ticks 1 --record a.run')
  appendFileSync(join(shipped, 'worlds/ants/index.js'), '// changed')
  expect(await json('replay a.run')).toMatchObject({ code: 0, stderr: '' })
  appendFileSync(join(shipped, 'worlds/schelling/index.js'), '// changed')
  expect((await json('replay a.run')).stderr).toMatch(/changed/)
})

test('the libraries that are inlined come with their licences', () => {
  expect(readFileSync(join(shipped, 'node/LICENSES.txt'), 'utf8')).toMatch(/^smol-toml .*Redistribution.*^yaml /ms)
})
