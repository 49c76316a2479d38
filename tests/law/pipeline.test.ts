import { action, LawEvents, Refusal, resource, system } from 'tickworld'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { balance, Refunded, refund, shop, substance, Ticket, Till } from './support.ts'

describe('an action', () => {
  test('commits, and gives its caller the result', async () => {
    const { act, cash } = await shop()
    expect(act('ann', 'refund', { amount: 30 })).toEqual({
      status: 'done',
      id: { tick: 1, sequence: 1 },
      result: { cash: 9970 },
    })
    expect(cash()).toBe(9970)
  })

  test('is a line of the ledger, caused by its input and causing what it emits', async () => {
    const { act, sim } = await shop()
    const outcome = act('ann', 'refund', { amount: 30 })
    const [input, attempt, refunded] = sim.events
    expect(attempt).toMatchObject({ type: 'action', source: 'input', causes: [input.id] })
    expect(attempt.data).toEqual({
      actor: 'ann',
      role: 'agent',
      action: 'refund',
      input: { amount: 30 },
      verdicts: [],
      outcome,
    })
    expect(refunded).toMatchObject({ type: 'refunded', causes: [attempt.id] })
  })

  test('whose handler throws changes nothing: no column, document, id, counter, draw, event or money', async () => {
    const { act, sim, law } = await shop()
    const before = substance(sim)
    expect(act('ann', 'refund', { amount: 30, crash: true })).toMatchObject({
      status: 'refused',
      step: 'handler',
      rule: 'refund',
      reason: 'the bank is down',
    })
    expect(substance(sim)).toEqual(before)
    expect(sim.world.events(Refunded)).toEqual([])
    expect(law.spent('ann')).toMatchObject({ calls: 1, actions: 0, money: 0 })
  })

  test.each([
    ['nobody', 'refund', {}, 'permission', 'there is no actor "nobody"'],
    ['ann', 'refnud', {}, 'capability', 'this world has no action "refnud" (did you mean "refund"?)'],
    ['ann', 'constructor', {}, 'capability', 'this world has no action "constructor"'],
    ['ann', 'refund', { amount: 'ten' }, 'input', expect.stringMatching(/^amount: .*expected number/)],
    ['ann', 'refund', { amonut: 10 }, 'input', expect.stringContaining('amonut')],
    ['ann', 'refund', [10], 'input', expect.stringContaining('expected object')],
    ['ann', 'refund', { amount: 20_000 }, 'capability', 'the till is short'],
  ])('by %s, %s with %j is refused at %s', async (actor, name, input, step, reason) => {
    const { send, cash } = await shop()
    expect(send({ type: 'act', actor, action: name, input })).toMatchObject({
      refusal: reason,
      outcome: { status: 'refused', step, reason },
    })
    expect(cash()).toBe(10_000)
  })

  test('meets permission, policy, budget, capability, handler and validation in that order', async () => {
    const obstacles = [
      { roles: { agent: { write: [], budget: { money: 0 } } } },
      { policies: [{ name: 'no', effect: 'block' as const }] },
      { budget: { money: 0 } },
    ]
    const steps = []
    const validators = { never: () => false }
    for (let passed = 0; passed <= 3; passed++) {
      const { act } = await shop(Object.assign({ validators }, ...obstacles.slice(passed)))
      steps.push(act('ann', 'refund', { amount: 20_000, crash: true }).step)
    }
    const { act } = await shop({ validators })
    steps.push(act('ann', 'refund', { crash: true }).step, act('ann', 'refund').step)
    expect(steps).toEqual(['permission', 'policy', 'budget', 'capability', 'handler', 'validation'])
  })

  test('may name the rule that its handler refuses by', async () => {
    const strict = action('strict', {
      description: '',
      handler() {
        throw new Refusal('card_declined', 'the card was declined')
      },
    })
    const { act } = await shop({ actions: [strict] })
    expect(act('ann', 'strict')).toMatchObject({
      step: 'handler',
      rule: 'card_declined',
      reason: 'the card was declined',
    })
  })

  test('is refused, and names the setting, when the world is full', async () => {
    const { act } = await shop({}, undefined, { capacity: 2 })
    expect(act('ann', 'refund').status).toBe('done')
    expect(act('ann', 'refund')).toMatchObject({
      step: 'handler',
      rule: 'capacity',
      reason: expect.stringContaining('capacity'),
    })
  })

  test('is undone if its result is not JSON, or does not fit its output', async () => {
    const odd = action('odd', { description: '', handler: world => new Set([world.resource(Till).cash--]) })
    const wrong = action('wrong', {
      description: '',
      output: z.string(),
      handler: world => world.resource(Till).cash--,
    })
    const { act, cash } = await shop({ actions: [odd, wrong] })
    expect(act('ann', 'odd').reason).toMatch(/the result is a Set/)
    expect(act('ann', 'wrong')).toMatchObject({ step: 'validation', rule: 'output' })
    expect(cash()).toBe(10_000)
  })

  test('that calls others is undone with them, and cannot recurse without end', async () => {
    const twice = action('twice', {
      description: '',
      handler(world, { actor }) {
        world.law.act(actor, 'refund')
        throw new Error('no')
      },
    })
    const again = action('again', {
      description: '',
      handler: (world, { actor }) => world.law.act(actor, 'again').status,
    })
    const { act, cash, sim, law } = await shop({ actions: [refund, twice, again] })
    act('ann', 'twice')
    expect([cash(), law.spent('ann').calls, sim.world.events(LawEvents.action).length]).toEqual([10_000, 1, 1])
    act('ann', 'again')
    expect(sim.world.events(LawEvents.action).at(-1)?.data.outcome).toMatchObject({ rule: 'depth' })
  })

  test('sees its own spawns, whether an input or a system calls it', async () => {
    const counts: number[] = []
    const caller = system('caller', world => void world.law.act('ann', 'refund'))
    const validators = { count: world => counts.push(world.query(Ticket).length) > 0 }
    const { act } = await shop({ validators }, undefined, { systems: [caller] })
    act('ann', 'refund')
    expect(counts).toEqual([1, 2])
  })

  test('cannot be done between ticks, nor by a check', async () => {
    const sly = action('sly', {
      description: '',
      can: world => world.law.act('ann', 'refund').status === 'done',
      handler() {},
    })
    const { act, law, cash } = await shop({ actions: [refund, sly] })
    expect(() => law.act('ann', 'refund')).toThrow(/watching changes nothing/)
    expect(act('ann', 'sly')).toMatchObject({ step: 'capability', reason: expect.stringMatching(/watching/) })
    expect(cash()).toBe(10_000)
  })
})

describe('a free action', () => {
  const Queue = resource('Queue', { waiting: [{ name: 'al' }], served: 0 })
  const free = (handler: Parameters<typeof action>[1]['handler']) =>
    shop({ actions: [action('look', { description: '', access: 'free', handler })] })

  test.each<(queue: typeof Queue.initial) => unknown>([
    queue => queue.served++,
    queue => queue.waiting.pop(),
    queue => Object.assign(queue.waiting[0], { name: 'ann' }),
    queue => Reflect.deleteProperty(queue, 'served'),
  ])('that changes a resource is refused, between ticks or in one (%#)', async change => {
    const { act, law, sim } = await free(world => change(world.resource(Queue)))
    const refusal = { status: 'refused', reason: expect.stringMatching(/may only read, but it tried to change Queue/) }
    expect([law.act('ann', 'look'), act('ann', 'look')]).toMatchObject([refusal, refusal])
    expect(sim.world.resource(Queue)).toEqual(Queue.initial)
  })

  test('cannot close a resource to the keys that a system adds later', async () => {
    const { law, sim } = await free(world => Object.freeze(world.resource(Queue)))
    expect([law.act('ann', 'look').status, Object.isExtensible(sim.world.resource(Queue))]).toEqual(['refused', true])
  })

  test('is no more free to write than an observation is', async () => {
    const { law } = await shop({ observation: { next: world => world.resource(Queue).waiting.pop() } })
    expect(() => law.observe('ann')).toThrow('it tried to change Queue')
  })

  test('reads a resource as any other does', async () => {
    const { law } = await free(world => {
      const { waiting } = world.resource(Queue)
      return { waiting, first: waiting.indexOf(waiting[0]) }
    })
    expect(law.act('ann', 'look')).toEqual({ status: 'done', result: { waiting: [{ name: 'al' }], first: 0 } })
  })

  test('cannot recurse without end', async () => {
    let calls = 0
    const { law } = await free((world, { actor }) => ++calls && world.law.act(actor, 'look').status)
    law.act('ann', 'look')
    expect(calls).toBe(16)
  })
})

describe('an action that takes time ends once', () => {
  const rest = action('rest', { description: '', handler() {}, progress: () => 'again' })
  async function endings(settings: Pick<Parameters<typeof action>[1], 'progress' | 'stop'>) {
    const { act, law } = await shop({ actions: [action('work', { description: '', handler() {}, ...settings }), rest] })
    act('ann', 'work')
    return [
      law.inbox('ann').endings.map(({ action, status }) => `${action} ${status}`),
      law.status('ann').doing?.action,
    ]
  }

  test('though its stop starts another', async () => {
    expect(
      await endings({ progress: () => ({ result: 1 }), stop: (world, { actor }) => void world.law.act(actor, 'rest') }),
    ).toEqual([['work done'], 'rest'])
  })

  test('though its progress interrupts it', async () => {
    const progress = (world, { actor }) => ({ result: world.law.interrupt(actor, 'tired') })
    expect(await endings({ progress })).toEqual([['work interrupted'], undefined])
  })
})

describe('a validator', () => {
  test('that rejects everything stops inputs, systems, set-up and nested calls alike', async () => {
    const outcomes: unknown[] = []
    const call = world => void outcomes.push(world.law.act('ann', 'refund').step)
    const outer = action('outer', { description: '', handler: call })
    const { act, cash } = await shop(
      { actions: [refund, outer], validators: { closed: () => 'we are closed' } },
      undefined,
      {
        setup: call,
        systems: [system('caller', call)],
      },
    )
    expect(act('ann', 'outer')).toMatchObject({ step: 'validation', rule: 'closed', reason: 'we are closed' })
    expect(outcomes).toEqual(['validation', 'validation', 'validation'])
    expect(cash()).toBe(10_000)
  })

  test('sees what the handler did, and passes only by true', async () => {
    const floor = world => (world.resource(Till).cash >= 9900 ? true : (undefined as never))
    const { act, cash } = await shop({ validators: { floor } })
    expect([60, 60, 40].map(amount => act('ann', 'refund', { amount }).status)).toEqual(['done', 'refused', 'done'])
    expect(cash()).toBe(9900)
  })
})

describe('a definition', () => {
  test.each([
    [() => action('a.b', { description: '', handler() {} }), /action name "a.b"/],
    [() => action('a', { description: '', handlr() {} } as never), /did you mean "handler"/],
    [() => action('a', { description: '', async handler() {} }), /is async/],
    [() => action('a', { description: '', access: 'free', cost: { money: 1 }, handler() {} }), /is free/],
    [() => shop({ actions: [refund, refund] }), /two actions are named refund/],
    [() => shop({ actions: [balance, (() => {}) as never] }), /actions\[1\] is not an action/],
    [() => shop({ polices: [] } as never), /did you mean "policies"/],
    [() => shop({ metrics: ['cash'] }), /unknown shared metric "cash"/],
    [() => shop({ observation: { status: () => 1 } }), /its own status/],
  ])('is refused at load (%#)', async (build, message) => {
    await expect(async () => build()).rejects.toThrow(message)
  })
})
