import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { type LoadedMap, mapFromTiled } from '../../src/formats/index.ts'
import { loadMapFile } from '../../src/node/load/map-files.ts'
import { complaint } from '../support/errors.ts'
import { fixture, objectLayer, SEEDED, tiledMap, wallRows } from './support.ts'

function withObjects(objects: object[], rest: object = {}, side = 40): LoadedMap {
  return mapFromTiled(tiledMap(side, side, [objectLayer('Things', objects)], rest), { blocked: 'none' })
}

function wallsOf(object: object): string[] {
  return wallRows(mapFromTiled(tiledMap(5, 5, [objectLayer('Collisions', [object])])))
}

/** Given in cells. */
function box(name: string, x: number, y: number, width: number, height: number): object {
  return { name, x: x * 10, y: y * 10, width: width * 10, height: height * 10 }
}

const addresses = (map: LoadedMap): string[] => map.places.map(place => place.address)

describe('spawn points', () => {
  test("points and templates give spawn points, with what they inherit from the template's tile", () => {
    expect(loadMapFile(fixture('house.tmx')).spawns).toEqual([
      { x: 2, y: 3, name: 'Zoë & co', kind: 'cook', properties: { age: 31 } },
      { x: 6, y: 1, name: 'guard', kind: 'soldier', properties: { armed: true } },
    ])
  })

  test("a tile object stands on the cell above its anchor, or where its tileset's alignment says", () => {
    const crate = { name: 'crate', gid: 0x8000_0001, x: 20, y: 30, width: 10, height: 10 }
    expect(withObjects([crate]).spawns).toMatchObject([{ x: 2, y: 2 }])
    expect(withObjects([{ ...crate, rotation: 90 }]).spawns).toMatchObject([{ x: 2, y: 3 }])
    const tilesets = [{ firstgid: 1, objectalignment: 'topright' }]
    expect(withObjects([crate], { tilesets }).spawns).toMatchObject([{ x: 1, y: 3 }])
    expect(withObjects([{ ...crate, name: '' }]).spawns).toEqual([])
  })

  test('the offsets of a layer and its groups add up', () => {
    const layers = [objectLayer('o', [{ x: 5, y: 5, class: 'cat' }], { offsetx: 10, offsety: 20 })]
    const map = mapFromTiled(tiledMap(9, 9, [{ type: 'group', offsetx: 30, layers }]), { blocked: 'none' })
    expect(map.spawns).toMatchObject([{ x: 4, y: 2, kind: 'cat' }])
  })

  test('isometric objects are measured in tile heights along both axes, and layer offsets on the screen', () => {
    const isometric = { orientation: 'isometric', tilewidth: 64, tileheight: 32 }
    const tree = { name: 'tree', gid: 1, x: 96, y: 64, width: 64, height: 128 }
    const map = withObjects([{ x: 112, y: 48 }, tree, { name: 'yard', x: 32, y: 64, width: 96, height: 32 }], isometric)
    expect(map.spawns).toMatchObject([
      { x: 3, y: 1 },
      { x: 2, y: 1 },
    ])
    expect(map.places[0].areas).toEqual([{ x: 1, y: 2, width: 3, height: 1 }])
    const shifted = tiledMap(9, 9, [objectLayer('o', [{ x: 112, y: 48 }], { offsetx: 64 })], isometric)
    expect(mapFromTiled(shifted, { blocked: 'none' }).spawns).toMatchObject([{ x: 4, y: 0 }])
  })

  test('whatever is skipped is reported', () => {
    const map = withObjects([{ name: 'lost', x: -1, y: 0 }, box('', 0, 0, 1, 1), { template: 'gone.tx' }])
    expect(map).toMatchObject({ spawns: [], places: [] })
    expect(map.warnings.join('\n')).toMatch(
      /"gone.tx".*\n.*"lost": skipped, as it lies outside.*\n.*1 shape with no name/,
    )
  })
})

describe('places', () => {
  test('nested rectangles give nested addresses, even when drawn a little over the line', () => {
    const house = loadMapFile(fixture('house.tmx'))
    expect(addresses(house)).toEqual(['house', 'house:kitchen', 'house:kitchen:stove', 'house:vault'])
    expect(house.places[2].areas).toEqual([{ x: 1, y: 1, width: 1, height: 1 }])
  })

  test('a name may repeat in different places, and shapes of one address are one place', () => {
    const beds = [box('bed', 0, 0, 1, 1), box('bed', 2, 2, 1, 1), box('bed', 6, 0, 1, 1)]
    const map = withObjects([...beds, box('a', 0, 0, 4, 4), box('b', 5, 0, 4, 4)])
    expect(addresses(map)).toEqual(['a', 'a:bed', 'b', 'b:bed'])
    expect(map.places[1].areas).toHaveLength(2)
  })

  test('of two shapes with the same cells the larger is outside, and equal ones are side by side', () => {
    expect(addresses(withObjects([box('cup', 0.2, 0.2, 0.3, 0.3), box('desk', 0, 0, 1, 1)]))).toEqual([
      'desk',
      'desk:cup',
    ])
    expect(addresses(withObjects([box('a', 0, 0, 2, 2), box('b', 0, 0, 2, 2)]))).toEqual(['a', 'b'])
  })

  test('a shape in the notch of an L is not inside it', () => {
    const polygon = [0, 0, 40, 0, 40, 20, 20, 20, 20, 40, 0, 40].flatMap((x, i, all) =>
      i % 2 ? [] : { x, y: all[i + 1] },
    )
    const map = withObjects([{ name: 'L', polygon }, box('in', 0, 1, 1, 2), box('out', 3, 3, 1, 1)])
    expect(addresses(map)).toEqual(['L', 'L:in', 'out'])
  })

  test('a colon in a name cannot pass for nesting', () => {
    const map = withObjects([box('Room 1:east', 0, 0, 1, 1)])
    expect(addresses(map)).toEqual(['Room 1-east'])
    expect(map.warnings[0]).toMatch(/colons divide an address/)
  })

  test('each rectangle lies under a smallest one that holds it', () => {
    const rectangle = fc.record({
      x: fc.nat(19),
      y: fc.nat(19),
      w: fc.integer({ min: 1, max: 20 }),
      h: fc.integer({ min: 1, max: 20 }),
    })
    fc.assert(
      fc.property(fc.array(rectangle, { maxLength: 25, size: 'max' }), all => {
        const map = withObjects(all.map(({ x, y, w, h }, index) => box(String(index), x, y, w, h)))
        expect(map.places).toHaveLength(all.length)
        for (const address of addresses(map)) {
          const [inner, outer] = address
            .split(':')
            .reverse()
            .map(name => all[Number(name)])
          const holders = all
            .filter(
              ({ x, y, w, h }) =>
                x <= inner.x && y <= inner.y && x + w >= inner.x + inner.w && y + h >= inner.y + inner.h,
            )
            .filter(({ w, h }) => w * h > inner.w * inner.h)
          if (holders.length > 0) expect(holders).toContain(outer)
          expect(outer ? outer.w * outer.h : Infinity).toBe(Math.min(...holders.map(({ w, h }) => w * h)))
        }
      }),
      SEEDED,
    )
  })

  test('places nested beyond the limit are refused', () => {
    const onion = Array.from({ length: 33 }, (_, ring) => box('ring', 0, 0, ring + 1, 1))
    expect(complaint(() => withObjects(onion))).toMatch(/at most 32 deep/)
  })
})

describe('objects as walls', () => {
  test('a rectangle covers the cells whose centres it holds, within the map', () => {
    expect(wallsOf({ x: 8, y: 32, width: 24, height: 500 })).toEqual(['.....', '.....', '.....', '.##..', '.##..'])
  })

  test('a wall thinner than a cell still blocks, and rotation is clockwise about the corner', () => {
    expect(wallsOf({ x: 0, y: 11, width: 50, height: 2 })[1]).toBe('#####')
    const turned = wallsOf({ x: 30, y: 10, width: 30, height: 10, rotation: 90 })
    expect(turned).toEqual(['.....', '..#..', '..#..', '..#..', '.....'])
  })

  test('an ellipse is round, and a polyline leaves no gap', () => {
    expect(wallsOf({ ellipse: true, width: 50, height: 50 })).toEqual(['.###.', '#####', '#####', '#####', '.###.'])
    const polyline = [
      { x: 0, y: 0 },
      { x: 40, y: 20 },
    ]
    expect(wallsOf({ x: 5, y: 5, polyline })).toEqual(['##...', '.###.', '...##', '.....', '.....'])
  })

  test('a polygon covers the cells that a test of each centre finds', () => {
    const coordinate = fc.integer({ min: -20, max: 70 }).map(pixel => pixel + 0.37)
    fc.assert(
      fc.property(fc.array(fc.record({ x: coordinate, y: coordinate }), { minLength: 3, maxLength: 7 }), corners => {
        // Unequal shifts keep edges off the centres, where rounding would decide.
        const polygon = corners.map(({ x, y }) => ({ x: x + 0.0113, y }))
        const holds = (x: number, y: number): boolean =>
          polygon.filter((a, i) => {
            const b = polygon[(i + 1) % polygon.length]
            return a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y)
          }).length %
            2 ===
          1
        const centres = [5, 15, 25, 35, 45]
        const expected = centres.map(y => centres.map(x => (holds(x, y) ? '#' : '.')).join(''))
        fc.pre(expected.join('').includes('#'))
        expect(wallsOf({ polygon })).toEqual(expected)
      }),
      SEEDED,
    )
  })

  test('a wall whose template is missing is an error, not a gap', () => {
    expect(complaint(() => wallsOf({ template: 'fence.tx' }))).toMatch(/template "fence.tx"/)
  })
})
