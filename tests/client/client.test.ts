import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { connect } from 'tickworld/client'
import { workshop } from 'tickworld/worlds'
import { describe, expect, onTestFinished, test } from 'vitest'
import { WebSocketServer } from 'ws'
import { socketUrl } from '../../src/client/address.ts'
import { eventually } from '../support/waiting.ts'
import { all, desk, Notes, next, served, yard } from './support.ts'

test.each([
  ['http://127.0.0.1:7717', 'ws://127.0.0.1:7717/ws'],
  [' localhost:7717/\n', 'ws://localhost:7717/ws'],
  ['http://[::1]:7717/mcp', 'ws://[::1]:7717/ws'],
  ['http://localhost/api/v1/#top', 'ws://localhost/ws'],
  ['https://localhost/town/', 'wss://localhost/town/ws'],
  ['ws://localhost:7717', 'ws://localhost:7717/ws'],
  ['wss://localhost/socket?room=1', 'wss://localhost/socket?room=1'],
])('the socket of %j is %s', (given, url) => expect(socketUrl(given)).toBe(url))

describe.each(['msgpack', 'json'] as const)('in %s', format => {
  test('an agent joins, acts, waits, is refused, observes and leaves', async () => {
    const { server, client } = await served(desk)
    const connected = await client({ format })
    const ann = await connected.join({ name: 'ann', profile: { age: 3 } })
    expect([ann.role, ann.actions.map(({ name }) => name)]).toEqual(['clerk', expect.arrayContaining(['note'])])
    expect(await ann.act('note', { what: 'é😀' })).toMatchObject({ status: 'done', result: 1 })
    expect(await ann.act('wait', { ticks: 5 }, { wait: true })).toMatchObject({ ending: { status: 'done' } })
    expect(await ann.act('fly')).toMatchObject({ status: 'refused' })
    expect(await ann.pass()).toBe(server.status.tick)
    expect((await ann.observe()).status.profile).toEqual({ age: 3 })
    await ann.leave()
    expect([ann.gone, connected.agents.size, server.simulation.world.law.actors()]).toEqual(['it has left', 0, []])
    await connected.join({ name: 'ann' })
    await expect(ann.act('note', { what: 2 })).rejects.toMatchObject({ code: 'no-agent' })
    expect(server.simulation.world.resource(Notes).all).toEqual(['ann é😀'])
  })

  test('a spectator gets positions in cells, until it stops watching', async () => {
    const { server, client } = await served(yard, { pace: 'on-demand' })
    await (await client()).join()
    const spectator = await client({ format, token: server.invite({ rights: 'spectator' }) })
    const frames = all(spectator, 'frame')
    expect(await spectator.watch()).toEqual({ x: 0, y: 0, width: 12, height: 6 })
    await spectator.watch({ region: { x: 8, y: 3, width: 4, height: 3 }, every: 2 })
    await server.operate({ command: 'step', ticks: 4 })
    await spectator.unwatch()
    await server.operate({ command: 'step', ticks: 4 })
    await spectator.refresh()
    expect(frames.map(({ tick, ids }) => [tick, [...ids]])).toEqual([
      [1, [1, 2]],
      [1, [1]],
      [2, [1]],
      [4, [1]],
    ])
    expect([...frames[0].x, frames[3].x[0], frames[3].y[0]]).toEqual(
      [9.25, 2.5, 9.25, 4.5].map(n => expect.closeTo(n, 3)),
    )
  })

  test('what the server could not read is refused before it is sent, and the connection goes on', async () => {
    const { client } = await served(desk, { limits: { messageBytes: 1000, nesting: 5 } })
    const ann = await (await client({ format })).join()
    const loop: unknown[] = []
    loop.push(loop)
    const code = (what: unknown) =>
      ann.act('note', { what }).then(
        ({ status }) => status,
        error => error.code,
      )
    for (const what of ['é'.repeat(500), [[[[1]]]], loop]) expect(await code(what)).toBe('too-large')
    for (const what of [1n, Number.NaN, new Map(), new Date(0), () => {}, JSON.parse('{"__proto__":1}')])
      expect(await code(what)).toBe('bad-request')
    for (const what of ['e'.repeat(500), [[[1]]]]) expect(await code(what)).toBe('done')
  })
})

test('one turn moves many agents in one tick', async () => {
  const { server, client } = await served(desk, { pace: 'lockstep' })
  const connected = await client()
  const agents = await Promise.all(Array.from({ length: 50 }, () => connected.join()))
  const before = server.status.tick
  const acts = agents.map(({ name }, n) =>
    n === 0 ? { actor: name } : { actor: name, action: 'note', input: { what: n } },
  )
  const { tick, outcomes, observations } = await connected.turn(acts, { observe: true })
  expect(tick).toBe(before + 1)
  expect(outcomes.map(outcome => outcome?.status)).toEqual([undefined, ...Array(49).fill('done')])
  expect(agents.map(({ name }) => observations?.[name]?.status.name)).toEqual(agents.map(({ name }) => name))
})

test('an actor that was taken over goes back to its script when the client closes', async () => {
  const { server, client } = await served(workshop, { ticksPerSecond: 200 })
  const connected = await client()
  await connected.join({ name: 'apprentice-1', takeOver: true })
  const scripted = () => server.simulation.world.law.actor('apprentice-1')?.scripted
  expect(scripted()).toBe(false)
  await connected.close()
  await eventually(() => expect(scripted()).toBe(true))
})

test('news, role changes, ticks, removal and the end arrive as events', async () => {
  const { server, client } = await served(desk, { ticks: 6 })
  const connected = await client()
  const [ticks, gone, ended] = [all(connected, 'tick'), next(connected, 'gone'), next(connected, 'ended')]
  const ann = await connected.join({ name: 'ann' })
  const bob = await connected.join({ name: 'bob' })
  const heard: unknown[] = []
  bob.on('news', ({ messages }) => heard.push(...messages.map(({ text }) => text)))
  bob.on('part', () => heard.push([bob.role, bob.welcome, bob.actions.length]))
  await ann.act('send', { to: 'bob', text: 'hello' })
  await server.operate({ command: 'input', input: { type: 'role', actor: 'bob', role: 'guest' } })
  await server.operate({ command: 'input', input: { type: 'leave', actor: 'bob' } })
  expect(await gone).toMatchObject({ actor: 'bob' })
  await ann.pass()
  expect(await ended).toMatchObject({ tick: 6 })
  expect(heard).toEqual(['hello', ['guest', 'Just look.', 2]])
  expect(ticks.map(({ tick }) => tick)).toEqual([1, 2, 3, 4, 5, 6])
  expect(connected.status).toMatchObject({ tick: 6, ended: true })
  await expect(ann.pass()).rejects.toMatchObject({ code: 'ended' })
})

test("the operator's commands give their results, and an agent may give none", async () => {
  const { server, client } = await served(desk)
  const operator = await client({ token: server.operatorToken })
  const ended = all(operator, 'ended')
  expect((await operator.operate({ command: 'step', ticks: 3 })).tick).toBe(3)
  expect((await operator.operate({ command: 'inspect' })).hash).toBe(server.simulation.hash())
  const guest = await client(await operator.operate({ command: 'invite', name: 'gil', role: 'guest' }))
  const gil = await guest.join()
  expect([gil.name, gil.role]).toEqual(['gil', 'guest'])
  await expect(guest.operate({ command: 'pause' })).rejects.toMatchObject({ code: 'forbidden' })
  await operator.operate({ command: 'reset' })
  await eventually(() => expect(gil.gone).toBe('the world was reset'))
  expect([ended.length, operator.status]).toMatchObject([1, { tick: 0, ended: false }])
})

test('a bad token, a bad URL, a closed port and a server of another kind are each a clear error', async () => {
  const { server } = await served(desk)
  const { url, token } = server
  const fault = (code: string, text: string) => ({ name: 'ClientError', code, message: expect.stringContaining(text) })
  await expect(connect(url, { token: 'wrong' })).rejects.toMatchObject(
    fault('unauthorized', 'does not know this token'),
  )
  await expect(connect(url, { token: '' })).rejects.toMatchObject(fault('bad-request', 'needs a token'))
  await expect(connect('ftp://localhost', { token })).rejects.toMatchObject(fault('bad-request', 'no URL of a server'))
  await expect(connect(`${url}/elsewhere`, { token })).rejects.toMatchObject(fault('unreachable', '404'))
  await server.close()
  await expect(connect(url, { token })).rejects.toMatchObject(fault('unreachable', 'nothing is listening'))

  const other = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  onTestFinished(() => other.close())
  await once(other, 'listening')
  const there = `ws://127.0.0.1:${(other.address() as AddressInfo).port}`
  await expect(connect(there, { token, timeoutMs: 50 })).rejects.toMatchObject(fault('unreachable', 'no answer'))
  other.on('connection', socket => socket.send('hello there'))
  await expect(connect(there, { token })).rejects.toMatchObject(fault('unreachable', 'no Tickworld server'))
})

test('a notice of a later release is ignored', async () => {
  const later = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  onTestFinished(() => later.close())
  later.on('connection', socket =>
    socket.on('message', data => {
      const { type, id } = JSON.parse(String(data))
      const answers =
        type === 'hello'
          ? [{ type: 'welcome', status: { tick: 0 }, limits: { nesting: 8, messageBytes: 999 } }]
          : [
              { type: 'promoted', actor: 'ann', role: 'queen' },
              { type: 'result', id, result: { actor: 'ann', role: 'clerk' } },
            ]
      for (const answer of answers) socket.send(JSON.stringify(answer))
    }),
  )
  await once(later, 'listening')
  const client = await connect(`127.0.0.1:${(later.address() as AddressInfo).port}`, { token: 'any', format: 'json' })
  const ann = await client.join()
  await client.refresh()
  expect(ann.role).toBe('clerk')
  await client.close()
})

test.each([
  ['the client closes', 'closed', 'the client has been closed'],
  ['the token is revoked', 'closed', 'the session has been closed'],
  ['the server shuts down', 'ended', 'the server has shut down'],
])('when %s, no request is left hanging and nothing is retried', async (how, code, message) => {
  const { server, client } = await served(desk)
  const connected = await client()
  const [closed, breaks] = [next(connected, 'closed'), all(connected, 'disconnected')]
  const ann = await connected.join()
  await server.operate({ command: 'pause' })
  const waiting = ann.act('note', { what: 1 }).catch(error => error)
  await connected.refresh()
  if (how.includes('client')) await connected.close()
  else if (how.includes('token')) await server.operate({ command: 'revoke', token: server.token })
  else await server.close()
  expect(await waiting).toMatchObject({ code })
  expect(await closed).toMatchObject({ code: 'closed', message })
  await expect(ann.observe()).rejects.toMatchObject({ code: 'closed', message })
  expect(breaks).toEqual([])
})
