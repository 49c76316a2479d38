import type { Outcome } from 'tickworld'
import { Behaviour, type Machine, type MachineProgress, takeTurn } from 'tickworld/systems'
import { describe, expect, test } from 'vitest'
import { note, stage } from './support.ts'

const hand = (states: Machine['states'], rest: Partial<Machine> = {}) => ({
  hand: { start: Object.keys(states)[0], states, ...rest },
})
const wait = (ticks: number) => ({ action: 'wait', input: { ticks } })
const tell = (text: string) => ['bob', 'send', { to: 'ann', text }] as const

describe('states', () => {
  test('they chain within a tick, until one blocks', async () => {
    const { sim, notes } = await stage(
      hand({ a: { ...note('a'), done: 'b' }, b: { ...note('b'), done: 'c' }, c: { blocking: true, ...note('c') } }),
    )
    sim.step(5)
    expect(notes()).toEqual(['a@1', 'b@1', 'c@2'])
  })

  test('an endless chain is cut at its bound, and goes on in the next tick', async () => {
    const { sim, notes } = await stage(hand({ a: { ...note('a'), done: 'a' } }, { maxChain: 2 }))
    sim.step(2)
    expect(notes()).toEqual(['a@1', 'a@1', 'a@2', 'a@2'])
  })

  test('a message is filled in, kept and emitted', async () => {
    const { sim, progress, events } = await stage(hand({ a: { set: { n: 3 }, message: '$status.name has $vars.n' } }))
    sim.step(2)
    expect(progress().message).toBe('ann has 3')
    expect(events.map(({ data }) => data)).toEqual([{ actor: 'ann', state: 'a', message: 'ann has 3' }])
  })

  test.each([
    ['takes time', wait(3), 'done@4'],
    ['is refused', { action: 'fail' }, 'not today@1'],
    ['fails later', { action: 'collapse' }, 'it fell down@3'],
    ['outlasts its timeout', { ...wait(9), timeout: 4 }, 'it timed out@5'],
    ['ends just in time', { ...wait(4), timeout: 4 }, 'done@5'],
    ['lacks a value', note('$messages.0'), 'there is no $messages.0@1'],
  ])('an action that %s leads where it should', async (_, work, expected) => {
    const { sim, notes } = await stage(
      hand({ a: { ...work, done: 'good', failed: 'bad' }, good: note('$last.status'), bad: note('$last.reason') }),
    )
    sim.step(12)
    expect(notes()).toEqual([expected])
  })

  test.each([
    ['approve', 'done'],
    ['reject', 'bad'],
  ])('a held action is tried once, and after %s leads to %s', async (decision, expected) => {
    const { sim, state, does, attempts } = await stage(
      hand({ a: { ...note(1), done: 'done', failed: 'bad' }, done: {}, bad: {} }),
      { policies: [{ name: 'ask', on: 'note', effect: 'hold', to: 'boss' }] },
    )
    sim.step(10)
    expect([state(), attempts('note').length]).toEqual(['a', 1])
    does('bob', decision, { hold: 'hold-1' })
    expect(state()).toBe(expected)
  })

  test("a machine has only its role's permissions", async () => {
    const { sim, progress } = await stage(hand({ a: note(1) }), { roles: { hand: { write: [] }, boss: {} } })
    sim.step()
    expect(progress().last).toEqual({ action: 'note', status: 'failed', reason: 'role hand may not note' })
  })
})

describe('transitions', () => {
  test('priority goes first, then what was asked for, then the order written', async () => {
    const once = { delay: 2 }
    const { sim, notes, does } = await stage(
      hand({
        a: {
          transitions: [
            { ...once, ...note('first') },
            { ...once, ...note('second') },
            { ...once, on: 'message', ...note('asked') },
            { ...once, priority: 1, ...note('urgent') },
          ],
        },
      }),
    )
    does(...tell('hi'))
    sim.step(2)
    expect(notes()).toEqual(['urgent@3', 'asked@3', 'first@3', 'second@3'])
  })

  test('one with a delay and no target repeats at that interval', async () => {
    const { sim, notes } = await stage(
      hand({ a: { set: { gap: 3 }, transitions: [{ delay: '$vars.gap', ...note('x') }] } }),
    )
    sim.step(10)
    expect(notes()).toEqual(['x@4', 'x@7', 'x@10'])
  })

  test('after a failure the next is tried, and the failed one rests', async () => {
    const { sim, attempts, notes } = await stage(
      hand({
        a: {
          transitions: [
            { action: 'fail', to: 'b' },
            { action: 'collapse', retry: 20, to: 'b' },
            { delay: 24, ...note('x'), to: 'b' },
          ],
        },
        b: {},
      }),
    )
    sim.step(40)
    expect(attempts('fail').map(({ id }) => id.tick)).toEqual([1, 11, 21])
    expect(attempts('collapse').map(({ id }) => id.tick)).toEqual([1, 23])
    expect(notes()).toEqual(['x@25'])
  })

  test('an idle actor emits nothing, writes nothing and observes only what its guards name', async () => {
    let looks = 0
    const { sim, events, progress } = await stage(
      hand({
        a: {
          transitions: [{ when: '$holds', action: 'fail' }, note('$alerts.0'), { on: 'message', ...note('$costly') }],
        },
      }),
      { observation: { costly: () => ++looks } },
    )
    sim.step()
    const before = progress()
    sim.step(50)
    expect([events.length, looks]).toEqual([1, 0])
    expect(progress()).toBe(before)
  })

  test('each message is taken once, and one that is not wanted waits for a state that wants it', async () => {
    const { sim, notes, does } = await stage(
      hand({
        a: { transitions: [{ on: 'message', when: { '$message.text': 'go' }, to: 'b' }] },
        b: { transitions: [{ on: 'message', ...note('$message.text') }] },
      }),
    )
    for (const text of ['one', '$status.name', 'go', 'two']) does(...tell(text))
    sim.step(5)
    expect(notes()).toEqual(['one@3', '$status.name@3', 'two@4'])
  })

  test('only a higher priority interrupts work, from any state', async () => {
    const on = (text: string, priority: number) =>
      ({ on: 'message', when: { '$message.text': text }, priority, to: text }) as const
    const { sim, state, does } = await stage(
      hand(
        { a: wait(50), calm: {}, hunger: wait(5), fire: wait(5) },
        { anyState: [on('calm', 0), on('hunger', 1), on('fire', 2)] },
      ),
    )
    const after = (text: string) => does(...tell(text)) && state()
    expect(['calm', 'hunger', 'fire', 'hunger'].map(after)).toEqual(['a', 'hunger', 'fire', 'fire'])
    sim.step(5)
    expect(state()).toBe('hunger')
    sim.step(5)
    expect(state()).toBe('calm')
  })

  test('an automatic one from any state is not taken in its own target', async () => {
    const { sim, notes } = await stage(
      hand({ a: {}, b: note('b') }, { anyState: [{ when: { $tick: { above: 2 } }, to: 'b' }] }),
    )
    sim.step(9)
    expect(notes()).toEqual(['b@3'])
  })

  test.each([
    ['done at once leaves the work under way', note('aside'), ['aside@2', 'end@6']],
    ['that takes time makes the work start again', wait(2), ['end@9']],
  ])('an aside %s', async (_, aside, expected) => {
    const { sim, notes, does } = await stage(
      hand({ a: { ...wait(5), done: 'b' }, b: note('end') }, { anyState: [{ on: 'message', priority: 1, ...aside }] }),
    )
    sim.step()
    does(...tell('hi'))
    sim.step(10)
    expect(notes()).toEqual(expected)
  })

  test('a pick is spread over its choices, and follows the seed', async () => {
    const picks = async (seed: number) => {
      const { sim, notes } = await stage(hand({ a: { transitions: [note({ $pick: [1, 2, 3] })] } }), {}, seed)
      sim.step(40)
      return notes().map(text => text[0])
    }
    const first = await picks(1)
    expect(new Set(first).size).toBe(3)
    expect(await picks(1)).toEqual(first)
    expect(await picks(2)).not.toEqual(first)
  })

  test('a variable cannot grow without bound', async () => {
    const { sim, progress } = await stage(
      hand({
        a: {
          set: { text: 'x', list: 1 },
          transitions: [{ set: { text: '$vars.text$vars.text' } }, { set: { list: ['$vars.list'] } }],
        },
      }),
    )
    sim.step(100)
    expect(progress().vars.text).toHaveLength(8192)
  })

  test('an alert that is nested too deeply to keep is passed over', async () => {
    const { sim, does, state } = await stage(hand({ a: { transitions: [{ on: 'alert', to: 'b' }] }, b: {} }), {
      policies: [{ name: 'tell', on: 'note', effect: 'escalate', to: 'hand' }],
    })
    expect(does('bob', 'note', { value: JSON.parse(`${'['.repeat(59)}${']'.repeat(59)}`) }).status).toBe('done')
    sim.step()
    expect(state()).toBe('a')
    does('bob', 'note', { value: 1 })
    expect(state()).toBe('b')
  })
})

describe('templates', () => {
  const templates: Machine['templates'] = {
    say: {
      params: ['word', 'pause'],
      defaults: { pause: 2 },
      start: 'pause',
      states: {
        pause: {
          transitions: [
            { when: { '$params.word': 'no' }, to: 'failed' },
            { delay: '$params.pause', to: 'speak' },
          ],
        },
        speak: { ...note('$params.word'), done: 'done' },
      },
    },
    twice: {
      params: ['word'],
      start: 'one',
      states: {
        one: { template: 'say', with: { word: '$params.word' }, done: 'two', failed: 'failed' },
        two: { template: 'say', with: { word: '$params.word!', pause: 1 }, done: 'done' },
      },
    },
  }
  const saying = (word: string, rest = {}) =>
    hand(
      { a: { message: 'Talking', template: 'twice', with: { word }, done: 'good', failed: 'bad' }, good: {}, bad: {} },
      { templates, ...rest },
    )

  test('they nest, each with its own parameters, and end as done or failed', async () => {
    const { sim, notes, state, progress } = await stage(saying('$status.name'))
    sim.step()
    expect([state(), progress().message]).toEqual(['a/one/pause', 'Talking'])
    sim.step(9)
    expect([notes(), state()]).toEqual([['ann@3', 'ann!@4'], 'good'])
    const refusing = await stage(saying('no'))
    refusing.sim.step()
    expect(refusing.state()).toBe('bad')
  })

  test('an outer transition with a priority leaves them all', async () => {
    const { sim, notes, state, does } = await stage(
      saying('hi', { anyState: [{ on: 'message', priority: 1, to: 'bad' }] }),
    )
    sim.step()
    does(...tell('stop'))
    sim.step(9)
    expect([notes(), state()]).toEqual([[], 'bad'])
  })

  test('a snapshot taken inside one goes on the same', async () => {
    const { sim, restored } = await stage(saying('hi'))
    sim.step(2)
    const copy = await restored()
    for (const each of [sim, copy.sim]) each.step(9)
    expect(copy.sim.hash()).toBe(sim.hash())
    expect(copy.world.law.spent('ann').calls).toBe(2)
  })
})

describe('in a world', () => {
  test('an action names the message or the ending that led to it', async () => {
    const { sim, does, attempts, ancestry } = await stage(
      hand({
        a: {
          transitions: [
            { on: 'message', to: 'b' },
            { when: { $tick: 9 }, delay: 1, ...note('unprompted') },
          ],
        },
        b: { transitions: [{ delay: 1, ...wait(2), to: 'c' }] },
        c: { ...note('answer'), done: 'a' },
      }),
    )
    does(...tell('hi'))
    sim.step(9)
    expect(attempts('note').map(ancestry)).toEqual([['note', 'ended', 'wait', 'message', 'send'], ['note']])
  })

  test('an actor that is not scripted is left alone', async () => {
    const { sim, world, attempts } = await stage(hand({ a: note(1) }))
    for (const scripted of [false, true]) sim.input({ type: 'join', name: `${scripted}`, role: 'hand', scripted })
    sim.step(3)
    expect(attempts('note').map(({ data }) => data.actor)).toEqual(['ann', 'true'])
    expect(world.query(Behaviour)).toHaveLength(2)
  })

  test("a change of role ends the turn, and starts the new role's machine with no old message", async () => {
    const { sim, notes, does, attempts, ancestry } = await stage({
      ...hand({
        a: { transitions: [{ on: 'message', when: { '$message.text': 'up' }, action: 'promote', to: 'b' }] },
        b: note('too late'),
      }),
      boss: {
        start: 'a',
        states: {
          a: { transitions: [{ when: { '$status.name': 'ann' }, ...note('boss'), to: 'b' }] },
          b: { transitions: [{ on: 'message', ...note('$message.text') }] },
        },
      },
    })
    for (const text of ['old', 'up', 'new']) does(...tell(text))
    sim.step(3)
    expect(notes()).toEqual(['boss@3', 'new@3'])
    expect(ancestry(attempts('note')[1])).toEqual(['note', 'message', 'send'])
  })

  test('an actor can leave in the middle of its turn', async () => {
    const { sim, world, notes } = await stage(hand({ a: { action: 'vanish', done: 'b' }, b: note('ghost') }))
    sim.step(3)
    expect([notes(), world.query(Behaviour).length]).toEqual([[], 0])
  })
})

describe('outside a world', () => {
  const chart: Machine = {
    start: 'a',
    states: {
      a: { transitions: [{ on: 'message', action: 'send', input: { to: '$message.from', text: 'wait' }, to: 'b' }] },
      b: { ...wait(2), done: 'c' },
      c: { action: 'send', input: { to: 'bob', text: 'at $tick in $status.role' }, done: 'a' },
    },
  }

  test('the same machine, given only observations and outcomes, does the same', async () => {
    const [inside, outside] = [await stage({ hand: chart }), await stage()]
    let progress: MachineProgress | undefined
    for (let tick = 1; tick <= 12; tick++) {
      inside.act(({ law }) => tick % 5 === 1 && law.act(...tell('hi')))
      outside.act(({ law }) => {
        if (tick % 5 === 1) law.act(...tell('hi'))
        const seen = JSON.parse(JSON.stringify(law.observe('ann')))
        const turn = takeTurn(chart, progress, { observe: part => seen[part], random: () => 0 })
        let step = turn.next()
        while (!step.done) step = turn.next(law.act('ann', step.value.action, step.value.input) as Outcome)
        progress = JSON.parse(JSON.stringify(step.value))
      })
    }
    const heard = ({ world }: typeof inside) => world.law.inbox('bob').messages.map(({ text }) => text)
    expect(heard(outside)).toEqual(['wait', 'at 3 in hand', 'wait', 'at 8 in hand', 'wait'])
    expect(heard(inside)).toEqual(heard(outside))
  })

  test('progress in a state that the machine no longer has starts again', () => {
    const host = { observe: (part: string) => (part === 'tick' ? 1 : []), random: () => 0 }
    const old = takeTurn({ start: 'gone', states: { gone: {} } }, undefined, host).next().value as MachineProgress
    expect(takeTurn(chart, old, host).next().value).toMatchObject({ frames: [{ state: 'a' }] })
  })
})
