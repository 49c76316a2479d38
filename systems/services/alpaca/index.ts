import { type Operation, type Pack, pack } from '../kit/index.ts'
import { accountOperations } from './account.ts'
import { dialect } from './dialect.ts'
import { Accounts, Activities, Positions } from './ledger.ts'
import { Assets, News, Shocks } from './listings.ts'
import { marketDataOperations } from './market-data.ts'
import { catchUp } from './matching.ts'
import { getNews } from './news.ts'
import { Orders } from './order-records.ts'
import { orderOperations } from './orders.ts'
import { populate } from './populate.ts'
import { getPortfolioHistory } from './portfolio.ts'
import { positionOperations } from './positions.ts'
import { referenceOperations } from './reference.ts'
import { openAccount, seedOperations } from './seeding.ts'
import { Watchlists, watchlistOperations } from './watchlists.ts'

/** Calls come before upkeep in a tick. Without this, one could cancel an order that the price had already reached. */
function upToDate(operations: Record<string, Operation>): Record<string, Operation> {
  const entries = Object.entries(operations).map(([key, operation]) => {
    const handler: Operation['handler'] = (api, input) => {
      catchUp(api)
      return operation.handler(api, input)
    }
    return [key, { ...operation, handler }]
  })
  return Object.fromEntries(entries)
}

export const alpaca: Pack = pack({
  name: 'alpaca',
  description: 'A stockbroker: an account, orders, positions and watchlists, with prices, bars and news',
  fidelity: 'verified',
  records: [Accounts, Assets, Orders, Positions, Activities, Watchlists, News, Shocks],
  operations: {
    ...upToDate({
      ...accountOperations,
      get_portfolio_history: getPortfolioHistory,
      ...orderOperations,
      ...positionOperations,
      ...seedOperations,
    }),
    ...referenceOperations,
    ...marketDataOperations,
    get_news: getNews,
    ...watchlistOperations,
  },
  http: dialect,
  setup: openAccount,
  populate,
  upkeep: catchUp,
})
