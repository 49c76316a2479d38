import { defineWorld, law } from 'tickworld'
import { behaviours, builtInActions, machine } from 'tickworld/systems'
import { chat, workshop } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { eventually } from '../support/waiting.ts'
import { all, desk, proxyTo, served } from './support.ts'

const NO_CREW = { machinists: 0, apprentices: 0, mechanics: 0, breakdownRate: 0.01 }
const TRADES = ['machinist', 'apprentice', 'mechanic']

test.each(['real-time', 'on-demand', 'lockstep'] as const)('%s, joiners finish jobs and mend machines', async pace => {
  const { server, client } = await served(workshop, { pace, ticksPerSecond: 500, params: NO_CREW })
  const connected = await client()
  const crew = await Promise.all(TRADES.map(trade => connected.join({ name: trade, profile: { trade } })))
  const stop = new AbortController()
  const playing = crew.map(agent => agent.play({ signal: stop.signal }))
  const stats = (name: string) => server.simulation.world.law.status(name).stats
  await eventually(() => {
    expect(Math.min(stats('machinist').jobs, stats('apprentice').jobs, stats('mechanic').repairs)).toBeGreaterThan(0)
  })
  stop.abort()
  expect(await Promise.all(playing)).toEqual(Array(3).fill('it was stopped'))
})

async function lockstepRun(world: typeof chat | typeof workshop, seed: number, cut: boolean) {
  const params = world === chat ? { users: 0 } : NO_CREW
  const { server, client } = await served(world, { pace: 'lockstep', players: 3, ticks: 100, params })
  const proxy = await proxyTo(server.url)
  const clients = await Promise.all(TRADES.map(() => client({ url: proxy.url, format: cut ? 'json' : 'msgpack' })))
  if (cut) clients[0].on('tick', ({ tick }) => tick % 40 === 0 && proxy.cut())
  const reasons = (cut ? TRADES.toReversed() : TRADES).map(async (trade, at) =>
    (await clients[at].join({ name: trade, profile: { trade } })).play({ seed }),
  )
  expect(await Promise.all(reasons)).toEqual(Array(3).fill('the run has reached its last tick'))
  return { hash: server.simulation.hash(), ...server.simulation.metrics() } as Record<string, unknown>
}

test.each([
  ['chat', chat, 'relayed'],
  ['workshop', workshop, 'finished'],
] as const)('in lockstep a seed fixes a run of %s, whatever befalls the connections', async (_, world, work) => {
  const run = await lockstepRun(world, 1, false)
  expect(run[work]).toBeGreaterThan(1)
  expect(await lockstepRun(world, 1, true)).toEqual(run)
  expect((await lockstepRun(world, 2, false)).hash).not.toBe(run.hash)
})

test('a joiner who hosts the chat relays and mutes, and one who is muted stops posting until it is a user again', async () => {
  const { server, client } = await served(chat, { ticksPerSecond: 500, params: { users: 0 } })
  const host = await (await client({ token: server.invite({ name: 'host' }) })).join()
  const connected = await client()
  const [ann, bob] = await Promise.all(['ann', 'bob'].map(name => connected.join({ name })))
  const news = all(connected, 'news')
  const states: string[] = []
  const refusals: unknown[] = []
  void host.play({ idleMs: 0 })
  void ann.play({
    onState: ({ state }) => states.push(state),
    onAction: ({ outcome }) => outcome.status === 'refused' && refusals.push(outcome),
  })
  await eventually(() =>
    expect(news.some(({ actor, messages }) => actor === bob.name && messages[0]?.from === 'ann')).toBe(true),
  )
  await ann.act('post', { text: 'Buy now!' })
  await eventually(() => expect([ann.role, ann.behaviour]).toEqual(['listener', undefined]))
  const posted = () => server.simulation.world.law.status('ann').stats.posted
  const before = posted()
  await server.operate({ command: 'step', ticks: 50 })
  expect(posted()).toBe(before)
  expect(refusals.length).toBeLessThan(2)
  await server.operate({ command: 'input', input: { type: 'role', actor: 'ann', role: 'user' } })
  await eventually(() => expect(posted()).toBeGreaterThan(before))
  expect(states.filter(state => state === 'arriving')).toHaveLength(2)
})

test('a delay counts from the tick in which the action before it was done', async () => {
  const rules = { actions: builtInActions(['observe', 'send']), roles: { caller: {} } }
  const states = {
    first: { action: 'send', input: { to: 'bob', text: 'one' }, done: 'second' },
    second: { action: 'send', input: { to: 'bob', text: 'two' }, done: 'resting' },
    resting: { transitions: [{ delay: 5, to: 'over' }] },
    over: {},
  }
  const caller = machine({ start: 'first', states }, rules)
  const world = defineWorld({
    name: 'calls',
    law: law(rules),
    systems: [behaviours({ caller })],
    setup: world => void world.law.admit({ name: 'bob', scripted: false }),
  })
  const { client } = await served(world, { pace: 'lockstep', ticks: 10 })
  const entered: Record<string, number> = {}
  await (await (await client()).join()).play({
    onState: ({ state, tick }) => void Object.assign(entered, { [state]: tick }),
  })
  expect(entered).toEqual({ first: 1, second: 2, resting: 3, over: 8 })
})

test('on demand an idle agent leaves the clock alone, and playing ends when it leaves', async () => {
  const { server, client } = await served(desk)
  const connected = await client()
  const ann = await connected.join()
  const playing = ann.play({ idleMs: 1e9 })
  await expect(ann.play()).rejects.toThrow('already playing')
  for (let n = 0; n < 20; n++) await connected.refresh()
  expect(server.status.tick).toBe(1)
  await ann.leave()
  expect(await playing).toBe('it has left')
})

test('a world that cannot be observed cannot be played', async () => {
  const { client } = await served(defineWorld({ name: 'dark', law: law({ actions: builtInActions(['wait']) }) }))
  await expect((await (await client()).join({ name: 'ann' })).play()).rejects.toThrow('ann cannot observe')
})
