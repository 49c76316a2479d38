import fc from 'fast-check'
import { createSimulation, defineWorld, restoreSimulation, tableAsset } from 'tickworld'
import { parseTable, type TableOptions } from 'tickworld/formats'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { complaint } from '../support/errors.ts'

const Person = z.object({ name: z.string(), birthRate: z.number(), ill: z.boolean().default(false) })
const PEOPLE = [
  { name: 'Zoë Ray', birthRate: 0.25, ill: true },
  { name: '007', birthRate: 1200, ill: false },
]
const Edge = z.object({ from: z.string(), to: z.string(), weight: z.number().optional() })

function read(text: string, row: z.ZodObject = Person, options: TableOptions = {}) {
  const warnings: string[] = []
  return {
    rows: parseTable(text, row, { name: 'a', onWarning: warning => warnings.push(warning), ...options }),
    warnings,
  }
}

const refusal = (...args: Parameters<typeof read>) => complaint(() => read(...args))

test.each(
  Object.entries({
    'clean CSV': 'name,birthRate,ill\nZoë Ray,0.25,true\n007,1200,false\n',
    'a byte order mark and CRLF': '\uFEFFname,birthRate,ill\r\nZoë Ray,0.25,TRUE\r\n007,1200,FALSE',
    'carriage returns alone': 'name,birthRate,ill\rZoë Ray,0.25,yes\r007,1200,no\r',
    'semicolons and decimal commas': 'name;birthRate;ill\nZoë Ray;0,25;WAHR\n007;1.200;FALSCH\n',
    'quoted thousands': 'name,birthRate,ill\nZoë Ray,0.25,1\n007,"1,200",0\n',
    'a sep= line': 'sep=:\nname:birthRate:ill\nZoë Ray:0.25:true\n007:1200:\n',
    'tabs with empty cells': '\tname\tx\tbirthRate\till\n0\tZoë Ray\t\t0.25\ttrue\n1\t007\t\t1 200\t\n',
    'titles and empty rows': 'Name, "by" town\nName;;\n;;\nname;birthRate;ill\n;;\nZoë Ray;0.25;y\n\n007;1200;n\n;;\n',
    'a title made of headings': 'name birthRate ill\nname,birthRate,ill\nZoë Ray,0.25,true\n007,1200,false\n',
    'trailing empty columns': 'name,birthRate,ill,,\nZoë Ray,0.25,true,,\n007,1200,false,,\n',
    'other spellings and order in the header': ' ILL ,"Birth\nrate",Name\ntrue, 2.5E-01, Zoë Ray \nNA,1200, "007"\n',
    'comments and a short row': '# name,ill\nname,birth_rate,ill\nZoë Ray,.25,true\n# gone\n007,1200\n',
    'aligned words': 'name       birthRate  ill\n"Zoë Ray"  0.25       true\n007        1200       false\n',
    JSON: JSON.stringify(PEOPLE, null, 2),
    'JSON Lines': '{"Name":"Zoë Ray","birth_rate":"0.25","ill":1}\n\n{"birthRate":1200,"name":"007","ill":null}\n',
  }),
)('a table with %s gives the same rows', (_, text) => {
  expect(read(text)).toEqual({ rows: PEOPLE, warnings: [] })
})

test.each([
  ['name,birthRate\n\n"a\nb",1\nc,many', 'line 5, column "birthRate": found "many"; expected a number'],
  ['Title\nname,birthRate\na,', 'line 3, column "birthRate": found nothing; expected a number'],
  ['name,birthRate\na,0x10', 'line 2, column "birthRate": found "0x10"'],
  ['name,birthRate\na,12%', 'line 2, column "birthRate": found "12%"'],
  ['name,birthRate\na,1e999', 'line 2, column "birthRate": found Infinity'],
  ['name,birthRate,ill\na,1,maybe', 'line 2, column "ill": found "maybe"; expected true or false'],
  ['name,birthRate,\na,1,5', 'line 2, column 3: found "5" past the last column'],
  ['name,birth\na,1', 'line 1: the header has no column birthRate; found "name", "birth"'],
  ['name,birthRate,Name\na,1,b', 'line 1: "name" and "Name" are both the column name'],
  ['name,birthRate\na,1\n"b,2\nc,3', 'line 3, column 1: a quote is never closed'],
  ['name,birthRate\n5" nail,2', 'line 2, column 1: found a stray quote'],
  ['name,birthRate\na,1.125\nSource: census', 'line 3: found only "Source: census"'],
  ['name,birthRate\na,1\nname,birthRate', 'line 3: found the header again'],
  ['name birthRate ill\n3 1', 'line 2: found 2 cells; expected 3'],
  ['name\t\tbirthRate\till\na\t1\t1', 'line 2: found 3 cells; expected 4'],
  ['a,1\nb,2', 'line 1: found "a,1"; expected a header with the columns: name, birthRate, ill'],
  ['name,birthRate\nZo\uFFFD,1', 'line 2: found a character that is not UTF-8'],
  ['n\0a\0m\0e\0', 'found binary data or UTF-16'],
  ['PK\x03\x04\0', 'found a workbook'],
  ['\n\n', 'found no header and no rows'],
  ['[{"name":"a","birthRate":1},{"name":"b"}]', 'row 2: there is no key birthRate'],
  ['[["a",1]]', 'row 1: found a list; expected an object'],
  ['{"name":"a","birthRate":1}\n{"name":', 'line 2: found "{\\"name\\":"; expected one whole JSON object'],
  ['{"name":12345678901234567890,"birthRate":1}', 'line 1, column "name": found 12345678901234567000; expected string'],
])('%j is refused, with its place and cause', (text, message) => {
  expect(refusal(text)).toContain(`a: ${message}`)
})

describe('numbers', () => {
  const Pair = z.object({ x: z.number(), y: z.number() })

  test.each(['x;y\n1.500;2', 'x;y\n1,500;2', 'x,y\n"1,500",2', 'x;y\n1.500;2\n1.5;1,5'])(
    'the doubtful number in %j is not guessed',
    text => expect(refusal(text, Pair)).toMatch(/line 2, column "x": .* decimal point, .* decimal comma; say which/),
  )

  test('the option settles the mark, and then no cell may contradict it', () => {
    expect(read('x;y\n1.500;2,500', Pair, { decimal: 'comma' }).rows).toEqual([{ x: 1500, y: 2.5 }])
    expect(read('x;y\n1.500;2,500', Pair, { decimal: 'point' }).rows).toEqual([{ x: 1.5, y: 2500 }])
    expect(refusal('x;y\n1.5;2', Pair, { decimal: 'comma' })).toContain('expected a number with a decimal comma')
  })

  test('a later number settles the mark, but text does not', () => {
    expect(read('x;y\n1,500;2\n3;4,5', Pair).rows[0]).toEqual({ x: 1.5, y: 2 })
    expect(refusal('name;birthRate\n1,5;1,500')).toContain('say which')
  })

  test.each(['en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE'])('as written in %s, they read back exactly', locale => {
    const { format } = new Intl.NumberFormat(locale)
    const thousandths = fc.array(fc.integer({ min: -2e9, max: 2e9 }))
    const property = fc.property(thousandths, drawn => {
      const rows = [...drawn, 500].map(n => ({ x: n / 1000, y: n }))
      expect(read(['x;y', ...rows.map(({ x, y }) => `${format(x)};${format(y)}`)].join('\n'), Pair).rows).toEqual(rows)
    })
    fc.assert(property, { seed: 1, numRuns: 30 })
  })
})

describe('the row schema', () => {
  test('gives each cell its type', () => {
    const row = z.object({
      blood: z.enum(['A', 'A-', 'not known']),
      size: z.union([z.literal('auto'), z.int()]),
      label: z.union([z.string(), z.number()]),
      at: z.array(z.int()).nullable(),
      twice: z.int().transform(n => 2 * n),
      note: z.string(),
    })
    const text = 'blood;size;label;at;twice;note\na-;Auto;007;[1,2];2;NA\nNot_Known;3;7.0;;4;'
    expect(read(text, row).rows).toEqual([
      { blood: 'A-', size: 'auto', label: '007', at: [1, 2], twice: 4, note: 'NA' },
      { blood: 'not known', size: 3, label: 7, at: null, twice: 8, note: '' },
    ])
  })

  test("has its own rules and messages, with the cell's place", () => {
    const row = z
      .object({ low: z.int().min(0), high: z.int() })
      .refine(({ low, high }) => low < high, 'low is too high')
    expect(refusal('low,high\n-1,2', row)).toContain('line 2, column "low": found -1; expected number to be >=0')
    expect(refusal('low,high\n1,2\n3,2', row)).toBe('a: line 3: low is too high')
  })

  test('decides what becomes of other columns', () => {
    const shape = { id: z.int() }
    expect(read('id,q1\n1,2', z.object(shape)).rows).toEqual([{ id: 1 }])
    expect(read('id,q1\n1,2', z.object(shape).catchall(z.number())).rows).toEqual([{ id: 1, q1: 2 }])
    expect(refusal('id,q1\n1,2', z.strictObject(shape))).toContain('line 1: unknown column "q1"')
  })

  test('may have names that differ only in case', () => {
    expect(read('R,r\n1,2', z.object({ r: z.int(), R: z.int() })).rows).toEqual([{ r: 2, R: 1 }])
  })

  test('is not matched by one word of a heading', () => {
    expect(refusal('first name\nAnn Lee', z.object({ name: z.string() }), { name: 'a.csv' })).toContain(
      'expected a header',
    )
  })
})

test.each([
  ['name,birthRate,il\na,1,true', 'there is no column ill, and these were not read: "il"'],
  ['name,birthRate\na,1\nTotal,1', 'line 3: "Total" was read as a row'],
  ['a,1\nname,birthRate\nz,2', 'line 1 looks like a row, but is above the header'],
  ['name,birthRate\n', 'there are no rows'],
])('%j is read with a warning', (text, warning) => {
  expect(read(text).warnings).toEqual([expect.stringContaining(`a: ${warning}`)])
})

describe('an edge list', () => {
  const EDGES = [
    { from: '1', to: '2' },
    { from: '2', to: '03', weight: 0.5 },
  ]

  test.each([
    '# Nodes: 3, Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n\n  2   03 0.5 # weak\n',
    '% sym\n1 2\n2 03 0,5',
    'Source,Target,Weight\n1,2,\n2,03,0.5',
    '[{"source":1,"target":2},{"source":2,"target":"03","weight":0.5}]',
  ])('is read from %j', text => expect(read(text, Edge)).toEqual({ rows: EDGES, warnings: [] }))

  test.each([
    ['1 2\n3', 'line 2, column "to": found nothing'],
    ['1 2 1 99', 'line 1, column 4: found "99" past the last column'],
    ['node1 node2\n1 2', 'line 1: found "node1 node2"; expected a header'],
    ['%%MatrixMarket matrix\n2 2 1\n1 2', 'found a Matrix Market file'],
  ])('%j is refused', (text, message) => expect(refusal(text, Edge)).toContain(message))
})

test('a table with too many rows, or too long a line, is refused before its cells are read', () => {
  expect(refusal(`name,birthRate\n${'x\n'.repeat(5_100_000)}`)).toContain('expected at most 5,000,000 rows')
  expect(refusal(`name,birthRate\n${','.repeat(1_000_001)}`)).toContain('line 2 is too long')
  expect(refusal(`[${'{},'.repeat(5_000_000)}`)).toContain('expected at most 5,000,000 rows')
  expect(refusal('['.repeat(10_000_001))).toContain('too many objects and lists')
})

describe('a table asset', () => {
  const doubling = () => z.object({ n: z.int().transform(n => 2 * n) })
  function worldOf(row: ReturnType<typeof doubling>) {
    const seen: unknown[] = []
    const assets = { numbers: tableAsset(row) }
    return { seen, world: defineWorld({ name: 'a', assets, setup: (_, __, { numbers }) => void seen.push(numbers) }) }
  }

  test('reaches set-up frozen and transformed once, however it was made', async () => {
    const row = doubling()
    const { world, seen } = worldOf(row)
    for (const numbers of [[{ n: 2 }], parseTable('n\n2', row), parseTable('n\n2', doubling())])
      await createSimulation(world, { assets: { numbers } })
    const reloaded = worldOf(doubling())
    await createSimulation(reloaded.world, { assets: { numbers: seen[0] as never } })
    for (const table of [...seen, ...reloaded.seen] as object[][]) {
      expect(table).toEqual([{ n: 4 }])
      expect(Object.isFrozen(table) && Object.isFrozen(table[0])).toBe(true)
    }
  })

  test('is refused when missing, not rows, or with a bad row', async () => {
    const create = (numbers: unknown) => createSimulation(worldOf(doubling()).world, { assets: { numbers } as never })
    await expect(create(undefined)).rejects.toThrow('needs a table as its asset numbers')
    await expect(create('n\n2')).rejects.toThrow('read one with parseTable')
    await expect(create([{ n: 1 }, { n: 0.5 }])).rejects.toThrow('asset numbers[1]: n:')
  })

  test('restores a snapshot from the same rows in another format, and from no others', async () => {
    const row = doubling()
    const { world } = worldOf(row)
    const given = (text: string) => ({ assets: { numbers: parseTable(text, row) } })
    const sim = await createSimulation(world, given('n\n2'))
    expect((await restoreSimulation(world, sim.snapshot(), given('[{"N":2}]'))).hash()).toBe(sim.hash())
    await expect(restoreSimulation(world, sim.snapshot(), given('n\n3'))).rejects.toThrow('another numbers')
  })
})

test("NetworkX's edge lists are read, whatever other attributes they have", () => {
  const lines = [
    '# a comment',
    '0 1 {}',
    "1 2 {'weight': 2}",
    `2 a {'note': "it's, {odd: 1", 'at': (1, 2), 'weight': np.float64(0.125)}`,
  ]
  expect(read(lines.join('\r\n'), Edge).rows).toEqual([
    { from: '0', to: '1' },
    { from: '1', to: '2', weight: 2 },
    { from: '2', to: 'a', weight: 0.125 },
  ])
  expect(() => read("0 1 {}\n1 2 {'weight' 2}", Edge)).toThrow(/line 2: .*expected attributes/)
  expect(() => read("0 1 {}\n1 2 {'weight': 'x'}", Edge)).toThrow(/line 2.*expected a number/)
})

test('JSON Lines named .json are read, however long the first is', () => {
  const rows = [
    { from: 'a'.repeat(2000), to: 'b' },
    { from: 'b', to: 'c' },
  ]
  expect(read(rows.map(row => JSON.stringify(row)).join('\n'), Edge, { name: 'a.json' }).rows).toEqual(rows)
})
