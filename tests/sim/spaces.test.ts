import fc from 'fast-check'
import { Cell, component, graph, grid, Location, layer, Position, tag } from 'tickworld'
import { describe, expect, test } from 'vitest'
import { plan } from '../support/plans.ts'
import { inWorld, sandbox } from '../support/worlds.ts'

const Scent = layer('Scent', 'u8')

test('a world with no space says what to add', () =>
  inWorld({}, world => {
    expect(world.space).toBe('none')
    expect(() => world.grid).toThrow('space: grid(...)')
    expect(() => world.graph).toThrow('space: graph(...)')
    expect(() => world.layer(Scent)).toThrow('layer Scent needs a grid')
  }))

describe('a grid', () => {
  const wide = { width: 20, height: 5 }

  test('x runs across and y down, and beyond the edge is wall', () =>
    inWorld({ space: grid(wide) }, world => {
      world.setLayer(Scent, 19.9, 1, 7)
      expect(world.layer(Scent).indexOf(7)).toBe(39)
      expect(
        [
          [19, 4],
          [4, 19],
          [20, 0],
          [-0.5, 0],
        ].map(([x, y]) => world.grid.isWall(x, y)),
      ).toEqual([false, true, true, true])
      expect(() => world.spawn(Cell({ x: 4, y: 19 }))).toThrow('(4, 19) is outside the 20x5 grid')
    }))

  test('a torus wraps in both directions on both axes', () =>
    inWorld({ space: grid({ ...wide, wrap: true }) }, world => {
      const id = world.spawn(Cell({ x: 0, y: 0 }))
      world.grid.move(id, -1, -1)
      expect([world.get(id, Cell), world.get(id, Position)]).toEqual([
        { x: 19, y: 4 },
        { x: 19.5, y: 4.5 },
      ])
      world.grid.move(id, 1, 1)
      expect(world.grid.at(20, -5)).toEqual([id])
    }))

  test('walls, opacity and costs change apart, tell listeners, and survive a restore', async () => {
    const box = await sandbox({ space: plan('.#..') })
    const changed: number[] = []
    box.world.grid.onChange(x => changed.push(x))
    box.act(({ grid }) => {
      grid.setWall(0, 0, false)
      grid.setWall(1, 0, true, false)
      grid.setWall(2, 0, false, true)
      grid.setCost(3, 0, 255)
      for (const cost of [0, 256]) expect(() => grid.setCost(0, 0, cost)).toThrow('a cost was given')
    })
    expect(changed).toEqual([1, 2, 3])
    const { grid } = (await box.restored()).world
    expect([0, 1, 2, 3].map(x => [grid.isWall(x, 0), grid.isOpaque(x, 0), grid.cost(x, 0)])).toEqual([
      [false, false, 1],
      [true, false, 1],
      [false, true, 1],
      [false, false, 255],
    ])
    expect([grid.weighted, grid.revision]).toEqual([true, 1])
  })

  test('occupants are listed in ascending order, and cannot move into walls', () =>
    inWorld({ space: plan('..#') }, world => {
      const Wolf = tag('Wolf')
      const [a, b, c] = [world.spawn(Wolf), world.spawn(), world.spawn(Wolf)]
      for (const id of [b, c, a]) world.grid.put(id, { x: 1, y: 0 })
      expect([world.grid.at(1, 0), world.grid.at(1, 0, Wolf)]).toEqual([
        [a, b, c],
        [a, c],
      ])
      expect([1, -2, -1].map(dx => world.grid.move(a, dx, 0))).toEqual([false, false, true])
      world.despawn(b)
      world.remove(c, Cell)
      expect([0, 1, 2].map(x => world.grid.isEmpty(x, 0))).toEqual([false, true, false])
    }))

  test('countAlike counts all who share a cell, as they come and go', () =>
    inWorld({ space: grid({ width: 4, height: 1 }) }, world => {
      const ids = [0, 1, 2, 3].map(x => world.spawn(Cell({ x, y: 0 })))
      const { y } = world.columns(Cell)
      for (let move = 0; move < 500; move++) {
        const id = world.random.pick(ids)
        world.grid.put(id, world.grid.randomCell())
        expect(world.grid.countAlike(id, 3, y)).toBe(world.grid.near(id, 3).length)
      }
    }))

  test('near agrees with a search of everyone, even on a torus smaller than the radius', async () => {
    const side = fc.integer({ min: 1, max: 9 })
    const property = fc.asyncProperty(side, side, fc.boolean(), fc.nat(11), (width, height, wrap, radius) =>
      inWorld({ space: grid({ width, height, wrap }), capacity: 25 }, world => {
        const ids = Array.from({ length: 25 }, () => world.spawn(Cell(world.grid.randomCell())))
        const { x, y } = world.columns(Cell)
        const Party = component('Party', { party: 'u8' })
        for (const id of ids) world.set(id, Party({ party: world.random.below(3) }))
        const { party } = world.columns(Party)
        const apart = (gap: number, size: number): number => Math.min(Math.abs(gap), wrap ? size - Math.abs(gap) : size)
        for (const id of ids) {
          const near = ids.filter(
            other =>
              other !== id && Math.max(apart(x[id] - x[other], width), apart(y[id] - y[other], height)) <= radius,
          )
          expect(world.grid.near(id, radius)).toEqual(near)
          expect(world.grid.countNear(id, radius, other => other > 9)).toBe(near.filter(other => other > 9).length)
          // A kernel counts in the second.
          for (const column of [x, party, party.slice()])
            expect(world.grid.countAlike(id, radius, column)).toBe(
              near.filter(other => column[other] === column[id]).length,
            )
        }
      }),
    )
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test('asking who is near an entity that stands in no cell names what to use', () =>
    inWorld({ space: grid(wide) }, world => {
      expect(() => world.grid.near(world.spawn(Position), 1)).toThrow(/has no Cell; .* use neighbours\(\)/)
    }))

  test('a radius that is negative or not a number is refused', () =>
    inWorld({ space: grid(wide) }, world => {
      const id = world.spawn(Cell)
      for (const radius of [-1, Number.NaN])
        expect(() => world.grid.near(id, radius)).toThrow(`the radius is ${radius}`)
    }))

  test('random empty cells fill the grid to the last, and then say so', () =>
    inWorld({ space: grid({ width: 30, height: 10 }) }, world => {
      world.grid.setWall(3, 3, true)
      for (let count = 0; count < 299; count++) world.spawn(Cell(world.grid.randomEmptyCell()))
      expect(world.grid.at(3, 3)).toEqual([])
      expect(() => world.grid.randomEmptyCell()).toThrow('the 30x10 grid has no empty cell')
    }))

  test('a move that the occupancy could not follow is caught', async () => {
    const { act, sim } = await sandbox({ space: grid(wide) })
    act(world => {
      const id = world.spawn(Cell)
      expect(() => world.set(id, Position({ x: 3 }))).toThrow('move it with grid.put')
      world.columns(Cell).x[id] = 3
    })
    expect(() => sim.hash()).toThrow('was moved through its columns')
  })

  test('places nest by address', () => {
    const places = [
      { address: 'town:inn:bar', areas: [{ x: 2, y: 1, width: 2, height: 1 }] },
      { address: 'town:inn', areas: [{ x: 1, y: 0, width: 4, height: 3 }] },
      { address: 'town:well', areas: [{ x: 15, y: 4, width: 1, height: 1 }] },
    ]
    return inWorld({ space: grid({ ...wide, places }) }, ({ grid }) => {
      expect([grid.places.at(3, 1), grid.places.at(1, 1), grid.places.at(9, 1)]).toEqual([
        'town:inn:bar',
        'town:inn',
        undefined,
      ])
      expect(grid.places.inside('town')).toEqual(['town:inn', 'town:well'])
      expect([grid.places.cells('town').length, grid.places.contains('town', 15, 4)]).toEqual([13, true])
      expect(grid.randomCell('town:well')).toEqual({ x: 15, y: 4 })
      expect(() => grid.randomCell('town:pub')).toThrow('unknown place "town:pub"')
    })
  })

  test('bad sizes and arrays are refused', () => {
    expect(() => grid({ width: 8193, height: 1 })).toThrow('from 1 to 8192 a side')
    expect(() => grid({ ...wide, walls: new Uint8Array(99) })).toThrow('walls has 99 values; a 20x5 grid needs 100')
    expect(() => grid({ ...wide, costs: new Uint8Array(100) })).toThrow('cell 0 of the map costs 0')
  })
})

describe('a graph', () => {
  const space = graph({
    places: { home: {}, cafe: { capacity: 1 }, office: {}, island: {} },
    routes: [
      { from: 'home', to: 'office', ticks: 9 },
      { from: 'home', to: 'cafe', ticks: 2 },
      { from: 'cafe', to: 'office', ticks: 3, oneWay: true },
    ],
  })

  test('a route is the quickest, and respects one-way streets', () =>
    inWorld({ space }, ({ graph }) => {
      expect(graph.route('home', 'office')).toEqual({
        ticks: 5,
        legs: [
          { to: 'cafe', ticks: 2 },
          { to: 'office', ticks: 3 },
        ],
      })
      expect(graph.route('office', 'cafe')?.ticks).toBe(11)
      expect(graph.route('home', 'home')).toEqual({ ticks: 0, legs: [] })
      expect(graph.route('home', 'island')).toBeUndefined()
      expect(() => graph.route('moon', 'home')).toThrow('unknown place "moon"')
    }))

  test('travel times agree with Floyd and Warshall on random graphs', async () => {
    const names = [...'abcdefg']
    const name = fc.constantFrom(...names)
    const route = fc.record({ from: name, to: name, ticks: fc.integer({ min: 1, max: 9 }), oneWay: fc.constant(true) })
    const property = fc.asyncProperty(fc.array(route, { maxLength: 25, size: 'max' }), routes => {
      const pairs = names.flatMap(from => names.map(to => [from, to]))
      const best = Object.fromEntries(pairs.map(([from, to]) => [from + to, from === to ? 0 : Infinity]))
      for (const { from, to, ticks } of routes) best[from + to] = Math.min(best[from + to], ticks)
      for (const via of names)
        for (const [from, to] of pairs) best[from + to] = Math.min(best[from + to], best[from + via] + best[via + to])
      const places = Object.fromEntries(names.map(each => [each, {}]))
      return inWorld({ space: graph({ places, routes }), capacity: 1 }, ({ graph }) => {
        const times = pairs.map(
          ([from, to]) => graph.route(from, to)?.legs.reduce((sum, leg) => sum + leg.ticks, 0) ?? Infinity,
        )
        expect(times).toEqual(Object.values(best))
      })
    })
    await fc.assert(property, { seed: 1, numRuns: 50 })
  })

  test('a full place refuses another until someone leaves, before and after a restore', async () => {
    const box = await sandbox({ space })
    box.act(world => ['cafe', 'home'].map(place => world.spawn(Location({ place: world.graph.indexOf(place) }))))
    for (const { act } of [await box.restored(), box]) {
      act(world => {
        world.graph.put(1, 'cafe')
        expect(() => world.graph.put(2, 'cafe')).toThrow('cafe is full: its capacity is 1')
        expect(world.graph.placeOf(2)).toBe('home')
        world.despawn(1)
        world.graph.put(2, 'cafe')
        expect([world.graph.occupants('cafe'), world.graph.occupants('home')]).toEqual([[2], []])
      })
    }
  })

  test('routes to nowhere and bad times are refused', async () => {
    const withRoute = (to: string, ticks: number) =>
      sandbox({ space: graph({ places: { a: {} }, routes: [{ from: 'a', to, ticks }] }) })
    await expect(withRoute('b', 1)).rejects.toThrow('unknown place "b"')
    await expect(withRoute('a', 0)).rejects.toThrow('the travel time from a to a is 0')
  })
})
