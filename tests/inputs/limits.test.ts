import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { inNewProcess } from '../support/commands.ts'
import { COPY } from '../ville/support.ts'

const CHILD = join(import.meta.dirname, 'past-limits.js')

test('input past each stated limit is refused within a small heap', async () => {
  const { path } = folderWith(COPY)
  const { code, stdout, stderr } = await inNewProcess('--max-old-space-size=160', [CHILD, path], path)
  expect(code, `${stdout.slice(-400)}${stderr}`).toBe(0)
  const outcomes = stdout.trim().split('\n')
  expect(outcomes.length).toBeGreaterThan(65)
  for (const { expected, name, message, megabytes } of outcomes.map(line => JSON.parse(line))) {
    expect({ name, message }).toEqual({ name: 'InputError', message: expect.stringMatching(expected) })
    // Typed arrays lie outside the heap.
    expect(megabytes, message).toBeLessThan(600)
  }
})
