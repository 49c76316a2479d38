import seedrandom from 'seedrandom'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { eventually } from '../support/waiting.ts'
import { greet, joined } from './wire.ts'
import { served, yard } from './yard.ts'

const NAMES = ['cy', 'ann', 'bob']
const NEVER_MS = 600_000
const pause = (ms: number) => new Promise(resolve => setTimeout(resolve, ms))

async function gathered(deadlineMs = NEVER_MS) {
  const server = await served({ pace: 'lockstep', players: NAMES.length, deadlineMs })
  return { server, wires: await Promise.all(NAMES.map(name => joined(server, name))) }
}

test("the pace is the one asked for, or the world's own, or the one that suits its space", async () => {
  const paces = [
    await served({ pace: 'on-demand' }, { ...yard, pace: 'lockstep' }),
    await served({ pace: undefined }, { ...yard, pace: 'lockstep' }),
    await served({ pace: undefined }),
    await served({ pace: undefined }, { name: 'void' }),
  ].map(({ status }) => status.pace)
  expect(paces).toEqual(['on-demand', 'lockstep', 'real-time', 'on-demand'])
})

describe('on demand', () => {
  test('a tick runs for each call, and none for looking', async () => {
    const server = await served()
    const wire = await joined(server, 'ann')
    for (let n = 0; n < 5; n++) await wire.ask({ type: 'observe' })
    expect(server.status.tick).toBe(1)
    expect((await wire.act('add')).id.tick).toBe(2)
    expect((await wire.act('wait', { ticks: 10 }, { wait: true })).ending.status).toBe('done')
    await wire.sync()
    expect(server.status.tick).toBe(12)
  })

  test('a wait for an ending gives up at its limit', async () => {
    const server = await served({ limits: { waitTicks: 4 } })
    const outcome = await (await joined(server, 'ann')).act('wait', { ticks: 100 }, { wait: true })
    expect([outcome.status, outcome.ending, server.status.tick]).toEqual(['started', undefined, 6])
  })
})

describe('in lockstep', () => {
  test('a tick waits for every agent, and applies their actions by name', async () => {
    const { server, wires } = await gathered()
    expect(server.status.tick).toBe(1)
    const early = wires.slice(0, 2).map(wire => wire.act('add'))
    for (let n = 0; n < 5; n++) await Promise.all(wires.map(wire => wire.sync()))
    expect(server.status.tick).toBe(1)
    const outcomes = await Promise.all([...early, wires[2].act('add')])
    expect(outcomes.map(({ id, result }) => [id.tick, result])).toEqual([
      [2, 3],
      [2, 1],
      [2, 2],
    ])
  })

  test('latency cannot change the result, even for an agent that sends ahead', async () => {
    const play = async (seed: number) => {
      const random = seedrandom(String(seed))
      const server = await served({ pace: 'lockstep', players: NAMES.length, deadlineMs: NEVER_MS })
      const agents = NAMES.map(async (name, index) => {
        await pause(random() * 10)
        const wire = await joined(server, name)
        const sent: unknown[] = []
        for (let n = 0; n < 12; n++) {
          await pause(random() * 4)
          sent.push(n % 4 === 3 ? wire.act('move', { direction: 'east' }) : wire.act('add', { n: n * 3 + index }))
          if (random() < 0.5) await sent[n]
        }
        await Promise.all(sent)
      })
      await Promise.all(agents)
      return [server.status.tick, server.simulation.hash()]
    }
    const [first, ...others] = await Promise.all([1, 2, 3, 4].map(play))
    expect(first[0]).toBe(13)
    for (const other of others) expect(other).toEqual(first)
  })

  test('a slow agent misses the deadline, and its action goes into a later tick', async () => {
    const { wires } = await gathered(20)
    expect((await wires[0].act('add')).id.tick).toBe(2)
    expect((await wires[1].act('add')).id.tick).toBe(3)
  })

  test('an agent that has missed three deadlines is waited for no more, until it acts again', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
    onTestFinished(() => void vi.useRealTimers())
    const server = await served({ pace: 'lockstep', players: 2, deadlineMs: 1000 })
    const [ann, bob] = await Promise.all(['ann', 'bob'].map(name => joined(server, name)))
    const waitsForBob = async () => {
      const { tick } = server.status
      const outcome = ann.act('add')
      for (let n = 0; n < 5; n++) await ann.sync()
      const waiting = server.status.tick === tick
      vi.advanceTimersByTime(1000)
      await outcome
      return waiting
    }
    const waits: boolean[] = []
    for (let n = 0; n < 4; n++) waits.push(await waitsForBob())
    const back = bob.act('add')
    await bob.sync()
    await Promise.all([back, ann.act('add')])
    expect([...waits, await waitsForBob()]).toEqual([true, true, true, false, true])
    vi.useRealTimers()
  })

  test('a pass, a wait for an ending and leaving each let the others go on', async () => {
    const { wires } = await gathered()
    const waited = wires[1].act('wait', { ticks: 3 }, { wait: true })
    const passed = wires[2].ask({ type: 'turn', acts: [{}] })
    await wires[0].act('add')
    expect(await passed).toEqual({ tick: 2, outcomes: [null] })
    wires[2].socket.close()
    await wires[0].act('add')
    expect((await wires[0].act('add')).id.tick).toBe(4)
    expect((await waited).ending.status).toBe('done')
  })
})

describe('in real time', () => {
  test('ticks run with nobody there, and never faster than the speed', async () => {
    const began = performance.now()
    const server = await served({ pace: 'real-time', ticksPerSecond: 100 })
    await eventually(() => expect(server.status.tick).toBeGreaterThan(10))
    expect(server.status.tick).toBeLessThanOrEqual(2 + (performance.now() - began) / 10)
  })

  test('the operator pauses, steps, resumes and changes the speed', async () => {
    const server = await served({ pace: 'real-time', ticksPerSecond: 0.001, paused: true })
    const operator = await greet(server.url, { token: server.operatorToken, ticks: true })
    const command = (command: string, rest = {}) => operator.ask({ type: 'operate', do: { command, ...rest } })
    expect(await command('step', { ticks: 3 })).toMatchObject({ tick: 3, paused: true })
    expect(operator.heard.map(({ tick }) => tick)).toEqual([1, 2, 3])
    await command('resume')
    await command('speed', { ticksPerSecond: 1000 })
    await operator.take(({ tick }) => tick === 30)
    const { tick } = await command('pause')
    await pause(20)
    expect(await command('inspect')).toMatchObject({ tick, hash: server.simulation.hash(), metrics: { count: 0 } })
  })

  test('a world that cannot keep up still answers between its ticks', async () => {
    const wire = await joined(await served({ pace: 'real-time', ticksPerSecond: 1e9 }), 'ann')
    expect((await wire.act('add')).result).toBe(1)
  })
})

test('a reset is not the end of what is served, and starts nothing once the server is closed', async () => {
  const ends: unknown[] = []
  const server = await served({ ticks: 2, onEnd: () => ends.push(server.status.tick) })
  await server.operate({ command: 'reset' })
  await server.operate({ command: 'step', ticks: 2 })
  await server.close()
  expect(ends).toEqual([2])
  await expect(server.operate({ command: 'reset' })).rejects.toThrow('the server has shut down')
})
