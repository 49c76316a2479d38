// A block of the manual that imports the core is a whole program, so it must compile and run as a user would have it.

import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { transform } from 'esbuild'
import { expect, test } from 'vitest'
import { folderWith, ROOT } from '../cli/support.ts'

const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).flatMap(page =>
    String(page).endsWith('.md') ? `docs/${page}` : [],
  ),
]
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8')
const programs = pages.flatMap(page =>
  Array.from(
    read(page).matchAll(/```ts\n(import [^`]*? from 'tickworld'\n.*?|import \{ runBatch .*?)```\n/gs),
    ([, code], index) => ({
      name: `${page.replace(/\W/g, '-')}-${index + 1}`,
      code,
    }),
  ),
)

const { path, write, install } = folderWith({ 'package.json': '{ "type": "module" }' })
install()
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { cwd: path })

test.each(programs)('$name runs', async ({ name, code }) => {
  write(`${name}.js`, (await transform(code, { loader: 'ts' })).code)
  expect((await node(`${name}.js`)).stderr).toBe('')
})

test('all pass a strict type check', { timeout: 120_000 }, async () => {
  expect(programs.length).toBeGreaterThan(5)
  for (const { name, code } of programs) write(`${name}.ts`, code)
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--target', 'es2022', '--module', 'nodenext']
  const checked = node(
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    ...flags,
    ...programs.map(({ name }) => `${name}.ts`),
  )
  expect((await checked.catch(failure => failure)).stdout).toBe('')
})

test.each(pages)('the links in %s lead to files and headings that exist', page => {
  const anchor = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-')
  const broken = Array.from(read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).filter(
    ([, file, heading]) => {
      const target = file ? join(page, '..', file) : page
      if (!existsSync(join(ROOT, target))) return true
      return heading && !Array.from(read(target).matchAll(/^#+ (.*)$/gm), ([, text]) => anchor(text)).includes(heading)
    },
  )
  expect(broken.map(([link]) => link)).toEqual([])
})
