import { alpaca } from 'tickworld/services'
import type { Probe } from './probe.ts'

export const probe: Probe = {
  pack: alpaca,
  operations: 22,
  setting: {
    start: '2024-03-04T14:30',
    seed: [
      { do: 'alpaca_seed_asset', input: { symbol: 'X', price: 50 } },
      { do: 'alpaca_seed_position', input: { symbol: 'X', qty: 100 } },
    ],
  },
  kind: 'alpaca.Order',
  create: n => ['alpaca_create_order', { symbol: 'X', side: 'buy', qty: n, type: 'limit', limit_price: 49.9 + n / 50 }],
  idOf: ({ id }) => id,
  id: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/,
  get: order_id => ['alpaca_get_order', { order_id }],
  absent: '00000000-0000-4000-8000-000000000000',
  list: (limit, before_order_id) => ['alpaca_list_orders', { status: 'all', limit, before_order_id }],
  pageOf: orders => ({ ids: orders.map(({ id }: { id: string }) => id), next: orders.at(-1)?.id }),
  sift: ['side', () => ['alpaca_list_orders', { status: 'all', side: 'buy' }]],
  path: id => `/v2/orders/${id}`,
  unsupported: '/v2/options/contracts',
  errorOf: ({ message }) => message,
}
