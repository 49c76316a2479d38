import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { mapFromTiled, parseMap } from '../../src/formats/index.ts'
import { complaint } from '../support/errors.ts'
import { fixture, objectLayer, tiledMap, tileLayer, wallRows } from './support.ts'

const flag = (name: string, value: unknown = true): object => ({ properties: [{ name, value }] })

const garden = tiledMap(
  4,
  1,
  [
    tileLayer('Ground', [1, 2, 11, 12]),
    {
      type: 'group',
      name: 'Plants',
      ...flag('tall'),
      layers: [
        tileLayer('Trees ', [1, 0, 0, 0], { visible: false }),
        tileLayer('Moss', [0, 1, 0, 0], flag('tall', false)),
      ],
    },
    tileLayer('Rocks, big', [0, 0, 0, 1]),
  ],
  {
    tilesets: [
      {
        firstgid: 11,
        tiles: [
          { id: 0, ...flag('wet', 'true') },
          { id: 1, objectgroup: { objects: [{}] } },
        ],
      },
      {
        firstgid: 1,
        tiles: [
          { id: 0, ...flag('wet', false) },
          { id: 1, ...flag('wet') },
        ],
      },
    ],
  },
)

test.for([
  ['layer:Plants/Moss', '.#..'],
  ['layer:Moss', '.#..'],
  ['layer:trees', '#...'],
  ['layer:Plants', '##..'],
  ['layer:Rocks, big', '...#'],
  ['layer:Moss,Trees', '##..'],
  ['layer-property:tall', '#...'],
  ['property:wet', '.##.'],
  ['shapes', '...#'],
  ['tiles:2, 12', '.#.#'],
  ['none', '....'],
])('the rule %s gives %s', ([blocked, row]) => {
  const map = mapFromTiled(garden, { blocked })
  expect(wallRows(map)).toEqual([row])
  expect(map.tiled).toMatchObject({ rule: blocked, ruleDetected: false })
})

test('without a rule or a usual name, the error lists rules that all work', () => {
  const choices = complaint(() => mapFromTiled(garden))
    .split('\n')
    .slice(1)
    .map(line => line.trimStart().replace(/ {2}\(.*/, ''))
  expect(choices).toEqual([
    'layer:Ground',
    'layer:Plants/Trees ',
    'layer:Plants/Moss',
    'layer:Rocks, big',
    'layer-property:tall',
    'property:wet',
    'shapes',
    'tiles:ID,ID',
    'none',
  ])
  for (const choice of choices) mapFromTiled(garden, { blocked: choice.replaceAll('ID', '1') })
})

test.for(['layer:Tres', 'property:dry', 'layer-property:short'])('%s matches nothing, so it is an error', blocked => {
  expect(complaint(() => mapFromTiled(garden, { blocked }))).toMatch(/found no .*\n {2}layer:Ground/)
})

test.for(['Ground', 'tiles:a', 'property:', 'layer', ''])('"%s" is no rule, so the error shows the forms', blocked => {
  expect(complaint(() => mapFromTiled(garden, { blocked }))).toContain('expected layer:NAME, property:NAME')
})

test('a rule that makes no wall gives warnings', () => {
  expect(mapFromTiled(garden, { blocked: 'tiles:99' }).warnings).toEqual([
    'no layer holds tile 99',
    'the map is blank: no cell is a wall',
  ])
})

test('a collision layer wins over a layer property, that over a tile property, and that over a layer of walls', () => {
  const layers = [
    tileLayer('Collision 1', [1, 0]),
    tileLayer('Collision 2', [0, 1]),
    tileLayer('Fence', [1, 0], flag('solid')),
    tileLayer('Ground', [2, 0]),
    tileLayer('Walls', [1, 0]),
    tileLayer('Collisions', [0, 0]),
  ]
  const tilesets = [{ firstgid: 1, tiles: [{ id: 1, ...flag('collides') }] }]
  const rules = [0, 2, 3, 4].map(from => mapFromTiled(tiledMap(2, 1, layers.slice(from), { tilesets })).tiled?.rule)
  expect(rules).toEqual(['layer:Collision 1,Collision 2', 'layer-property:solid', 'property:collides', 'layer:Walls'])
})

test('the JSON of Tiled 1.1 and earlier, which keeps properties as objects, is understood', () => {
  const tilesets = [
    { firstgid: 1, tileproperties: { 1: { collides: true } }, tiles: { 0: { objectgroup: { objects: [{}] } } } },
  ]
  const old = tiledMap(2, 1, [tileLayer('a', [1, 2], { properties: { high: 'true' } })], { tilesets })
  const rows = ['property:collides', 'shapes', 'layer-property:high'].map(blocked => mapFromTiled(old, { blocked }))
  expect(rows.flatMap(wallRows)).toEqual(['.#', '#.', '##'])
})

test('an object with the property is a wall too, and stays a place', () => {
  const desk = { name: 'desk', x: 10, y: 0, width: 10, height: 10, ...flag('collides') }
  const map = mapFromTiled(tiledMap(3, 1, [objectLayer('o', [desk])]))
  expect(wallRows(map)).toEqual(['.#.'])
  expect(map.places).toMatchObject([{ address: 'desk' }])
})

test('an external tileset is read only when the rule needs it, and then once', () => {
  const tilesets = [
    { firstgid: 1, source: 'parts/tiles.tsx' },
    { firstgid: 50, source: 'unused.tsx' },
  ]
  const map = tiledMap(2, 1, [tileLayer('Ground', [1, 2])], { tilesets })
  const asked: string[] = []
  const readFile = (path: string): string => {
    asked.push(path)
    return readFileSync(fixture(path), 'utf8')
  }
  mapFromTiled(map, { blocked: 'layer:Ground', readFile })
  expect(asked).toEqual([])
  expect(wallRows(mapFromTiled(map, { readFile }))).toEqual(['.#'])
  expect(asked).toEqual(['parts/tiles.tsx'])
})

test('a tileset that is needed but missing or broken is named', () => {
  const text = readFileSync(fixture('house.tmx'), 'utf8')
  expect(complaint(() => parseMap(text, { blocked: 'shapes' }))).toMatch(/tileset "parts\/tiles.tsx": .* pass readFile/)
  expect(complaint(() => parseMap(text))).toMatch(/more in tileset "parts\/tiles.tsx"/)
  const readFile = (): string => '<tileset>\n<tile></tileset>'
  expect(complaint(() => parseMap(text, { blocked: 'shapes', readFile }))).toMatch(/tiles.tsx": line 2/)
})

test('a wall layer that is drawn far from its cells gives a warning', () => {
  const map = mapFromTiled(tiledMap(2, 1, [tileLayer('Collisions', [1, 0], { offsetx: 10 })]))
  expect(wallRows(map)).toEqual(['#.'])
  expect(map.warnings).toEqual([expect.stringContaining('drawn 10,0 pixels from its cells')])
})
