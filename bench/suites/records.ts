// A get and a page among 100,000 records, against the same among 10,000. A create comes before each.

import assert from 'node:assert'
import { createSimulation, defineWorld, law, type Outcome } from 'tickworld'
import { type Pack, recordsOf, services, stripe, zendesk } from 'tickworld/services'
import { compare, figure } from '../harness/index.ts'

const [FEW, MANY] = [10_000, 100_000]
const CALLS_A_ROUND = 200
const PAGE = 20

type Id = string | number
type Call = readonly [action: string, input: Record<string, unknown>]

interface Workload {
  readonly pack: Pack
  readonly kind: string
  readonly create: Call
  /** Each is about one record, and its result names that record or the next. */
  readonly reads: Readonly<Record<string, (id: Id) => Call>>
}

const WORKLOADS: readonly Workload[] = [
  {
    pack: stripe,
    kind: 'stripe.Product',
    create: ['stripe_create_product', { name: 'Kettle' }],
    reads: {
      get: id => ['stripe_get_product', { id }],
      page: id => ['stripe_list_products', { limit: PAGE, starting_after: id }],
    },
  },
  {
    pack: zendesk,
    kind: 'zendesk.Ticket',
    create: ['zendesk_create_ticket', { subject: 'Kettle', comment: 'It leaks.' }],
    reads: {
      get: id => ['zendesk_get_ticket', { id }],
      page: () => ['zendesk_list_tickets', { page: { size: PAGE } }],
    },
  },
]

type Turn = (read: Workload['reads'][string], round: number) => { ms: number; answer: number }

/** Each call is a tick, as it is when served. Only the reads are timed, and their answer is how many were done. */
async function desk({ pack, kind, create }: Workload, records: number): Promise<Turn> {
  const seed = [{ do: create[0], input: create[1], times: records }]
  const office = services({ packs: [pack], behaviour: 'static', history: false, seed })
  const sim = await createSimulation(
    defineWorld({
      name: 'desk',
      capacity: office.capacity + 100_000,
      law: law(office.law()),
      systems: office.systems(),
      setup: world => office.setup(world, () => world.law.admit({ name: 'ann', scripted: false })),
    }),
  )
  const all = recordsOf(sim.world, kind).list(sim.world)
  assert.equal(all.length, records)
  let outcome: Outcome | undefined
  sim.onTick(({ inputs }) => {
    outcome = inputs[0].outcome
  })
  const act = ([action, input]: Call): number => {
    sim.input({ type: 'act', actor: 'ann', action, input })
    sim.step()
    return Number(outcome?.status === 'done')
  }
  return (read, round) => {
    let [ms, answer] = [0, 0]
    for (let call = 0; call < CALLS_A_ROUND; call++) {
      assert(act(create))
      const asked = read(all[PAGE + (((round * CALLS_A_ROUND + call) * 7919) % (records - 2 * PAGE))].id)
      const start = performance.now()
      answer += act(asked)
      ms += performance.now() - start
    }
    return { ms, answer }
  }
}

export default async function (): Promise<void> {
  for (const workload of WORKLOADS) {
    const [few, many] = [await desk(workload, FEW), await desk(workload, MANY)]
    for (const [name, read] of Object.entries(workload.reads)) {
      const { ratio } = await compare(`a ${name} of ${workload.kind} among ${MANY}`, {
        unit: 'call',
        units: CALLS_A_ROUND,
        warmUp: 2,
        rounds: 9,
        ours: { timed: (round: number) => many(read, round) },
        peers: { [`among ${FEW}`]: { timed: (round: number) => few(read, round) } },
        check: (ours, peers) => assert.deepEqual([ours, ...Object.values(peers)], [CALLS_A_ROUND, CALLS_A_ROUND]),
      })
      figure('its cost over that', 1 / ratio, 'x', { atMost: 2 })
    }
  }
}
