import { createSimulation, defineWorld, event, eventBatch, resource, system } from 'tickworld'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import type { RunStore } from '../../src/runs/store.ts'
import type { Viewing } from '../../src/viewer/host/handler.ts'
import { readerOf } from '../../src/viewer/host/ledger/chronicle.ts'
import { FeedQuery, feedOf } from '../../src/viewer/host/ledger/feed.ts'
import { wordsOf } from '../../src/viewer/host/ledger/words.ts'
import workshop from '../../worlds/workshop/index.ts'
import { type pageOf, viewed, viewOf } from './support.ts'

type Page = Awaited<ReturnType<typeof pageOf>>

const params = { breakdownRate: 0.05, approvalAbove: 0 }

async function untilHold(page: Page) {
  for (;;) {
    const [hold] = (await page.ask('law')).holds
    if (hold) return hold
    await page.ask('step', { ticks: 1 })
  }
}

async function decide(page: Page, hold: string, actor: string, approve = true) {
  const reason = approve ? undefined : 'too dear'
  return (await Promise.all([page.ask('decide', { hold, actor, approve, reason }), page.ask('step', { ticks: 1 })]))[0]
}

async function everyLine(page: Page, query: z.input<typeof FeedQuery>) {
  let feed = await page.ask('events', query)
  const lines = [...feed.lines]
  while (feed.older) {
    feed = await page.ask('events', { ...query, before: feed.older })
    lines.push(...feed.lines)
  }
  return lines
}

describe('the feed', () => {
  test('has pages that together are the events up to the tick on show, and reading changes nothing', async () => {
    const page = await viewed(workshop, { options: { params } })
    const plain = await createSimulation(workshop, { params })
    const events = [...plain.events]
    plain.onTick(report => events.push(...report.events))
    for (const ticks of [60, 60]) {
      plain.step(ticks)
      await page.ask('step', { ticks })
      await page.ask('why', (await page.ask('events')).lines[0].id)
      await page.ask('law')
    }
    expect((await page.ask('hash')).hash).toBe(plain.hash())

    await page.ask('seek', { tick: 90 })
    const past = events.filter(({ id }) => id.tick <= 90).reverse()
    const expectLines = async (query, keep) => {
      const expected = past.filter(({ type, data }) => keep(data, type)).map(({ id }) => id)
      expect(expected.length).toBeGreaterThan(0)
      expect((await everyLine(page, { ...query, limit: 17 })).map(({ id }) => id)).toEqual(expected)
      return expected.length
    }
    const { machine } = Object(past.find(({ type }) => type === 'breakdown')?.data)
    await expectLines({}, () => true)
    await expectLines(
      { type: 'breakdown', text: machine.toUpperCase() },
      (data, type) => type === 'breakdown' && data.machine === machine,
    )
    await expectLines({ actor: 'mechanic-1' }, ({ actor, to }) => [actor, to].flat().includes('mechanic-1'))
    const held = await expectLines({ verdict: 'hold' }, ({ outcome }) => outcome?.status === 'held')
    expect((await page.ask('law')).policies.find(({ name }) => name === 'costly-part')?.verdicts).toBe(held)
    expect((await page.ask('events', { type: 'no such type' })).lines).toEqual([])
  })

  test('reads each event once for its index, and then little more than it shows', async () => {
    const events = Array.from({ length: 60_000 }, (_, index) => ({
      id: { tick: Math.floor(index / 10), sequence: index % 10 },
      type: index === 3 ? 'rare' : 'common',
      data: {},
      source: 'system',
      causes: [],
    }))
    const whole = readerOf(events, 6000)
    let read = 0
    const store = {
      info: () => whole.info(),
      async *read(table, filter) {
        for await (const page of whole.read(table, filter)) {
          read += page.length
          yield page
        }
      },
    } as RunStore
    const simulation = { tick: 5000 }
    const viewing = { world: {}, simulation, store: async () => store } as Viewing
    const cost = async query => {
      read = 0
      const { lines } = await feedOf(viewing, FeedQuery.parse(query))
      return [lines.length, read]
    }
    expect(await cost({})).toEqual([40, 50_010 + 50])
    simulation.tick = 5010
    expect(await cost({ type: 'rare' })).toEqual([1, 100 + 10])
    expect(await cost({ text: 'never said' })).toEqual([0, 5010])
  })

  test('counts a crowd’s batch, and finds one of the crowd in it', async () => {
    const Woke = eventBatch('woke', { entity: 'handle' })
    const wake = system(
      'wake',
      world => void world.emit(Woke, { entity: world.handles(world.query().slice(world.tick)) }),
    )
    const setup = world => Array.from({ length: 1201 }, () => world.spawn())
    const page = await viewed(defineWorld({ name: 'dawn', setup, systems: [wake] }))
    await page.ask('step', { ticks: 2 })
    const entity = (await page.ask('entities')).rows[1].handle
    expect((await page.ask('events', { entity })).lines).toMatchObject([{ tick: 1, text: 'woke: 1,200' }])
  })

  test('puts into words an event of a built-in name and any shape or length', () => {
    const words = (type, data) => wordsOf({ id: { tick: 0, sequence: 0 }, type, data, source: 'input', causes: [] })
    expect(words('message', { actor: 'a', to: [], text: 'Hi', spoken: true })).toBe('said “Hi”')
    expect(words('message', 7)).toBe('message (7)')
    expect(words('left', { shoe: null })).toBe('left (shoe: none)')
    expect(words('ended', { actor: 'a', action: 'go', status: 'constructor' })).toBe('had go constructor')
    expect(words('message', { actor: 'a', to: ['b'], text: 'x'.repeat(1e6) }).length).toBeLessThan(500)
  })

  test('stops following a chain that is as long as the run, and says so', async () => {
    const Link = event('link', z.object({}))
    const Last = resource('Last', { ids: [] })
    const chain = system('chain', world => {
      const last = world.resource(Last)
      last.ids = [world.emit(Link, {}, ...last.ids)]
    })
    const page = await viewed(defineWorld({ name: 'chain', systems: [chain] }))
    await page.ask('step', { ticks: 200 })
    const { causes, effects, hasEarlier, searchedTo } = await page.ask('why', { tick: 100, sequence: 0 })
    expect([causes[0].tick, causes.length, hasEarlier, effects.length, searchedTo]).toEqual([70, 30, true, 30, 130])
    expect(await page.ask('why', { tick: 1, sequence: 0 })).toMatchObject({ causes: [], hasEarlier: false })
    await expect(page.ask('why', { tick: 1, sequence: 9 })).rejects.toThrow('has no event 1:9')
  })
})

describe('the law', () => {
  test('lets only a decider approve a hold, which then has a cause and an effect', async () => {
    const page = await viewed(workshop, { options: { params } })
    const { id, actor, deciders, event } = await untilHold(page)
    expect([actor, deciders]).toEqual(['mechanic-1', ['foreman']])
    for (const name of [actor, 'apprentice-1'])
      expect(await decide(page, id, name)).toMatchObject({ status: 'refused', step: 'permission' })
    expect(await decide(page, id, 'foreman')).toMatchObject({ status: 'done', result: { status: 'done' } })
    const { holds, shared } = await page.ask('law')
    expect(holds).toEqual([])
    expect(shared[0].used).toBeGreaterThan(0)

    const { causes, effects, event: line } = await page.ask('why', event)
    expect(line).toMatchObject({ actor, verdicts: [{ policy: 'costly-part', effect: 'hold' }] })
    expect(causes.map(({ type }) => type)).toContain('behaviour.requested')
    expect(effects.map(({ text }) => text)).toContainEqual(expect.stringMatching(/^did buy_part/))

    await page.ask('seek', { tick: event.tick })
    expect((await page.ask('law')).holds).toMatchObject([{ id }])
    await expect(page.ask('decide', { hold: id, actor: 'foreman', approve: true })).rejects.toThrow('the past')
  })

  test('denies a hold with a reason in a served world that is not recorded', async () => {
    const server = await viewOf('serve workshop --paused --set breakdownRate=0.05 --set approvalAbove=0')
    const page = await server.connect()
    const { id, event } = await untilHold(page)
    expect(await decide(page, id, 'foreman', false)).toMatchObject({ result: { status: 'rejected' } })
    const { effects } = await page.ask('why', event)
    expect(effects.map(({ text }) => text)).toContain('had buy_part rejected: foreman rejected it: too dear')
  })
})

test.each([
  [0.5, ['08:00:01', '08:00:01', '08:00:00']],
  [600, ['08:30', '08:20', '08:10']],
  [86_400, ['2023-02-16', '2023-02-15', '2023-02-14']],
])('where a tick lasts %d seconds, events are told at %j', async (secondsPerTick, times) => {
  const Chimed = event('chimed', z.null())
  const systems = [system('chime', world => void world.emit(Chimed, null))]
  const page = await viewed(
    defineWorld({ name: 'bell', clock: { start: '2023-02-13T08:00', secondsPerTick }, systems }),
  )
  await page.ask('step', { ticks: 3 })
  expect((await page.ask('events')).lines.map(({ time }) => time)).toEqual(times)
})
