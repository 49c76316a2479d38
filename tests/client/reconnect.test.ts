import alea from 'seedrandom/lib/alea.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventually } from '../support/waiting.ts'
import { all, desk, Notes, next, proxyTo, served, yard } from './support.ts'

test.each([
  ['on-demand', 'msgpack', 1],
  ['real-time', 'json', 2],
  ['lockstep', 'msgpack', 3],
] as const)(
  '%s in %s, cut at points of seed %i, no action or message is lost or doubled',
  async (pace, format, seed) => {
    const { server, client } = await served(desk, { pace, ticksPerSecond: 500 })
    const proxy = await proxyTo(server.url)
    const connected = await client({ url: proxy.url, format })
    const breaks = all(connected, 'disconnected')
    const news = all(connected, 'news')
    const random = alea(String(seed))
    // Some cuts fall in the handshake, and a few connections last long enough for the largest answer.
    proxy.allowance = () => Math.ceil(150 * 250 ** (((random.int32() >>> 0) / 2 ** 32) ** 0.5))
    proxy.cut()

    const names = ['ann', 'bob', 'cy']
    const agents = await Promise.all(names.map(name => connected.join({ name })))
    const counts = Array.from({ length: 40 }, (_, n) => n)
    const results: unknown[] = []
    for (let first = 0; first < counts.length; first += 4) {
      const sent = agents.flatMap((agent, at) =>
        counts.slice(first, first + 4).map(what => ({
          note: agent.act('note', { what }),
          send: what % 4 === 0 && agent.act('send', { to: names[(at + 1) % 3], text: String(what) }),
        })),
      )
      for (const { note, send } of sent) {
        results.push(((await note) as { result: number }).result)
        await send
      }
    }

    const notes = server.simulation.world.resource(Notes).all
    expect(results.toSorted((a, b) => Number(a) - Number(b))).toEqual(Array.from({ length: 120 }, (_, n) => n + 1))
    for (const name of names) {
      expect(notes.filter(note => note.startsWith(name))).toEqual(counts.map(what => `${name} ${what}`))
      const heard = () =>
        news.filter(({ actor }) => actor === name).flatMap(({ messages }) => messages.map(({ text }) => +text))
      await eventually(() => expect(heard()).toEqual(counts.filter(what => what % 4 === 0)))
    }
    expect(server.simulation.world.law.actors()).toHaveLength(3)
    expect(breaks.length).toBeGreaterThan(3)
  },
)

test('a connection that falls silent is replaced, and what it swallowed is made good', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const { server, client } = await served(desk)
  const proxy = await proxyTo(server.url)
  const cy = await (await client()).join({ name: 'cy' })
  const connected = await client({ url: proxy.url })
  const [ann, bob] = await Promise.all(['ann', 'bob'].map(name => connected.join({ name })))
  const [news, broke] = [all(connected, 'news'), next(connected, 'disconnected')]
  proxy.deafen()
  proxy.down = true
  const noting = ann.act('note', { what: 1 })
  await eventually(() => expect(server.simulation.world.resource(Notes).all).toHaveLength(1))
  await cy.act('send', { to: 'ann', text: 'lost' })
  await server.operate({ command: 'input', input: { type: 'role', actor: 'ann', role: 'guest' } })
  await server.operate({ command: 'input', input: { type: 'leave', actor: 'bob' } })
  vi.advanceTimersByTime(30_000)
  expect((await broke).reason).toBe('no answer came in 20000 ms')
  await cy.act('send', { to: 'ann', text: 'later' })
  proxy.down = false
  expect(await noting).toMatchObject({ status: 'done', result: 1 })
  await eventually(() =>
    expect(news.flatMap(({ messages }) => messages.map(({ text }) => text))).toEqual(['lost', 'later']),
  )
  expect([ann.role, bob.gone]).toEqual(['guest', 'it is no longer in the world'])
})

test('a spectator goes on watching after a break, and hears of an end that it missed', async () => {
  const { server, client } = await served(yard, { pace: 'on-demand', ticks: 2 })
  const proxy = await proxyTo(server.url)
  const spectator = await client({ url: proxy.url, token: server.invite({ rights: 'spectator' }) })
  await spectator.watch()
  proxy.cut()
  await next(spectator, 'reconnected')
  const [frame, ended] = [next(spectator, 'frame'), next(spectator, 'ended')]
  await server.operate({ command: 'step' })
  expect((await frame).tick).toBe(1)
  proxy.deafen()
  await server.operate({ command: 'step' })
  proxy.cut()
  expect((await ended).tick).toBe(2)
})

test('a session that expires rejects what waits, with the reason', async () => {
  const { server, client } = await served(desk, { limits: { lingerMs: 0 } })
  const proxy = await proxyTo(server.url)
  const ann = await (await client({ url: proxy.url })).join()
  proxy.down = true
  proxy.cut()
  const waiting = [ann.act('note', { what: 1 }), ann.play()].map(promise => promise.catch(error => error))
  await eventually(() => expect(server.simulation.world.law.actors()).toEqual([]))
  proxy.down = false
  expect(await Promise.all(waiting)).toMatchObject([{ code: 'expired' }, { code: 'expired' }])
  expect(ann.gone).toContain('the session expired')
})

test.each([0, 400])('with reconnectMs %i it backs off, and then gives up', async reconnectMs => {
  const { server, client } = await served(desk)
  const proxy = await proxyTo(server.url)
  const connected = await client({ url: proxy.url, reconnectMs })
  proxy.down = true
  proxy.cut()
  await expect(connected.join()).rejects.toMatchObject({
    code: 'unreachable',
    message: expect.stringContaining('gave up'),
  })
  const retries = proxy.connections - 1
  expect(retries).toBeGreaterThanOrEqual(reconnectMs && 1)
  expect(retries).toBeLessThanOrEqual(reconnectMs && 8)
})
