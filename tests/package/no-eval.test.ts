// zod tries `new Function` as it makes an object schema, unless it has been told not to. A bundler may drop or reorder
// whatever tells it, so each entry is bundled alone.

import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import * as esbuild from 'esbuild'
import * as vite from 'vite'
import { describe, expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'

const { path, write, install } = folderWith({ 'schema.js': "import * as z from 'zod'; z.object({})" })
install()

const BUNDLERS = {
  async esbuild(entry: string) {
    return (await esbuild.build({ entryPoints: [entry], bundle: true, format: 'esm', write: false })).outputFiles[0]
      .text
  },
  async Vite(input: string) {
    const build = { write: false, minify: false, rolldownOptions: { input } }
    const built = await vite.build({ root: path, configFile: false, logLevel: 'error', build })
    return (built as vite.Rolldown.RolldownOutput).output[0].code
  },
}

describe.each(Object.entries(BUNDLERS))('with %s', (_, bundle) => {
  async function attempts(source: string): Promise<number> {
    write('main.js', source)
    const page = { TextEncoder, TextDecoder, attempts: 0 }
    const trap = 'Function = new Proxy(Function, { construct: () => (attempts++, () => {}) })'
    const script = (await bundle(join(path, 'main.js'))).replaceAll('import.meta', '({ url: "" })')
    runInNewContext(`'use strict';${trap};${script}`, page)
    return page.attempts
  }

  test('a schema that is made with no word from Tickworld is caught trying', async () => {
    expect(await attempts("import './schema.js'")).toBe(1)
  })

  test.each([
    ['tickworld', 'InputError'],
    ['tickworld/systems', 'physics'],
    ['tickworld/worlds', 'town'],
    ['tickworld/formats', 'parseAscii'],
    ['tickworld/policy', 'cel'],
    ['tickworld/services', 'services'],
    ['tickworld/runs', 'memoryStore'],
    ['tickworld/testing', 'checkWorld'],
  ])("neither %s's schemas nor those of a later module try to compile code", async (entry, name) => {
    expect(await attempts(`import { ${name} } from '${entry}'; import './schema.js'; globalThis.kept = ${name}`)).toBe(
      0,
    )
  })
})
