// A market of invented companies, and the news that lately moved them. The account is left all in cash.

import { type Api, DAY, HOUR, HOUSE } from '../kit/index.ts'

const COMPANIES = [
  ['BRQL', 'Borquill Robotics', 'NASDAQ', 45],
  ['CVDN', 'Corvidane Software', 'NASDAQ', 35],
  ['FNWQ', 'Fenwarq Bancorp', 'NYSE', 22],
  ['HLVQ', 'Halvique Therapeutics', 'NASDAQ', 60],
  ['KSTQ', 'Kestraq Airlines', 'NYSE', 38],
  ['MRLQ', 'Marlowick Foods', 'NYSE', 16],
  ['OSVN', 'Osvane Energy', 'NYSE', 30],
  ['QLTH', 'Quillith Semiconductor', 'NASDAQ', 48],
  ['TRVQ', 'Torvaque Retail', 'NYSE', 27],
  ['WYNQ', 'Wynquist Utilities', 'NYSE', 14],
] as const

/** What follows a company's name, the summary, and the least and most percent by which it moves the price. */
const STORIES = [
  ['beats estimates for the quarter', 'Sales and margins were both ahead of forecasts.', 2, 8],
  ['cuts its outlook for the year', 'It blamed slower orders and higher costs.', -10, -3],
  ['announces a buyback', 'The board approved the purchase of up to 5% of its shares.', 1, 4],
  ['loses its finance chief', 'A search for a successor has begun.', -5, -1],
  ['wins a five-year contract', 'It is the largest that the company has signed.', 2, 6],
  ['faces an inquiry by regulators', 'The company says that it is cooperating.', -8, -2],
] as const

export function populate(api: Api): void {
  const random = api.world.stream('alpaca')
  for (const [symbol, name, exchange, volatility] of COMPANIES) {
    const [price, volume] = [random.int(1500, 40_000) / 100, random.int(5, 200) * 100_000]
    api.perform('alpaca_seed_asset', { symbol, name, exchange, volatility, price, volume, trend: random.int(-5, 15) })
    const [deed, summary, least, most] = random.pick(STORIES)
    // It is old enough for a session to have passed since, whatever weekend and holiday lie between.
    const then = api.as({ id: HOUSE }, api.now - random.int(4 * DAY + HOUR, 30 * DAY))
    const percent = random.int(least, most)
    then.perform('alpaca_publish_news', { headline: `${name} ${deed}`, summary, symbols: [symbol], percent })
  }
}
