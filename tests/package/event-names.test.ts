import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../cli/support.ts'

const DECLARATION = /\b(?:event|eventBatch|lawEvent|signal)(?:<[^()]*>)?\(\s*'([^']+)'/g

// Events are read by name, so a reader of one would be handed the other's data.
test('no two built-in events have the same name', () => {
  const names = ['src/sim', 'systems'].flatMap(folder =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter(file => file.endsWith('.ts'))
      .flatMap(file => [...readFileSync(join(ROOT, folder, file), 'utf8').matchAll(DECLARATION)])
      .map(([, name]) => name),
  )
  expect(names).toEqual(expect.arrayContaining(['left', 'budget-warning', 'contacts', 'state-entered', 'posted']))
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([])
})
