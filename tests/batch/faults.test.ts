import { execSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { BIN } from '../cli/support.ts'
import { until } from '../support/waiting.ts'
import { isAlive, lab, WALK } from './support.ts'

const SWEEP = 'batch walk.js --vary size=1..4 --seeds 3 --every 4 --components Pace'
const TABLES = ['.csv', '.agents.csv', '.summary.csv']

test('one worker, two, and a batch that is interrupted, killed and resumed give the same bytes', async () => {
  const { tickworld, start, read, lines, rows, write, at } = lab()
  await tickworld(`${SWEEP} --workers 1 --out one.csv`)
  const expectSame = (name: string) =>
    expect(TABLES.map(end => read(name + end))).toEqual(TABLES.map(end => read(`one${end}`)))
  expect(rows('one.csv')).toHaveLength(12 * 4)

  // The second trial finishes last.
  write('hold-1-2', '')
  rmSync(at('log'))
  const two = start(`${SWEEP} --workers 2 --out two.csv`)
  await until(() => lines('log').includes('4-3') && read('two.partial.csv').includes('\n0,1,1,10,'))
  expect((await tickworld(`${SWEEP.replace(' --components Pace', '')} --out two.csv`)).stderr).toContain(
    'another batch is running',
  )
  rmSync(at('hold-1-2'))
  await two.ended
  expectSame('two')

  for (const name of ['log', 'held']) rmSync(at(name))
  for (const name of ['hold-2-2', 'hold-4-2']) write(name, '')
  write('again.csv', 'older results')
  const line = `${SWEEP} --workers 1 --out again.csv`
  const interrupted = start(line)
  await until(() => lines('held').length === 1)
  interrupted.child.kill('SIGINT')
  expect(await interrupted.ended).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('Stopped after 4 trials'),
  })
  expect([read('again.csv'), rows('again.partial.csv')]).toEqual(['older results', rows('one.csv').slice(0, 16)])
  expect((await tickworld('batch walk.js --vary size=1..4 --seeds 4 --out again.csv')).stderr).toMatch(
    /differs in its seeds, ticks, columns.*--overwrite/,
  )

  rmSync(at('hold-2-2'))
  const killed = start(line)
  await until(() => lines('held').length === 2)
  killed.child.kill('SIGKILL')
  await until(() => !isAlive(Number(lines('held')[1])))
  rmSync(at('hold-4-2'))
  expect((await tickworld(line)).stdout).toContain('10 had finished before')
  expectSame('again')
  // The first replicate of some points is also set up to learn the columns.
  const begun = lines('log').filter(name => !name.endsWith('-1'))
  expect(begun.join(' ')).toBe('1-2 1-3 2-2 2-2 2-3 3-2 3-3 4-2 4-2 4-3')
  expect(['again.journal', 'again.journal-wal', 'again.partial.csv'].filter(name => existsSync(at(name)))).toEqual([])
})

test('a trial that throws, exits or exhausts its memory fails, with a command that repeats it, and the rest go on', async () => {
  const { json, rows, path } = lab()
  const result = await json(
    "batch walk.js --vary fault=throw,exit,heap,buffers,none --set label=it's --memory 200 --workers 1 --out r.csv",
  )
  expect(result).toMatchObject({ code: 1, trials: 5, failed: 4, ending: 'finished' })
  expect(result.stderr).not.toContain('GCs')
  expect(rows('r.csv')).toMatchObject([{ trial: '4', fault: 'none' }])
  const failures = rows('r.failures.csv')
  const causes = [/=no way \(at .*walk\.js:\d+\)/, /exited with code 7/, /memory/, /more than 200 MB/]
  expect(failures.map(({ error }) => error)).toEqual(causes.map(cause => expect.stringMatching(cause)))
  const command = failures[0].command.replace('tickworld', `"${process.execPath}" "${BIN}"`)
  expect(() => execSync(command, { cwd: path, stdio: 'pipe' })).toThrow('=no way')
})

test('a trial that hangs fails at its timeout', async () => {
  const { json } = lab()
  const result = await json('batch walk.js --vary fault=hang,none --timeout 3 --workers 1 --out r.csv')
  expect(result).toMatchObject({ failed: 1, failures: [{ trial: 0, error: expect.stringContaining('took over 3 s') }] })
  expect(result.summary[1].metrics.far.n).toBe(1)
})

test('the same command tries only the failed trials again', async () => {
  const { json, lines, at, rows } = lab({ 'broken-2': '' })
  const line = 'batch walk.js --vary size=1..3 --workers 1 --out r.csv'
  expect(await json(line)).toMatchObject({ code: 1, failed: 1 })
  rmSync(at('broken-2'))
  expect(await json(line)).toMatchObject({ code: 0, failed: 0, resumed: 2 })
  expect([lines('log').join(' '), rows('r.csv').length]).toEqual(['1-1 2-1 3-1 2-1', 3])
  expect(['r.failures.csv', 'r.journal'].filter(name => existsSync(at(name)))).toEqual([])
})

test('a worker that is killed is replaced and fails no trial, unless the world has been edited meanwhile', async () => {
  const { start, lines, at, write } = lab({ 'hold-1-1': '', 'hold-3-1': '' })
  const batch = start('batch walk.js --vary size=1..3 --workers 1 --out r.csv --json')
  await until(() => lines('held').length === 1)
  process.kill(Number(lines('held')[0]), 'SIGKILL')
  await until(() => lines('held').length === 2)
  rmSync(at('hold-1-1'))
  await until(() => lines('held').length === 3)
  write('walk.js', WALK.replace('ticks: 10', 'ticks: 11'))
  process.kill(Number(lines('held')[2]), 'SIGKILL')
  const { code, stdout, stderr } = await batch.ended
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { ending: 'paused', finished: 2, failed: 0 }])
  expect(stderr).toContain('walk.js has changed since the batch began')
})

test('a batch whose every trial fails keeps older results, and its command repeats a failure in a metric', async () => {
  const world = WALK.replace('metrics: {', "metrics: { odd: world => world.tick === 3 ? 'no' : 0,")
  const { json, read, tickworld } = lab({ 'walk.js': world, 'r.csv': 'older results' })
  const { failures, stderr } = await json('batch walk.js --every 1 --stop clock.tick==5 --out r.csv')
  expect([read('r.csv'), stderr]).toEqual(['older results', expect.stringContaining('Every trial failed')])
  expect(failures[0].command).toContain('--stop clock.tick==5')
  expect((await tickworld(failures[0].command.replace('tickworld ', ''))).stderr).toContain('metric odd gave')
})
