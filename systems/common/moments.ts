// biome-ignore-all lint/style/noRestrictedGlobals: Date does only UTC calendar arithmetic here, and never reads the time.

// A moment is whole seconds since 1970, in UTC.

export const [MINUTE, HOUR, DAY] = [60, 3600, 86_400]

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$/i

/** Such as `2030-01-07T08:30:00Z`. */
export function iso(moment: number): string {
  return `${isoMillis(moment).slice(0, -5)}Z`
}

/** Such as `2030-01-07T08:30:00.000Z`. */
export function isoMillis(moment: number): string {
  return new Date(moment * 1000).toISOString()
}

/** As in the `Date` header of mail and HTTP. */
export function headerDate(moment: number): string {
  return new Date(moment * 1000).toUTCString()
}

/** 1 for Monday, to 7. */
export function weekdayOf(moment: number): number {
  return new Date(moment * 1000).getUTCDay() || 7
}

/** An ISO 8601 date, or date and time, in UTC unless it has an offset. Undefined for anything else. */
export function momentOf(text: string): number | undefined {
  const [, date, time = '00:00', second = ':00', zone = 'Z'] = MOMENT.exec(text) ?? []
  const written = `${date}T${time}${second}`
  const moment = Date.parse(`${written}Z`) / 1000
  // Some engines take the 30th of February for a day in March.
  if (Number.isNaN(moment) || !iso(moment).startsWith(written)) return undefined
  if (zone.length === 1) return moment
  const [hours, minutes] = [Number(zone.slice(1, 3)), Number(zone.slice(-2))]
  if (hours > 23 || minutes > 59) return undefined
  return moment - (zone[0] === '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE)
}

/** Months and days count from 1. */
export function dateOf(moment: number): [year: number, month: number, day: number] {
  const date = new Date(moment * 1000)
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()]
}

/** A month or a day that is out of range carries over. */
export function midnightOf(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month - 1, day) / 1000
}

/** The same time on the same day of the month, or on the last of a month that is too short. */
export function monthsAfter(moment: number, months: number): number {
  const [year, month, day] = dateOf(moment)
  const midnight = Math.min(midnightOf(year, month + months, day), midnightOf(year, month + months + 1, 0))
  return midnight + moment - midnightOf(year, month, day)
}
