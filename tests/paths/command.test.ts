import { join } from 'node:path'
import { InputError } from 'tickworld'
import { expect, test, vi } from 'vitest'
import { runPath } from '../../src/cli/path.ts'
import { folderWith } from '../cli/support.ts'

const { path, write } = folderWith({ 'yard.map': 'type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n' })
const [map, scen] = [join(path, 'yard.map'), join(path, 'yard.scen')]

/** Each query is the columns after the map's name. */
async function run(queries: string[], options = {}) {
  write('yard.scen', ['version 1', ...queries.map(query => `0 yard.map ${query}`)].join('\n'))
  const printing = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  try {
    await runPath(map, { scen, moves: 8, ...options })
    return printing.mock.calls.join('')
  } finally {
    printing.mockRestore()
  }
}

const QUERIES = ['4 2 0 0 1 1 1.41421', '4 2 0 0 3 0 3', '4 2 1 1 1 1 0']

test('JSON lists the lengths in file order, with null for an unreachable goal', async () => {
  const eight = JSON.parse(await run(QUERIES, { json: true }))
  expect(eight).toMatchObject({ lengths: [Math.SQRT2, null, 0], differ: 1, microsPerQuery: expect.any(Number) })
  expect(JSON.parse(await run(QUERIES, { json: true, moves: 4 }))).toMatchObject({
    lengths: [2, null, 0],
    differ: null,
  })
  expect(JSON.parse(await run([], { json: true }))).toMatchObject({ lengths: [], microsPerQuery: 0 })
})

test('the report names the queries that differ from their published lengths', async () => {
  const report = await run(QUERIES)
  expect(report).toContain('2 of 3 match the published lengths')
  expect(report).toMatch(/3 +0,0 +3,0 +3 +unreachable/)
  expect(await run(QUERIES, { moves: 4 })).toContain('not compared')
})

test.each([
  ['a scenario for another size of map', '2 4 0 0 1 1 1', /line 2: the query is for a 2x4 map; .*yard.map is 4x2/],
  ['a query off the map', '4 2 0 0 4 1 1', /line 2: the goal is 4,1; expected a cell of the 4x2 map/],
])('%s is refused', async (_, query, message) => {
  const error = await run([query]).catch(error => error)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(message)
})
