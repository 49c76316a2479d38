import { Refusal } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { millionthsOf, Shares } from './amounts.ts'
import { EVERY, Ticker } from './arguments.ts'
import { type Position, Positions } from './ledger.ts'
import { Assets, getAsset } from './listings.ts'
import { Orders } from './order-records.ts'
import { cancelAll } from './orders.ts'
import { place } from './placing.ts'

const AT_MARKET = {
  side: 'sell',
  type: 'market',
  time_in_force: 'day',
  limit: null,
  stop: null,
  notional: null,
} as const

function positionIn(api: Api, symbol: string): Position {
  return api.get(Positions, getAsset(api, symbol).id)
}

function sell(api: Api, { id }: Position, shares: number): Shown {
  return api.show(Orders, place(api, Assets.get(api.world, id), { ...AT_MARKET, shares }))
}

/** One that cannot be sold does not stop the others. */
function tryToClose(api: Api, position: Position): Shown {
  const { symbol, _shares } = position
  try {
    return { symbol, status: 200, body: api.world.transaction(() => sell(api, position, _shares)) }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const { status, code } = error.details as { status: number; code: string }
    return { symbol, status, body: { code: Number(code), message: error.message, symbol } }
  }
}

export const positionOperations: Record<string, Operation> = {
  list_positions: operation({
    description: 'List the stocks that the account holds, with their cost, value and unrealized profit.',
    http: 'GET /v2/positions',
    handler: api => api.page(Positions, { index: 'symbol', ...EVERY }).items,
  }),

  get_position: operation({
    description: "Get the account's holding of one stock.",
    input: z.object({ symbol: Ticker }),
    http: 'GET /v2/positions/:symbol',
    handler: (api, { symbol }) => api.show(Positions, positionIn(api, symbol)),
  }),

  close_position: operation({
    description: 'Sell a holding at the market: all of it, or a qty or percentage. Gives the order.',
    input: z.object({ symbol: Ticker, qty: Shares.optional(), percentage: z.number().positive().max(100).optional() }),
    http: 'DELETE /v2/positions/:symbol',
    handler(api, { symbol, qty, percentage }) {
      if (qty !== undefined && percentage !== undefined)
        throw failure('invalid', 'give qty or percentage, and not both', { param: 'percentage' })
      const position = positionIn(api, symbol)
      const part = Math.max(1, Math.round(position._shares * ((percentage ?? 100) / 100)))
      return sell(api, position, qty === undefined ? part : millionthsOf(qty))
    },
  }),

  close_all_positions: operation({
    description: 'Sell every holding at the market. Gives an order or an error for each.',
    input: z.object({ cancel_orders: z.boolean().optional().describe('Cancel all open orders first') }),
    http: { at: 'DELETE /v2/positions', status: 207 },
    handler(api, { cancel_orders }) {
      if (cancel_orders) cancelAll(api)
      return api.page(Positions, { index: 'symbol', ...EVERY }).rows.map(position => tryToClose(api, position))
    },
  }),
}
