import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { mapFromArray, mapFromCallback, parseAscii, parseMap, parseScenario } from '../../src/formats/index.ts'
import { complaint } from '../support/errors.ts'
import { SEEDED, wallRows } from './support.ts'

const grids = fc
  .integer({ min: 1, max: 9 })
  .chain(width => fc.array(fc.array(fc.nat(1), { minLength: width, maxLength: width }), { minLength: 1, maxLength: 9 }))

test('rows, a flat list, a callback, ASCII, JSON rows and Moving AI all give the same walls', () => {
  fc.assert(
    fc.property(grids, fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom('', '\uFEFF'), (rows, newline, mark) => {
      const [width, height] = [rows[0].length, rows.length]
      const drawn = rows.map(row => row.map(wall => (wall ? '#' : '.')).join(''))
      const header = ['type octile', `height ${height}`, `width ${width}`, 'map']
      const maps = [
        mapFromArray(rows),
        mapFromArray(Uint8Array.from(rows.flat()), { width }),
        mapFromCallback(width, height, (x, y) => rows[y][x] === 1),
        parseMap(mark + drawn.join(newline)),
        parseMap(mark + JSON.stringify(rows)),
        parseMap(mark + [...header, ...drawn, ''].join(newline).replaceAll('#', '@')),
      ]
      for (const map of maps) expect(wallRows(map)).toEqual(drawn)
    }),
    SEEDED,
  )
})

describe('arrays and callbacks', () => {
  test('a legend gives values their meaning, and a value outside it is named with its cell', () => {
    const legend = { '-1': {}, 7: { wall: true }, mud: { cost: 4 } }
    expect(mapFromArray([[-1, 7, 'mud']], { legend })).toMatchObject({
      walls: Uint8Array.of(0, 1, 0),
      costs: Uint8Array.of(1, 1, 4),
    })
    expect(complaint(() => mapFromArray([[-1, 8]], { legend }))).toMatch(/^cell 1,0: found 8; expected a value of/)
  })

  test("a place's areas cover exactly its cells", () => {
    fc.assert(
      fc.property(grids, rows => {
        const map = mapFromCallback(rows[0].length, rows.length, (x, y) => (rows[y][x] ? { place: 'park' } : {}))
        const covered = rows.map(row => row.map(() => 0))
        for (const { x, y, width, height } of map.places.flatMap(place => place.areas)) {
          for (let cell = 0; cell < width * height; cell++) covered[y + Math.floor(cell / width)][x + (cell % width)]++
        }
        expect(covered).toEqual(rows)
      }),
      SEEDED,
    )
  })

  test('uneven rows, a missing width and a callback that returns nothing are refused', () => {
    expect(complaint(() => mapFromArray([[0, 0], [0]]))).toBe('row 1: found 1 value; expected 2 values, as in row 0')
    expect(complaint(() => mapFromArray([0, 1]))).toMatch(/flat list and its width/)
    expect(complaint(() => mapFromArray([0, 1, 0], { width: 2 }))).toMatch(/multiple of the width/)
    expect(complaint(() => mapFromCallback(1, 1, () => undefined as never))).toMatch(/^cell 0,0: found nothing/)
  })

  test('an oversized grid is refused before its callback runs', () => {
    expect(complaint(() => mapFromCallback(8193, 1, () => expect.unreachable()))).toMatch(/8193x1 .* 8192/)
  })
})

describe('ASCII', () => {
  test('a template literal may be indented, and may start on the line of its backtick', () => {
    const below = `
      ###
      #..
    `
    const beside = `###
                    #..`
    for (const text of [below, beside]) expect(wallRows(parseAscii(text))).toEqual(['###', '#..'])
  })

  test('spaces are floor, and rows whose trailing spaces were stripped are filled out with a warning', () => {
    const map = parseAscii('  ##\n# #\n####')
    expect(wallRows(map)).toEqual(['..##', '#.#.', '####'])
    expect(map.warnings).toEqual(['filled out 1 short row with spaces, to 4 cells'])
  })

  test('a list of rows keeps its margins', () => {
    expect(wallRows(parseAscii([' # ', '   ']))).toEqual(['.#.', '...'])
  })

  test('the default legend has windows, cover, costs and marks', () => {
    expect(parseAscii('#=*5S@.')).toMatchObject({
      walls: Uint8Array.of(1, 1, 0, 0, 0, 0, 0),
      opaque: Uint8Array.of(1, 0, 1, 0, 0, 0, 0),
      costs: Uint8Array.of(1, 1, 1, 5, 1, 1, 1),
      spawns: [
        { name: 'S', x: 4, y: 0 },
        { name: '@', x: 5, y: 0 },
      ],
    })
    expect(parseAscii('#.')).not.toHaveProperty('opaque')
    expect(parseAscii('#.')).not.toHaveProperty('costs')
  })

  test('a custom legend may use emoji, and an inner place is part of its outer one', () => {
    const map = parseAscii('🌲kkb\n🌲kkb', {
      '🌲': { wall: true },
      k: { place: 'house:kitchen' },
      b: { place: 'house', spawn: 'Bo', kind: 'cook' },
    })
    expect(wallRows(map)).toEqual(['#...', '#...'])
    expect(map.places).toEqual([
      { address: 'house', areas: [{ x: 1, y: 0, width: 3, height: 2 }] },
      { address: 'house:kitchen', areas: [{ x: 1, y: 0, width: 2, height: 2 }] },
    ])
    expect(map.spawns[1]).toEqual({ x: 3, y: 1, name: 'Bo', kind: 'cook', properties: {} })
  })

  test('a mistake in the drawing names the file and the line', () => {
    expect(complaint(() => parseMap('\n###\n#?#', { name: 'a.txt' }))).toMatch(/^a.txt: line 3, cell 1,1: found "\?"/)
    expect(complaint(() => parseAscii('###\n##'))).toBe('line 2: found 2 cells; expected 3')
    expect(complaint(() => parseAscii(' \n'))).toMatch(/empty/)
  })

  test('a mistake in the legend names the entry', () => {
    expect(complaint(() => parseAscii('.', { m: { cost: 0 } }))).toMatch(/^legend "m": key "cost": found 0; expected/)
    expect(complaint(() => parseAscii('.', { m: { wal: true } as never }))).toBe('legend "m": unknown key "wal"')
    expect(complaint(() => parseAscii('.', { ab: {} }))).toMatch(/one character/)
  })

  test('a blank map and a solid one each carry a warning', () => {
    expect(parseAscii('..').warnings).toEqual([expect.stringMatching(/blank/)])
    expect(parseAscii('##').warnings).toEqual([expect.stringMatching(/all wall/)])
  })
})

describe('Moving AI', () => {
  const file = (height: number, width: number, rows: string): string =>
    `type octile\nheight ${height}\nwidth ${width}\nmap\n${rows}`

  test('ground and swamp are open, and water is a wall that hides nothing', () => {
    expect(parseMap(file(1, 7, '.GS@OTW'))).toMatchObject({
      format: 'moving-ai',
      walls: Uint8Array.of(0, 0, 0, 1, 1, 1, 1),
      opaque: Uint8Array.of(0, 0, 0, 1, 1, 1, 0),
    })
  })

  test.for([
    [file(3, 2, '..\n..\n'), 'line 7: the map has 2 rows; expected 3'],
    [file(2, 2, '..\n...'), 'line 6: found 3 cells; expected 2'],
    [file(1, 2, '.x'), 'line 5, cell 1,0: found "x"'],
    [file(100_000, 100_000, ''), 'a grid is 100000x100000 cells'],
    ['type octile\nheight two', 'line 2: found "height two"; expected "height N"'],
    ['version 1\n', 'found a Moving AI scenario'],
  ])('a bad map is refused with its cause (%#)', ([text, message]) => {
    expect(complaint(() => parseMap(text, { name: 'a.map' }))).toContain(`a.map: ${message}`)
  })

  test('a rule for Tiled maps is refused, not ignored', () => {
    expect(complaint(() => parseMap(file(1, 1, '.'), { blocked: 'shapes' }))).toMatch(/is for Tiled maps/)
  })

  test('a scenario may have blank lines, tabs or spaces, and spaces in its map name', () => {
    const query = { map: 'my maps/a.map', mapWidth: 9, mapHeight: 5, start: { x: 1, y: 2 }, goal: { x: 8, y: 4 } }
    const text = 'version 1.0\r\n\r\n3\tmy maps/a.map\t9\t5\t1\t2\t8\t4\t7.82843\r\n0 my maps/a.map 9 5 1 2 8 4 8\r\n'
    expect(parseScenario(text)).toEqual([
      { ...query, line: 3, bucket: 3, length: 7.82843 },
      { ...query, line: 4, bucket: 0, length: 8 },
    ])
  })

  test.for([
    ['0 a.map 9 5 1 2 8 4', 'expected "version 1" or the columns'],
    ['0 a.map 9 5 1 2 8 5 1', 'the goal is 8,5; expected a cell of the 9x5 map'],
    ['0 a.map 9 5 -1 2 8 4 1', 'startX: found "-1"'],
    ['0 a.map 9 5 1 2 8 4 1,5', 'length: found "1,5"'],
  ])('the bad query "%s" is refused with its line', ([line, message]) => {
    const found = complaint(() => parseScenario(`version 1\n${line}`, { name: 'a.scen' }))
    expect(found).toMatch(/^a.scen: line 2: /)
    expect(found).toContain(message)
  })
})
