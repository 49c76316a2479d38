import { createSimulation, defineWorld, input, restoreSimulation, type WorldDefinition } from 'tickworld'
import { Memory, memoriesOf, remember, retrieve, thinking } from 'tickworld/systems'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { refresh } from '../../systems/memory/memory.ts'
import { wordsOf } from '../../systems/memory/words.ts'

const OWNER = 1

/** A tick is an hour. */
async function stream(memory = {}) {
  const definition = defineWorld({
    name: 'diary',
    clock: { secondsPerTick: 3600 },
    systems: [thinking([], { memory })],
    setup: world => void [world.spawn(), world.spawn()],
    inputs: {
      note: input(z.object({ text: z.string(), importance: z.int(), owner: z.int() }), (world, { owner, ...data }) =>
        remember(world, owner, data),
      ),
      recall: input(z.object({ number: z.int() }), (world, { number }) => refresh(world, OWNER, [number])),
    },
  }) as WorldDefinition
  const sim = await createSimulation(definition)
  const send = (given: object) => {
    sim.input(given as never)
    sim.step()
  }
  return {
    sim,
    send,
    definition,
    note: (text: string, importance = 3, owner = OWNER) => send({ type: 'note', text, importance, owner }),
    best: (query: string | undefined, count = 1) => retrieve(sim.world, OWNER, query, count).map(({ text }) => text),
    texts: () => memoriesOf(sim.world, OWNER).map(({ text }) => text),
  }
}

test('a score adds recency, importance and relevance, each scaled from 0 to 1', async () => {
  const { sim, note } = await stream()
  note('the stove is lit', 9)
  sim.step(99)
  note('the parties were loud', 5)
  sim.step(99)
  note('a cat went by', 1)
  const middle = (0.995 ** 100 - 0.995 ** 200) / (1 - 0.995 ** 200)
  expect(retrieve(sim.world, OWNER, 'a party', 3)).toMatchObject([
    { number: 2, recency: expect.closeTo(middle, 9), importance: 0.5, relevance: 1 },
    { number: 3, recency: 1, importance: 0, relevance: 0 },
    { number: 1, recency: 0, importance: 1, relevance: 0 },
  ])
})

test('a rare word counts for more than a common one', async () => {
  const { note, best } = await stream({ recency: 0 })
  for (const text of ['Ada sang', 'Ben baked', 'Ada walked', 'Ada slept']) note(text)
  expect(best('What did Ada bake?')).toEqual(['Ben baked'])
})

test.each([
  ['party', 'Parties'],
  ['invite', 'invited'],
  ['work', 'working'],
  ['bed', 'beds'],
  ['café', 'CAFÉ'],
  ['किताब', 'किताब'],
])('%s meets %s', (one, other) => {
  expect(wordsOf(`the ${other}!`)).toEqual(wordsOf(one))
  expect(wordsOf(one)).toHaveLength(1)
})

test('recalling a memory makes it recent again', async () => {
  const { note, send, best } = await stream()
  for (const text of ['one', 'two', 'three']) note(text)
  expect(best('anything')).toEqual(['three'])
  send({ type: 'recall', number: 1 })
  expect(best('anything')).toEqual(['one'])
})

test('the plain strategy gives the newest, and forgets the oldest', async () => {
  const { note, best, texts } = await stream({ strategy: 'recent', limit: 3 })
  note('a wedding', 10)
  for (const text of ['one', 'two', 'three']) note(text, 1)
  expect([best('one', 2), texts()]).toEqual([
    ['three', 'two'],
    ['one', 'two', 'three'],
  ])
})

test('at the limit the least important makes way, and no more entities are taken', async () => {
  const { sim, note, texts } = await stream({ limit: 3 })
  note('a wedding', 10)
  for (let n = 1; n <= 20; n++) note(`chore ${n}`, 1)
  expect(texts()).toEqual(['a wedding', 'chore 19', 'chore 20'])
  expect(sim.world.query(Memory)).toHaveLength(3)
})

test("memories are their owner's alone, survive a restore, and go with it", async () => {
  const { sim, note, send, definition } = await stream()
  note('mine')
  note('theirs', 3, 2)
  const restored = await restoreSimulation(definition, sim.snapshot())
  expect(retrieve(restored.world, 2, 'mine', 5)).toMatchObject([{ number: 1, text: 'theirs' }])
  send({ type: 'despawn', entity: sim.world.handle(OWNER) })
  expect(Array.from(sim.world.query(Memory), id => sim.world.get(id, Memory).text)).toEqual(['theirs'])
})
