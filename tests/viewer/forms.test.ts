import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { readSeed } from '../../src/formats/seed.ts'
import { seriesOf, valueNear } from '../../src/viewer/app/plots/series.ts'
import { controlFor } from '../../src/viewer/app/setup/controls.ts'
import { numberIn, tokenIn } from '../../src/viewer/app/typed.ts'

const control = (schema: z.ZodType) => controlFor(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))

function stops(schema: z.ZodType) {
  const chosen = control(schema)
  const scale = chosen.kind === 'number' ? chosen.scale : undefined
  return scale && Array.from({ length: scale.steps + 1 }, (_, position) => scale.valueAt(position))
}

describe("a parameter's control", () => {
  test('follows its schema', () => {
    expect(control(z.boolean().default(true))).toEqual({ kind: 'switch' })
    expect(control(z.string())).toEqual({ kind: 'text' })
    expect(control(z.enum(['a', 'b']))).toEqual({ kind: 'choice', choices: ['a', 'b'] })
    expect(control(z.union([z.literal(4), z.literal(8)]).nullable())).toEqual({ kind: 'choice', choices: [4, 8, null] })
    for (const other of [z.array(z.int()), z.object({ x: z.int() }), z.int().nullable(), z.any()])
      expect(control(other)).toEqual({ kind: 'json' })
  })

  test('has a slider only between two bounds', () => {
    for (const open of [z.int(), z.int().min(1), z.number().max(1), z.int().min(3).max(3)])
      expect(stops(open)).toBeUndefined()
    expect(stops(z.int().min(2).max(6))).toEqual([2, 3, 4, 5, 6])
    expect(stops(z.number().min(0).max(1))?.slice(0, 4)).toEqual([0, 0.005, 0.01, 0.015])
  })

  test('reaches small and large round numbers in a wide range', () => {
    expect(stops(z.int().min(1).max(4_000_000))).toEqual(expect.arrayContaining([1, 7, 250, 100_000, 4_000_000]))
  })

  test('slides only over values that the schema accepts, in order', () => {
    const kinds = [
      (least: number, most: number) => z.int().min(least).max(most),
      (least: number, most: number) => z.int().gt(least).lt(most).multipleOf(3),
      (least: number, most: number) =>
        z
          .number()
          .gt(least / 1000)
          .max(most / 1000),
    ]
    const bounds = [fc.integer({ min: -500, max: 500 }), fc.integer({ min: 10, max: 1e7 })] as const
    const property = fc.property(fc.constantFrom(...kinds), ...bounds, (kind, least, span) => {
      const schema = kind(least, least + span)
      const values = stops(schema) ?? []
      expect(values.length).toBeGreaterThan(1)
      expect(values.length).toBeLessThan(300)
      expect(values.filter((value, at) => !schema.safeParse(value).success || value <= values[at - 1])).toEqual([])
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('what is typed', () => {
  test('is a number however it is grouped', () => {
    expect(['1,000', '1 000', '1_000', '1e3', ' +1000. '].map(numberIn)).toEqual([1000, 1000, 1000, 1000, 1000])
    expect(['0,5', '.5', '0,500', '−2'].map(numberIn)).toEqual([0.5, 0.5, 0.5, -2])
    for (const text of ['', 'ten', '0x10', '1,2,3', '1e999', 'Infinity']) expect(numberIn(text)).toBeUndefined()
  })

  test('is a numeric seed only in a number’s own spelling', () => {
    expect(['7', '007', '-3', '1.5', '1e3', 'monday'].map(readSeed)).toEqual([7, '007', -3, 1.5, '1e3', 'monday'])
  })

  test('is a token, whatever was copied with it', () => {
    for (const text of [' a-1\n', '"a-1"', 'http://127.0.0.1:8080/#token=a-1', 'Authorization: Bearer a-1'])
      expect(tokenIn(text)).toBe('a-1')
  })
})

test('a plot reads out the nearest sample, and nothing past its end', () => {
  const history = { ticks: [0, 10, 20], metrics: { alive: [5, 6, null] } }
  const alive = seriesOf(history, 'alive')
  expect([0, 4, 6, 20, 21].map(tick => valueNear(alive, tick))).toEqual([5, 5, 6, null, null])
  expect(valueNear(seriesOf(history, 'constructor'), 0)).toBeNull()
})
