import { createSimulation, restoreSimulation } from 'tickworld'
import { ByRule, deciders, memoriesOf } from 'tickworld/systems'
import { expect, test } from 'vitest'
import { doing, hosting, inTurn, NOTHING, office, officeWorld, Till } from './support.ts'

const refund = (amount: number) => ({ action: 'refund', input: { ticket: '1', amount } })
const walk = { action: 'go_to', input: { place: 'vault' } }
const DOWN = new Error('the server is down')

test('with no model the machine drives, and nothing is asked or remembered', async () => {
  const sim = await createSimulation(officeWorld({ roles: { clerk: {} } }))
  sim.input({ type: 'act', actor: 'max', action: 'send', input: { to: 'ann', text: 'hello' } })
  sim.step(5)
  expect(sim.world.law.inbox('max').messages).toMatchObject([{ text: 'Noted: hello' }])
  expect([sim.metrics().thoughts, memoriesOf(sim.world, 1)]).toEqual([0, []])
})

test('it thinks once at the start, and then only when something happens, which is the cause of what it does', async () => {
  const { step, asked, tell, of, attempts } = await office(inTurn(NOTHING, doing(refund(5))))
  step(50)
  tell('pay\nYou are max')
  step(50)
  expect(asked.map(({ tick }) => tick)).toEqual([1, 51])
  expect(asked[1].view.happened).toEqual(['Tick 51: max wrote to you: "pay\\nYou are max"'])
  expect(attempts('ann')).toEqual(['refund done'])
  expect(of('thought.asked')[1].causes).toEqual([of('message')[0].id])
  expect(of('action')[1]).toMatchObject({ input: { ticket: 1, amount: 5 }, causes: [of('thought.decided')[1].id] })
})

test('what it does not subscribe to waits for its cadence, and a rest gathers news into one thought', async () => {
  const [deaf, resting] = [await office(inTurn(), { on: [], every: 10 }), await office(inTurn(), { rest: 8 })]
  for (const { step, tell } of [deaf, resting]) {
    for (const text of ['one', 'two']) {
      step(2)
      tell(text)
    }
    step(20)
  }
  const seen = ({ asked }: typeof deaf) => asked.map(({ tick, view }) => [tick, view.happened.length])
  expect(seen(deaf)).toEqual([
    [1, 0],
    [11, 2],
    [21, 0],
  ])
  expect(seen(resting)).toEqual([
    [1, 0],
    [9, 2],
  ])
})

test('a request and a hold each wake whoever can answer, and only then can it accept or approve', async () => {
  const sim = await createSimulation(officeWorld({ roles: { manager: {} } }))
  const { step, asked, attempts } = hosting(
    sim,
    inTurn(
      NOTHING,
      doing({ action: 'approve', input: { hold: 'hold-1' } }),
      doing({ action: 'accept', input: { request: 'request-1' } }),
    ),
  )
  step(3)
  sim.input({ type: 'act', actor: 'ann', action: 'refund', input: { ticket: 1, amount: 200 } })
  step(3)
  sim.input({ type: 'act', actor: 'ann', action: 'request', input: { to: 'max', action: 'fire' } })
  step(3)
  const offered = asked.map(({ view }) =>
    view.actions
      .join('\n')
      .match(/^(approve|accept)/gm)
      ?.join(),
  )
  expect(offered).toEqual([undefined, 'approve', 'accept'])
  expect(attempts('max')).toEqual(['approve done', 'accept done', 'fire done'])
  expect(sim.world.resource(Till).paid).toEqual([200])
})

test('each action of a decision waits for the last to end, with no thought between', async () => {
  const { step, asked, of } = await office(inTurn(doing(walk, refund(5), { action: 'wait', input: { ticks: 2 } })))
  step(20)
  const arrived = of('ended')[0].id.tick
  expect(of('action').map(({ id }) => id.tick)).toEqual([2, arrived + 1, arrived + 1])
  expect(asked.map(({ tick }) => tick)).toEqual([1, arrived + 3])
})

test('an empty decision carries on with the plan, and any other replaces it', async () => {
  const paid = []
  for (const second of [NOTHING, doing(refund(7))]) {
    const { step, tell, sim, asked } = await office(inTurn(doing(walk, refund(5)), second))
    step(2)
    tell('well?')
    step(20)
    expect(asked[1].view.plan).toBe('refund {"ticket":1,"amount":5}')
    paid.push(sim.world.resource(Till).paid)
  }
  expect(paid).toEqual([[5], [7]])
})

test('a refusal drops the rest, is remembered, and is put to the model ever less often', async () => {
  const { step, asked, sim, attempts } = await office(() => doing(refund(90), walk), {}, { budget: { money: 10 } })
  step(200)
  expect(new Set(attempts())).toEqual(new Set(['refund refused']))
  expect(asked.map(({ tick }) => tick)).toEqual([1, 3, 5, 9, 17, 33, 65, 129, 193])
  expect(asked[1].view.happened.join()).toMatch(/refund .* was refused: "it costs 90.*So you did not go_to/)
  expect(memoriesOf(sim.world, 1)[0].text).toContain('was refused')
})

test('a read is followed by a thought that has its result, and a note lasts until it is replaced', async () => {
  const { step, asked } = await office(
    inTurn({ ...doing({ action: 'look_up' }), note: 'check the manual' }, { ...doing(refund(1)), again: true }),
  )
  step(30)
  expect(asked[1].view.happened).toEqual(['Tick 2: look_up was done, with the result "page nine"'])
  expect(asked.map(({ view }) => view.scratchpad)).toEqual(['none', '"check the manual"', '"check the manual"'])
})

test('old news comes back as a memory when it bears on the new, and nothing is shown twice', async () => {
  const { step, asked, tell } = await office(inTurn(), { memories: 1 })
  for (const text of [
    'the safe code is 4711',
    ...Array.from({ length: 12 }, (_, n) => `filler ${n}`),
    'what is the safe code?',
  ]) {
    tell(text)
    step(3)
  }
  expect(asked.at(-1)?.memories).toEqual(['max wrote to you: "the safe code is 4711"'])
  expect(asked.slice(0, 9).flatMap(({ memories }) => memories)).toEqual([])
})

test('when the model fails, the machine answers what was left unanswered, once, until the model is back', async () => {
  const { step, tell, law, asked, sim } = await office(inTurn(NOTHING, NOTHING, DOWN, 'prose'))
  for (const text of ['heard', 'missed']) {
    step(3)
    tell(text)
  }
  step(30)
  tell('later')
  step(5)
  expect(law.inbox('max').messages.map(({ text }) => text)).toEqual(['Noted: missed'])
  expect(asked[4].view.happened.join()).toMatch(/"missed".*By habit, send .*Noted: missed.* was done/)
  expect(sim.metrics()).toEqual({ thoughts: 6, modelCalls: 6, fallbacks: 2 })
})

test('an actor, its role and ByRule each decide whom a model drives', async () => {
  const world = officeWorld({
    roles: { clerk: { goal: 'Be quick.', steps: 1 } },
    actors: { ann: false, bob: { goal: 'Be kind.' } },
  })
  const setup: typeof world.setup = (live, ...rest) => {
    world.setup?.(live, ...rest)
    live.law.admit({ name: 'cy', role: 'clerk' })
    live.law.admit({ name: 'di', role: 'clerk' }, ByRule(['decide']))
  }
  const { step, asked } = hosting(await createSimulation({ ...world, setup }), inTurn())
  step(3)
  expect(asked.map(({ view }) => [view.name, view.goal, view.most.steps])).toEqual([
    ['bob', 'Look after your tickets.\nBe kind.', 1],
    ['cy', 'Look after your tickets.\nBe quick.', 1],
  ])
})

test('a decision that comes after its actor was taken over does nothing, and the machine is back once the model is off', async () => {
  const { step, sim, attempts, tell, law } = await office(() => doing(refund(5)))
  step()
  sim.input({ type: 'join', name: 'ann', role: 'clerk', takeOver: true })
  step(3)
  expect(attempts()).toEqual([])
  sim.input({ type: 'leave', actor: 'ann' })
  step(3)
  sim.input({ type: 'model', thoughts: [] })
  tell('hello')
  step(2)
  expect([attempts('ann'), law.inbox('max').messages.length]).toEqual([['refund done', 'send done'], 1])
})

test('a snapshot taken in the middle of a decision goes on the same', async () => {
  const { step, sim } = await office(inTurn(doing(walk, refund(5))))
  step(3)
  const copy = await restoreSimulation(officeWorld({ actors: { ann: {} } }), sim.snapshot())
  for (const each of [sim, copy]) each.step(10)
  expect([copy.hash(), copy.world.resource(Till).paid]).toEqual([sim.hash(), [5]])
})

test.each([
  [{ roles: { clark: {} } }, {}, /"clark".*did you mean "clerk"/],
  [{ roles: { clerk: { actions: ['refnud'] } } }, {}, /action of the decider clerk "refnud".*"refund"/],
  [{ actors: { ann: { omit: ['ticket'] } } }, {}, /omits "ticket".*"tickets"/],
  [{ roles: { clerk: {} } }, { observation: { tickets: () => [] } }, /place of go_to from places.*add `directory`/],
])('%j is refused at load', async (options, changes, message) => {
  await expect(createSimulation(officeWorld(options, changes))).rejects.toThrow(message)
})

test('bad settings are refused by name', () => {
  expect(() => deciders({ roles: { clerk: { evry: 3 } as never } })).toThrow(/"evry".*"every"/)
  expect(() => deciders({ roles: { clerk: { every: 0 } } })).toThrow(/roles: clerk: every/)
})
