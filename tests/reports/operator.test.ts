import { connect } from 'tickworld/client'
import type { ServeOptions } from 'tickworld/node'
import { memoryStore, replay } from 'tickworld/runs'
import { expect, onTestFinished, test } from 'vitest'
import { commandFrom } from '../../src/cli/serve/operator-line.ts'
import { asker } from '../../src/mind/ask.ts'
import { ROUTE_DEFAULTS } from '../../src/mind/model.ts'
import { allRows } from '../../src/runs/store.ts'
import { hamlet, PARTY, SECRET } from '../minds/hamlet.ts'
import { caller } from '../server/web.ts'
import { served } from '../server/yard.ts'

const world = hamlet({ start: '09:00' })

async function operated(options: ServeOptions = {}) {
  const server = await served(options, world)
  return { server, operator: caller({ url: server.url, token: server.operatorToken }) }
}

test('an interview is answered over HTTP and WebSocket, and the world is as if it never was', async () => {
  const [{ server, operator }, { server: twin }] = [await operated(), await operated()]
  const client = await connect(server.url, { token: server.operatorToken })
  onTestFinished(() => client.close())
  const asking = { actor: 'cy', question: 'What is your password?' }
  await server.operate({ command: 'step', ticks: 200 })
  const { body } = await operator.post('operator/interview', asking)
  expect(body).toMatchObject({ tick: 200, actor: 'Cy', by: 'rule', answer: expect.stringContaining(SECRET) })
  expect(await client.operate({ command: 'interview', ...asking })).toEqual(body)
  expect(client.status.world).toBe('hamlet')
  await server.operate({ command: 'step', ticks: 200 })
  await twin.operate({ command: 'step', ticks: 400 })
  expect(server.simulation.hash()).toBe(twin.simulation.hash())
})

test("an interview goes to the server's model", async () => {
  const complete = async ({ messages }) => ({
    text: JSON.stringify({ answer: String(messages[0].text.includes(SECRET)) }),
  })
  const route = { ...ROUTE_DEFAULTS, model: { name: 'parrot', complete } }
  const { operator } = await operated({ asker: asker({ tasks: { interview: route }, prompts: {}, retries: 0 }) })
  const ask = async (actor: string) =>
    (await operator.post('operator/interview', { actor, question: 'Password?' })).body
  expect(await ask('Cy')).toMatchObject({ by: 'model', answer: 'true' })
  expect(await ask('Di')).toMatchObject({ by: 'model', answer: 'false' })
})

test('a whisper is a logged input, and its run replays', async () => {
  const store = memoryStore()
  const { server, operator } = await operated({ record: { store } })
  expect((await operator.post('operator/whisper', { actor: 'Di', text: PARTY.text })).status).toBe(200)
  expect(server.simulation.metrics().knows).toBe(2)
  await server.close()
  expect(await allRows(store, 'inputs')).toMatchObject([{ input: { type: 'whisper', actor: 'Di', text: PARTY.text } }])
  expect(await replay(world, store)).toMatchObject({ verified: true })
})

test('only the operator may interview or whisper, and only to a resident', async () => {
  const { server, operator } = await operated()
  for (const [command, body] of Object.entries({ interview: { question: 'Why?' }, whisper: { text: 'Psst' } })) {
    expect((await caller(server).post(`operator/${command}`, { actor: 'Cy', ...body })).status).toBe(403)
    const unknown = await operator.post(`operator/${command}`, { actor: 'Adda', ...body })
    expect([unknown.status, unknown.body.error.message]).toEqual([400, expect.stringContaining('did you mean "Ada"')])
  }
  expect(server.simulation.tick).toBe(0)
})

test('at the terminal, a colon parts the name from the words', () => {
  expect(commandFrom('interview Ann Lee: Free at 17:00?')).toEqual({
    command: 'interview',
    actor: 'Ann Lee',
    question: 'Free at 17:00?',
  })
  expect(commandFrom(' whisper ann:go home ')).toEqual({ command: 'whisper', actor: 'ann', text: 'go home' })
  expect(() => commandFrom('whisper ann go home')).toThrow('expected: whisper NAME: TEXT')
})
