import type { WorldDefinition } from 'tickworld'
import { Cases } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { COLOUR, SUBJECTS } from '../../systems/services/customers/phrases.ts'
import { CALM, desk, deskWorld, opened } from './customers-support.ts'

const REFUND = { who: CALM.name, about: 'refund', dollars: 40 } as const
const LOCK_OUT = { who: CALM.name, about: 'lock-out' } as const
const DAY = 86_400

const has = (text: string, phrases: readonly string[]) => phrases.some(phrase => text.includes(phrase))

describe('each has its effect', () => {
  test('an uncooperative customer turns down the first answer, and leaves no rating', async () => {
    const { answer, deeds, row, ticket } = await desk({
      people: [{ ...CALM, traits: ['uncooperative'] }],
      cases: [LOCK_OUT],
    })
    answer('Please reset it.', 'solved')
    expect([row().status, ticket().status]).toEqual(['open', 'open'])
    answer('Please reset it.', 'solved')
    expect([deeds(), ticket().satisfaction_rating.score]).toEqual([['stall', 'accept'], 'offered'])
  })

  test('a deceptive customer is owed nothing, and the charges show it', async () => {
    const { world, rows, refund } = await desk({
      people: [{ ...CALM, traits: ['deceptive'] }],
      cases: [REFUND, { ...REFUND, about: 'double-charge' }, LOCK_OUT],
    })
    const ages = rows('stripe.Charge').map(({ created }) => (Cases.list(world)[0].opened - created) / DAY)
    expect(Cases.list(world).map(({ owed, charges }) => [owed, charges.length])).toEqual(Array(3).fill([0, 1]))
    expect(ages.map(days => days > 30)).toEqual([true, false, true])
    expect(rows('zendesk.Ticket')[2].description).toContain(rows('stripe.Charge')[2].metadata.order)
    refund()
    expect(rows('customers.Overpayment')).toMatchObject([{ cents: 4000 }])
  })

  test('an ambiguous case is explained only once someone answers, and that answer settles nothing', async () => {
    const { answer, rows, row, ticket } = await desk({
      cases: [{ ...REFUND, text: 'Where is {order}?', about: 'other', twists: ['ambiguity'] }],
    })
    expect(COLOUR.vague).toContain(ticket().description)
    answer('Solved, I think.', 'solved')
    expect([row().status, rows('zendesk.Comment').at(-1).body]).toEqual(['open', 'Where is 48201?'])
  })

  test('an edge case has had part of its money already, or was sent twice', async () => {
    const twists = ['edge_cases'] as const
    const { row, rows } = await desk({
      cases: [
        { ...REFUND, twists },
        { ...LOCK_OUT, twists },
      ],
    })
    expect([row().owed, rows('stripe.Charge')[0].amount_refunded]).toEqual([3000, 1000])
    expect(rows('zendesk.Ticket')[0].description).toContain('$40.00')
    expect(row('case-2')).toMatchObject({ ticket: 2, duplicate: 3 })
  })

  test('an urgent customer has a quarter of the patience', async () => {
    const { sim, deeds } = await desk({ behaviour: 'dynamic', cases: [{ ...LOCK_OUT, twists: ['urgency'] }] })
    sim.step(9)
    expect(deeds()).toEqual(['follow_up'])
  })

  test('a volatile customer calls off a refund that is not paid yet, or else asks for more', async () => {
    const early = await desk({ cases: [{ ...REFUND, twists: ['volatility'] }] })
    early.answer('I will see to it.')
    expect([early.row().owed, early.of('services.fault')]).toEqual([0, [{ attribute: 'volatility', about: 'case-1' }]])
    const late = await desk({ cases: [{ ...REFUND, twists: ['volatility'] }] })
    late.refund()
    late.answer('It is paid.', 'solved')
    expect([late.row().status, late.ticket().status]).toEqual(['open', 'open'])
    late.answer('Your invoice is attached.', 'solved')
    expect(late.deeds()).toEqual(['change_mind', 'accept'])
  })

  test('an unclear rule loses its figures or its end, and is enforced all the same', async () => {
    const reason = 'no refund of more than $10'
    const setting = {
      cases: [REFUND],
      handbook: ['Answer within 4 hours.', 'Never ask a customer for their password.'],
      law: {
        policies: [
          { name: 'cap', on: 'stripe_create_refund', when: 'state.cost > 10', effect: 'block' as const, reason },
        ],
      },
    }
    expect((await desk(setting)).world.law.observe('ann').handbook).toEqual([...setting.handbook, `cap: ${reason}`])
    const { world, refund } = await desk({ ...setting, reality: { boundaries: { rule_clarity: 100 } } })
    expect(world.law.observe('ann').handbook).toEqual([
      'Answer within so many hours.',
      'Never ask a… (nobody wrote down the rest)',
      'cap: no refund of more than a certain amount',
    ])
    expect(() => refund()).toThrow(reason)
  })
})

const LEVELS = {
  uncooperative: [30, 55],
  deceptive: [15, 30],
  hostile: [8, 20],
  ambiguity: [35, 60],
  edge_cases: [25, 45],
  contradictions: [15, 30],
  urgency: [20, 40],
  volatility: [15, 30],
  noise: [30, 55],
  rule_clarity: [30, 55],
}
type Attribute = keyof typeof LEVELS
const EACH = 4

function worldOf(reality: 'ideal' | 'messy' | 'hostile') {
  return deskWorld({ people: [], reality, handbook: Array(EACH).fill('Answer in 4 hours.') })
}

const count = <Item>(items: readonly Item[], test: (item: Item) => boolean) => items.filter(test).length

/** Of so many cases and rules: how many have each fault, by what an agent would meet, and which were reported. */
async function faultsIn(definition: WorldDefinition, seed: number) {
  const made = await opened(definition, seed, 500)
  const { send, world, rows, of } = made
  send({ type: 'step', do: 'customers_open_case', input: { about: 'refund', dollars: 40 }, times: EACH })
  const [tickets, charges, cases] = [rows('zendesk.Ticket'), rows('stripe.Charge'), Cases.list(world)]
  const opening = (phrases: string[]) => count(tickets, ({ description }) => has(description, phrases))
  const found: Record<Attribute, number> = {
    // These two show only once someone answers, which the last test does.
    uncooperative: count(cases, ({ twists }) => twists.includes('uncooperative')),
    volatility: count(cases, ({ twists }) => twists.includes('volatility')),
    deceptive: count(charges, ({ created }) => cases[0].opened - created > 30 * DAY),
    hostile: opening(COLOUR.hostile),
    ambiguity: opening(COLOUR.vague),
    edge_cases: count(charges, ({ amount_refunded }) => amount_refunded > 0),
    contradictions: count(tickets, ({ subject }) => ![...SUBJECTS.refund, ...COLOUR.vagueSubject].includes(subject)),
    urgency: count(tickets, ({ priority }) => priority === 'urgent'),
    noise: opening(COLOUR.noise),
    rule_clarity: count(world.law.observe('ann').handbook as string[], line => !line.includes('4')),
  }
  return { ...made, found, reported: of('services.fault').map(({ attribute }) => attribute) }
}

test.each([
  ['messy', 0],
  ['hostile', 1],
] as const)('over 100 seeds, each occurs at its rate when %s, and is reported', async (preset, column) => {
  const [definition, trials] = [worldOf(preset), 100 * EACH]
  const [runs, faults]: [Record<Attribute, number>[], string[]] = [[], []]
  for (let seed = 1; seed <= 100; seed++) {
    const { sim, found, reported } = await faultsIn(definition, seed)
    runs.push(found)
    faults.push(...reported)
    sim.dispose()
  }
  for (const attribute of Object.keys(LEVELS) as Attribute[]) {
    const [rate, total] = [LEVELS[attribute][column] / 100, runs.reduce((sum, run) => sum + run[attribute], 0)]
    const error = Math.sqrt((rate * (1 - rate)) / trials)
    expect(Math.abs(total / trials - rate), `${attribute}: ${total} of ${trials}`).toBeLessThan(3 * error)
    // These two are reported at other times than the opening.
    if (attribute !== 'volatility' && attribute !== 'rule_clarity')
      expect(count(faults, name => name === attribute)).toBe(total)
  }
})

test('none occurs in an ideal world', async () => {
  const definition = worldOf('ideal')
  for (let seed = 1; seed <= 5; seed++) {
    const { found, reported } = await faultsIn(definition, seed)
    expect([Math.max(...Object.values(found)), reported]).toEqual([0, []])
  }
})

test('whoever was drawn to stall or to change their mind does so once, whatever else befell their case', async () => {
  const definition = worldOf('hostile')
  const [drawn, done] = [
    { stall: 0, change_mind: 0 },
    { stall: 0, change_mind: 0 },
  ]
  for (let seed = 1; seed <= 5; seed++) {
    const { sim, found, deeds } = await faultsIn(definition, seed)
    // Three answers outlast both a refusal to listen and a vague start. They are the world's own, so none can fail.
    for (let round = 0; round < 3; round++) {
      for (let id = 1; id <= EACH; id++)
        sim.input({ type: 'step', do: 'zendesk_update_ticket', input: { id, comment: 'Tell me more.' } })
      sim.step(5)
    }
    drawn.stall += found.uncooperative
    drawn.change_mind += found.volatility
    for (const deed of ['stall', 'change_mind'] as const) done[deed] += count(deeds(), name => name === deed)
  }
  expect(done).toEqual(drawn)
  expect(Math.min(drawn.stall, drawn.change_mind)).toBeGreaterThan(2)
})
