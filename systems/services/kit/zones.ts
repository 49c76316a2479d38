// The commonly used IANA time zones, with the rules that they had in 2024 and 2025, which are taken to hold for ever.
// A wall time is what a zone's clocks show, counted as if it were a moment in UTC.

import { failure } from './errors.ts'
import { DAY, dateOf, HOUR, iso, midnightOf, weekdayOf } from './time.ts'

/** The first such weekday on or after a day, at an hour of standard time. */
type Change = readonly [month: number, day: number, weekday: number, hour: number]

export interface Zone {
  readonly name: string
  /** Seconds ahead of UTC, in standard time. */
  readonly offset: number
  /** When clocks go forward an hour, and when they go back. */
  readonly summer?: readonly [Change, Change]
}

const [THURSDAY, FRIDAY, SUNDAY] = [4, 5, 7]

/** From a zone's standard offset in hours, since some change at one moment everywhere. */
// biome-ignore format: A rule to a line.
const SUMMERS: Readonly<Record<string, (hours: number) => Zone['summer']>> = {
  none: () => undefined,
  america: () => [[3, 8, SUNDAY, 2], [11, 1, SUNDAY, 1]],
  europe: hours => [[3, 25, SUNDAY, 1 + hours], [10, 25, SUNDAY, 1 + hours]],
  australia: () => [[10, 1, SUNDAY, 2], [4, 1, SUNDAY, 2]],
  newZealand: () => [[9, 24, SUNDAY, 2], [4, 1, SUNDAY, 2]],
  chile: hours => [[9, 2, SUNDAY, 4 + hours], [4, 2, SUNDAY, 3 + hours]],
  israel: () => [[3, 23, FRIDAY, 2], [10, 25, SUNDAY, 1]],
  egypt: () => [[4, 24, FRIDAY, 0], [10, 25, THURSDAY, 23]],
}

/** A name with no "/" lies in the region of the name before it. */
const TABLE: readonly (readonly [hours: number, summer: string, names: string])[] = [
  [0, 'none', 'UTC GMT Etc/UTC GMT Africa/Abidjan Accra Dakar Atlantic/Reykjavik'],
  [-11, 'none', 'Pacific/Pago_Pago'],
  [-10, 'none', 'Pacific/Honolulu Tahiti US/Hawaii'],
  [-9, 'america', 'America/Anchorage US/Alaska'],
  [-8, 'america', 'America/Los_Angeles Tijuana Vancouver US/Pacific'],
  [-7, 'america', 'America/Boise Denver Edmonton US/Mountain'],
  [-7, 'none', 'America/Hermosillo Phoenix US/Arizona'],
  [-6, 'america', 'America/Chicago Winnipeg US/Central'],
  [-6, 'none', 'America/Costa_Rica El_Salvador Guatemala Mexico_City Monterrey Regina'],
  [-5, 'america', 'America/Detroit America/Indiana/Indianapolis Montreal Nassau New_York Toronto US/Eastern'],
  [-5, 'none', 'America/Bogota Cancun Guayaquil Jamaica Lima Panama'],
  [-4, 'america', 'America/Halifax Atlantic/Bermuda'],
  [-4, 'chile', 'America/Santiago'],
  [-4, 'none', 'America/Barbados Caracas La_Paz Manaus Puerto_Rico Santo_Domingo'],
  [-3.5, 'america', 'America/St_Johns'],
  [-3, 'none', 'America/Argentina/Buenos_Aires Buenos_Aires Montevideo Sao_Paulo'],
  [-1, 'europe', 'Atlantic/Azores'],
  [0, 'europe', 'Europe/Dublin Lisbon London Atlantic/Canary'],
  [1, 'europe', 'Europe/Amsterdam Belgrade Berlin Bratislava Brussels Budapest Copenhagen Ljubljana Luxembourg Madrid'],
  [1, 'europe', 'Europe/Malta Oslo Paris Prague Rome Sarajevo Stockholm Vienna Warsaw Zagreb Zurich'],
  [1, 'none', 'Africa/Algiers Kinshasa Lagos Luanda Tunis'],
  [2, 'europe', 'Europe/Athens Bucharest Helsinki Kiev Kyiv Riga Sofia Tallinn Vilnius Asia/Nicosia'],
  [2, 'egypt', 'Africa/Cairo'],
  [2, 'israel', 'Asia/Jerusalem Tel_Aviv'],
  [2, 'none', 'Africa/Harare Johannesburg Khartoum Kigali Maputo Tripoli'],
  [3, 'none', 'Africa/Addis_Ababa Kampala Nairobi Asia/Amman Baghdad Kuwait Qatar Riyadh Europe/Istanbul Minsk Moscow'],
  [3.5, 'none', 'Asia/Tehran'],
  [4, 'none', 'Asia/Baku Dubai Muscat Tbilisi Yerevan Indian/Mauritius'],
  [4.5, 'none', 'Asia/Kabul'],
  [5, 'none', 'Asia/Karachi Tashkent Yekaterinburg Indian/Maldives'],
  [5.5, 'none', 'Asia/Calcutta Colombo Kolkata'],
  [5.75, 'none', 'Asia/Kathmandu'],
  [6, 'none', 'Asia/Dhaka'],
  [6.5, 'none', 'Asia/Yangon'],
  [7, 'none', 'Asia/Bangkok Ho_Chi_Minh Jakarta Novosibirsk Saigon'],
  [8, 'none', 'Asia/Hong_Kong Kuala_Lumpur Macau Manila Shanghai Singapore Taipei Ulaanbaatar Australia/Perth'],
  [9, 'none', 'Asia/Seoul Tokyo'],
  [9.5, 'australia', 'Australia/Adelaide'],
  [9.5, 'none', 'Australia/Darwin'],
  [10, 'australia', 'Australia/Canberra Hobart Melbourne Sydney'],
  [10, 'none', 'Asia/Vladivostok Australia/Brisbane Pacific/Guam Port_Moresby'],
  [11, 'none', 'Pacific/Noumea'],
  [12, 'newZealand', 'Pacific/Auckland'],
  [12, 'none', 'Pacific/Fiji'],
  [13, 'none', 'Pacific/Apia Tongatapu'],
  [14, 'none', 'Pacific/Kiritimati'],
]

/** By name in lower case. */
export const ZONES: ReadonlyMap<string, Zone> = new Map(
  TABLE.flatMap(([hours, summer, names]) => {
    let region = ''
    return names.split(' ').map(word => {
      const opens = word.includes('/')
      if (opens) region = word.slice(0, word.indexOf('/') + 1)
      const name = opens ? word : region + word
      return [name.toLowerCase(), { name, offset: hours * HOUR, summer: SUMMERS[summer](hours) }] as const
    })
  }),
)

export function zoneNamed(name: string): Zone {
  const zone = ZONES.get(name.toLowerCase())
  if (zone) return zone
  const message = `Invalid time zone ${JSON.stringify(name)}: it is not among the common IANA zones that are known here, such as UTC, America/New_York or Europe/Berlin`
  throw failure('invalid', message, { code: 'invalid', param: 'timeZone' })
}

export function wallAt(moment: number, { offset, summer }: Zone): number {
  const standard = moment + offset
  if (!summer) return standard
  const [year] = dateOf(standard)
  const [start, end] = summer.map(([month, day, weekday, hour]) => {
    const earliest = midnightOf(year, month, day)
    return earliest + ((weekday - weekdayOf(earliest) + 7) % 7) * DAY + hour * HOUR
  })
  const isSummer = start < end ? standard >= start && standard < end : standard >= start || standard < end
  return isSummer ? standard + HOUR : standard
}

/** As RFC 5545 has it, a time that occurs twice is the first, and one that is skipped falls an hour later. */
export function momentAtWall(wall: number, zone: Zone): number {
  const early = wall - zone.offset - HOUR
  return wallAt(early, zone) === wall ? early : early + HOUR
}

/** Such as `2030-01-07T09:30:00+01:00`. */
export function zoned(moment: number, zone: Zone): string {
  const wall = wallAt(moment, zone)
  if (wall === moment) return iso(wall)
  return `${iso(wall).slice(0, -1)}${wall < moment ? '-' : '+'}${iso(Math.abs(wall - moment)).slice(11, 16)}`
}
