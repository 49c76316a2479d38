// The command at its usual limits, with a heap in which keeping what is sent here would end it.

import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { started } from '../cli/support.ts'
import { greet, joined } from './wire.ts'

const MILLION = 1_000_000

test('requests past each limit of size and rate are refused within a small heap', async () => {
  const { child, ended } = started('serve chat --set users=0 --pace on-demand --port 0 --json', {
    node: ['--max-old-space-size=128'],
  })
  const died = ended.then(({ code }) => Promise.reject(new Error(`it ended: ${code}`)))
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), died])
  await Promise.race([overstep(JSON.parse(line)), died])
})

async function overstep(server: { url: string; token: string; operatorToken: string }) {
  const [ann, bob] = [await joined(server, 'ann'), await joined(server, 'bob')]
  const operator = await greet(server.url, { token: server.operatorToken })
  const post = (body: string) =>
    fetch(`${server.url}/api/v1/actions/post`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${server.token}` },
      body,
    })

  const deep = '['.repeat(MILLION / 2) + ']'.repeat(MILLION / 2)
  const claims = Buffer.from('dd000c0000'.repeat(200_000), 'hex')
  for (const message of [deep, Buffer.alloc(MILLION, 0x91), claims]) {
    ann.socket.send(message)
    expect((await ann.next('error')).code).toMatch(/too-large|bad-request/)
  }
  expect((await post(deep)).status).toBe(413)
  expect((await post(' '.repeat(1.1 * MILLION))).status).toBe(413)
  expect((await ann.request({ type: 'join', profile: { story: 'x'.repeat(MILLION) } })).code).toBe('too-large')
  // Parsed, it would fill the heap three times over.
  bob.socket.send(`[${'{},'.repeat(7 * MILLION)}{}]`)
  expect(await bob.closed).toBe(1009)

  expect((await ann.request({ type: 'turn', acts: Array(20_001).fill({}) })).message).toContain(
    '20000 requests a second',
  )
  expect((await ann.request({ type: 'turn', acts: Array(8193).fill({}) })).message).toContain('8192 actions waiting')

  // Each is within `messageBytes`, and takes about 6 MB once it is parsed.
  await operator.ask({ type: 'operate', do: { command: 'pause' } })
  const heavy = `"type":"act","action":"post","input":{"text":[${'{},'.repeat(100_000)}{}]}`
  for (let id = 100; id < 130; id++) ann.socket.send(`{"id":${id},${heavy}}`)
  expect((await ann.take(({ id }) => id === 129)).message).toContain('bytes of requests waiting')
  await operator.ask({ type: 'operate', do: { command: 'resume' } })
  expect((await ann.take(({ id }) => id === 100)).result.status).toBe('refused')
  expect((await ann.request({ id: 130, type: 'act', action: 'post', input: { text: 'Hello' } })).result.status).toBe(
    'done',
  )
}
