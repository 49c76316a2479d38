import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as core from 'tickworld'
import * as services from 'tickworld/services'
import * as systems from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { ROOT } from '../cli/support.ts'

const sources = ['src/sim', 'src/formats', 'systems'].flatMap(folder =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter(file => file.endsWith('.ts'))
    .map(file => readFileSync(join(ROOT, folder, file), 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '')),
)

function namesGivenTo(makers: string): string[] {
  const call = new RegExp(`\\b(?:${makers})(?:<[^()]*>)?\\(\\s*'([^']+)'`, 'g')
  return sources.flatMap(source => Array.from(source.matchAll(call), ([, name]) => name))
}

const isPlain = (name: string) => !name.includes('.')
const repeats = (names: string[]) => names.filter((name, index) => names.indexOf(name) < index)

test('a built-in event has a name of its own, and its area before a dot', () => {
  const names = namesGivenTo('event|eventBatch|signal')
  expect(names).toEqual(expect.arrayContaining(['physics.contacts', 'behaviour.entered', 'signal.posted']))
  expect([names.filter(isPlain), repeats(names)]).toEqual([[], []])
})

test("a world's own event cannot have the name of one of the core's or the law's", () => {
  for (const { name } of [...Object.values(core.LawEvents), core.Spawned, { name: 'input' }, { name: 'refused' }]) {
    expect(() => core.event(name, z.object({}))).toThrow(`${name} is a built-in event`)
    expect(() => core.eventBatch(name, {})).toThrow(`${name} is a built-in event`)
  }
})

test('built-in state is named as it is exported, or else has its area before a dot', () => {
  const names = namesGivenTo('component|tag|document|arena|relation|resource')
  const exported = Object.entries({ ...core, ...systems, ...services })
  const isExported = (name: string) => exported.some(([key, value]) => key === name && Object(value).name === name)
  expect(names).toEqual(expect.arrayContaining(['Position', 'navigation.Queues', 'law.Actor']))
  expect([names.filter(name => isPlain(name) && !isExported(name)), repeats(names)]).toEqual([[], []])
  expect(namesGivenTo('nextNumber').filter(isPlain)).toEqual([])
})
