import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { findReach } from '../../src/cli/map/reach.ts'
import type { LoadedMap } from '../../src/formats/index.ts'
import { loadMapFile, loadScenarioFile } from '../../src/node/load/map-files.ts'
import { corpusFile } from '../support/corpus.ts'
import { complaint } from '../support/errors.ts'

interface Rule {
  kind: 'tileProperty' | 'layer' | 'layerProperty' | 'tileShapes' | 'gids'
  name?: string
  layers?: string[]
  gids?: number[]
}

function ruleText({ kind, name, layers, gids }: Rule): string {
  return {
    tileProperty: `property:${name}`,
    layer: `layer:${layers}`,
    layerProperty: `layer-property:${name}`,
    tileShapes: 'shapes',
    gids: `tiles:${gids}`,
  }[kind]
}

function wallTotals({ width, walls, tiled }: LoadedMap): { count: number; sumX: number; sumY: number } {
  const origin = tiled?.origin ?? { x: 0, y: 0 }
  const totals = { count: 0, sumX: 0, sumY: 0 }
  walls.forEach((wall, cell) => {
    if (!wall) return
    totals.count++
    totals.sumX += origin.x + (cell % width)
    totals.sumY += origin.y + Math.floor(cell / width)
  })
  return totals
}

test('every public Tiled map has its known size, walls and tile counts, but the hexagonal one is refused', context => {
  const { maps } = JSON.parse(readFileSync(corpusFile(context, 'tiled/expected.json'), 'utf8'))
  expect(maps).toHaveLength(12)
  for (const { file, orientation, width, height, tileBounds, blocked, tileLayers } of maps) {
    const load = (rule: string): LoadedMap => loadMapFile(corpusFile(context, `tiled/${file}`), rule)
    if (orientation === 'hexagonal') {
      expect(complaint(() => load('tiles:14'))).toMatch(/hexagonal-mini\.tmx: the map is hexagonal/)
      continue
    }
    for (const { rule, ...totals } of blocked) {
      const map = load(ruleText(rule))
      expect(wallTotals(map), `${file} ${ruleText(rule)}`).toEqual(totals)
      expect({ ...map.tiled?.origin, width: map.width, height: map.height }).toEqual(
        tileBounds ?? { x: 0, y: 0, width, height },
      )
    }
    for (const { name, tiles } of tileLayers) expect(wallTotals(load(`layer:${name}`)).count, name).toBe(tiles)
  }
})

test.for([
  ['tiled/phaser-blog/tuxemon-town.json', 'property:collides', 691],
  ['tiled/phaser-blog/platformer.tmx', 'property:collides', 218],
  ['tiled/excalibur/example-city-zstd.tmx', 'layer-property:solid', 851],
  ['tiled/excalibur/example-city.tmx', 'layer-property:solid', 862],
  ['tiled/workadventure/office.tmj', 'layer:collisions', 285],
  ['smallville/the_ville/visuals/the_ville_jan7.json', 'layer:Collisions', 2064],
] as const)('%s needs no rule, and reports %s', ([file, rule, count], context) => {
  const map = loadMapFile(corpusFile(context, file))
  expect(map.tiled).toMatchObject({ rule, ruleDetected: true })
  expect(wallTotals(map).count).toBe(count)
})

test("Smallville's Tiled map has the walls of its collision matrix, around 17 regions", context => {
  const map = loadMapFile(corpusFile(context, 'smallville/the_ville/visuals/the_ville_jan7.json'))
  const matrix = readFileSync(corpusFile(context, 'smallville/the_ville/matrix/maze/collision_maze.csv'), 'utf8')
  expect([...map.walls]).toEqual(matrix.split(',').map(id => Math.sign(Number(id))))
  expect(findReach(map)).toMatchObject({ open: 11_936, regions: 17, reached: 7519 })
})

test.for([
  ['movingai/arena', '.map.scen', 49, 49, 2054, 160],
  ['movingai/brc202d', '.map.scen', 530, 481, 43_151, 2519],
  ['movingai/AR0011SR', '.map.scen', 512, 512, 120_458, 1280],
  ['movingai/Aftershock', '.map.scen', 512, 512, 166_076, 1810],
  ['movingai/maze512-8-0', '.map.scen', 512, 512, 232_931, 6090],
  ['movingai/16room_000', '.map.scen', 512, 512, 231_854, 1860],
  ['movingai/random512-20-0', '.map.scen', 512, 512, 209_281, 1780],
  ['movingai/Berlin_0_1024', '.map.scen', 1024, 1024, 794_748, 3850],
  ['mapf/random-32-32-20', '-random-1.scen', 32, 32, 819, 409],
  ['mapf/den312d', '-even-1.scen', 65, 81, 2445, 290],
  ['mapf/warehouse-10-20-10-2-1', '-random-1.scen', 161, 63, 5699, 1000],
] as const)(
  '%s has its published size, open cells and queries',
  ([name, suffix, width, height, open, count], context) => {
    const map = loadMapFile(corpusFile(context, `${name}.map`))
    expect([map.width, map.height, width * height - wallTotals(map).count]).toEqual([width, height, open])
    const queries = loadScenarioFile(corpusFile(context, name + suffix))
    expect(queries).toHaveLength(count)
    expect(queries.filter(query => query.mapWidth !== width || query.mapHeight !== height)).toEqual([])
    expect(queries.flatMap(query => [query.start, query.goal]).filter(({ x, y }) => map.walls[y * width + x])).toEqual(
      [],
    )
  },
)
