const FULL = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })
const ROUNDED = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 })
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 })

/** The whole part in full, and four digits in all if that has fewer. */
export function numberText(value: number): string {
  if (!Number.isFinite(value)) return '–'
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15)) return value.toExponential(2)
  return (Math.abs(value) >= 1000 ? FULL : ROUNDED).format(value)
}

/** For an axis: `12K`. */
export function shortText(value: number): string {
  if (value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e15))
    return Number(value.toPrecision(4)).toExponential()
  return (Math.abs(value) >= 10_000 ? COMPACT : ROUNDED).format(value)
}

export function shareText(part: number, whole: number): string {
  return whole > 0 ? `${Math.round((100 * part) / whole)}%` : '–'
}
