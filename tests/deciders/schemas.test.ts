import { action, type LawSettings } from 'tickworld'
import { expect, test } from 'vitest'
import * as z from 'zod'
import type { Loose } from '../support/events.ts'
import { doing, inTurn, NOTHING, office, rules, strictFaults } from './support.ts'

const withActions = (...actions: LawSettings['actions']): Partial<LawSettings> => ({
  actions: [...rules.actions, ...actions],
  roles: { ...rules.roles, clerk: { ...rules.roles.clerk, write: 'all' } },
})

test('a reply can name only the actions, places, actors and rows that there are for the actor', async () => {
  const { step, asked } = await office(inTurn())
  step(2)
  const fits = (name: string, input?: object) =>
    asked[0].schema.safeParse(doing({ action: name, ...(input && { input }) })).success
  expect([
    fits('go_to', { place: 'vault' }),
    fits('go_to', { actor: 'max' }),
    fits('send', { to: 'bob', text: 'hi' }),
    fits('refund', { ticket: '1', amount: 1 }),
  ]).not.toContain(false)
  expect([
    fits('go_to', { place: 'moon' }),
    fits('go_to', { place: 'vault', actor: 'max' }),
    fits('go_to', { cell: { x: 1, y: 1 } }),
    fits('send', { to: 'ann', text: 'hi' }),
    fits('send', { channel: 'all', text: 'hi' }),
    fits('refund', { ticket: '2', amount: 1 }),
    fits('accept', { request: 'request-1' }),
    fits('fire'),
  ]).not.toContain(true)
  expect(strictFaults(asked[0].schema)).toEqual([])
})

test('a reply that does not fit is told what would', async () => {
  const { step, asked } = await office(inTurn())
  step(2)
  const fault = (order: object) => z.prettifyError(asked[0].schema.safeParse(doing(order)).error as z.ZodError)
  expect(fault({ action: 'dance' })).toMatch(/"action" must be one of: go_to, send/)
  expect(fault({ action: 'go_to', input: { place: 'moon' } })).toMatch(/"desk"\|"vault"/)
})

const Tree: z.ZodType = z.lazy(() => z.object({ children: z.array(Tree) }))

test.each([
  ['an optional left out', z.string().optional(), null, undefined],
  ['a default', z.int().default(3), null, 3],
  ['a null', z.string().nullable(), null, null],
  ['a null that is optional', z.string().nullish(), 'null', null],
  ['a choice of numbers', z.literal([1, 2]), '2', 2],
  ['a choice with quotes', z.enum(['a "b"', 'c']), 'a "b"', 'a "b"'],
  ['long text with a format', z.email().max(5000), 'a@example.com', 'a@example.com'],
  ['a list of rows', z.array(z.object({ n: z.int(), m: z.int().optional() })).min(1), [{ n: 1, m: null }], [{ n: 1 }]],
  ['a record', z.record(z.string(), z.int()), '{"a":1}', { a: 1 }],
  ['a tuple', z.tuple([z.int(), z.string()]), '[1,"a"]', [1, 'a']],
  [
    'a union',
    z.discriminatedUnion('k', [z.object({ k: z.literal('a') }), z.object({ k: z.literal('b') })]),
    '{"k":"b"}',
    { k: 'b' },
  ],
  ['a recursion', Tree, '{"children":[{"children":[]}]}', { children: [{ children: [] }] }],
  ['any value, as plain text', z.unknown(), 'trains', 'trains'],
  ['a key that no data may have', z.unknown(), '{"__proto__":1}', '{"__proto__":1}'],
  ['a number too large', z.unknown(), '1e999', '1e999'],
  ['a nest too deep', z.unknown(), `${'['.repeat(99)}${']'.repeat(99)}`, `${'['.repeat(99)}${']'.repeat(99)}`],
])('%s has a strict schema, and reaches the action', async (_name, value, written, expected) => {
  const got: unknown[] = []
  const take = action('take', {
    description: 'Take it.',
    input: z.object({ value }),
    handler: (_world, { input }) => void got.push(input.value),
  })
  const { step, asked } = await office(
    inTurn(doing({ action: 'take', input: { value: written } })),
    { actions: ['take'] },
    withActions(take),
  )
  step(3)
  expect([strictFaults(asked[0].schema), got]).toEqual([[], [expected]])
})

test('an action with more optional arguments than a vendor allows takes them as JSON text', async () => {
  const shape = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}`, z.int().optional()]))
  const edit = action('edit', { description: 'Edit.', input: z.object(shape), handler() {} })
  const { step, asked, of } = await office(inTurn(doing({ action: 'edit', input: '{"f29":1}' })), {}, withActions(edit))
  step(3)
  expect([strictFaults(asked[0].schema), of('action')]).toMatchObject([
    [],
    [{ input: { f29: 1 }, outcome: { status: 'done' } }],
  ])
})

test('of a hundred tools, those that bear on the news are described, and any other can be opened', async () => {
  const tools = 'invoice parcel customer contract meeting article payment vendor incident badge'
    .split(' ')
    .flatMap(noun =>
      'create read update delete list search archive export assign merge'.split(' ').map(verb =>
        action(`${verb}_${noun}`, {
          description: `${verb} one ${noun}.`,
          service: `${noun}s`,
          input: z.object({ id: z.int(), note: z.string().max(4000).optional() }),
          handler() {},
        }),
      ),
    )
  const { step, asked, tell, attempts } = await office(
    inTurn(
      { ...NOTHING, open: ['merge_badge'] },
      { ...doing({ action: 'merge_badge', input: { id: 1, note: null } }), open: [] },
    ),
    {},
    withActions(...tools),
  )
  tell('Please archive the invoice')
  step(20)
  const atHand = asked.map(({ view }) => view.forms.map((form: Loose) => form.action))
  expect(atHand.map(names => [names.includes('archive_invoice'), names.includes('merge_badge')])[0]).toEqual([
    true,
    false,
  ])
  expect([asked.length, attempts('ann')]).toEqual([2, ['merge_badge done']])
  for (const { schema, view } of asked) {
    expect(strictFaults(schema)).toEqual([])
    expect(tools.filter(({ name }) => !view.actions.join().includes(name))).toEqual([])
    expect(view.actions.join().length).toBeLessThan(4000)
  }
})

test('options that name no argument are refused', () => {
  expect(() =>
    action('a', { description: '', input: z.object({ job: z.int() }), options: { jbo: 'x' }, handler() {} }),
  ).toThrow(/"jbo".*"job"/)
})
