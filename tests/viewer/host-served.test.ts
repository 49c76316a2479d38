import { once } from 'node:events'
import { serve } from 'tickworld/node'
import { memoryStore } from 'tickworld/runs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { pack } from '../../src/runs/packing.ts'
import { handlers } from '../../src/viewer/host/handlers.ts'
import { PUSH_MS, Pusher } from '../../src/viewer/host/pusher.ts'
import { Track } from '../../src/viewer/host/track.ts'
import { caller, nested } from '../server/web.ts'
import { SECRET, served, yard } from '../server/yard.ts'
import { eventually } from '../support/waiting.ts'
import { pot } from './host-worlds.ts'
import { pageOf, viewed } from './support.ts'

const HTML = { headers: { Accept: 'text/html,*/*' } }

describe('a served world', () => {
  test("is paused, stepped, changed and restarted by the operator's pages, which hear of other commands", async () => {
    const server = await served({ pace: 'real-time', paused: true, params: { stopsAt: 99 } }, pot)
    const [page, other] = await Promise.all([1, 2].map(() => pageOf(server.url, server.operatorToken)))
    expect(page.showing).toMatchObject({ mode: 'served', can: { play: true, restart: true, seek: false, fork: false } })
    await page.ask('setParam', { name: 'heat', value: 4 })
    await page.ask('step', { ticks: 3 })
    expect([server.status.tick, server.simulation.params.heat]).toEqual([3, 4])
    expect((await page.ask('history', { track: 1 })).ticks).toEqual(expect.arrayContaining([0, 3]))
    await expect(page.ask('seek', { tick: 1 })).rejects.toThrow('serve it with --record')
    await expect(page.ask('catalogue')).rejects.toThrow('a server shows its one world')
    await server.operate({ command: 'speed', ticksPerSecond: 7 })
    const { epoch } = await other.until(({ ticksPerSecond }) => ticksPerSecond === 7)
    await expect(page.ask('restart', { params: { heat: -1 } })).rejects.toThrow('bad parameter')
    expect(page.errors.at(-1)?.faults).toEqual([['heat', expect.stringMatching(/^Too small/)]])
    await page.ask('restart', { params: { boilsAt: 1000 } })
    await page.ask('restart', { seed: 5 })
    await other.until(showing => showing.seed === 5 && showing.epoch !== epoch && showing.tick === 0)
    expect({ ...server.simulation.params }).toEqual({ heat: 4, boilsAt: 1000, stopsAt: 99 })
    await page.ask('play')
    expect(server.status.paused).toBe(false)
    await page.ask('pause')
    expect(server.status.paused).toBe(true)
  })

  test('that is recorded can be rewound by one page, while the players and other pages go on', async () => {
    const server = await served({ record: { store: memoryStore() } })
    const agent = caller(server)
    await agent.post('actions/add')
    const then = { tick: server.status.tick, hash: server.simulation.hash() }
    await agent.post('actions/add')
    const [page, other] = await Promise.all([1, 2].map(() => pageOf(server.url, server.operatorToken)))
    await page.ask('seek', { tick: then.tick })
    await page.ask('pause')
    expect((await agent.post('actions/add')).body).toMatchObject({ status: 'done', result: 3 })
    expect(await page.ask('hash')).toEqual(then)
    await other.until(({ tick }) => tick === server.status.tick)
    await expect(page.ask('restart')).rejects.toThrow('being recorded')
    await page.ask('speed', { ticksPerSecond: null })
    await page.ask('play')
    await page.until(({ can }) => can.input)
    expect(await page.ask('hash')).toEqual(await other.ask('hash'))
    expect(server.status).toMatchObject({ paused: false, ticksPerSecond: 10 })
  })

  test('is timed while it has a page, after a restart too, and let go of when the last has gone', async () => {
    const detach = vi.spyOn(Track.prototype, 'detach')
    onTestFinished(() => detach.mockRestore())
    const server = await serve(pot, { port: 0, paused: true })
    onTestFinished(() => server.close())
    const page = await pageOf(server.url, server.operatorToken)
    await page.ask('restart')
    await page.ask('step', { ticks: 2 })
    expect(Object.keys(page.showing.systems)).toEqual(['simmer'])
    page.socket.close()
    await eventually(() => expect(detach).toHaveBeenCalledOnce())
  })

  test('shows a spectator positions and nothing more, even of a failure, until its token is revoked', async () => {
    const server = await served({ seed: SECRET, record: { store: memoryStore() } })
    const token = server.invite({ rights: 'spectator' })
    const page = await pageOf(server.url, token)
    expect(page.showing).toMatchObject({ rights: 'spectator', seed: '', params: [], hasLaw: false, entities: 5 })
    expect(Object.values(page.showing.can)).not.toContain(true)
    const frame = await page.ask('frame', { selected: 4 })
    expect(Array.from(frame.marks.places.slice(3, 5), at => at.toFixed(1))).toEqual(['10.5', '5.5'])
    expect(frame).toMatchObject({ captions: [], layers: [], legend: { entities: [] } })
    expect([frame.terrain, frame.chosen, (await page.ask('setting')).places]).toEqual([undefined, undefined, []])
    for (const name of Object.keys(handlers).filter(name => name !== 'frame' && name !== 'setting'))
      await expect(page.ask(name as 'hash'), name).rejects.toMatchObject({ code: 'forbidden' })

    await caller({ ...server, token: server.invite({ master: true }) }).post('actions/doom')
    const { tracks, metrics, systems } = await page.until(({ tracks }) => tracks[0].ended)
    expect([tracks[0].ended, metrics, systems]).toEqual(['the world has failed', {}, {}])
    expect(JSON.stringify([page.states, page.errors])).not.toContain(SECRET)
    expect((await pageOf(server.url, server.operatorToken)).showing.tracks[0].error).toContain(SECRET)
    await server.operate({ command: 'revoke', token })
    expect(await page.closed).toBe(1008)
  })

  test("refuses an agent's token, and one that it does not know", async () => {
    const server = await served()
    await expect(pageOf(server.url, server.token)).rejects.toThrow('an agent knows only its observation')
    await expect(pageOf(server.url, 'not a token')).rejects.toThrow('the token is not known')
  })

  test('gives a browser the page, and any other client its text', async () => {
    const server = await serve(yard, { operatorToken: 'a&b#c=0123456789%' })
    onTestFinished(server.close)
    const { send } = caller({ url: server.url })
    expect((await send('/')).text).toContain('This is a Tickworld server')
    expect((await send('/', HTML)).text).toContain('<title>Tickworld</title>')
    expect(new URLSearchParams(new URL(server.viewer).hash.slice(1)).get('token')).toBe(server.operatorToken)
  })
})

describe.each([
  ['view', async (limits = {}) => (await viewed(pot, {}, { limits })).viewer],
  ['serve', (limits = {}) => served({ limits }, pot).then(({ url, operatorToken }) => ({ url, token: operatorToken }))],
])('the door of %s', (_, start) => {
  test('serves the files of the page under a strict policy, and no others', async () => {
    const { send } = caller({ url: (await start()).url })
    const { headers } = await send('/', HTML)
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    )
    expect(headers['content-security-policy']).not.toContain('unsafe')
    expect((await send('/viewer.js')).headers['content-type']).toContain('text/javascript')
    for (const path of [
      '/../src/cli/main.js',
      '/..%2Fsrc%2Fcli%2Fmain.js',
      '/%2e%2e%5csrc%5ccli%5cmain.js',
      '/a%00.js',
    ])
      expect((await send(path)).status, path).toBe(404)
    expect((await send('/viewer.js', { headers: { Host: 'elsewhere.test' } })).status).toBe(403)
  })

  test('turns away another site, a foreign host and a wrong token', async () => {
    const { url, token } = await start()
    await expect(pageOf(url, token, { origin: 'http://elsewhere.test' })).rejects.toThrow('403')
    await expect(pageOf(url, token, { headers: { Host: 'elsewhere.test' } })).rejects.toThrow('403')
    await expect(pageOf(url, `${token}x`)).rejects.toThrow('the token is not known')
    expect((await pageOf(url, token, { origin: url })).showing.world).toBe('pot')
  })

  test('survives malformed, oversized and too many messages', async () => {
    const { url, token } = await start({ messageBytes: 2000, requestsPerSecond: 20 })
    const page = await pageOf(url, token)
    await expect(page.ask('constructor' as 'hash')).rejects.toThrow('there is no question')
    await expect(page.ask('seek', { tick: -1 })).rejects.toMatchObject({ code: 'bad-request' })
    await expect(page.ask('speed', { ticksPerSecond: Number.NaN })).rejects.toMatchObject({ code: 'bad-request' })
    const messages = [Buffer.from([0xdd, 255, 255, 255, 255]), '{', 'null', nested(40), pack([1]), Buffer.alloc(2001)]
    for (const message of messages) {
      const other = await pageOf(url, token)
      other.socket.send(message)
      expect([1008, 1009]).toContain(await other.closed)
    }
    expect(await page.ask('hash')).toMatchObject({ tick: 0 })
    await Promise.allSettled(Array.from({ length: 500 }, () => page.ask('hash')))
    expect(page.errors.map(({ code }) => code)).toContain('too-many')
  })
})

test('a socket that never says hello is dropped', async () => {
  const { url } = await served({ limits: { helloMs: 1 } })
  const socket = new WebSocket(`${url.replace('http', 'ws')}/view`).on('error', () => {})
  expect(await new Promise(resolve => socket.on('close', resolve))).toBe(1006)
})

test('a page that asks and never reads is dropped', async () => {
  const server = await served({ params: { sheep: 1900 }, limits: { sendQueueBytes: 1000 } })
  const { socket, closed } = await pageOf(server.url, server.operatorToken)
  socket.pause()
  const asking = setInterval(() => socket.send(pack({ type: 'ask', id: 1, name: 'frame', input: {} })), 1)
  onTestFinished(() => clearInterval(asking))
  await Promise.race([closed, once(socket, 'error')])
  expect(socket.readyState).not.toBe(socket.OPEN)
})

test('the state is pushed 30 times a second at most, and never to a page that is behind', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => void vi.useRealTimers())
  let [changes, sent, isBehind] = [0, 0, false]
  const state = () => ({ loading: String(changes) })
  const pusher = new Pusher({ state, isBehind: () => isBehind, send: () => sent++, report: expect.unreachable })
  const second = () => {
    for (sent = 0; ++changes % 1000 > 0; vi.advanceTimersByTime(1)) pusher.stir()
    return sent
  }
  expect(second()).toBe(Math.ceil(1000 / PUSH_MS))
  isBehind = true
  expect(second()).toBe(0)
  isBehind = false
  vi.advanceTimersByTime(1000)
  expect(sent).toBe(1)
})
