import fc from 'fast-check'
import { createSimulation } from 'tickworld'
import { recordsOf } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { isGap } from '../../systems/services/kit/errors.ts'
import { floor, step } from './alpaca-support.ts'
import { toolsAt } from './mcp.ts'
import type { Result } from './probes/probe.ts'
import { controls, office, officeWorld, type Setting, servedOffice } from './support.ts'

const holding = step('seed_position', { symbol: 'FLAT', qty: 100, avg_entry_price: 80 })
const shock = (at: number, price: number) => ({ at, steps: [step('shock_price', { symbol: 'FLAT', price })] })

async function desk(more: Partial<Setting> = {}) {
  const made = await office(floor(more))
  const terms = (side: string, input: object) => ({ symbol: 'FLAT', side, ...input })
  return {
    ...made,
    buy: (input: object) => made.call('alpaca_create_order', terms('buy', input)),
    sell: (input: object) => made.call('alpaca_create_order', terms('sell', input)),
    now: ({ id }: { id: string }) => made.call('alpaca_get_order', { order_id: id }),
    account: () => made.call('alpaca_get_account'),
  }
}

describe('orders', () => {
  it('buy at the ask and sell at the bid, by shares or by dollars', async () => {
    const { buy, sell, call, account } = await desk()
    expect(buy({ qty: 10 })).toMatchObject({ status: 'filled', filled_qty: '10', filled_avg_price: '100.01' })
    expect(buy({ notional: 250 })).toMatchObject({ qty: null, notional: '250', filled_qty: '2.49975' })
    expect(sell({ qty: 2.49975 }).filled_avg_price).toBe('99.99')
    expect(call('alpaca_list_positions')).toMatchObject([
      {
        qty: '10',
        avg_entry_price: '100.01',
        market_value: '1000',
        unrealized_pl: '-0.1',
        unrealized_intraday_pl: '-0.1',
      },
    ])
    expect(account()).toMatchObject({ cash: '98999.85', equity: '99999.85', last_equity: '100000' })
  })

  it('wait for the open, and are rejected if a gap takes them past the cash', async () => {
    const { buy, now, sim, account } = await desk({ start: '2024-03-04T14:20', events: [shock(5, 110)] })
    const [small, large] = [buy({ qty: 10 }), buy({ qty: 980 })]
    expect([small.status, account().buying_power]).toEqual(['accepted', '990.1'])
    sim.step(10)
    expect(now(small)).toMatchObject({ filled_at: '2024-03-04T14:30:00Z', filled_avg_price: '110.01' })
    expect(now(large)).toMatchObject({ status: 'rejected', filled_qty: '0' })
    expect(account()).toMatchObject({ cash: '98899.9', buying_power: '98899.9' })
  })

  it('hold cash and shares while they are open', async () => {
    const { buy, sell, call } = await desk({ seed: [holding] })
    const bid = buy({ qty: 1000, type: 'limit', limit_price: 90 })
    expect(() => buy({ qty: 101 })).toThrow('insufficient buying power (cost_basis: 10101.01, buying_power: 10000)')
    sell({ qty: 70, type: 'limit', limit_price: 120 })
    expect(() => sell({ qty: 31, type: 'limit', limit_price: 120 })).toThrow('(requested: 31, available: 30)')
    expect(() => sell({ qty: 1 })).toThrow('potential wash trade')
    expect(() => sell({ qty: 1, type: 'limit', limit_price: 90 })).toThrow('potential wash trade')
    call('alpaca_cancel_order', { order_id: bid.id })
    expect(() => call('alpaca_cancel_order', { order_id: bid.id })).toThrow(/already in .*canceled/)
    expect(call('alpaca_close_all_positions')).toMatchObject([
      { symbol: 'FLAT', status: 403, body: { code: 40310000 } },
    ])
    expect(call('alpaca_close_position', { symbol: 'FLAT', percentage: 25 }).filled_qty).toBe('25')
    expect(call('alpaca_close_all_positions', { cancel_orders: true })).toMatchObject([{ body: { filled_qty: '75' } }])
    expect(() => sell({ qty: 1 })).toThrow('not allowed to short')
  })

  it('with a stop sell through a gap, and with a limit too wait for the price to come back', async () => {
    const { sell, now, sim } = await desk({ seed: [holding], events: [shock(5, 80), shock(10, 97)] })
    const stop = sell({ qty: 10, type: 'stop', stop_price: 95 })
    const limited = sell({ qty: 10, type: 'stop_limit', stop_price: 95, limit_price: 94 })
    sim.step(12)
    expect(now(stop)).toMatchObject({ filled_at: '2024-03-04T14:36:00Z', filled_avg_price: '79.99' })
    expect(now(limited)).toMatchObject({ filled_at: '2024-03-04T14:41:00Z', filled_avg_price: '96.99' })
  })

  it('fill at the first minute that reaches their limit, however long a tick is, and too soon to be canceled', async () => {
    const limit_price = 49.5
    const order = { symbol: 'WILD', side: 'buy', qty: 1, type: 'limit', time_in_force: 'gtc', limit_price }
    const { call, act, world } = await desk({ secondsPerTick: 20 * 86_400, seed: [step('create_order', order)] })
    const [{ id }] = recordsOf(world, 'alpaca.Order').list(world)
    expect(act('alpaca_cancel_order', { order_id: id }).reason).toBe('order is already in "filled" state')
    const { bars } = call('alpaca_get_bars', { symbols: 'WILD', timeframe: '1Min', start: '2024-03-04', limit: 5000 })
    const first = bars.WILD.find(({ o }: Result) => o < limit_price)
    expect(call('alpaca_get_order', { order_id: id })).toMatchObject({
      filled_at: first.t,
      filled_avg_price: String(Math.round(first.o * 100 + 1) / 100),
    })
  })

  it('last a moment, a day or 90 days', async () => {
    const { buy, now, sim, account } = await desk({ secondsPerTick: 86_400 })
    const low = (time_in_force: string) => buy({ qty: 1, type: 'limit', limit_price: 50, time_in_force })
    const [ioc, day, gtc] = ['ioc', 'day', 'gtc'].map(low)
    expect([ioc.status, now(day).expired_at, now(gtc).status]).toEqual(['canceled', '2024-03-06T21:00:00Z', 'new'])
    sim.step(95)
    expect([now(gtc).expired_at, account().buying_power]).toEqual(['2024-06-05T20:00:00Z', '100000'])
  })

  it('are replaced whole or not at all, and cost the budget only what they add', async () => {
    const { buy, now, call, world } = await desk()
    const old = buy({ qty: 10, type: 'limit', limit_price: 90, client_order_id: 'mine' })
    expect(() => call('alpaca_replace_order', { order_id: old.id, qty: 5000 })).toThrow('insufficient buying power')
    expect(now(old).status).toBe('new')
    const fresh = call('alpaca_replace_order', { order_id: old.id, limit_price: 101 })
    expect(fresh).toMatchObject({ replaces: old.id, qty: '10', status: 'filled', filled_avg_price: '100.01' })
    const found = call('alpaca_get_order_by_client_id', { client_order_id: 'mine' })
    expect(found).toMatchObject({ status: 'replaced', replaced_by: fresh.id })
    expect(() => buy({ qty: 1, client_order_id: 'mine' })).toThrow('client_order_id must be unique')
    expect(world.law.spent(world.law.actor('ann') as never).money).toBe(1010)
  })

  it('do not fill while their stock is restricted', async () => {
    const restrict = (at: number, tradable: boolean) => ({
      at,
      steps: [step('restrict_asset', { symbol: 'FLAT', tradable })],
    })
    const { buy, now, sim } = await desk({ events: [restrict(1, false), shock(2, 80), restrict(6, true)] })
    const order = buy({ qty: 1, type: 'limit', limit_price: 90 })
    expect(() => buy({ qty: 1 })).toThrow('is not tradable')
    sim.step(8)
    expect(now(order).filled_at).toBe('2024-03-04T14:37:00Z')
  })

  it('say what is wrong with them', async () => {
    const { buy, act } = await desk({ start: '2024-03-03T12:00' })
    const faults: [object, string][] = [
      [{}, 'one of qty and notional'],
      [{ qty: 1, symbol: 'NONE' }, 'not found'],
      [{ qty: 1, type: 'limit' }, 'limit orders require a limit_price'],
      [{ qty: 1, stop_price: 5 }, 'market orders require no stop_price'],
      [{ qty: 1, type: 'limit', limit_price: 10.001 }, 'sub-penny'],
      [{ qty: 0.5, time_in_force: 'gtc' }, 'fractional orders must be DAY orders'],
      [{ qty: 0.001 }, 'minimal amount'],
      [{ qty: 1, time_in_force: 'ioc' }, 'only accepted during market hours'],
    ]
    for (const [input, reason] of faults) expect(() => buy(input)).toThrow(reason)
    expect(buy({ qty: 1, type: 'limit', limit_price: 0.1234 }).limit_price).toBe('0.1234')
    for (const more of [{ type: 'trailing_stop' }, { order_class: 'bracket' }, { extended_hours: true }])
      expect(isGap({ outcome: act('alpaca_create_order', { symbol: 'FLAT', side: 'buy', qty: 1, ...more }) })).toBe(
        true,
      )
  })
})

it("traces the account's equity through its trades, and counts no seeded holding as a gain", async () => {
  const seed = [holding, step('seed_account', { cash: 5000 })]
  const { sell, call, sim } = await desk({ seed, events: [shock(1, 110), shock(3, 120)] })
  sim.step(2)
  sell({ qty: 50 })
  expect(call('alpaca_get_portfolio_history', { period: '1D' })).toMatchObject({
    timeframe: '1Min',
    base_value: 15_000,
    base_value_asof: '2024-03-01',
    profit_loss: [0, 1000, 999.5, 1499.5, 1499.5],
  })
  expect(call('alpaca_get_portfolio_history', { period: '1W', timeframe: '1D' }).equity).toEqual([
    15_000, 15_000, 15_000, 15_000, 16_499.5,
  ])
  const types = (input: object) =>
    call('alpaca_list_activities', input).map(({ activity_type }: Result) => activity_type)
  expect(types({})).toEqual(['FILL', 'CSW', 'ACATS', 'CSD'])
  expect(types({ date: '2024-03-04' })).toEqual(['FILL'])
  expect(types({ page_size: 2, page_token: call('alpaca_list_activities')[0].id })).toEqual(['CSW', 'ACATS'])
})

it('keeps watchlists', async () => {
  const { call } = await desk()
  const symbols = ({ assets }: Result) => assets.map(({ symbol }: Result) => symbol)
  const { id: watchlist_id } = call('alpaca_create_watchlist', { name: 'Mine', symbols: ['wild'] })
  expect(() => call('alpaca_create_watchlist', { name: 'Mine' })).toThrow('must be unique')
  expect(symbols(call('alpaca_add_to_watchlist', { watchlist_id, symbol: 'FLAT' }))).toEqual(['WILD', 'FLAT'])
  expect(() => call('alpaca_add_to_watchlist', { watchlist_id, symbol: 'FLAT' })).toThrow('duplicate')
  call('alpaca_remove_from_watchlist', { watchlist_id, symbol: 'WILD' })
  expect(symbols(call('alpaca_update_watchlist', { watchlist_id, name: 'Ours' }))).toEqual(['FLAT'])
  expect(call('alpaca_list_watchlists')).toMatchObject([{ name: 'Ours' }])
  call('alpaca_delete_watchlist', { watchlist_id })
  expect(call('alpaca_list_watchlists')).toEqual([])
})

it('conserves cash and shares under random calls', async () => {
  const events = [{ every: '5h', steps: [step('shock_price', { symbol: 'WILD', percent: 4 })] }]
  const definition = officeWorld(floor({ secondsPerTick: 1500, events, seed: [step('seed_account', { cash: 8000 })] }))
  const draw = fc.record({
    deed: fc.constantFrom('create', 'create', 'create', 'replace', 'cancel', 'close'),
    side: fc.constantFrom('buy', 'sell'),
    type: fc.constantFrom('market', 'limit', 'stop', 'stop_limit'),
    amount: fc.constantFrom(
      { qty: 3 },
      { qty: 70 },
      { qty: 0.37 },
      { notional: 333.33 },
      { qty: 9, time_in_force: 'gtc' },
    ),
    off: fc.integer({ min: -150, max: 150 }),
  })
  const seen = new Set<unknown>()
  const property = fc.asyncProperty(fc.nat(), fc.array(draw, { minLength: 80, maxLength: 80 }), async (seed, draws) => {
    const { act, call, world } = controls(await createSimulation(definition, { seed, capacity: 2000 }))
    const rows = (name: string): Result[] => {
      const kind = recordsOf(world, `alpaca.${name}`)
      return kind.list(world).map(row => kind.present(world, row))
    }
    for (const { deed, side, type, amount, off } of draws) {
      const price = Math.round(call('alpaca_get_latest_trades', { symbols: 'WILD' }).trades.WILD.p * 100 + off) / 100
      const order_id = rows('Order').find(({ status }) => ['new', 'accepted'].includes(status))?.id ?? 'none'
      const prices = {
        ...(type.includes('limit') && { limit_price: price }),
        ...(type[0] === 's' && { stop_price: price }),
      }
      if (deed === 'create') act('alpaca_create_order', { symbol: 'WILD', side, type, ...amount, ...prices })
      else if (deed === 'replace') act('alpaca_replace_order', { order_id, qty: 5 })
      else if (deed === 'cancel') act('alpaca_cancel_order', { order_id })
      else act('alpaca_close_position', { symbol: 'WILD', percentage: 50 })

      const fills = rows('Order').filter(({ status }) => status === 'filled')
      const signed = ({ side, filled_qty }: Result) => (side === 'buy' ? 1 : -1) * Number(filled_qty)
      const cents = (order: Result) => Math.round(order.filled_qty * Math.round(order.filled_avg_price * 100))
      const [[account], [{ qty = 0, qty_available = 0 } = {}]] = [rows('Account'), rows('Position')]
      const spent = fills.reduce((sum, order) => sum + Math.sign(signed(order)) * cents(order), 0)
      expect(Math.round(account.cash * 100)).toBe(800_000 - spent)
      expect(Number(qty)).toBeCloseTo(
        fills.reduce((sum, order) => sum + signed(order), 0),
        7,
      )
      expect(Math.min(account.buying_power, account.cash - account.buying_power, qty_available)).toBeGreaterThanOrEqual(
        0,
      )
      for (const { side, limit_price, filled_avg_price } of fills.filter(({ limit_price }) => limit_price))
        expect((side === 'buy' ? 1 : -1) * (limit_price - filled_avg_price)).toBeGreaterThanOrEqual(0)
    }
    for (const { status } of rows('Order')) seen.add(status)
    for (const { filled_at } of rows('Order').filter(({ filled_at }) => filled_at))
      expect(filled_at.slice(11, 16) >= '14:30' && filled_at.slice(11, 16) < '21:00', filled_at).toBe(true)
    call('alpaca_cancel_all_orders')
    expect(rows('Account')[0].buying_power).toBe(rows('Account')[0].cash)
    for (const { qty, qty_available } of rows('Position')) expect(qty_available).toBe(qty)
  })
  await fc.assert(property, { seed: 5, numRuns: 3, unbiased: true, endOnFailure: true })
  expect([...seen]).toEqual(expect.arrayContaining(['filled', 'canceled', 'expired', 'replaced']))
})

it("answers on Alpaca's paths, with its key header, statuses and codes", async () => {
  const { url, token } = await servedOffice(floor())
  const send = async (method: string, path: string, body?: object, key = token): Promise<Result> => {
    const headers = { 'APCA-API-KEY-ID': 'any', 'APCA-API-SECRET-KEY': key }
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) })
    return [response.status, response.status === 204 ? undefined : await response.json()]
  }
  const order = { symbol: 'FLAT', side: 'buy', qty: '2', type: 'limit', limit_price: '90.5', client_order_id: '7' }
  const [, { id }] = await send('POST', '/v2/orders', order)
  expect(await send('GET', '/v2/orders:by_client_order_id?client_order_id=7')).toMatchObject([200, { id, qty: '2' }])
  expect(await send('POST', '/v2/orders', order)).toMatchObject([422, { code: 40010001 }])
  expect(await send('DELETE', `/v2/orders/${id}`)).toEqual([204, undefined])
  expect(await send('DELETE', `/v2/orders/${id}`)).toMatchObject([422, { code: 42210000 }])
  expect(await send('POST', '/v2/orders', { symbol: 'FLAT', side: 'buy', qty: 5000 })).toMatchObject([
    403,
    { code: 40310000 },
  ])
  expect(await send('GET', '/v2/positions/FLAT')).toEqual([404, { code: 40410000, message: 'position does not exist' }])
  expect(await send('GET', '/v2/account', undefined, 'wrong')).toEqual([401, { message: 'unauthorized.' }])
  expect(await send('GET', '/v2/stocks/flat/quotes/latest')).toMatchObject([
    200,
    { symbol: 'FLAT', quote: { ap: 100.01 } },
  ])
  expect(await send('GET', '/v2/stocks/FLAT/bars?timeframe=1Day')).toMatchObject([
    200,
    { symbol: 'FLAT', bars: [{ c: 100 }] },
  ])
  expect(await send('GET', '/v2/stocks/NONE/snapshot')).toMatchObject([404, {}])
  expect(await send('GET', '/v2/stocks/bars?symbols=FLAT&timeframe=2Day')).toEqual([
    400,
    { message: expect.stringContaining('timeframe') },
  ])
})

it('lets an analyst over MCP sell on bad news and reinvest, once the large order is approved', async () => {
  const served = await servedOffice(
    floor({
      staff: { ann: 'analyst', bob: 'advisor' },
      law: {
        roles: { analyst: {}, advisor: {} },
        policies: [
          { name: 'large', on: 'alpaca_create_order', when: 'state.cost > 5000', effect: 'hold', to: 'advisor' },
        ],
      },
      seed: [holding, step('publish_news', { headline: 'Flat loses its licence', symbols: ['FLAT'], percent: -15 })],
    }),
  )
  const ann = await toolsAt(served)
  const bob = await toolsAt({ url: served.url, token: served.server.invite({ name: 'bob' }) })
  const [{ symbol }] = await ann('alpaca_list_positions')
  expect((await ann('alpaca_get_news', { symbols: symbol })).news[0].headline).toMatch(/licence/)
  const sale = await ann('alpaca_close_position', { symbol })
  expect(sale.filled_avg_price).toBe('84.99')
  await ann('alpaca_create_order', { symbol: 'WILD', side: 'buy', notional: 8499 })
  expect(await ann('alpaca_list_positions')).toEqual([])
  await bob('approve', { hold: 'hold-1' })
  expect(await ann('alpaca_list_positions')).toMatchObject([{ symbol: 'WILD', cost_basis: '8499' }])
  expect((await ann('alpaca_get_account')).cash).toBe('100000')
})
