// Each line of the lists beside this file is a promise to users. `npm run surface` adds lines, and never removes one.

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ROOT } from '../cli/support.ts'
import { declarations } from './declared.ts'
import * as lists from './lists.ts'

const declared = await declarations()
const surface = {
  exports: lists.exportLines(declared.exports),
  signatures: declared.signatures,
  commands: lists.commandLines(),
  json: declared.printed,
  routes: lists.routeLines(),
  messages: lists.messageLines(declared),
  worlds: await lists.worldLines(),
  services: lists.serviceLines(),
  files: lists.fileLines(),
  python: lists.pythonLines(),
}

function lacking(lines: readonly string[], wanted: readonly string[]): string[] {
  const present = new Set(lines)
  return wanted.filter(line => !present.has(line))
}

describe.each(Object.entries(surface))('%s', (name, present) => {
  const file = join(ROOT, `tests/surface/${name}.txt`)
  const pinned = (): string[] => (existsSync(file) ? readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean) : [])
  if (process.env.npm_lifecycle_event === 'surface')
    writeFileSync(file, `${[...new Set([...pinned(), ...present])].sort().join('\n')}\n`)

  test('nothing that was released is gone', () => {
    expect(lacking(present, pinned()), 'users rely on these, so keep them working').toEqual([])
  })

  test('all that is new is pinned', () => {
    expect(lacking(pinned(), present), 'if these are meant to be public for good, run "npm run surface"').toEqual([])
  })
})

describe('the docs', () => {
  const pages = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  /** The words that pages set as code. */
  const wordsOf = (...files: string[]): string[] =>
    files
      .flatMap(file => readFileSync(join(ROOT, 'docs', file), 'utf8').match(/```.*?```|`[^`]+`/gs) ?? [])
      .flatMap(code => code.match(/\w+/g) ?? [])

  test('name every exported value', () => {
    const values = surface.exports.flatMap(line => line.match(/(?<= value )\w+/) ?? [])
    expect(lacking(wordsOf(...pages.filter(page => page.endsWith('.md'))), values)).toEqual([])
  })

  test("name each of Python's classes", () => {
    const classes = surface.python.flatMap(line => line.match(/(?<=\.)[A-Z]\w+$/) ?? [])
    expect(lacking(wordsOf('python.md'), classes)).toEqual([])
  })
})

test('no two entries give one name', () => {
  const names = declared.exports.map(({ name }) => name)
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([])
})
