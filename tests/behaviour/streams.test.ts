import { streamActions } from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { note, stage } from './support.ts'

const DIARY = { address: 'ann:diary' }
const values = (samples: unknown) => (samples as { value: unknown }[]).map(({ value }) => value)

test('anyone can read a public stream, and subscribers get what is published while they subscribe', async () => {
  const { world, does } = await stage()
  const publish = (level: number) => does('ann', 'publish', { stream: 'news', value: { level } })
  publish(1)
  for (const _twice of [1, 2]) does('bob', 'subscribe', { address: 'ann:news' })
  publish(2)
  does('bob', 'unsubscribe', { address: 'ann:news' })
  publish(3)
  expect(world.law.observe('bob').samples).toMatchObject([{ address: 'ann:news', value: { level: 2 } }])
  expect(values(does('cy', 'read_stream', { address: 'ann:news' }).result)).toEqual([1, 2, 3].map(level => ({ level })))
})

test('a value must fit its stream, which must be of the role, and the owner is told the schema', async () => {
  const { world, does } = await stage()
  expect(does('ann', 'publish', { stream: 'news', value: { level: 'high' } }).reason).toMatch(/news: level: .*number/)
  expect(does('ann', 'publish', { stream: 'orders', value: 1 }).reason).toBe('ann has no stream "orders"')
  expect(does('bob', 'publish', { stream: 'orders' }).step).toBe('input')
  expect(does('bob', 'publish', { stream: 'orders', value: 'x'.repeat(20_000) }).reason).toContain('the most is')
  expect(world.law.observe('ann').streams).toMatchObject([
    { address: 'ann:news', schema: { required: ['level'] } },
    { address: 'ann:diary', private: true },
  ])
})

test('an actor learns nothing of a private stream, not even that it exists', async () => {
  const { world, does } = await stage()
  does('ann', 'publish', { stream: 'diary', value: 'secret' })
  for (const name of ['read_stream', 'subscribe', 'unsubscribe']) {
    const { id: _real, ...real } = does('bob', name, DIARY)
    const { id: _none, ...none } = does('bob', name, { address: 'ann:dairy' })
    expect(JSON.stringify(real)).toBe(JSON.stringify(none).replace('dairy', 'diary'))
  }
  expect(does('bob', 'list_streams', { owner: 'ann' }).result).toMatchObject([{ address: 'ann:news' }])
  expect(JSON.stringify(world.law.observe('bob'))).not.toMatch(/secret|ann:diary/)
})

test('a private stream is open to those it is shared with, until that is taken back', async () => {
  const { world, does } = await stage()
  does('ann', 'share', { stream: 'diary', with: 'bob' })
  does('bob', 'subscribe', DIARY)
  does('ann', 'publish', { stream: 'diary', value: 'shared' })
  expect([does('bob', 'read_stream', DIARY).status, does('cy', 'read_stream', DIARY).status]).toEqual([
    'done',
    'refused',
  ])
  does('ann', 'share', { stream: 'diary', with: 'bob', allow: false })
  does('ann', 'publish', { stream: 'diary', value: 'secret' })
  expect(values(world.law.observe('bob').samples)).toEqual(['shared'])
  expect(does('bob', 'read_stream', DIARY).status).toBe('refused')
})

test("a newcomer inherits nothing, though it has another's name and entity", async () => {
  const { act, does } = await stage()
  does('ann', 'share', { stream: 'diary', with: 'bob' })
  does('bob', 'publish', { stream: 'diary', value: 'mine' })
  act(({ law }) => {
    const entity = law.actor('bob')?.id
    law.dismiss('bob')
    law.admit({ name: 'bob', role: 'boss', entity })
  })
  expect(does('bob', 'read_stream', DIARY).status).toBe('refused')
  expect(does('bob', 'read_stream', { address: 'bob:diary' }).result).toEqual([])
})

test('streams and subscribers keep only the newest values, numbered so that a gap shows', async () => {
  const { world, act, does } = await stage()
  act(({ law }) => {
    law.admit({ name: 'a:b', role: 'boss' })
    law.act('ann', 'subscribe', { address: 'a:b:orders' })
    for (let value = 1; value <= 130; value++) law.act('a:b', 'publish', { stream: 'orders', value })
  })
  const numbers = (samples: unknown) => (samples as { number: number }[]).map(({ number }) => number)
  expect(numbers(does('ann', 'read_stream', { address: 'a:b:orders' }).result)).toEqual(
    Array.from({ length: 20 }, (_, n) => 111 + n),
  )
  expect(values(world.law.observe('ann').samples)).toEqual(Array.from({ length: 100 }, (_, n) => 31 + n))
})

test('policies govern streams', async () => {
  const { does } = await stage({}, { policies: [{ name: 'hush', on: 'streams', effect: 'block' }] })
  expect(does('ann', 'publish', { stream: 'diary', value: 'x' }).rule).toBe('hush')
})

test('a sample sets off a transition, which names it as the cause', async () => {
  const listening = {
    action: 'subscribe',
    input: { address: 'bob:news' },
    transitions: [{ on: 'sample', for: 'news', ...note('$sample.value.level') } as const],
  }
  const { sim, does, notes, attempts, ancestry } = await stage({ hand: { start: 'listening', states: { listening } } })
  sim.step()
  does('bob', 'publish', { stream: 'news', value: { level: 4 } })
  sim.step(3)
  expect(notes()).toEqual(['4@2'])
  expect(ancestry(attempts('note')[0])).toEqual(['note', 'behaviour.published', 'publish'])
})

test('a misspelt setting is refused, since it might leave a stream public', () => {
  expect(() => streamActions({ diary: { schema: z.string(), privat: true } as never })).toThrow(
    'did you mean "private"?',
  )
  expect(() => streamActions({ 'a:b': { schema: z.string() } })).toThrow('must be a letter')
})
