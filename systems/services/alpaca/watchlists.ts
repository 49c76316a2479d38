import * as z from 'zod'
import {
  type Api,
  failure,
  iso,
  type Operation,
  operation,
  type Records,
  records,
  type Shown,
  uuids,
} from '../kit/index.ts'
import { EVERY, Id, Ticker } from './arguments.ts'
import { unprocessable } from './dialect.ts'
import { ACCOUNT_ID } from './ledger.ts'
import { Assets, findAsset, getAsset } from './listings.ts'

interface Watchlist {
  readonly id: string
  readonly name: string
  readonly assets: readonly string[]
  readonly created_at: string
  readonly updated_at: string
}

const MOST_ASSETS = 200
const Name = z.string().trim().min(1).max(64)
const Symbols = z.array(Ticker).max(MOST_ASSETS)
const Which = z.object({ watchlist_id: Id })

export const Watchlists: Records<Watchlist> = records<Watchlist>('alpaca.Watchlist', {
  id: uuids('alpaca.Watchlist'),
  indexes: { name: ({ name }) => name },
  present: (list, world) => ({
    ...list,
    account_id: ACCOUNT_ID,
    assets: list.assets.map(id => Assets.present(world, Assets.get(world, id))),
  }),
  missing: id => failure('not-found', `watchlist not found for ${id}`),
})

function shown(api: Api, list: Watchlist): Shown {
  const whole = api.show(Watchlists, list)
  if (!Array.isArray(whole.assets)) return whole
  const seen = whole.assets.flatMap(({ id }) => api.find(Assets, id) ?? [])
  return { ...whole, assets: seen.map(asset => api.show(Assets, asset)) }
}

function idsOf(api: Api, symbols: readonly string[]): string[] {
  const ids = symbols.map(symbol => {
    const asset = findAsset(api, symbol)
    if (asset) return asset.id
    throw unprocessable(`asset ${JSON.stringify(symbol)} not found`)
  })
  return [...new Set(ids)]
}

function checkName({ world }: Api, name: string | undefined, own?: string): void {
  const other = name === undefined ? undefined : Watchlists.first(world, 'name', name)
  if (other && other.id !== own) throw failure('invalid', 'watchlist name must be unique', { param: 'name' })
}

function change(api: Api, { id }: Watchlist, changes: Partial<Watchlist>): Shown {
  return shown(api, api.update(Watchlists, id, { ...changes, updated_at: iso(api.now) }))
}

export const watchlistOperations: Record<string, Operation> = {
  create_watchlist: operation({
    description: 'Make a named list of stocks to follow.',
    input: z.object({ name: Name, symbols: Symbols.optional() }),
    http: 'POST /v2/watchlists',
    handler(api, { name, symbols = [] }) {
      checkName(api, name)
      const at = iso(api.now)
      return shown(api, api.create(Watchlists, { name, assets: idsOf(api, symbols), created_at: at, updated_at: at }))
    },
  }),

  list_watchlists: operation({
    description: 'List the watchlists, without their stocks.',
    http: 'GET /v2/watchlists',
    handler: api => api.page(Watchlists, EVERY).items.map(({ assets: _, ...list }) => list),
  }),

  get_watchlist: operation({
    description: 'Get a watchlist, with its stocks.',
    input: Which,
    http: 'GET /v2/watchlists/:watchlist_id',
    handler: (api, { watchlist_id }) => shown(api, api.get(Watchlists, watchlist_id)),
  }),

  update_watchlist: operation({
    description: 'Rename a watchlist, or replace all its stocks.',
    input: Which.extend({ name: Name.optional(), symbols: Symbols.optional() }),
    http: 'PUT /v2/watchlists/:watchlist_id',
    handler(api, { watchlist_id, name, symbols }) {
      const list = api.get(Watchlists, watchlist_id)
      checkName(api, name, list.id)
      return change(api, list, { name, assets: symbols && idsOf(api, symbols) })
    },
  }),

  add_to_watchlist: operation({
    description: 'Add a stock to a watchlist.',
    input: Which.extend({ symbol: Ticker }),
    http: 'POST /v2/watchlists/:watchlist_id',
    handler(api, { watchlist_id, symbol }) {
      const list = api.get(Watchlists, watchlist_id)
      const [id] = idsOf(api, [symbol])
      if (list.assets.includes(id)) throw unprocessable(`duplicate symbol: ${symbol}`)
      if (list.assets.length >= MOST_ASSETS) throw unprocessable(`a watchlist holds ${MOST_ASSETS} assets at most`)
      return change(api, list, { assets: [...list.assets, id] })
    },
  }),

  remove_from_watchlist: operation({
    description: 'Take a stock off a watchlist.',
    input: Which.extend({ symbol: Ticker }),
    http: 'DELETE /v2/watchlists/:watchlist_id/:symbol',
    handler(api, { watchlist_id, symbol }) {
      const [list, { id }] = [api.get(Watchlists, watchlist_id), getAsset(api, symbol)]
      if (!list.assets.includes(id)) throw failure('not-found', `${symbol} is not on the watchlist`)
      return change(api, list, { assets: list.assets.filter(other => other !== id) })
    },
  }),

  delete_watchlist: operation({
    description: 'Delete a watchlist.',
    input: Which,
    http: { at: 'DELETE /v2/watchlists/:watchlist_id', status: 204 },
    handler(api, { watchlist_id: id }) {
      api.remove(Watchlists, api.get(Watchlists, id).id)
      return { id }
    },
  }),
}
