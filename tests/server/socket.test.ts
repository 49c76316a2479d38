import { Position } from 'tickworld'
import { memoryStore, replay } from 'tickworld/runs'
import { chat, schelling } from 'tickworld/worlds'
import { describe, expect, test } from 'vitest'
import { allRows } from '../../src/runs/store.ts'
import { Replies } from '../../src/server/gateway/replies.ts'
import { eventually } from '../support/waiting.ts'
import { dial, greet, joined } from './wire.ts'
import { SECRET, Sheep, served, yard } from './yard.ts'

describe('a joiner', () => {
  test.each([false, true])(
    'gets its part, walks to a cell and sees that it is there (MessagePack: %s)',
    async binary => {
      const { url, token } = await served()
      const wire = await greet(url, { token }, { binary })
      expect(wire.welcome).toMatchObject({ type: 'welcome', version: 1, rights: 'agent', status: { world: 'yard' } })
      const part = await wire.ask({ type: 'join' })
      expect(part).toMatchObject({ actor: 'agent-1', role: 'guest', welcome: 'Hello, guest.' })
      const names = part.actions.map(({ name }) => name).sort()
      expect(names).toEqual(['add', 'bulk', 'go_to', 'move', 'observe', 'send', 'wait'])
      expect(part.actions.find(({ name }) => name === 'add').input.properties.n.type).toBe('integer')

      const walk = await wire.ask({ type: 'act', action: 'go_to', input: { cell: { x: 3, y: 9 } }, wait: true })
      expect(walk).toMatchObject({ status: 'started', ending: { status: 'done', of: walk.id } })
      const { position } = (await wire.ask({ type: 'observe' })).result.status
      expect([Math.floor(position.x), Math.floor(position.y)]).toEqual([3, 9])
    },
  )

  test("is sent its role's behaviour as data", async () => {
    const { part } = await joined(await served({}, chat as never), 'zed')
    expect(Object.keys(part.behaviour.states)).toContain(part.behaviour.start)
  })

  test('may give its token in the header', async () => {
    const { url, token } = await served()
    const { welcome } = await greet(url, {}, { headers: { Authorization: `Bearer ${token}` } })
    expect(welcome.rights).toBe('agent')
  })

  test('is turned away if the world gives it no role, if its name is taken, or if the world has no law', async () => {
    const server = await served()
    const wire = await joined(server, 'ann')
    await expect(wire.ask({ type: 'join', name: 'bob', profile: { banned: true } })).rejects.toThrow(/^refused/)
    await expect(joined(server, 'ann')).rejects.toThrow('ann is already driven')
    await expect(joined(server, 'keeper')).rejects.toThrow(/^refused/)
    expect((await wire.ask({ type: 'join', name: 'bob' })).actor).toBe('bob')
    await expect(joined(await served({}, schelling as never), 'ann')).rejects.toThrow('it can only be watched')
  })

  test('is a master by its credential, and never by what it claims', async () => {
    const server = await served()
    const wire = await greet(server.url, { token: server.token })
    for (const claim of [{ master: true }, { role: 'warden' }])
      await expect(wire.ask({ type: 'join', ...claim })).rejects.toThrow(/^bad-request/)
    await expect(wire.ask({ type: 'join', name: 'keeper', takeOver: true })).rejects.toThrow('may not take')
    expect((await wire.ask({ type: 'join', name: 'master', profile: { master: true } })).role).toBe('guest')
    expect((await joined({ ...server, token: server.invite({ master: true }) }, 'boss')).part.role).toBe('warden')
  })

  test('who is invited by name takes that actor, and no other', async () => {
    const server = await served()
    const wire = await greet(server.url, { token: server.invite({ name: 'keeper' }) })
    await expect(wire.ask({ type: 'join', name: 'ann' })).rejects.toThrow('forbidden: this token is for keeper alone')
    expect(await wire.ask({ type: 'join' })).toMatchObject({ actor: 'keeper', role: 'warden' })
  })

  test('hears of messages, of a new role, and that it is gone', async () => {
    const server = await served()
    const [ann, bob] = [await joined(server, 'ann'), await joined(server, 'bob')]
    await ann.act('send', { to: 'bob', text: 'hi' })
    expect(await bob.next('news')).toMatchObject({ actor: 'bob', messages: [{ from: 'ann', text: 'hi' }] })
    await server.operate({ command: 'input', input: { type: 'role', actor: 'ann', role: 'warden' } })
    expect((await ann.next('part')).actions.map(({ name }) => name)).toContain('banish')
    await ann.act('banish', { name: 'bob' })
    expect(await bob.next('gone')).toMatchObject({ actor: 'bob' })
    await expect(bob.act('add')).rejects.toThrow(/^no-agent/)
    expect(bob.heard).toEqual([])
  })
})

describe('taking over', () => {
  test('stops one of the crowd, which goes back to its script when the client leaves', async () => {
    const server = await served()
    const { world } = server.simulation
    const wire = await joined(server, 'ann', { takeOver: true })
    const id = world.law.actor('ann')?.id as number
    const grazed = () => world.get(id, Sheep).grazed
    const before = grazed()
    await server.operate({ command: 'step', ticks: 5 })
    expect(grazed()).toBe(before)
    wire.socket.close()
    await eventually(() => expect(world.law.actor('ann')).toBeUndefined())
    await server.operate({ command: 'step', ticks: 5 })
    expect(grazed()).toBe(before + 6)
  })

  test('takes the one that a handle names, each only once, until none is left', async () => {
    const server = await served({ params: { sheep: 2 } })
    const { world } = server.simulation
    const id = world.query(Sheep)[1]
    const wire = await joined(server, 'ann', { takeOver: world.handle(id) })
    expect(world.law.actor('ann')?.id).toBe(id)
    await expect(wire.ask({ type: 'join', takeOver: world.handle(id) })).rejects.toThrow('who is free')
    await wire.ask({ type: 'join', takeOver: true })
    await expect(wire.ask({ type: 'join', takeOver: true })).rejects.toThrow('all of the crowd are taken')
  })

  test('suspends a scripted actor, and hands it back, while a spawned one is removed', async () => {
    const server = await served()
    const { law } = server.simulation.world
    const wire = await joined(server, 'lodger', { takeOver: true })
    await wire.ask({ type: 'join', name: 'ann' })
    const ann = law.actor('ann')?.id as number
    expect(law.actor('lodger')?.scripted).toBe(false)
    await Promise.all(['lodger', 'ann'].map(actor => wire.ask({ type: 'leave', actor })))
    expect(law.actor('lodger')?.scripted).toBe(true)
    expect(server.simulation.world.alive(ann)).toBe(false)
  })
})

describe('one connection', () => {
  test('drives many agents, and a turn moves and observes them all in one tick', async () => {
    const server = await served()
    const wire = await greet(server.url, { token: server.token })
    const parts = await Promise.all(Array.from({ length: 200 }, () => wire.ask({ type: 'join' })))
    await expect(wire.act('add')).rejects.toThrow('you have several agents, among them "agent-1" and "agent-2"')
    const before = server.status.tick
    const acts = parts.map(({ actor }, index) => (index === 0 ? { actor } : { actor, action: 'add' }))
    const { tick, outcomes, observations } = await wire.ask({ type: 'turn', acts, observe: true })
    expect(tick).toBe(before + 1)
    expect(outcomes.map(outcome => outcome?.result)).toEqual(parts.map((_, index) => index || undefined))
    for (const { actor } of parts) expect(observations[actor]).toMatchObject({ tick, status: { name: actor } })
  })

  test("cannot act or look as another's agent, and cannot tell one from nobody", async () => {
    const server = await served()
    const [ann] = [await joined(server, 'ann'), await joined(server, 'bob')]
    const hash = server.simulation.hash()
    for (const actor of ['bob', 'keeper', 'nobody']) {
      const requests = [
        { type: 'act', actor, action: 'add' },
        { type: 'observe', actor },
        { type: 'describe', actor },
        { type: 'leave', actor },
        { type: 'turn', acts: [{ action: 'add' }, { actor }], observe: true },
      ]
      for (const request of requests)
        await expect(ann.ask(request)).rejects.toThrow(`no-agent: you have no agent "${actor}"`)
    }
    expect(server.simulation.hash()).toBe(hash)
  })
})

describe('after a dropped connection', () => {
  test('a client has the same agent, and an action that it sends again applies once', async () => {
    const server = await served()
    const { url, token } = server
    const first = await joined(server, 'ann')
    const answered = await first.request({ type: 'act', action: 'add', id: 10 })
    await server.operate({ command: 'pause' })
    first.send({ type: 'act', action: 'add', id: 11 })
    await first.sync()
    first.socket.terminate()

    const second = await greet(url, { token, session: first.welcome.session })
    expect(second.welcome.actors).toEqual(['ann'])
    expect(await second.request({ type: 'act', action: 'add', id: 10 })).toEqual(answered)
    const waiting = second.request({ type: 'act', action: 'add', id: 11 })
    await second.sync()
    await server.operate({ command: 'resume' })
    expect((await waiting).result.result).toBe(2)
    await second.sync()
    expect([server.simulation.metrics().count, second.heard]).toEqual([2, []])
  })

  test('it hears what reached its agent meanwhile, without waiting for a tick', async () => {
    const server = await served()
    const [ann, bob] = [await joined(server, 'ann'), await joined(server, 'bob')]
    // A close with a code of its own is no goodbye.
    bob.socket.close(4321)
    await bob.closed
    await ann.sync()
    await ann.act('send', { to: 'bob', text: 'are you there?' })
    await server.operate({ command: 'input', input: { type: 'role', actor: 'bob', role: 'warden' } })
    const back = await greet(server.url, { token: server.token, session: bob.welcome.session })
    await back.ask({ type: 'status', id: 5 })
    expect(back.heard).toMatchObject([
      { type: 'part', role: 'warden' },
      { type: 'news', messages: [{ text: 'are you there?' }] },
    ])
  })

  test('a request whose reply has been forgotten is still not applied again', async () => {
    const server = await served({ limits: { replyBytes: 500 } })
    const wire = await joined(server, 'ann')
    for (let id = 10; id < 30; id++) await wire.ask({ type: 'act', action: 'add', id })
    expect(await wire.request({ type: 'act', action: 'add', id: 10 })).toMatchObject({ code: 'forgotten' })
    expect(server.simulation.metrics().count).toBe(20)
  })

  test('a reply that is still to come is not forgotten, however many are given meanwhile', async () => {
    const replies = new Replies<number, string>(500)
    const slow = new Promise<string>(() => {})
    replies.keep(0, slow)
    for (let id = 1; id <= 20; id++) await replies.keep(id, Promise.resolve(`reply ${id}`))
    expect(replies.find(0)).toBe(slow)
    expect([replies.find(1), replies.find(20)]).toEqual([undefined, 'reply 20'])
  })

  test('a session moves to a newer connection, but only with its own token', async () => {
    const server = await served()
    const first = await joined(server, 'ann')
    const { session } = first.welcome
    expect((await greet(server.url, { token: server.invite({}), session })).welcome.code).toBe('expired')
    const second = await greet(server.url, { token: server.token, session })
    expect(await first.closed).toBe(4000)
    expect((await second.act('add', {}, { id: 9 })).status).toBe('done')
  })

  test('the agents of a client that stays away leave', async () => {
    const server = await served({ limits: { lingerMs: 10 } })
    const { socket, welcome } = await joined(server, 'ann')
    socket.terminate()
    await eventually(() => expect(server.simulation.world.law.actor('ann')).toBeUndefined())
    expect((await greet(server.url, { token: server.token, session: welcome.session })).welcome.code).toBe('expired')
  })
})

describe('a spectator', () => {
  test.each([false, true])('gets the positions in its region (MessagePack: %s)', async binary => {
    const server = await served()
    const wire = await greet(server.url, { token: server.invite({ rights: 'spectator' }) }, { binary })
    const region = { x: 5, y: 0, width: 20, height: 10 }
    await wire.ask({ type: 'watch', region, every: 2 })
    await server.operate({ command: 'step', ticks: 5 })
    await wire.ask({ type: 'watch', region: null })
    await server.operate({ command: 'step', ticks: 5 })
    await wire.sync()
    expect(wire.heard.map(({ tick }) => tick)).toEqual([0, 2, 4])

    const column = (data, Type) => Array.from(binary ? new Type(Uint8Array.from(data).buffer) : data) as number[]
    const { world } = server.simulation
    const [{ ids, x, y }] = wire.heard
    expect(column(ids, Uint32Array)).toEqual([...world.query(Sheep)].slice(1))
    for (const [index, id] of column(ids, Uint32Array).entries()) {
      expect(5 + (column(x, Uint16Array)[index] / 65535) * 20).toBeCloseTo(world.get(id, Position).x, 3)
      expect((column(y, Uint16Array)[index] / 65535) * 10).toBeCloseTo(5.5, 3)
    }
  })

  test('changes nothing by watching, as an agent changes nothing by observing', async () => {
    const hashes = [false, true].map(async watched => {
      const server = await served()
      const ann = await joined(server, 'ann')
      const spectator = await greet(server.url, { token: server.invite({ rights: 'spectator' }) })
      if (watched) await Promise.all([spectator.ask({ type: 'watch' }), ann.ask({ type: 'observe' })])
      await server.operate({ command: 'step', ticks: 3 })
      return server.simulation.hash()
    })
    expect(new Set(await Promise.all(hashes)).size).toBe(1)
  })
})

describe('rights', () => {
  test('are apart: an agent neither operates nor watches, and the others drive no agent', async () => {
    const server = await served()
    const tokens = {
      agent: server.token,
      spectator: server.invite({ rights: 'spectator' }),
      operator: server.operatorToken,
    }
    const requests = [{ type: 'join' }, { type: 'watch' }, { type: 'operate', do: { command: 'inspect' } }]
    const codes = Object.values(tokens).map(async token => {
      const wire = await greet(server.url, { token })
      return Promise.all(requests.map(async request => (await wire.request(request)).code ?? 'ok'))
    })
    expect(await Promise.all(codes)).toEqual([
      ['ok', 'forbidden', 'forbidden'],
      ['forbidden', 'ok', 'forbidden'],
      ['forbidden', 'ok', 'ok'],
    ])
  })

  test.each([
    [{ type: 'hello', version: 1 }, 'unauthorized'],
    [{ type: 'hello', version: 1, token: 'tw_guess' }, 'unauthorized'],
    [{ type: 'hello', version: 2 }, 'bad-request'],
    [{ type: 'status' }, 'bad-request'],
  ])('a first message of %j closes the connection', async (message, code) => {
    const wire = await dial((await served()).url)
    wire.send(message)
    expect([await wire.closed, wire.heard]).toMatchObject([1008, [{ type: 'error', code }]])
  })

  test('a revoked token loses its connections and its agents', async () => {
    const server = await served()
    const token = server.invite({})
    const wire = await joined({ ...server, token }, 'ann')
    await server.operate({ command: 'revoke', token })
    expect(await wire.closed).toBe(1008)
    await eventually(() => expect(server.simulation.world.law.actor('ann')).toBeUndefined())
    expect((await greet(server.url, { token })).welcome.code).toBe('unauthorized')
  })

  test('a page from elsewhere, or a name that is rebound to this machine, is turned away', async () => {
    const { url } = await served({ allowOrigins: ['http://localhost:5173/game'], allowHosts: ['Yard.test'] })
    expect(new URL(url).hostname).toBe('127.0.0.1')
    for (const headers of [{ Origin: 'http://other.test' }, { Origin: 'null' }, { Host: 'other.test' }])
      await expect(dial(url, { headers })).rejects.toThrow('403')
    for (const headers of [{ Origin: url }, { Origin: 'http://localhost:5173' }, { Host: 'yard.test:80' }])
      expect((await dial(url, { headers })).socket.readyState).toBe(1)
  })
})

describe('a run', () => {
  test('that is recorded replays with nobody connected, and holds no token', async () => {
    const store = memoryStore()
    const server = await served({ pace: 'real-time', ticksPerSecond: 500, record: { store } })
    const wires = await Promise.all(['ann', 'bob', 'cy'].map(name => joined(server, name, { takeOver: name === 'cy' })))
    await Promise.all(
      wires.map(async (wire, index) => {
        for (let n = 0; n < 10; n++) await wire.act('add', { n: n + index })
        await wire.act('go_to', { cell: { x: index, y: 0 } })
      }),
    )
    await wires[0].ask({ type: 'leave' })
    await expect(server.operate({ command: 'reset' })).rejects.toThrow('cannot be reset')
    await server.close()
    expect(await wires[1].closed).toBe(1001)
    expect(await replay(yard, store)).toMatchObject({ verified: true, hash: server.simulation.hash() })

    const tables = await Promise.all((['inputs', 'events', 'snapshots'] as const).map(table => allRows(store, table)))
    const stored = JSON.stringify([await store.info(), tables], (_key, value) =>
      value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : value,
    )
    expect(stored).toContain('go_to')
    for (const secret of [server.token, server.operatorToken, wires[0].welcome.session])
      expect(stored).not.toContain(secret)
  })

  test('that reaches its last tick says so, and can still be observed', async () => {
    const wire = await joined(await served({ ticks: 2 }), 'ann')
    expect((await wire.act('add')).status).toBe('done')
    expect(await wire.next('ended')).toMatchObject({ tick: 2 })
    await expect(wire.act('add')).rejects.toThrow('ended: the run has reached its last tick')
    expect((await wire.ask({ type: 'observe' })).result.tick).toBe(2)
  })

  test('that fails tells the host why, and the agents only that it did', async () => {
    let failure: unknown
    const server = await served({ onEnd: error => (failure = error) })
    const wire = await joined({ ...server, token: server.invite({ master: true }) }, 'ann')
    const replies = [await wire.request({ type: 'act', action: 'doom' }), await wire.request({ type: 'observe' })]
    expect(replies).toMatchObject([{ code: 'ended' }, { code: 'ended' }])
    await eventually(() => expect(String(failure)).toContain(SECRET))
    expect(JSON.stringify([replies, wire.heard])).not.toContain(SECRET)
  })

  test('can be reset to a seed, and bad parameters leave it as it was', async () => {
    const server = await served()
    const wire = await joined(server, 'ann')
    const hashes: string[] = []
    await expect(server.operate({ command: 'reset', params: { shep: 1 } })).rejects.toThrow('shep')
    expect((await wire.act('add')).status).toBe('done')
    for (const seed of [7, 8, 7]) {
      await server.operate({ command: 'reset', seed })
      expect(await wire.next('gone')).toMatchObject({ actor: 'ann', reason: 'the world was reset' })
      await wire.ask({ type: 'join', name: 'ann' })
      hashes.push(server.simulation.hash())
    }
    expect([hashes[0] === hashes[1], hashes[0] === hashes[2], server.status.tick]).toEqual([false, true, 1])
  })
})
