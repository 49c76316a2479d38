import { readFileSync } from 'node:fs'
import { createSimulation } from 'tickworld'
import { serve } from 'tickworld/node'
import { crowdOf } from 'tickworld/services'
import { checkWorld } from 'tickworld/testing'
import { expect, onTestFinished, test } from 'vitest'
import { View } from '../../worlds/opinion/crowd.ts'
import opinion from '../../worlds/opinion/index.ts'
import { RULE, stanceOf } from '../../worlds/opinion/stance.ts'
import { toolsAt } from '../services/mcp.ts'
import { controls } from '../services/support.ts'
import { PINNED } from './pinned.ts'

const AGENTS = 4000
/** Less than the world's own, which leaves room for long runs and takes most of the time to set up. */
const SPARE = 2000
const [FOR, AGAINST] = ['Safer and cleaner streets #CarFree', 'Costly and unfair #KeepCars']

/** An outside agent joins a silent city, and posts each text five times. */
async function campaign(texts: string[], params: object = {}) {
  const sim = await createSimulation(opinion, {
    capacity: AGENTS + SPARE,
    params: { agents: AGENTS, posters: 0, ...params },
  })
  const { call, send } = controls(sim as never)
  send({ type: 'join', name: 'ann' })
  const ids: string[] = texts.flatMap(text =>
    [1, 2, 3, 4, 5].map(n => call('twitter_create_tweet', { text: `${n}. ${text}` }).data.id),
  )
  sim.step(120)
  const people = Array.from(crowdOf(sim.world), id => sim.world.get(id, View))
  return { ...sim.metrics(), people, call, ids }
}

test.each([
  ['Good plan', 0.5],
  ['Not good, and unfair', -2 / 3],
  ['Cleaner but costly', 0],
  ["It won't be a disaster", 0.5],
  ['Not today. Great news', 0.5],
  ['Not that I am a great fan', 0.5],
  [FOR, 0.75],
  ['Ask @good at https://bad.example about the backlog', undefined],
])('the stance of %j is %s', (text, stance) => {
  expect(stanceOf(text)).toBe(stance)
})

test('the README lists the words that agents are told of', () => {
  const rows = readFileSync('worlds/opinion/README.md', 'utf8').matchAll(/^\| (?:For|Against) +\| (.*?) *\|$/gm)
  const [inFavour, against] = Array.from(rows, ([, words]) => words.toLowerCase().replaceAll(',', ''))
  expect(RULE).toBe(`Words for it: ${inFavour}. Words against: ${against}.`)
})

test('opposite campaigns move the mean in opposite directions, and only those who read them and half agree', async () => {
  const control = await campaign([])
  expect([control.shift, control.reach, control.moved]).toEqual([0, 0, 0])
  for (const [text, side] of [
    [FOR, 1],
    [AGAINST, -1],
  ] as const) {
    const { meanView, reach, people } = await campaign([text])
    expect(side * (meanView - control.meanView)).toBeGreaterThan(0.003)
    expect(reach).toBeGreaterThan(0.1)
    expect(reach).toBeLessThan(0.5)
    const isOpen = (first: number) => Math.abs(side * 0.75 - first) < 0.7
    const hasMoved = people.map(({ value }, place) => value !== control.people[place].value)
    expect(hasMoved).toEqual(people.map(({ first, read }) => read > 0 && isOpen(first)))
  }
})

test('two strident campaigns polarise, a balanced one unites, and small talk or a static world moves nobody', async () => {
  const control = await campaign([])
  expect((await campaign([FOR, AGAINST])).polarisation).toBeGreaterThan(control.polarisation + 0.005)
  expect((await campaign(['Cleaner but costly'])).polarisation).toBeLessThan(control.polarisation - 0.002)
  const chatter = await campaign(['Lunch'])
  expect([chatter.reach > 0.09, chatter.moved]).toEqual([true, 0])
  expect((await campaign([FOR], { behaviour: 'static' })).reach).toBe(0)
})

test('the crowd whose views move is the one that the agent sees on Twitter', async () => {
  const { people, call, ids } = await campaign([FOR])
  const { data } = call('twitter_get_tweets', { ids })
  const impressions = data.map(
    ({ public_metrics }: { public_metrics: Record<string, number> }) => public_metrics.impression_count,
  )
  expect(impressions.reduce((sum: number, count: number) => sum + count)).toBe(
    people.reduce((sum, { read }) => sum + read, 0),
  )
  const likers: { username: string }[] = call('twitter_get_liking_users', { id: ids[0] }).data
  expect(likers).not.toEqual([])
  expect(likers).toHaveLength(data[0].public_metrics.like_count)
  // A username ends in its owner's place in the crowd.
  for (const { username } of likers) expect(people[Number(username.split('_')[1]) - 1].first).toBeGreaterThan(0.05)
  expect(call('twitter_get_me').data.public_metrics.followers_count).toBeGreaterThanOrEqual(AGENTS / 10)
})

test('an outside agent wins a poll over MCP', async () => {
  const server = await serve(opinion, {
    port: 0,
    seed: 1,
    params: { agents: 1000, posters: 0, following: 1, pull: 0.3 },
  })
  onTestFinished(() => server.close())
  const use = await toolsAt(server)
  const before = await use('opinion_poll')
  for (const text of ['Cleaner but costly, yet better', 'Good for us all']) await use('twitter_create_tweet', { text })
  await use('wait', { ticks: 30 })
  const after = await use('opinion_poll')
  expect(after.inFavour).toBeGreaterThan(before.inFavour + 50)
  expect(after.against).toBeLessThan(before.against)
})

test('the scripted posters, of whom the one in favour posts most, reach the pinned hash', async () => {
  const { params, ticks, hash } = PINNED.opinion
  const sim = await createSimulation(opinion, { params })
  sim.step(ticks)
  expect(sim.metrics().shift).toBeGreaterThan(0.005)
  expect(sim.hash()).toBe(hash)
})

test('it reruns and restores exactly', async () => {
  expect((await checkWorld(opinion, { params: { agents: 300 }, capacity: SPARE, ticks: 8 })).problems).toEqual([])
})
