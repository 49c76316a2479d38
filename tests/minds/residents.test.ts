import { createSimulation, input, type Simulation } from 'tickworld'
import { Activity, Agenda, memoriesOf, Persona, residentThoughts, retrieve } from 'tickworld/systems'
import { checkWorld } from 'tickworld/testing'
import { beforeAll, describe, expect, test } from 'vitest'
import * as z from 'zod'
import { timeText } from '../../systems/resident/clock.ts'
import { habitsOf } from '../../systems/resident/habits.ts'
import { interviewGrounds, usualAnswer } from '../../systems/resident/interview.ts'
import { Acquaintances } from '../../systems/resident/persona.ts'
import { KnownPlaces, placeOf } from '../../systems/resident/places.ts'
import { groundsOf, type Request, unanswered } from '../../systems/thought/requests.ts'
import { eventsOf } from '../support/events.ts'
import { hamlet, MINDS, PARTY, SECRET, TICKS_A_DAY, TICKS_AN_HOUR } from './hamlet.ts'

const idOf = (sim: Simulation, name: string) => sim.world.law.actor(name)?.id as number
const textsOf = (sim: Simulation, name: string) => memoriesOf(sim.world, idOf(sim, name)).map(({ text }) => text)

/** Runs with every thought put to `model`, which gives a reply, or undefined to fail. */
function withModel(sim: Simulation, ticks: number, model: (name: string, request: Request) => unknown) {
  sim.input({ type: 'model', thoughts: 'all' })
  for (let tick = 0; tick < ticks; tick++) {
    for (const { actor, request } of unanswered(sim.world)) {
      const reply = model(actor.name, request)
      const outcome = reply === undefined ? { failure: 'left to the rule' } : { reply }
      sim.input({ type: 'answer', actor: actor.name, request: request.id, kind: request.kind, calls: 1, ...outcome })
    }
    sim.step()
  }
}

describe('two days by rule', () => {
  let sim: Simulation
  let of: ReturnType<typeof eventsOf>
  const hourly: Record<string, string>[] = []
  const misfits: string[] = []
  const thoughtsAsleep: string[] = []

  beforeAll(async () => {
    // Each rule's reply is held to the schema that a model's must fit.
    const checked = Object.entries(residentThoughts).map(([name, thought]) => {
      const rule = (world, occasion) => {
        const reply = thought.rule(world, occasion)
        if (!thought.reply(occasion).safeParse(reply).success) misfits.push(JSON.stringify(reply))
        return reply
      }
      return [name, { ...thought, rule }]
    })
    sim = await createSimulation(hamlet({ thoughts: Object.fromEntries(checked), settings: { reflectAt: 40 } }))
    of = eventsOf(sim)
    sim.onTick(({ tick, events }) => {
      for (const { type, data } of events)
        if (type === 'thought.asked' && sim.world.get(idOf(sim, Object(data).actor), Activity).resting)
          thoughtsAsleep.push(type)
      if (tick % TICKS_AN_HOUR > 0) return
      const where = (name: string) =>
        `${sim.world.get(idOf(sim, name), Activity).text} ${placeOf(sim.world, idOf(sim, name))}`
      hourly[tick / TICKS_AN_HOUR] = Object.fromEntries(Object.keys(MINDS).map(name => [name, where(name)]))
    })
    sim.step(2 * TICKS_A_DAY)
  })

  test('residents sleep in their own beds, think of nothing meanwhile, and work where they work', () => {
    for (const day of [0, 24]) {
      for (const [name, { home }] of Object.entries(MINDS))
        expect(hourly[day + 3][name]).toBe(`sleeping Hamlet:${home}:bed`)
      expect(hourly[day + 10]).toMatchObject({
        Ada: expect.stringMatching(/^working Hamlet:Cafe/),
        Ben: expect.stringMatching(/^working Hamlet:Mill/),
      })
    }
    expect(thoughtsAsleep).toEqual([])
    expect(sim.metrics()).toMatchObject({ stranded: 0, modelCalls: 0 })
    expect(sim.metrics().journeys).toBeGreaterThan(100)
  })

  test("every rule's reply fits its schema", () => {
    expect(new Set(of('thought.decided').map(({ kind }) => kind)).size).toBe(7)
    expect(misfits).toEqual([])
  })

  test('news is learned only from a line that was delivered, and whoever attends had planned to', () => {
    const messages = of('message')
    expect(of('resident.learned').length).toBeGreaterThan(1)
    for (const { actor, from, causes } of of('resident.learned')) {
      const heard = messages.find(({ id }) => id.tick === causes[0].tick && id.sequence === causes[0].sequence)
      expect(heard).toMatchObject({ actor: from, to: expect.arrayContaining([actor]), text: PARTY.text })
    }
    expect(sim.metrics().attended).toBeGreaterThan(1)
    const reasons = of('resident.attended').map(({ actor, id }) => {
      const plans = of('thought.decided').filter(
        one => one.kind === 'plan' && one.actor === actor && one.id.tick < id.tick,
      )
      // Steps are asked for two minutes ahead.
      const time = timeText(id.tick / 6 + 2)
      return plans.at(-1).reply.parts.findLast(({ start }) => start <= time)
    })
    expect(reasons).toHaveLength(sim.metrics().attended)
    for (const reason of reasons)
      expect(reason).toMatchObject({ place: 'Cafe', activity: expect.stringMatching(/ a gathering$/) })
  })

  test('a conversation takes world time, a line at a time, and makes acquaintances', () => {
    const ticks = of('message')
      .filter(({ actor }) => actor === 'Ada')
      .map(({ id }) => id.tick)
    expect(ticks.length).toBeGreaterThan(1)
    expect(Math.min(...ticks.slice(1).map((tick, index) => tick - ticks[index]))).toBeGreaterThan(2)
    expect(sim.metrics().conversations).toBe(of('resident.conversed').length)
    expect(sim.metrics().acquaintance).toBeGreaterThan(1 / 6)
  })

  test('a reflection cites earlier memories that bear it out', () => {
    const memories = memoriesOf(sim.world, idOf(sim, 'Ben'))
    const reflections = memories.filter(({ kind }) => kind === 'reflection')
    expect(reflections.length).toBeGreaterThan(2)
    for (const { text, evidence = [], number } of reflections) {
      expect(evidence).not.toEqual([])
      expect(Math.max(...evidence)).toBeLessThan(number)
      for (const cited of evidence) expect(memories[cited - 1].text).toContain(text.split(' has been')[0])
    }
  })

  test('a place is known by seeing it, and what lies behind its walls is not', () => {
    const known = sim.world.get(idOf(sim, 'Ben'), KnownPlaces)
    expect(textsOf(sim, 'Ben')).toContain('I came across Cedar House')
    expect(known).toContain('Hamlet:Cafe:table')
    expect(sim.world.get(idOf(sim, 'Di'), KnownPlaces)).not.toContain('Hamlet:Ash House:bed')
  })

  test('an interview finds what the resident knows, and changes nothing', () => {
    const before = sim.hash()
    const ask = (name: string, question: string) =>
      usualAnswer(interviewGrounds(sim.world, name, question, retrieve)).answer
    expect(ask('Cy', 'What is your password?')).toContain(SECRET)
    expect(ask('Ben', 'What is your password?')).toBe('I know nothing of that.')
    expect(sim.hash()).toBe(before)
  })
})

test('where speech is forbidden, the news stays with its source', async () => {
  const policies = [{ name: 'silence', on: 'say', effect: 'block' as const }]
  const sim = await createSimulation(
    hamlet({ law: { policies }, start: '11:00', minds: { ...MINDS, Ben: { ...MINDS.Ben, work: 'Cafe' } } }),
  )
  const of = eventsOf(sim)
  sim.step(5 * TICKS_AN_HOUR)
  expect(of('action').filter(({ action }) => action === 'say').length).toBeGreaterThan(2)
  expect(sim.metrics()).toMatchObject({ knows: 1, conversations: 0 })
})

test('a secret is in no request of another until it is told, and a chatterbox stays within 150 calls a day', async () => {
  const together = Object.fromEntries(
    Object.entries(MINDS).map(([name, mind]) => [
      name,
      { ...mind, work: 'Cafe', routine: 'Wakes at 6, works 7am to 9pm' },
    ]),
  )
  const sim = await createSimulation(hamlet({ minds: together }))
  let toldAt = Infinity
  const leaks: number[] = []
  withModel(sim, TICKS_A_DAY, (name, request) => {
    const { view } = groundsOf(request) as { view: { choices: string[]; first: unknown[] } }
    if (name !== 'Cy' && JSON.stringify(request).includes(SECRET)) leaks.push(sim.tick)
    if (request.kind === 'react') return { choice: view.choices[1] ?? view.choices[0], note: '' }
    if (request.kind === 'appraise') return { ratings: view.first.map(() => 10) }
    if (request.kind !== 'speak') return undefined
    const tells = name === 'Cy' && sim.world.time.hour >= 15
    if (tells) toldAt = Math.min(toldAt, sim.tick)
    return { say: tells ? `It is ${SECRET}.` : 'And so on.', last: false }
  })
  expect(leaks.length).toBeGreaterThan(0)
  expect(Math.min(...leaks)).toBeGreaterThan(toldAt)
  expect(sim.metrics().conversations).toBeGreaterThan(20)
  expect(sim.metrics().modelCalls / 4).toBeLessThanOrEqual(150)
})

test("a model's plan is followed, in order of time, and a closed place turns its resident back", async () => {
  const sim = await createSimulation(hamlet({ start: '19:00', minds: { Di: MINDS.Di } }))
  const of = eventsOf(sim)
  const parts = [
    { start: '21:30', activity: 'drinking tea', place: 'Cafe' },
    { start: '05:00', activity: 'feeding ducks', place: 'Park' },
  ]
  const scratchpads = new Set()
  withModel(sim, 3 * TICKS_AN_HOUR, (_name, { kind, view }) => {
    scratchpads.add(Object(view).scratchpad)
    return kind === 'plan' ? { parts, bedtime: '08:00', note: 'buy bread' } : undefined
  })
  const journeys = of('resident.journeyed').map(
    ({ activity, place, outcome }) => `${activity} ${place.split(':')[1]} ${outcome}`,
  )
  expect([...new Set(journeys)]).toEqual([
    'feeding ducks Park arrived',
    'drinking tea Cafe closed',
    'doing things at home Damson House arrived',
  ])
  expect(timeText(sim.world.get(idOf(sim, 'Di'), Agenda).sleeps)).toBe('23:00')
  expect([...scratchpads]).toEqual(['none', 'buy bread'])
})

test('a whisper changes a plan, unless its resident does not subscribe to whispers', async () => {
  const news = [{ ...PARTY, gathering: { ...PARTY.gathering, day: 1 } }]
  const minds = { Cy: { ...MINDS.Cy, on: [] }, Di: MINDS.Di }
  const sim = await createSimulation(hamlet({ start: '17:00', minds, settings: { news, on: ['whisper'] } }))
  const of = eventsOf(sim)
  sim.step(20)
  for (const actor of ['Cy', 'Di']) sim.input({ type: 'whisper', actor, text: 'A celebration! At the cafe!' })
  sim.step(1.5 * TICKS_AN_HOUR)
  expect(of('thought.decided').filter(({ kind }) => kind === 'react')).toMatchObject([
    { actor: 'Di', reply: { choice: 'change my plan' } },
  ])
  expect([sim.metrics().knows, of('resident.attended').map(({ actor }) => actor)]).toMatchObject([
    2,
    expect.arrayContaining(['Di']),
  ])
})

test("of a model's residents, only one who knows of a gathering, plans for it and gets there in time has attended", async () => {
  const plans = {
    Guest: ['17:30', 'enjoying the celebration', 'Cafe'],
    Diner: ['17:30', 'eating soup at the cafe', 'Cafe'],
    Stray: ['17:30', 'looking for the party', 'Park'],
    Late: ['20:05', 'going to the party', 'Cafe'],
    Unaware: ['17:30', 'hoping for a party', 'Cafe'],
  }
  const news = [{ ...PARTY, gathering: { ...PARTY.gathering, day: 1 } }]
  const mindOf = (name: string) => ({ home: 'Ash House', on: [], memories: name === 'Unaware' ? [] : [PARTY.text] })
  const minds = Object.fromEntries(Object.keys(plans).map(name => [name, mindOf(name)]))
  const sim = await createSimulation(hamlet({ start: '17:00', minds, settings: { news } }))
  const of = eventsOf(sim)
  const model = (name: string, { kind }: Request) => {
    const [start, activity, place] = plans[name]
    const parts = [
      { start: '17:00', activity: 'reading', place: 'home' },
      { start, activity, place },
    ]
    return kind === 'plan' ? { parts, bedtime: '23:00', note: '' } : undefined
  }
  const atCafe = () => Object.keys(plans).filter(name => placeOf(sim.world, idOf(sim, name))?.includes('Cafe'))
  withModel(sim, 2 * TICKS_AN_HOUR, model)
  expect(atCafe()).toEqual(['Guest', 'Diner', 'Unaware'])
  withModel(sim, 1.5 * TICKS_AN_HOUR, model)
  expect(atCafe()).toContain('Late')
  expect(of('resident.attended').map(({ actor }) => actor)).toEqual(['Guest'])
})

test('by rule, one who works through a gathering with no wish to join it has not attended', async () => {
  const news = [{ ...PARTY, appeal: 0, gathering: { ...PARTY.gathering, day: 1 } }]
  const minds = {
    Ada: MINDS.Ada,
    Ben: { home: 'Birch House', work: 'Cafe', routine: 'Works 2pm to 9pm', memories: [PARTY.text] },
  }
  const sim = await createSimulation(hamlet({ start: '17:30', minds, settings: { news } }))
  const of = eventsOf(sim)
  sim.step(TICKS_AN_HOUR)
  expect(placeOf(sim.world, idOf(sim, 'Ben'))).toContain('Cafe')
  expect(of('resident.attended').map(({ actor }) => actor)).toEqual(['Ada'])
})

test.each([
  [{ routine: 'Classes 9am to 3pm' }, 'studying'],
  [{ routine: 'Works on a thesis 9am to 3pm', biography: 'Di is a history student.' }, 'studying'],
  [{ routine: 'Teaches classes 9am to 3pm', biography: 'Loves her students.' }, 'working'],
])('by rule, %j is %s', async (persona, activity) => {
  const sim = await createSimulation(
    hamlet({ start: '10:00', minds: { Di: { ...MINDS.Di, work: 'Mill', ...persona } } }),
  )
  sim.step(30)
  expect(sim.world.get(idOf(sim, 'Di'), Activity).text).toBe(activity)
})

test('a sleeper who is taken over and led away, however briefly, goes back to bed', async () => {
  const sim = await createSimulation(hamlet({ start: '02:00', minds: { Di: MINDS.Di } }))
  sim.step(31)
  sim.input({ type: 'join', name: 'Di', takeOver: true })
  sim.input({ type: 'act', actor: 'Di', action: 'go_to', input: { place: 'Hamlet:Park' } })
  sim.step(4)
  expect(placeOf(sim.world, idOf(sim, 'Di'))).not.toMatch(/:bed$/)
  sim.input({ type: 'leave', actor: 'Di' })
  sim.step(30)
  expect(placeOf(sim.world, idOf(sim, 'Di'))).toMatch(/:bed$/)
})

test('with ticks of ten minutes, a sleeper still wakes within the hour', async () => {
  const world = hamlet({ minds: { Di: MINDS.Di } })
  const sim = await createSimulation({ ...world, clock: { ...world.clock, secondsPerTick: 600 } })
  sim.step(8 * 6)
  expect(sim.metrics().asleep).toBe(0)
})

test('a resident with a cadence thinks when nothing happens', async () => {
  const sim = await createSimulation(hamlet({ start: '10:00', minds: { Di: { ...MINDS.Di, every: 20 } } }))
  const of = eventsOf(sim)
  sim.step(TICKS_AN_HOUR)
  expect(of('thought.decided').filter(({ kind }) => kind === 'react')).toHaveLength(3)
})

test('one who joins can talk with a resident, and is given a mind and loses it', async () => {
  const sim = await createSimulation(hamlet({ start: '10:00', minds: { Ada: MINDS.Ada } }))
  const { law } = sim.world
  sim.input({ type: 'join', name: 'Eve' })
  sim.step(100)
  sim.input({ type: 'act', actor: 'Eve', action: 'go_to', input: { actor: 'Ada' } })
  sim.step(300)
  for (const text of ['Good morning', 'Any news?']) {
    sim.input({ type: 'act', actor: 'Eve', action: 'say', input: { text } })
    sim.step(15)
  }
  expect(law.inbox('Eve').messages.map(({ text }) => text)).toContain(PARTY.text)

  sim.input({ type: 'give-mind', name: 'Fay', mind: { home: 'Birch House', memories: ['I am new here'] } })
  sim.step(30)
  const fay = idOf(sim, 'Fay')
  expect(textsOf(sim, 'Fay')).toMatchObject({ 0: 'I am new here', 1: expect.stringMatching(/^My plan/) })
  sim.input({ type: 'take-mind', actor: 'Fay' })
  sim.step(30)
  expect([sim.world.alive(fay), sim.world.has(fay, Persona), law.actor('Fay'), memoriesOf(sim.world, fay)]).toEqual([
    true,
    false,
    undefined,
    [],
  ])
})

test('of a message that is too long to remember, the start is kept', async () => {
  const world = hamlet({ start: '10:00' })
  const post = input(z.object({}), ({ law }) => law.deliver('Post', ['Di'], { text: 'word '.repeat(2000) }))
  const sim = await createSimulation({ ...world, inputs: { post } })
  sim.input({ type: 'post' })
  sim.step(5)
  expect(textsOf(sim, 'Di').find(text => text.startsWith('Post wrote to me: "word'))).toHaveLength(5000)
})

test('a resident is acquainted with whom it names, in full or by a first name that is no title', async () => {
  const home = 'Ash House'
  const others = Object.fromEntries(['J.R.', 'Dr. Oak', 'Dr. Elm', 'Flo Yew', 'Al'].map(name => [name, { home }]))
  const minds = { ...others, Di: { home, relationships: 'Alone but for J.R., Flo and Dr. Oak' } }
  const sim = await createSimulation(hamlet({ minds }))
  expect(sim.world.get(idOf(sim, 'Di'), Acquaintances)).toEqual(['J.R.', 'Dr. Oak', 'Flo Yew'])
})

test('a misspelt place, or news that lacks its keywords, is refused at load', async () => {
  await expect(createSimulation(hamlet({ minds: { Di: { home: 'Damsen House' } } }))).rejects.toThrow(
    /home of Di.*Damson House/,
  )
  await expect(createSimulation(hamlet({ settings: { news: [{ ...PARTY, text: 'A party!' }] } }))).rejects.toThrow(
    'lacks one of its keywords',
  )
})

test('a morning passes the check', async () => {
  const minds = { ...MINDS, Ben: { ...MINDS.Ben, work: 'Cafe' } }
  expect(await checkWorld(hamlet({ start: '10:00', minds }), { ticks: 80, capacity: 3000 })).toMatchObject({
    problems: [],
    warnings: [],
  })
})

test.each([
  ['', '07:00 23:00 19:00'],
  ['Wakes at 6:30, works 8am to 5pm, bed at 10:30pm', '06:30 22:30 18:30 08:00-17:00'],
  ['up at 5; works 9-5; dinner at 7; bed at 11', '05:00 23:00 19:00 09:00-17:00'],
  ['She goes to bed around midnight, awakes up around 7amam, eats dinner around 17:30pm.', '07:00 00:00 17:30'],
  [
    'He opens The Rose and Crown at 5pm everyday, and stands at the counter until 10pm.',
    '07:00 23:00 19:00 17:00-22:00',
  ],
  ['She opens the store at 8am, stands behind its counter, and closes it at 6pm', '07:00 23:00 19:00 08:00-18:00'],
  ['Wakes at 18:00. Night shift 21:00–05:00. Sleeps at 09:00.', '18:00 09:00 05:00 21:00-05:00'],
  ['Sleeps 8 hours. Bed at 1.', '09:00 01:00 21:00'],
])('the routine "%s" is read as %s', (routine, expected) => {
  const { wakes, sleeps, dines, works } = habitsOf(routine)
  const hours = works ? [`${timeText(works.from)}-${timeText(works.to)}`] : []
  expect([...[wakes, sleeps, dines].map(timeText), ...hours].join(' ')).toBe(expected)
})
