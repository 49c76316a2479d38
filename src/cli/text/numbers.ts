// Numbers as people read them.

/** Three significant digits, or all of the whole part: `0.0123`, `45.6`, `78,901`. */
export function rounded(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 }
  return value.toLocaleString('en-US', digits)
}

export function duration(ms: number): string {
  if (ms >= 119_500) return `${Math.floor(Math.round(ms / 1000) / 60)} min ${Math.round(ms / 1000) % 60} s`
  if (ms >= 999.5) return `${rounded(ms / 1000)} s`
  if (ms >= 0.9995 || ms === 0) return `${rounded(ms)} ms`
  return ms >= 0.0009995 ? `${rounded(ms * 1000)} µs` : `${rounded(ms * 1e6)} ns`
}

export function hoursText(hours: number): string {
  return hours >= 1 ? `${rounded(hours)} hours` : duration(hours * 3_600_000)
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`
}

export function count(value: number): string {
  return Math.round(value).toLocaleString('en-US')
}

/** Whole numbers in full, and others to six significant digits. */
export function metricText(value: number): string {
  if (!Number.isFinite(value)) return String(value)
  return Math.abs(value) >= 1e6 ? count(value) : value.toLocaleString('en-US', { maximumSignificantDigits: 6 })
}
