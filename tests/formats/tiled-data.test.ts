import { readFileSync } from 'node:fs'
import { deflateSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { mapFromTiled, parseMap } from '../../src/formats/index.ts'
import { loadMapFile } from '../../src/node/load/map-files.ts'
import { InputError } from '../../src/sim/errors.ts'
import { complaint } from '../support/errors.ts'
import { fixture, objectLayer, SEEDED, tiledMap, tileLayer, wallRows } from './support.ts'

const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd]
const RAW = 0
const REPEATED = 1

function zstdBlock(type: number, size: number, last: boolean, content: Iterable<number>): number[] {
  const header = (size << 3) | (type << 1) | Number(last)
  return [header & 255, (header >> 8) & 255, header >> 16, ...content]
}

/** A frame that declares no size, only a window of `2 ** windowLog` bytes. */
function zstdFrame(windowLog: number, blocks: number[][]): Buffer {
  return Buffer.from([...ZSTD_MAGIC, 0, (windowLog - 10) << 3, ...blocks.flat()])
}

const COMPRESSORS: Record<string, (bytes: Buffer) => Buffer> = {
  '': bytes => bytes,
  zlib: deflateSync,
  gzip: gzipSync,
  zstd: bytes => zstdFrame(17, [zstdBlock(RAW, bytes.length, true, bytes)]),
}

function base64(gids: readonly number[], compression: string): string {
  return COMPRESSORS[compression](Buffer.from(Uint32Array.from(gids).buffer)).toString('base64')
}

function tmx(width: number, height: number, data: string, attributes = ''): string {
  return `<map width="${width}" height="${height}" tilewidth="8" tileheight="8" ${attributes}>
    <layer name="Collisions">${data}</layer></map>`
}

function compressed(compression: string, bytes: Uint8Array, side = 4): () => unknown {
  const layer = tileLayer('Collisions', Buffer.from(bytes).toString('base64'), { encoding: 'base64', compression })
  return () => mapFromTiled(tiledMap(side, side, [layer]))
}

describe('encodings', () => {
  const gid = fc.tuple(fc.nat(3), fc.nat(15)).map(([id, flips]) => id + flips * 2 ** 28)
  const layers = fc
    .tuple(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 8 }))
    .chain(([w, h]) => fc.tuple(fc.constant(w), fc.constant(h), fc.array(gid, { minLength: w * h, maxLength: w * h })))

  test('every encoding gives the same walls, in XML and JSON, whole or in a chunk, however tiles are flipped', () => {
    fc.assert(
      fc.property(layers, ([width, height, random]) => {
        // Tiles in two corners make the infinite map as large as the finite one.
        const gids = random.with(0, 1).with(-1, 1)
        const forms = [
          { xml: '', text: gids.map(id => (id ? `<tile gid="${id}"/>` : '<tile/>')).join('\n'), json: { data: gids } },
          { xml: 'encoding="csv"', text: `\n${gids.join(',\r\n')}\n`, json: { data: Uint32Array.from(gids) } },
          ...Object.keys(COMPRESSORS).map(compression => ({
            xml: `encoding="base64" compression="${compression}"`,
            text: `\n   ${base64(gids, compression)}\n  `,
            json: { data: base64(gids, compression), encoding: 'base64', compression },
          })),
        ]
        const options = { blocked: 'tiles:2' }
        for (const { xml, text, json } of forms) {
          const chunk = `<chunk x="-3" y="5" width="${width}" height="${height}">${text}</chunk>`
          const chunks = [{ x: -3, y: 5, width, height, data: json.data }]
          const maps = [
            parseMap(tmx(width, height, `<data ${xml}>${text}</data>`), options),
            parseMap(tmx(99, 99, `<data ${xml}>${chunk}</data>`, 'infinite="1"'), options),
            mapFromTiled(tiledMap(width, height, [tileLayer('a', undefined, json)]), options),
            mapFromTiled(
              tiledMap(0, 0, [tileLayer('a', undefined, { ...json, data: undefined, chunks })], { infinite: true }),
              options,
            ),
          ]
          for (const map of maps) expect([...map.walls]).toEqual(gids.map(id => Number(id % 2 ** 28 === 2)))
        }
      }),
      { ...SEEDED, numRuns: 40 },
    )
  })

  test('a layer whose compressed data spans many slices is read whole', () => {
    const gids = fc.sample(fc.nat(200), { seed: 1, numRuns: 200 * 200 })
    for (const compression of ['zlib', 'gzip']) {
      const layer = tileLayer('Collisions', base64(gids, compression), { encoding: 'base64', compression })
      expect([...mapFromTiled(tiledMap(200, 200, [layer])).walls]).toEqual(gids.map(Math.sign))
    }
  })

  test('the same house as .tmx with CSV and as .tmj with zstd is the same map', () => {
    const house = loadMapFile(fixture('house.tmx'))
    expect(loadMapFile(fixture('house.tmj'))).toEqual(house)
    expect(wallRows(house)).toEqual(wallRows(loadMapFile(fixture('house.txt'))))
  })

  test('an infinite map is as large as its tiles, and its objects move with its origin', () => {
    const chunks = [
      { x: -4, y: -2, width: 2, height: 2, data: [0, 0, 0, 1] },
      { x: 0, y: 0, width: 2, height: 2, data: [1, 0, 0, 0] },
    ]
    const layers = [tileLayer('Collisions', undefined, { chunks }), objectLayer('o', [{ x: -15, y: 5 }])]
    const map = mapFromTiled(tiledMap(50, 50, layers, { infinite: true }))
    expect(wallRows(map)).toEqual(['#...', '...#'])
    expect(map).toMatchObject({ tiled: { origin: { x: -3, y: -1 } }, spawns: [{ x: 1, y: 1 }] })
  })
})

describe('bad files', () => {
  const json = (layer: object, rest = {}): string => JSON.stringify(tiledMap(2, 1, [layer], rest), null, 1)

  test.for([
    [tmx(2, 1, '<data encoding="csv">1,x</data>'), 'layer "Collisions": cell 1,0: found "x"; expected a tile id'],
    [tmx(2, 1, '<data encoding="csv">1,2,3</data>'), 'layer "Collisions": found 3 tiles; expected 2'],
    [tmx(2, 1, '<data encoding="base64">!!</data>'), 'layer "Collisions": found "!!"; expected base64'],
    [tmx(2, 1, '<data encoding="base64">AAAA</data>'), 'layer "Collisions": the data holds 3 bytes; expected 8'],
    [tmx(2, 1, '<data encoding="base64" compression="lzma"/>'), 'layer "Collisions": key "compression": found "lzma"'],
    [
      tmx(2, 1, '<data encoding="base64" compression="zlib">AAAAAAAAAA==</data>'),
      'layer "Collisions": the data is dam',
    ],
    [tmx(2, 1, '<data></layer>'), 'line 2: expected valid XML'],
    ['<map>\n<layer>\n<data>1,', 'line 3: the file ends early; expected </map>'],
    ['<map><tile/></map>', "expected XML as Tiled writes it (a <tile> outside a layer's data has an id, and no gid"],
    [
      '<map><tileset><tile gid="1" id="1"/></tileset></map>',
      "expected XML as Tiled writes it (a <tile> outside a layer's data",
    ],
    [
      '<map><layer><data><chunk/><tile/></data></layer></map>',
      "expected XML as Tiled writes it (a <tile> outside a layer's data",
    ],
    ['<tileset name="a"/>', 'found the element "tileset"; expected Tiled\'s <map>'],
    ['<map width="wide" height="1"/>', 'key "width": found "wide"; expected number'],
    ['{\n"width": 1\n"height": 1}', 'line 3: expected valid JSON'],
    ['{"name": "a package"}', 'key "layers": found nothing; expected a list'],
    ['{"type": "tileset"}', 'found a Tiled tileset; expected a map'],
    [json(tileLayer('a', [1, -1])), 'layer "a": cell 1,0: found -1; expected a tile id'],
    [json(tileLayer('a', [1], { width: 1 })), 'layer "a": the layer is 1x1 cells; expected the map\'s 2x1'],
    [json(objectLayer('a', [{ name: 'b', x: 'left' }])), 'layer "a": object "b": key "x": found "left"'],
    [json(tileLayer('a', [1, 1]), { orientation: 'hexagonal' }), 'the map is hexagonal'],
    [json(tileLayer('a', [1, 1]), { orientation: 'staggered' }), 'the map is staggered'],
    ['\x89PNG\0\0', 'found binary data'],
  ])('the error names the file, the place and what was expected (%#)', ([text, message]) => {
    expect(complaint(() => parseMap(text, { name: 'level' }))).toContain(`level: ${message}`)
  })

  test.for(['house.tmx', 'house.tmj', 'house.map'])('any damage to %s gives a map or an InputError', name => {
    const text = readFileSync(fixture(name), 'utf8')
    const readFile = (path: string): string => readFileSync(fixture(path), 'utf8')
    const insert = fc.constantFrom('', '0', '-', '9999', 'A', '"', '<', '>', ',', 'null', '[]', '\x1b')
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(12), insert, (at, length, inserted) => {
        try {
          parseMap(text.slice(0, at) + inserted + text.slice(at + length), { name, readFile })
        } catch (error) {
          if (!(error instanceof InputError)) throw error
          expect(error.message).not.toContain('\x1b')
        }
      }),
      { ...SEEDED, numRuns: 600 },
    )
  })
})

describe('limits', () => {
  test('an oversized map is refused before its data is looked at', () => {
    expect(complaint(() => parseMap(tmx(8193, 8, '<data encoding="base64">!</data>')))).toMatch(/8193x8 .* 8192/)
    const chunks = [0, 9000].map(x => ({ x, y: 0, width: 1, height: 1, data: '!' }))
    const infinite = tiledMap(1, 1, [tileLayer('a', undefined, { chunks })], { infinite: true })
    expect(complaint(() => mapFromTiled(infinite))).toMatch(/9001x1 .* 8192/)
  })

  test('layers that would inflate to over 1 GiB in all are refused before any is inflated', () => {
    const layers = Array.from({ length: 5 }, () => tileLayer('a', '!', { encoding: 'base64', compression: 'zlib' }))
    expect(complaint(() => mapFromTiled(tiledMap(8192, 8192, layers)))).toMatch(/too many cells in tile layers/)
  })

  test.for(['zlib', 'gzip'])('%s data that inflates beyond its layer is stopped', compression => {
    const bomb = COMPRESSORS[compression](Buffer.alloc(20_000_000))
    expect(complaint(compressed(compression, bomb, 64))).toMatch(/holds more than 16,384 bytes/)
  })

  test('zstd data is stopped whether it declares a vast size, asks for a vast window or just runs on', () => {
    const block = (last: boolean): number[] => zstdBlock(REPEATED, 131_072, last, [1])
    const declared = Buffer.from([...ZSTD_MAGIC, 0xa0, 0, 0, 0, 0x70, ...block(true)])
    expect(complaint(compressed('zstd', declared))).toMatch(/holds 1,879,048,192 bytes; expected 64/)
    expect(complaint(compressed('zstd', zstdFrame(30, [block(true)])))).toMatch(/window above 8 MiB/)
    expect(complaint(compressed('zstd', zstdFrame(17, [block(false), block(true)])))).toMatch(/more than 64 bytes/)
    const empties = Array.from({ length: 100 }, () => zstdBlock(RAW, 0, false, []))
    expect(complaint(compressed('zstd', zstdFrame(23, [...empties, block(true)])))).toMatch(/more blocks/)
    const twoFrames = Buffer.concat([zstdFrame(10, [zstdBlock(REPEATED, 64, true, [1])]), declared])
    expect(complaint(compressed('zstd', twoFrames))).toMatch(/not one whole frame/)
  })

  test('deep groups and too many objects are refused', () => {
    let group: object = tileLayer('a', [1])
    for (let depth = 0; depth < 10_000; depth++) group = { type: 'group', name: 'g', layers: [group] }
    expect(complaint(() => mapFromTiled(tiledMap(1, 1, [group])))).toMatch(/at most 32 deep/)
    expect(complaint(() => parseMap(`<map>${'<group>'.repeat(9999)}${'</group>'.repeat(9999)}</map>`))).toMatch(/nest/)
    const crowd = objectLayer('o', new Array(100_001).fill({}))
    expect(complaint(() => mapFromTiled(tiledMap(1, 1, [crowd])))).toMatch(/too many objects/)
  })

  test('XML entities that multiply are not expanded, while any number of ordinary ones are', () => {
    const named = (name: string, count: number): string =>
      tmx(1, 1, '<data encoding="csv">1</data>').replace(
        '</map>',
        () => `<objectgroup>${`<object name="${name}"/>`.repeat(count)}</objectgroup></map>`,
      )
    const doctype = `<!DOCTYPE map [<!ENTITY a "${'a'.repeat(9000)}">]>`
    expect(complaint(() => parseMap(doctype + named('&a;'.repeat(1000), 100)))).toMatch(/expected XML as Tiled writes/)
    expect(parseMap(named('R&amp;D &#233;', 5000)).spawns[4999].name).toBe('R&D é')
  })
})
