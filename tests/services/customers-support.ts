import { createSimulation, type WorldDefinition } from 'tickworld'
import { Cases, People, recordsOf, stripe, zendesk } from 'tickworld/services'
import type { Loose } from '../support/events.ts'
import { dataOf, keptEvents } from '../support/events.ts'
import { controls, officeWorld, type Setting } from './support.ts'

export const CALM = { name: 'Cleo Marsh', traits: [] }

/** One customer, Cleo, whose patience is 20 ticks. No other case arrives. */
export function deskWorld({ customers, ...rest }: Partial<Setting> = {}) {
  return officeWorld({
    packs: [zendesk, stripe],
    history: false,
    people: [CALM],
    customers: { patience: '20m', perHour: 0, ...customers },
    ...rest,
  })
}

export async function desk(setting: Partial<Setting> = {}) {
  return opened(deskWorld(setting), 1)
}

export async function opened(definition: WorldDefinition, seed: number, capacity?: number) {
  const made = { definition, ...controls(await createSimulation(definition, { seed, capacity })) }
  const { sim, world, call } = made
  const events = keptEvents(sim)
  const rows = (kind: string): Loose[] => recordsOf(world, kind).list(world)
  const row = (id = 'case-1') => Cases.get(world, id)
  return {
    ...made,
    events,
    rows,
    row,
    of: (type: string) => dataOf(events, type),
    mood: () => People.get(world, row().person).mood,
    ticket: () => rows('zendesk.Ticket').find(({ id }) => id === row().ticket),
    /** What customers did, in order. */
    deeds: () =>
      events
        .filter(({ type, data }) => type === 'action' && data.role === 'customer')
        .map(({ data }) => data.action.replace('customer_', '') + (data.outcome.status === 'done' ? '' : ' refused')),
    /** The customer then has time to react. */
    answer(comment: string, status?: string) {
      call('zendesk_update_ticket', { id: row().ticket, comment, ...(status && { status }) })
      sim.step(5)
    },
    refund: (amount?: number) =>
      call('stripe_create_refund', { charge: row().charges.at(-1), ...(amount && { amount }) }),
  }
}
