import { stripe } from 'tickworld/services'
import type { Probe, Result } from './probe.ts'

export const probe: Probe = {
  pack: stripe,
  operations: 21,
  kind: 'stripe.Charge',
  create: n => ['stripe_create_charge', { amount: 1000 + n, source: 'tok_visa', description: `Order ${n}` }],
  idOf: ({ id }) => id,
  id: /^ch_[A-Za-z\d]{24}$/,
  get: id => ['stripe_get_charge', { id }],
  absent: 'ch_000000000000000000000000',
  list: (limit, starting_after) => ['stripe_list_charges', { limit, starting_after }],
  pageOf: ({ data, has_more }) => ({
    ids: data.map(({ id }: Result) => id),
    next: has_more ? data.at(-1).id : undefined,
  }),
  sift: ['amount', () => ['stripe_search_charges', { query: 'amount>1003' }]],
  path: id => `/v1/charges/${id}`,
  unsupported: '/v1/terminal/readers',
  errorOf: ({ error }) => (error?.type ? (error.code ?? error.message) : undefined),
}
