// Gives the built package input past each stated limit, and prints how it was refused and the most memory used.
// It is run with a small heap, in which building any of these whole would end the process.

import { join } from 'node:path'
import { constants, deflateSync, gzipSync } from 'node:zlib'
import Database from 'libsql'
import { createSimulation, defineWorld, restoreSimulation } from 'tickworld'
import { parseInputLines, parseMap, parseProfile, parseScenario, parseTable, parseWorldFile } from 'tickworld/formats'
import { openStore } from 'tickworld/node'
import { record, replay } from 'tickworld/runs'
import * as z from 'zod'

const MILLION = 1_000_000
const list = (count, item, between = ',') => Array.from({ length: count }, (_, n) => item(n)).join(between)
const tiled = (side, layers) =>
  parseMap(
    `{"orientation":"orthogonal","width":${side},"height":${side},"tilewidth":1,"tileheight":1,"layers":[${layers}]}`,
    { blocked: layers.includes('"walls"') ? undefined : 'none' },
  )
const tmx = inner =>
  parseMap(`<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">${inner}</map>`)
const packed = (compression, bytes) =>
  JSON.stringify({ type: 'tilelayer', name: 'walls', encoding: 'base64', compression, data: bytes.toString('base64') })
const objects = (count, object) => `{"type":"objectgroup","name":"o","objects":[${list(count, object)}]}`
const zeros = compress => compress(Buffer.alloc(16 * MILLION), { strategy: constants.Z_RLE })
const table = text => parseTable(text, z.object({ a: z.string() }))
const world = rest => parseWorldFile(`name: w\n${rest}`)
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
  const path = join(process.argv[2], 'run.db')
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
        objects(17, n => `{"name":"p${n}","x":0,"y":0,"width":8192,"height":8192}`),
      ),
  ],
  ['10,000,000', () => tiled(1, '[],'.repeat(10 * MILLION))],
  ['XML elements', () => tmx('<object/>'.repeat(4 * MILLION))],
  ['XML as Tiled writes it|32', () => tmx(`${'<group>'.repeat(100_000)}${'</group>'.repeat(100_000)}`)],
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
  ['at most 1000', () => world(`variables: {${list(1001, n => `v${n}: 0`)}}`)],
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
  ['300', () => parseProfile({ service: 'a', entities: JSON.parse(`{${list(301, n => `"E${n}":{"fields":{}}`)}}`) })],
  ['not a whole Tickworld snapshot', () => restoreSimulation(empty, claims)],
  ['damaged', () => replayed('UPDATE run SET assets = ?')],
  ['damaged', () => replayed('UPDATE run SET header = CAST(substr(?, 1, 1) AS TEXT)')],
  ['damaged', () => replayed("INSERT INTO events VALUES (1, 9, 't', 's', '[]', NULL, NULL, NULL, NULL, ?)")],
]

if (process.env.TICKWORLD_LONG) CASES.push(['1,000,000 a map', () => parseMap(`${'@'.repeat(1001)}\n`.repeat(1000))])

for (const [expected, attempt] of CASES) {
  const { name, message } = await (async () => attempt())().then(
    () => ({ message: 'it was accepted' }),
    error => error,
  )
  const megabytes = process.resourceUsage().maxRSS / 1024
  console.log(JSON.stringify({ expected, name, message, megabytes }))
}
