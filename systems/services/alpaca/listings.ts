// What the market holds: assets, the shocks to their prices, and news.

import type { WorldView } from 'tickworld'
import { type Api, failure, iso, publicPart, type Records, records, uuids } from '../kit/index.ts'

export interface Asset {
  readonly id: string
  readonly symbol: string
  readonly name: string
  readonly exchange: string
  readonly tradable: boolean
  readonly fractionable: boolean
  /** Its price was `_cents` at this moment. */
  readonly _listed: number
  readonly _cents: number
  /** Of the price's logarithm, over a year. */
  readonly _volatility: number
  readonly _trend: number
  /** Shares on a usual day. */
  readonly _volume: number
  /** Of its own noise, and of that which all assets share. */
  readonly _keys: readonly [number, number]
}

export const Assets: Records<Asset> = records<Asset>('alpaca.Asset', {
  id: uuids('alpaca.Asset'),
  indexes: { symbol: ({ symbol }) => symbol },
  present: asset => ({
    ...publicPart(asset),
    class: 'us_equity',
    status: 'active',
    marginable: false,
    shortable: false,
    easy_to_borrow: false,
    maintenance_margin_requirement: 100,
    attributes: [],
  }),
  missing: id => failure('not-found', `asset not found for ${id}`),
})

/** By symbol, in either case, or by id. */
export function assetCalled(world: WorldView, called: string): Asset | undefined {
  return Assets.first(world, 'symbol', called.toUpperCase()) ?? Assets.find(world, called)
}

export function findAsset(api: Api, called: string): Asset | undefined {
  return api.find(Assets, assetCalled(api.world, called)?.id)
}

export function getAsset(api: Api, called: string): Asset {
  const asset = findAsset(api, called)
  if (asset) return asset
  throw Assets.missing(called)
}

interface Shock {
  readonly id: number
  readonly symbol: string
  readonly percent: number
  /** The first step of the walk that it moves. */
  readonly _step: number
  /** What it and all before it add to the price's logarithm. */
  readonly _total: number
}

export const Shocks: Records<Shock> = records<Shock>('alpaca.Shock', {
  id: serial => serial,
  indexes: { step: ({ symbol, _step }) => [symbol, _step] },
})

export interface Article {
  readonly id: number
  readonly headline: string
  readonly summary: string
  readonly content: string
  readonly author: string
  readonly source: string
  readonly symbols: readonly string[]
  readonly _at: number
}

const FIRST_ARTICLE = 37_000_000

export const News: Records<Article> = records<Article>('alpaca.News', {
  id: serial => FIRST_ARTICLE + serial,
  indexes: { at: ({ _at }) => _at },
  present: article => ({
    ...publicPart(article),
    created_at: iso(article._at),
    updated_at: iso(article._at),
    url: null,
    images: [],
  }),
})
