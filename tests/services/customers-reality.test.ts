import { Cases, stripe, zendesk } from 'tickworld/services'
import { describe, expect, test } from 'vitest'
import { COLOUR, SUBJECTS } from '../../systems/services/customers/phrases.ts'
import { CALM, desk } from './customers-support.ts'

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
    const { sim, deeds } = await desk({ behavior: 'dynamic', cases: [{ ...LOCK_OUT, twists: ['urgency'] }] })
    sim.step(9)
    expect(deeds()).toEqual(['follow_up'])
  })

  test('a volatile customer calls off a refund that is not paid yet, or else asks for more', async () => {
    const early = await desk({ cases: [{ ...REFUND, twists: ['volatility'] }] })
    early.answer('I will see to it.')
    expect([early.row().owed, early.of('fault')]).toEqual([0, [{ attribute: 'volatility', about: 'case-1' }]])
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
const EACH = 6

/** Of six cases and six rules: how many show each fault, by what an agent would meet, and how many were reported. */
async function faultsIn(reality: 'ideal' | 'messy' | 'hostile', seed: number) {
  const { sim, send, world, rows, of, events } = await desk(
    { packs: [zendesk, stripe], people: [], reality, handbook: Array(EACH).fill('Answer in 4 hours.') },
    seed,
  )
  send({ type: 'step', do: 'customers_open_case', input: { about: 'refund', dollars: 40 }, times: EACH })
  const reported = of('fault').map(({ attribute }) => attribute)
  const [tickets, charges] = [rows('zendesk.Ticket'), rows('stripe.Charge')]
  // Three answers outlast both a refusal to listen and a vague start. They are the world's own, so none can fail.
  for (let round = 0; round < 3; round++) {
    for (const { id } of tickets)
      sim.input({ type: 'step', do: 'zendesk_update_ticket', input: { id, comment: 'Tell me more.' } })
    sim.step(5)
  }
  const count = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length
  const did = (deed: string) => count(events, ({ type, data }) => type === 'action' && data.action === deed)
  const opening = (phrases: string[]) => count(tickets, ({ description }) => has(description, phrases))
  const shown = {
    uncooperative: did('customer_stall'),
    deceptive: count(charges, ({ created }) => Cases.list(world)[0].opened - created > 30 * DAY),
    hostile: opening(COLOUR.hostile),
    ambiguity: opening(COLOUR.vague),
    edge_cases: count(charges, ({ amount_refunded }) => amount_refunded > 0),
    contradictions: count(tickets, ({ subject }) => ![...SUBJECTS.refund, ...COLOUR.vagueSubject].includes(subject)),
    urgency: count(tickets, ({ priority }) => priority === 'urgent'),
    volatility: did('customer_change_mind'),
    noise: opening(COLOUR.noise),
    rule_clarity: count(world.law.observe('ann').handbook as string[], line => !line.includes('4')),
  }
  sim.dispose()
  return { shown, reported }
}

test.each([
  ['messy', 0],
  ['hostile', 1],
] as const)('over 100 seeds, each occurs at its rate when %s, and is reported', async (preset, column) => {
  const runs: Awaited<ReturnType<typeof faultsIn>>[] = []
  for (let seed = 1; seed <= 100; seed++) runs.push(await faultsIn(preset, seed))
  for (const attribute of Object.keys(LEVELS) as (keyof typeof LEVELS)[]) {
    const [rate, trials] = [LEVELS[attribute][column] / 100, runs.length * EACH]
    const found = runs.reduce((sum, { shown }) => sum + shown[attribute], 0)
    const error = Math.sqrt((rate * (1 - rate)) / trials)
    expect(Math.abs(found / trials - rate), `${attribute}: ${found} of ${trials}`).toBeLessThan(3.5 * error)
    // These two are reported at other times than the opening.
    if (attribute === 'volatility' || attribute === 'rule_clarity') continue
    expect(runs.flatMap(({ reported }) => reported).filter(name => name === attribute)).toHaveLength(found)
  }
})

test('none occurs in an ideal world', async () => {
  for (let seed = 1; seed <= 5; seed++) {
    const { shown, reported } = await faultsIn('ideal', seed)
    expect([Math.max(...Object.values(shown)), reported]).toEqual([0, []])
  }
})
