import { expect, test } from 'vitest'
import { DAY, iso, momentOf, monthsAfter } from '../../systems/services/kit/time.ts'
import { momentAtWall, wallAt, ZONES, type Zone, zoned, zoneNamed } from '../../systems/services/kit/zones.ts'

const at = (text: string) => momentOf(text) as number

/** The moments at which its offset is not Intl's, among one a week and the seconds on either side of each change. */
function disagreements(zone: Zone, from: string, to: string) {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone: zone.name, dateStyle: 'short', timeStyle: 'medium' })
  const offsetAt = (moment: number) => wallAt(moment, zone) - moment
  const moments: number[] = []
  for (let week = at(from); week < at(to); week += 7 * DAY) {
    let [before, after] = [week, week + 7 * DAY]
    moments.push(week)
    if (offsetAt(before) === offsetAt(after)) continue
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2)
      if (offsetAt(middle) === offsetAt(before)) before = middle
      else after = middle
    }
    moments.push(before, after)
  }
  return moments
    .filter(moment => at(format.format(moment * 1000)) !== wallAt(moment, zone))
    .map(moment => `${zone.name} ${iso(moment)}`)
}

test('every zone agrees with Intl through 2024 and 2025', () => {
  expect(ZONES.size).toBeGreaterThan(150)
  expect([...ZONES.values()].flatMap(zone => disagreements(zone, '2024-01-01', '2025-12-24'))).toEqual([])
})

test.each([
  'America/New_York',
  'Europe/Berlin',
  'Australia/Sydney',
  'Pacific/Auckland',
  'America/Santiago',
  'Asia/Jerusalem',
])('%s agrees with Intl whichever weekday a year starts on', name =>
  expect(disagreements(zoneNamed(name), '2026-01-01', '2036-01-01')).toEqual([]),
)

test('a time that is skipped falls an hour later, and one that occurs twice is the first', () => {
  const zone = zoneNamed('america/new_york')
  const read = (wall: string) => zoned(momentAtWall(at(wall), zone), zone)
  expect(read('2024-03-10T02:30')).toBe('2024-03-10T03:30:00-04:00')
  expect(read('2024-11-03T01:30')).toBe('2024-11-03T01:30:00-04:00')
  expect(read('2024-11-03T02:00')).toBe('2024-11-03T02:00:00-05:00')
})

test('a month after the last day of a long month is the last of a short one', () => {
  const after = (months: number) => iso(monthsAfter(at('2024-01-31T09:30'), months))
  expect([1, 13, -2].map(after)).toEqual(['2024-02-29T09:30:00Z', '2025-02-28T09:30:00Z', '2023-11-30T09:30:00Z'])
})
