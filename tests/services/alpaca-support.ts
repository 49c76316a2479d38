import { alpaca } from 'tickworld/services'
import type { Setting } from './support.ts'

export const step = (key: string, input: Record<string, unknown>, ago?: string) => ({ do: `alpaca_${key}`, input, ago })

/** From Monday's open. FLAT stays at $100, bid 99.99 and ask 100.01, and WILD wanders from $50. */
export function floor({ seed = [], ...more }: Partial<Setting> = {}): Setting {
  const assets = [
    step('seed_asset', { symbol: 'FLAT', price: 100, volatility: 0 }),
    step('seed_asset', { symbol: 'WILD', price: 50, volatility: 80 }),
  ]
  return { packs: [alpaca], history: false, start: '2024-03-04T14:30', seed: [...assets, ...seed], ...more }
}
