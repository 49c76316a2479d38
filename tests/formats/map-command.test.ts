import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test, vi } from 'vitest'
import { drawMap } from '../../src/cli/map/picture.ts'
import { findReach, REACHED } from '../../src/cli/map/reach.ts'
import { runMap } from '../../src/cli/map.ts'
import { mapFromCallback, parseAscii } from '../../src/formats/index.ts'
import { loadMapFile, loadScenarioFile } from '../../src/node/load/map-files.ts'
import { complaint } from '../support/errors.ts'
import { fixture, objectLayer, SEEDED, tiledMap } from './support.ts'

const folder = mkdtempSync(join(tmpdir(), 'tickworld-maps-'))
afterAll(() => rmSync(folder, { recursive: true }))

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text)
  return join(folder, name)
}

function run(file: string, options: Parameters<typeof runMap>[1] = {}): { out: string; err: string } {
  const spies = [process.stdout, process.stderr].map(stream => vi.spyOn(stream, 'write').mockReturnValue(true))
  try {
    runMap(file, options)
    const [out, err] = spies.map(spy => spy.mock.calls.map(([text]) => text).join(''))
    return { out, err }
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
}

test('map shows the rule, a picture, the places and the spawn points, and names the unreachable place', () => {
  const { out, err } = run(fixture('house.tmx'))
  expect(out).toMatch(/size +10x6 cells\n +rule +property:collides \(found by its name/)
  expect(out).toContain('│██ccbbbb██aa@@aaaa██│')
  expect(out).toContain('d  house:vault  (1x1 at 8,4, unreachable)')
  expect(out).toContain('@  Zoë & co  (cook at 2,3)')
  expect(err).toBe('warning: the place "house:vault" is unreachable from the spawn points\n')
})

test('with --json, standard output is JSON alone and warnings go to standard error', () => {
  const { out, err } = run(fixture('house.tmj'), { json: true })
  const report = JSON.parse(out)
  expect(report).toMatchObject({ width: 10, height: 6, blocked: 34, open: 26, reachable: 25, regions: 2 })
  expect(report.places.at(-1)).toMatchObject({ address: 'house:vault', reachable: false })
  expect(err).toMatch(/house:vault/)
})

test('a blank map, a solid map and a spawn point in a wall each give a warning', () => {
  expect(run(fixture('house.tmx'), { blocked: 'none' }).err).toMatch(/the map is blank/)
  expect(run(fixture('house.tmx'), { blocked: 'layer:Ground' }).err).toMatch(
    /map is all wall.*"guard" at 6,1 is in a wall/s,
  )
})

test('names from the file cannot control the terminal, and survive in JSON', () => {
  const name = 'a\x1b[2J\x9b\r\u202e'
  const objects = [
    { name, width: 10, height: 10 },
    { name, type: name },
    { name, x: -5 },
  ]
  const file = saved('names.tmj', JSON.stringify(tiledMap(2, 2, [objectLayer(name, objects)])))
  const json = run(file, { blocked: 'none', json: true })
  const texts = [...Object.values(run(file, { blocked: 'none' })), json.out, complaint(() => run(file))]
  expect(texts.join('').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  expect(JSON.parse(json.out).places[0].address).toBe(name)
})

test('a missing file, a folder and an oversized file are bad input', () => {
  expect(complaint(() => loadMapFile('nowhere.tmx'))).toBe('nowhere.tmx: no such file')
  expect(complaint(() => loadScenarioFile(folder))).toBe(`${folder}: found a folder; expected a file`)
  const huge = saved('huge.map', '')
  truncateSync(huge, 2 ** 28 + 1)
  expect(complaint(() => loadMapFile(huge))).toMatch(/at most 256 MiB/)
})

test('a scenario file gives its queries in order', () => {
  expect(loadScenarioFile(fixture('house.map.scen')).map(query => query.length)).toEqual([5, 2.41421])
})

test('without spawn points, reach is measured from the largest region, and never across a corner', () => {
  expect(findReach(parseAscii('.#..\n#...'))).toMatchObject({ from: 'largest open region', reached: 5, regions: 2 })
  expect(findReach(parseAscii('@#..\n#...'))).toMatchObject({ from: 'spawn points', reached: 1 })
})

test('reach agrees with a cell-by-cell search', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(2), { minLength: 63, maxLength: 63 }), dice => {
      const map = mapFromCallback(9, 7, (x, y) => (x === 4 && y === 3 ? { spawn: '' } : dice[y * 9 + x] === 0))
      const seen = new Set<number>()
      const visit = (x: number, y: number): void => {
        if (x < 0 || y < 0 || x >= 9 || y >= 7 || map.walls[y * 9 + x] || seen.has(y * 9 + x)) return
        seen.add(y * 9 + x)
        for (const step of [-1, 1]) {
          visit(x + step, y)
          visit(x, y + step)
        }
      }
      visit(4, 3)
      expect([...findReach(map).cells].map(state => state === REACHED)).toEqual(dice.map((_, cell) => seen.has(cell)))
    }),
    SEEDED,
  )
})

test('a large map is scaled down to the terminal, and its thin walls still show', () => {
  const map = mapFromCallback(1000, 300, x => x === 500)
  const picture = drawMap(map, findReach(map), 80)
  expect(Math.max(...picture.map(line => line.length))).toBeLessThanOrEqual(80)
  expect(picture[1]).toContain('░')
  expect(picture.at(-1)).toBe('A character is 13x26 cells.')
})
