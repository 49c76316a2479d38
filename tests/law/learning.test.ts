import { type Action, action, createSimulation, defineWorld, grid, type LawSettings, law } from 'tickworld'
import { builtInActions, type LearningOptions, learning } from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'

type Seen = { choices: object; allowed: string[]; legend: object; window: { rows: string[] } }

const taking = (input: z.ZodObject, name = 'go') => action(name, { description: '', input, handler() {} })

async function learner(actions: Action[], more: Partial<LearningOptions> = {}, roles?: LawSettings['roles']) {
  const observation = learning({ actions, score: () => 7, ...more })
  const rules = law({ actions: [...builtInActions(['observe']), ...actions], observation, roles })
  const sim = await createSimulation(defineWorld({ name: 'w', space: grid({ width: 3, height: 2 }), law: rules }))
  sim.input({ type: 'join', name: 'a', role: 'agent' })
  sim.step()
  return (only?: string[]) => sim.world.law.act('a', 'observe', { only }) as { result: Seen; reason?: string }
}

test.each([
  [z.object({}), ['go']],
  [z.object({ n: z.int().positive().lt(3), note: z.string().optional() }), ['go n=1', 'go n=2']],
  [z.object({ fast: z.boolean().optional() }), ['go', 'go false', 'go true']],
  [z.object({ fast: z.boolean().default(true) }), ['go false', 'go true']],
  [z.object({ to: z.union([z.literal('home'), z.literal(2)]).nullable() }), ['go home', 'go 2', 'go null']],
  [z.object({ n: z.int().min(0).max(5).multipleOf(5) }), ['go 0', 'go 5']],
])('the choices are all the ways of calling an action: %#', async (input, labels) => {
  const { result } = (await learner([taking(input)]))()
  expect([Object.keys(result.choices), result.allowed]).toEqual([labels, labels])
})

test('settings that cannot work are refused at once, with the cause', () => {
  const trying =
    (input: z.ZodObject, more: object = {}) =>
    () =>
      learning({ actions: [taking(input)], score: () => 0, ...more })
  const wide = z.int().min(0).max(99)
  expect(trying(z.object({ text: z.string() }))).toThrow('cannot choose the text of go')
  expect(trying(z.object({ n: z.int() }))).toThrow('cannot choose the n of go')
  expect(trying(z.object({ x: wide, y: wide }))).toThrow('more than 1000 ways')
  expect(trying(z.object({}), { actions: ['go'] })).toThrow('not their names')
  expect(trying(z.object({}), { feature: () => ({}) })).toThrow('features')
  const window = { radius: 1, legend: {}, painter: () => () => '.' }
  expect(trying(z.object({}), { window: { ...window, legend: { é: 'accent' } } })).toThrow('printable ASCII')
  expect(trying(z.object({}), { window: { ...window, painter: undefined } })).toThrow(
    'needs a `legend`, and a `painter`',
  )
  expect(trying(z.object({}), { window: { ...window, radios: 2 } })).toThrow('did you mean "radius"')
  expect(() => builtInActions('all', { chanels: {} } as never)).toThrow('did you mean "channels"')
})

test('what the role may not do, or cannot do now, is not allowed', async () => {
  const stuck = action('stuck', { description: '', can: () => 'no', handler() {} })
  const actions = [taking(z.object({})), taking(z.object({}), 'fly'), stuck]
  const observe = await learner(actions, {}, { agent: { read: 'all', write: ['go', 'stuck'] } })
  expect(observe().result.allowed).toEqual(['go'])
})

test('the legend explains the usual window', async () => {
  const { window, legend } = (await learner([taking(z.object({}))]))().result
  expect(Object.keys(legend)).toEqual(expect.arrayContaining([...new Set(window.rows.join(''))]))
})

test('observe gives only the parts asked for, and none that the role may not see', async () => {
  const observe = await learner([taking(z.object({}))], {}, { agent: {}, judge: { sees: { window: 'all' } } })
  expect(observe(['score', 'tick', 'window']).result).toEqual({ score: 7, tick: 1 })
  expect(observe(['scor']).reason).toContain('"score"')
})
