import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet'
import { createSimulation } from 'tickworld'
import { runBatch } from 'tickworld/node'
import { schelling, wolfSheep } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import type { Experiment } from '../../src/batch/plan/experiment.ts'
import { parseExperiment } from '../../src/batch/plan/experiment-file.ts'
import { designOf } from '../../src/batch/plan/layout.ts'
import { TableFile } from '../../src/results/table-file.ts'
import { ROOT } from '../cli/support.ts'
import { lab } from './support.ts'

const small = { world: 'schelling', set: { agents: 60 }, workers: 1 }

test('each row has the metrics and hash of that seed and those parameters, at ticks 0, 3, 6, 9 and 10', async () => {
  const rows: Record<string, number>[] = []
  const onRow = row => rows.push(row)
  const result = await runBatch({
    ...small,
    workers: 2,
    vary: { minAlike: [9, 14] },
    seeds: 2,
    ticks: 10,
    every: 3,
    onRow,
  })
  const expected: object[] = []
  for (const [trial, [minAlike, seed]] of [
    [9, 1],
    [9, 2],
    [14, 1],
    [14, 2],
  ].entries()) {
    const sim = await createSimulation(schelling, { seed, params: { agents: 60, minAlike } })
    for (const tick of [0, 3, 6, 9, 10]) {
      sim.step(tick - sim.tick)
      expected.push({ trial, seed, minAlike, agents: 60, tick, ...sim.metrics(), hash: sim.hash() })
    }
  }
  expect(rows).toEqual(expected)
  expect(rows[4].hash).not.toBe(rows[9].hash)
  expect(result).toMatchObject({ ending: 'finished', trials: 4, failed: 0, written: [] })
  const content = { n: 2, mean: (rows[14].content + rows[19].content) / 2 }
  expect(result.summary[1]).toMatchObject({ params: { minAlike: 14 }, metrics: { content } })
})

test('a stop condition ends each trial at the first tick at which it holds', async () => {
  const rows: Record<string, number>[] = []
  const stop = 'state.content >= params.agents - 5 || clock.tick == 6'
  await runBatch({ ...small, vary: { minAlike: [0, 6, 24] }, stop, every: 1, onRow: row => rows.push(row as never) })
  for (const [index, { trial, tick, content }] of rows.entries())
    expect(content >= 55 || tick === 6).toBe(rows[index + 1]?.trial !== trial)
  expect([0, 2].map(trial => rows.findLast(row => row.trial === trial)?.tick)).toEqual([0, 6])
})

test('bad input is refused before any trial starts, and leaves no file', async () => {
  const { tickworld, path, at } = lab({ 'notes.journal': 'my diary', 'mine.html': 'mine' })
  const refusals = [
    ['--vary size=1,0 --out r.csv', 'parameter size was given "0"'],
    ['--stop far>3 --out r.csv', 'A condition reads state.far'],
    ['--stop state.far --out r.csv', 'expected true or false'],
    ['--metrics fra --out r.csv', 'did you mean "far"'],
    ['--out r.xlsx', 'expected it to end in .csv'],
    ['--out nowhere/r.csv', 'nowhere/r.csv: its folder does not exist'],
    ['--out notes.csv', 'is not the journal of a batch'],
    ['--out mine.csv --report', 'mine.html is there already'],
    ['--out r.csv --queue http://a:secret@127.0.0.1', 'that is not the URL of a queue'],
    ['--seeds 2', 'name one with --out'],
  ]
  for (const [flags, message] of refusals) {
    const { code, stderr } = await tickworld(`batch walk.js ${flags}`)
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
    expect(stderr).not.toContain('secret')
  }
  expect(readdirSync(path).sort()).toEqual(['mine.html', 'notes.journal', 'walk.js'])
  expect(readFileSync(at('notes.journal'), 'utf8')).toBe('my diary')
  await expect(runBatch({ ...small, components: ['Residnet'] })).rejects.toThrow('did you mean "Resident"')
  await expect(runBatch({ ...small, layers: ['Grass'] })).rejects.toThrow('unknown layer "Grass"')
  await expect(runBatch({ world: schelling as never })).rejects.toThrow('a definition cannot be sent to a worker')
  await expect(runBatch({ ...small, seedz: 2 } as never)).rejects.toThrow('did you mean "seeds"')
})

test('an experiment file gives tables whose text stays text, and rows that `run` and a recording reproduce', async () => {
  const experiment =
    'world: ../walk.js\nvary:\n  label: ["=1+1", "<b>"]\n  size: [9]\nseeds: [oak]\ncomponents: [Pace]\nout: r.csv'
  const { json, rows, read } = lab({ 'lab/e.yaml': experiment })
  const result = await json('batch lab/e.yaml --set size=3 --workers 1 --record runs --report')
  expect(result).toMatchObject({ code: 0, trials: 2, failed: 0, summary: [{ params: { label: '=1+1' } }, {}] })
  const [row] = rows('lab/r.csv')
  expect(Object.keys(row)).toEqual(['trial', 'seed', 'label', 'size', 'tick', 'far', 'hash'])
  expect(row).toMatchObject({ seed: 'oak', label: "'=1+1", size: '3', tick: '10' })
  expect(rows('lab/r.summary.csv')[0]).toMatchObject({ label: "'=1+1", metric: 'far', mean: row.far, sd: '' })
  const agents = rows('lab/r.agents.csv').filter(({ trial }) => trial === '0')
  expect(agents.map(agent => agent['Pace.steps'])).toEqual(['10', '10', '10'])
  expect(agents.reduce((sum, agent) => sum + Number(agent['Pace.at']), 0)).toBe(Number(row.far))
  expect(JSON.parse(read('lab/r.csv.provenance.json'))).toMatchObject({
    world: 'walk',
    trials: 2,
    defaults: { fault: '' },
  })
  expect(read('lab/r.html')).toContain('&#60;b&#62;')
  expect(read('lab/r.html')).not.toContain('<b>')
  expect((await json('run walk.js --seed oak --set label==1+1 --set size=3')).hash).toBe(row.hash)
  expect(await json('replay runs/trial-0.run')).toMatchObject({ verified: true, hash: row.hash })
})

test('a parameter with the name of a metric gets a column of its own, and older tables are not left behind', async () => {
  const { at, rows } = lab()
  const wolves = {
    world: 'wolf-sheep',
    set: { size: 60 },
    vary: { wolves: [0, 20] },
    ticks: 2,
    every: 1,
    workers: 1,
    out: at('r.csv'),
  }
  const { written } = await runBatch({ ...wolves, layers: ['Regrowth'] })
  expect(written).toContainEqual({ table: 'layers', file: at('r.layers.csv'), rows: 2 * 3 * 3600 })
  expect(rows('r.layers.csv').every((row, index) => Number(row.x) + 60 * Number(row.y) === index % 3600)).toBe(true)
  expect(rows('r.csv')[3]).toMatchObject({ 'params.wolves': '20', tick: '0', wolves: '20' })
  await runBatch(wolves)
  expect(existsSync(at('r.layers.csv'))).toBe(false)
})

test('Parquet keeps every row and type across its row groups', async () => {
  const path = lab().at('t.parquet')
  const file = new TableFile(path, [{ name: 'n', type: 'integer' }, { name: 'x', type: 'number' }, 'on', 'any.thing'])
  const rowAt = (n: number) => [2 ** 40 + n, n % 7 ? n / 4 : undefined, n % 2 === 0, n % 3 ? `=é${n}` : { n }]
  for (let n = 0; n < 60_000; n++) file.write(rowAt(n))
  file.commit()
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(path) })
  expect(rows).toHaveLength(60_000)
  expect(rows[0]).toEqual({ n: 2n ** 40n, x: null, on: true, 'any.thing': '{"n":0}' })
  expect(rows[59_999]).toEqual({ n: 2n ** 40n + 59_999n, x: 14_999.75, on: false, 'any.thing': '=é59999' })
})

test("the manual's experiments are valid, and two seeds of its example give its table", async () => {
  const page = (name: string) => readFileSync(join(ROOT, 'docs', name), 'utf8')
  const experimentIn = (text: string) =>
    parseExperiment(/```yaml\n(.*?)```/s.exec(text)?.[1] ?? '', 'e.yaml', () => true) as Experiment
  expect(designOf(wolfSheep as never, experimentIn(page('experiments.md'))).trials).toBe(1200)
  const example = page('segregation.md')
  const { out, report, vary, ...experiment } = experimentIn(example)
  const { summary } = await runBatch({ ...experiment, vary: { ...vary, density: [0.9] }, seeds: 2, workers: 1 })
  const table = /^\| Segregation.*/m.exec(example)?.[0].match(/0\.\d\d/g) ?? []
  expect(table).toHaveLength(summary.length)
  for (const [index, mean] of table.entries())
    expect(Math.abs(summary[index].metrics.segregation.mean - Number(mean))).toBeLessThan(0.03)
})
