import { readFileSync } from 'node:fs'
import { runBatch } from 'tickworld/node'
import { beforeAll, expect, test } from 'vitest'
import { writeBatchPage } from '../../src/batch/output/page.ts'
import { Design } from '../../src/batch/plan/design.ts'
import { factorOf } from '../../src/batch/report/factor.ts'
import { Breakdown, tally } from '../../src/batch/report/tally.ts'
import { numberText } from '../../src/reports/numbers.ts'
import { lab } from './support.ts'

const { at, read, write, tickworld } = lab()
const sweep = {
  world: 'schelling',
  set: { agents: 60 },
  vary: { minAlike: '0..12:6', radius: '1,2' },
  seeds: 3,
  ticks: 4,
  every: 2,
  workers: 1,
}
const plotsOf = async (name: string) => {
  const { path } = await writeBatchPage(at(name))
  return /<main>.*id="provenance"/s.exec(readFileSync(path, 'utf8'))?.[0]
}
let result: Awaited<ReturnType<typeof runBatch>>
beforeAll(async () => {
  result = await runBatch({ ...sweep, out: at('r.csv') })
})

test("the page has plots against each parameter, a heat map and time, with the summary's means, and loads nothing", async () => {
  const { stdout } = await tickworld('report r.csv')
  expect(stdout).toContain('Against minAlike, Against radius, minAlike and radius, Over time, Summary')
  const page = read('r.html')
  for (const { params, metrics } of result.summary)
    expect(page).toContain(
      `minAlike ${params.minAlike}, radius ${params.radius}: ${numberText(metrics.segregation.mean)} ±`,
    )
  expect(page).not.toMatch(/<script|src=|href="[^#]|NaN|undefined/)
  expect((await writeBatchPage(at('r.csv'), { by: ['radius'], metrics: ['content'] })).sections).toEqual([
    'Overview',
    'Against radius',
    'Over time',
    'Summary',
    'Provenance',
  ])
  expect(read('r.html')).toContain('pooled over minAlike')
  await expect(writeBatchPage(at('r.csv'), { by: ['agents'] })).rejects.toThrow('unknown varied parameter "agents"')
})

test.each(['jsonl', 'json', 'parquet'])('results as .%s give the same plots', async format => {
  await runBatch({ ...sweep, out: at(`other.${format}`) })
  expect(await plotsOf(`other.${format}`)).toBe(await plotsOf('r.csv'))
})

test('results that were saved again give the same plots, or a message that says why not', async () => {
  const saved = (text: string) => {
    write('saved.csv', text)
    write('saved.csv.provenance.json', `\uFEFF${read('r.csv.provenance.json').replaceAll('\n', '\r\n')}`)
    return plotsOf('saved.csv')
  }
  const [header, ...rows] = read('r.csv').trimEnd().split('\n')
  expect(await saved(`\uFEFF${[header, ...rows, ',,,,,,,,', ''].join('\r\n')}\r\n`)).toBe(await plotsOf('r.csv'))
  await expect(saved([header, ...rows.toReversed()].join('\n'))).rejects.toThrow('row 2 is not in the order of trials')
  await expect(saved([header, ...rows.slice(1)].join('\n'))).rejects.toThrow('it has 53 rows, but the batch wrote 54')
  await expect(saved(read('r.csv').replaceAll(',', ';'))).rejects.toThrow('there is no column trial')
  await expect(writeBatchPage(at('r.summary.csv'))).rejects.toThrow('is not the results of a finished batch')
})

test('over time, a trial that has stopped keeps its last values, and one that failed has none', async () => {
  const design = new Design({ set: {}, vary: [], sample: [], samples: 1, seed: 1, seeds: 3 })
  async function* rows() {
    for (const [trial, tick, value] of [
      [0, 0, 1],
      [0, 2, 2],
      [0, 3, 7],
      [2, 0, 3],
      [2, 2, 4],
      [2, 4, 5],
      [2, 6, 9],
    ])
      yield { trial, tick, values: [value] }
  }
  const course = { breakdown: new Breakdown(), ticks: [0, 2, 4, 6] }
  const { points, endings } = await tally(design, rows(), { metrics: ['m'], ends: [], course })
  expect([0, 1, 2, 3].map(moment => course.breakdown.cell([], moment)?.[0].mean)).toEqual([2, 3, 6, 8])
  expect([points, endings]).toMatchObject([[{ failed: 1, metrics: { m: { n: 2, mean: 8 } } }], [3, 6]])
})

test('sampled values fall into even bins, on their own scale', () => {
  const side = { name: 'x', from: 1, to: 10_000, whole: false }
  expect([1, 9, 11, 2600, 10_000].map(factorOf({ ...side, log: false }, 9, 4).levelOf)).toEqual([0, 0, 0, 1, 3])
  expect([1, 9, 11, 2600, 10_000].map(factorOf({ ...side, log: true }, 9, 4).levelOf)).toEqual([0, 0, 1, 3, 3])
})

test('pooling over a parameter that has no effect leaves the interval as it was', async () => {
  const design = new Design({
    set: {},
    vary: [{ name: 'idle', values: [1, 2, 3, 4] }],
    sample: [],
    samples: 1,
    seed: 1,
    seeds: 3,
  })
  async function* rows() {
    for (let trial = 0; trial < 12; trial++) yield { trial, tick: 1, values: [[1, 2, 6][trial % 3]] }
  }
  const pooled = new Breakdown()
  const { points } = await tally(design, rows(), { metrics: ['m'], ends: [pooled] })
  const { mean, ciHigh } = points[0].metrics.m
  expect(pooled.cell([])?.[0].margin).toBeCloseTo(ciHigh - mean)
})

test('a page is written again with its results', async () => {
  const again = { ...sweep, seeds: 1, vary: { radius: [1, 2] }, out: at('again.csv') }
  await runBatch({ ...again, report: true })
  await runBatch({ ...again, vary: { density: [0.5, 0.6] } })
  expect(read('again.html')).toContain('Against density')
})
