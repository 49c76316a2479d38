import fc from 'fast-check'
import { defineWorld } from 'tickworld'
import { beforeAll, describe, expect, test } from 'vitest'
import { along, spanAxis, valueAxis } from '../../src/reports/axes.ts'
import { reportOf } from '../../src/reports/report.ts'
import { RunClock, readMoment } from '../../src/reports/run-clock.ts'
import { Thinned } from '../../src/reports/thinning.ts'
import { transcriptOf } from '../../src/reports/transcript.ts'
import { allRows } from '../../src/runs/store.ts'
import { hamlet, MINDS, PARTY, TICKS_AN_HOUR } from '../minds/hamlet.ts'
import { recorded, textOf } from './support.ts'

const HOSTILE = '</p><script>alert(1)</script><img src=x onerror="alert(1)">\u202e'
const today = { ...PARTY, gathering: { ...PARTY.gathering, day: 1 } }
const dataOf = async (store, type: string) => (await allRows(store, 'events', { type })).map(({ data }) => Object(data))

describe('the report of a day in a town', () => {
  let run: Awaited<ReturnType<typeof recorded>>
  let page: string
  beforeAll(async () => {
    const news = [{ ...today, text: `${today.text} ${HOSTILE}` }]
    const minds = { ...MINDS, Ben: { ...MINDS.Ben, work: 'Cafe' }, '<b>"Ed"': { home: 'Damson House', work: 'Cafe' } }
    run = await recorded(hamlet({ start: '06:00', settings: { news }, minds }), { ticks: 15 * TICKS_AN_HOUR })
    page = (await reportOf(run.store, 'day.run')).html
  })

  test('counts who knew and who came as the world did', () => {
    const { knows, attended } = run.metrics
    expect(knows).toBeGreaterThan(2)
    expect(attended).toBeGreaterThan(1)
    expect(textOf(page, 'news')).toContain(`party ${knows} of 5 know`)
    expect(textOf(page, 'attendance')).toContain('from Mon 18:00 to Mon 20:00')
    expect(textOf(page, 'attendance')).toContain(`Of those, came ${attended - 1} `)
  })

  test('says who told whom', async () => {
    const told = (await dataOf(run.store, 'resident.learned')).slice(1)
    expect(told).toHaveLength(run.metrics.knows - 1)
    for (const { actor, from } of told)
      expect(textOf(page, 'news')).toMatch(new RegExp(`${actor} (Was told|Overheard) ${from}`))
  })

  test('gives the density at both ends', () => {
    expect(textOf(page, 'acquaintance')).toContain('At the start 0.100 1 of 10 pairs')
    expect(textOf(page, 'acquaintance')).toContain(`At the end ${run.metrics.acquaintance.toFixed(3)}`)
  })

  test('is labelled as rule-based', () => {
    expect(textOf(page, 'calls-and-tokens')).toContain('Rule-based')
    expect(textOf(page, 'calls-and-tokens')).toContain(`Decisions ${run.metrics.thoughts} `)
  })

  test('keeps what agents wrote as text, and loads nothing', () => {
    expect(textOf(page, 'talk')).toContain(HOSTILE.replace('\u202e', '\\u202e'))
    expect(page).not.toMatch(/<script|<img|<b>"|\u202e|https?:|url\(|NaN|undefined/)
  })

  test('puts each line in its conversation', async () => {
    const lines = []
    for await (const line of transcriptOf(run.store)) lines.push(line)
    const ended = await dataOf(run.store, 'resident.conversed')
    expect(ended.length).toBeGreaterThan(3)
    for (const [index, { actor, partner, lines: count }] of ended.entries()) {
      const speakers = lines.filter(({ conversation }) => conversation === index + 1).map(({ speaker }) => speaker)
      expect(speakers).toEqual(Array.from({ length: count }, (_, turn) => (turn % 2 ? partner : actor)))
    }
  })
})

test('calls, tokens and fallbacks are summed by thought', async () => {
  const { store: dry } = await recorded(hamlet({ start: '09:00' }), { ticks: 2 })
  const [first, second] = (await dataOf(dry, 'thought.asked')).filter(({ kind }) => kind === 'plan')
  const reply = { parts: [{ start: '09:00', activity: 'reading', place: 'home' }], bedtime: '22:00', note: '' }
  const inputs = [
    { tick: 1, input: { type: 'model', thoughts: ['plan'] } },
    { tick: 3, input: { type: 'answer', ...first, reply, calls: 1, inputTokens: 900, outputTokens: 100, spend: 0.25 } },
    { tick: 3, input: { type: 'answer', ...second, failure: 'only prose', calls: 2, inputTokens: 1000 } },
  ]
  const { store } = await recorded(hamlet({ start: '09:00' }), { ticks: 10, inputs })
  const text = textOf((await reportOf(store, 'x')).html, 'calls-and-tokens')
  for (const part of [
    'Model calls 3 ',
    'Tokens 2,000 5% in replies',
    'Spend 0.25',
    'plan 1 1 0 3 1,900 100',
    'only prose 1',
  ])
    expect(text).toContain(part)
  expect(text).not.toContain('Rule-based')
})

test.each([0, 20])('a run of %i ticks with no minds shows its metrics, finite or not', async ticks => {
  const metrics = { falling: world => -world.tick / 3, wild: world => 1 / (world.tick % 2), still: () => 0 }
  const { store } = await recorded(defineWorld({ name: 'plain', metrics }) as never, { ticks })
  const { html, sections } = await reportOf(store, 'plain.run')
  expect(sections).toEqual(['Overview', 'Metrics', 'Recording'])
  expect(textOf(html, 'metrics')).toContain(ticks ? 'falling -6.667' : 'falling 0')
  expect(html).not.toMatch(/NaN|Infinity/)
})

test.each([
  [valueAxis([2e-4]), '0 5e-5 1e-4 1.5e-4 2e-4'],
  [valueAxis([2e16]), '0 5e+15 1e+16 1.5e+16 2e+16'],
  [valueAxis([20_000]), '0 5,000 10K 15K 20K'],
  [spanAxis(100_001, 100_003, true), '100001 100002 100003'],
])('the marks of an axis tell their values apart: %#', ({ marks }, labels) =>
  expect(marks.map(({ label }) => label).join(' ')).toBe(labels),
)

test('a long series is thinned, and keeps its ends and its spike', () => {
  const series = new Thinned(100_000)
  for (let tick = 0; tick <= 100_000; tick++) series.add(tick, tick === 54_321 ? 99 : tick % 7)
  expect(series.samples.length).toBeLessThan(1300)
  expect(series.samples).toEqual(
    expect.arrayContaining([
      [0, 0],
      [54_321, 99],
      [100_000, 5],
    ]),
  )
})

test('an axis has a few marks for any values', () => {
  const property = fc.property(fc.array(fc.double()), values => {
    const axis = valueAxis(values)
    expect(axis.marks.length).toBeGreaterThan(1)
    expect(axis.marks.length).toBeLessThan(9)
    for (const { at } of axis.marks) expect(along(axis, at)).not.toBeNaN()
  })
  fc.assert(property, { seed: 1 })
})

describe('a time', () => {
  const clock = new RunClock('2023-02-13T06:00:10', 10)

  test.each([
    ['120', 120],
    ['end', 20_000],
    ['07:00', 360],
    ['7:00:05', 361],
    ['5pm', 3960],
    ['5:00:00 PM', 3960],
    ['05:00', 8280],
    ['Day 2, 06:00', 8640],
    ['day 1 24:00', 6480],
    ['2023-02-14T06:00', 8640],
    ['2023-02-14 06:00:00', 8640],
  ])('typed as %s is tick %i', (text, tick) => expect(readMoment(text, clock, 20_000)).toBe(tick))

  test.each(['', 'soon', '25:00', '13pm', '1.5', '2/14/2023 06:00', '2023-02-30T06:00'])(
    'typed as "%s" is refused',
    text => expect(() => readMoment(text, clock, 20_000)).toThrow('expected a tick, or a time such as'),
  )

  test.each(['20001', 'day 1 05:00', 'day 9 12:00'])('typed as %s is outside the run', text =>
    expect(() => readMoment(text, clock, 20_000)).toThrow('outside the run'),
  )
})
