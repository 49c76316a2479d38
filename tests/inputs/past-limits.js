// Gives the built package input past each stated limit, and prints how it was refused and the most memory used.
// It is run with a small heap, in which building any of these whole would end the process.

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, deflateSync, gzipSync } from 'node:zlib'
import Database from 'libsql'
import { createSimulation, defineWorld, restoreSimulation } from 'tickworld'
import {
  parseInputLines,
  parseMap,
  parseProfile,
  parseScenario,
  parseTable,
  parseVille,
  parseWorldFile,
} from 'tickworld/formats'
import { openStore, runBatch } from 'tickworld/node'
import { record, replay } from 'tickworld/runs'
import * as z from 'zod'

const FOLDER = process.argv[2]
const MILLION = 1_000_000
const list = (count, item, between = ',') => Array.from({ length: count }, (_, n) => item(n)).join(between)
const tiled = (side, layers, template) =>
  parseMap(
    `{"orientation":"orthogonal","width":${side},"height":${side},"tilewidth":1,"tileheight":1,"layers":[${layers}]}`,
    { blocked: layers.includes('"walls"') ? undefined : 'none', readFile: () => JSON.stringify({ object: template }) },
  )
const tmx = inner =>
  parseMap(`<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">${inner}</map>`)
const packed = (compression, bytes) =>
  JSON.stringify({ type: 'tilelayer', name: 'walls', encoding: 'base64', compression, data: bytes.toString('base64') })
const objects = (count, object) => `{"type":"objectgroup","name":"o","objects":[${list(count, object)}]}`
const square = (side, n) => `{"name":"p${n}","x":0,"y":0,"width":${side},"height":${side}}`
const shape = (kind, ...corners) => JSON.stringify({ name: kind, [kind]: corners.map(([x, y]) => ({ x, y })) })
/** Nearly every row of it is two areas. */
const bowTie = side => shape('polygon', [0, 0], [side, side], [side, 0], [0, side])
const zeros = compress => compress(Buffer.alloc(16 * MILLION), { strategy: constants.Z_RLE })
const table = text => parseTable(text, z.object({ a: z.string() }))
const world = rest => parseWorldFile(`name: w\n${rest}`)
const keyed = (count, prefix, value) => `{${list(count, n => `"${prefix}${n}":${value}`)}}`
/** The copy in the folder, with other texts for the files whose names end so. */
const ville = changes =>
  parseVille(path => {
    const changed = Object.keys(changes).find(end => path.endsWith(end))
    return changes[changed] ?? (existsSync(join(FOLDER, path)) ? readFileSync(join(FOLDER, path), 'utf8') : undefined)
  })
const batch = settings => runBatch({ world: 'schelling', ...settings })
const aliases = `a0: &a0 x\n${list(30, n => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`, '\n')}`
const api = schemas => ({
  openapi: '3.0.0',
  info: { title: 'a' },
  paths: {
    '/things/{id}': {
      get: { responses: { 200: { content: { 'application/json': { schema: { $ref: '#/components/schemas/S0' } } } } } },
    },
  },
  components: { schemas: JSON.parse(`{${schemas}}`) },
})
/** Lists within lists, each of which claims 786,432 items. */
const claims = Buffer.from('dd000c0000'.repeat(200_000), 'hex')
const empty = defineWorld({ name: 'empty' })

async function replayed(sql) {
  const path = join(FOLDER, 'run.db')
  const store = await openStore(path)
  const recording = await record(empty, store, { ticks: 1, overwrite: true })
  await recording.run()
  await recording.close()
  await store.close()
  const database = new Database(path)
  database.prepare(sql).run([claims])
  database.close()
  return replay(empty, await openStore(path))
}

const CASES = [
  ['8192', () => parseMap('type octile\nheight 100000\nwidth 100000\nmap\n')],
  ['8192', () => parseMap('#'.repeat(20 * MILLION))],
  ['8192', () => tiled(MILLION, '')],
  ['100,000 lines', () => parseMap('#\n'.repeat(20 * MILLION))],
  ['100,000 lines', () => parseMap(`type octile${'\n'.repeat(40 * MILLION)}`)],
  ['more than 1,048,576 bytes', () => tiled(512, packed('zlib', zeros(deflateSync)))],
  ['more than 1,048,576 bytes', () => tiled(512, packed('gzip', zeros(gzipSync)))],
  ['window above 8 MiB', () => tiled(512, packed('zstd', Buffer.from('28b52ffd00a8010000', 'hex')))],
  [
    'too many cells in tile layers',
    () =>
      tiled(
        8192,
        list(5, () => packed('zlib', Buffer.of(0))),
      ),
  ],
  [
    'too many layers',
    () =>
      tiled(
        1,
        list(1001, () => objects(0)),
      ),
  ],
  ['32', () => tiled(1, `${'{"type":"group","name":"g","layers":['.repeat(100_000)}${']}'.repeat(100_000)}`)],
  [
    'too many objects;',
    () =>
      tiled(
        1,
        objects(100_001, () => '{"x":0,"y":0}'),
      ),
  ],
  [
    'too many cells under objects',
    () =>
      tiled(
        8192,
        objects(17, n => square(8192, n)),
      ),
  ],
  [
    'too many object properties and corners',
    () =>
      tiled(
        1,
        objects(1000, () => '{"template":"t"}'),
        { polygon: Array(2001).fill({ x: 0, y: 0 }) },
      ),
  ],
  [
    'places at most 32 deep',
    () =>
      tiled(
        33,
        objects(33, n => square(n + 1, n)),
      ),
  ],
  ['places at most 32 deep', () => parseMap('k', { legend: { k: { place: `${'a:'.repeat(100_000)}a` } } })],
  [
    'too many cells along outlines',
    () =>
      tiled(
        8192,
        objects(1, () => shape('polygon', ...Array.from({ length: 9000 }, (_, n) => [n / 2, (n % 2) * 8192]))),
      ),
  ],
  ['10,000,000', () => tiled(1, '[],'.repeat(10 * MILLION))],
  ['XML elements', () => tmx('<object/>'.repeat(4 * MILLION))],
  ['XML as Tiled writes it|32', () => tmx(`${'<group>'.repeat(100_000)}${'</group>'.repeat(100_000)}`)],
  ['found 2 tiles', () => tmx(`<layer><data encoding="csv"><![CDATA[1,1${'<!--'.repeat(500_000)}]]></data></layer>`)],
  ['5,000,000 lines', () => parseScenario('\n'.repeat(40 * MILLION))],
  ['the columns', () => parseScenario('1 '.repeat(20 * MILLION))],
  ['5,000,000 lines', () => parseInputLines('\n'.repeat(40 * MILLION))],
  ['5,000,000 rows', () => table('a\r\n'.repeat(6 * MILLION))],
  ['5,000,000 rows', () => table(`[${'{},'.repeat(6 * MILLION)}{}]`)],
  ['1,000,000 characters', () => table('a,'.repeat(10 * MILLION))],
  ['1 MiB', () => world('#'.repeat(2 ** 20))],
  ['32 levels', () => world(`a: ${'['.repeat(MILLION)}`)],
  ['32 levels', () => world(`a:\n${'- '.repeat(500_000)}`)],
  ['aliases repeat', () => world(aliases)],
  ['100,?000', () => world('actors: [{ name: a, count: 1000000000 }]')],
  ['100,?000', () => world(`actors: [${list(200, n => `{ name: a${n}x, count: 90000 }`)}]`)],
  ['8192', () => world('map: { width: 100000, height: 100000 }')],
  ...['params', 'variables', 'attributes', 'metrics'].map(key => [
    `${key}: found 1001`,
    () => world(`${key}: ${keyed(1001, 'v', 0)}`),
  ]),
  ['places at most 32 deep', () => world(`map: { width: 1, height: 1 }\nplaces: { ? "${'a:'.repeat(100_000)}a" }`)],
  ['entities: .*64', () => world(`look: { entities: [${list(65, () => '{}')}] }`)],
  [
    'goals: .*200',
    () => world(`services: { packs: [slack], goals: [${list(201, n => `{ name: g${n}, holds: "true" }`)}] }`),
  ],
  ['4000', () => world(`stop: ${'x'.repeat(4001)}`)],
  ['4,?000,?000', () => createSimulation(empty, { capacity: 4 * MILLION + 1 })],
  ['4 MiB', () => parseProfile('#'.repeat(2 ** 22 + 1))],
  ['16 MiB', () => parseProfile(' '.repeat(2 ** 24 + 1), { name: 'a.json' })],
  ['aliases repeat', () => parseProfile(aliases)],
  [
    '32',
    () => parseProfile(`{"openapi":"3.0.0","x":${'['.repeat(600_000)}${']'.repeat(600_000)}}`, { name: 'a.json' }),
  ],
  [
    '32',
    () =>
      parseProfile(
        api(
          `${list(50, n => `"S${n}":{"allOf":[${list(3, () => `{"$ref":"#/components/schemas/S${n + 1}"}`)}]}`)},"S50":{}`,
        ),
      ),
  ],
  ['300', () => parseProfile({ service: 'a', entities: JSON.parse(keyed(301, 'E', '{"fields":{}}')) })],
  ['fields: .*300', () => parseProfile(`{ service: a, entities: { E: { fields: ${keyed(301, 'f', 'text')} } } }`)],
  ['operations: .*2000', () => parseProfile(`{ service: a, entities: {}, operations: ${keyed(2001, 'o', '{}')} }`)],
  ['2001 operations', () => parseProfile(`{ openapi: 3.0.0, paths: ${keyed(2001, '/p', '{"get":{}}')} }`)],
  ['64 MiB', () => ville({ 'collision_maze.csv': '0'.repeat(2 ** 26 + 1) })],
  ['maze_width.*1024', () => ville({ 'maze_meta_info.json': '{"maze_width":100000,"maze_height":100000}' })],
  ['90 characters', () => ville({ 'sector_blocks.csv': `1, Tiny, ${'a'.repeat(91)}` })],
  ['1,000,000 characters', () => ville({ 'sector_blocks.csv': ','.repeat(20 * MILLION) })],
  ['10,000 rows', () => ville({ 'sector_blocks.csv': list(10_001, n => `${n}, Tiny, a`, '\n') })],
  [
    'too many places',
    () =>
      ville({
        'maze_meta_info.json': '{"maze_width":150,"maze_height":150}',
        'sector_blocks.csv': list(150, n => `${n + 1}, Tiny, s${n}`, '\n'),
        'arena_blocks.csv': list(150, n => `${n + 1}, Tiny, s, a${n}`, '\n'),
        'sector_maze.csv': list(22_500, n => 1 + Math.floor(n / 150)),
        '_maze.csv': list(22_500, n => 1 + (n % 150)),
      }),
  ],
  [
    'persona_names.*1000',
    () => ville({ '/meta.json': `{"curr_time":"","persona_names":[${list(1001, n => `"p${n}"`)}]}` }),
  ],
  ['innate.*1900', () => ville({ 'scratch.json': `{"innate":"${'a'.repeat(1901)}"}` })],
  ['1,000 statements', () => ville({ 'n2.csv': `Name,Whisper\nUna Reed,${'a;'.repeat(400_000)}` })],
  ['1,000,000 values', () => batch({ vary: { agents: '1..1e12' } })],
  ['1,000,000 points', () => batch({ vary: { agents: '1..9000', density: '0..1:0.0001' } })],
  ['samples: .*1000000', () => batch({ sample: { density: '0..1' }, samples: 1e9 })],
  ['100,000,000 trials', () => batch({ vary: { agents: '1..9000' }, seeds: MILLION })],
  ['not a whole Tickworld snapshot', () => restoreSimulation(empty, claims)],
  ['damaged', () => replayed('UPDATE run SET assets = ?')],
  ['damaged', () => replayed('UPDATE run SET header = CAST(substr(?, 1, 1) AS TEXT)')],
  ['damaged', () => replayed("INSERT INTO events VALUES (1, 9, 't', 's', '[]', NULL, NULL, NULL, NULL, ?)")],
]

/** These limits take most of a second to reach. */
const SLOW = [
  [
    'too many different tiles',
    () => {
      const ids = Buffer.from(new Uint32Array(1024 * 1024).map((_, n) => n).buffer)
      return tiled(1024, packed('', ids))
    },
  ],
  [
    'too many layer properties',
    () => tiled(1, `{"type":"group","properties":${keyed(1100, 'p', 1)},"layers":[${list(999, () => objects(0))}]}`),
  ],
  [
    'too many comparisons',
    () =>
      tiled(
        8192,
        objects(2, n => bowTie(8192 - n)),
      ),
  ],
  ['2000 expressions', () => world(`events: [{ at: 1, alert: { text: ${'$clock.tick '.repeat(2001)} } }]`)],
  ['10,000,000', () => table(`[{"a":[${'[],'.repeat(10 * MILLION)}[]]}]`)],
  ['1,000,000 a map', () => parseMap(`${'@'.repeat(1001)}\n`.repeat(1000))],
]

for (const [expected, attempt] of process.env.TICKWORLD_LONG ? [...CASES, ...SLOW] : CASES) {
  const { name, message } = await (async () => attempt())().then(
    () => ({ message: 'it was accepted' }),
    error => error,
  )
  const megabytes = process.resourceUsage().maxRSS / 1024
  console.log(JSON.stringify({ expected, name, message, megabytes }))
}
