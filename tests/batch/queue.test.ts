import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { Redis } from 'ioredis'
import { describe, expect, type TestContext, test } from 'vitest'
import { BATCHES, bytesOf, keys } from '../../src/batch/queue/board.ts'
import { mockModel } from '../minds/mock-model.ts'
import { until } from '../support/waiting.ts'
import { isAlive, lab, WALK } from './support.ts'

/** These tests overlap, so each cleans up through its own context. `apart` gives the server's next database. */
function queueFor(context: TestContext, { apart = false } = {}) {
  const given = process.env.TICKWORLD_REDIS
  if (!given && process.env.CI) throw new Error('TICKWORLD_REDIS must be set in CI')
  if (!given)
    return context.skip('needs Redis: set TICKWORLD_REDIS to the URL of a server of its own (see docs/experiments.md)')
  const url = new URL(given)
  if (apart) url.pathname = String(Number(url.pathname.slice(1)) + 1)
  const redis = new Redis(url.href)
  context.onTestFinished(() => redis.disconnect())
  function place(files?: Record<string, string>) {
    const made = lab(files)
    return { ...made, start: (line: string) => made.start(line, { onFinished: context.onTestFinished }) }
  }
  return { queue: `--queue ${url}`, redis, place, secret: url.password || randomUUID() }
}

// The batch waits ten seconds before it gives up, so the other tests run meanwhile.
test.concurrent('a worker refuses code that it lacks, or that differs, and another engine', async context => {
  const { queue, redis, place } = queueFor(context, { apart: true })
  const { start, lines } = place({ 'old.js': WALK.replace('ticks: 10', 'ticks: 11') })
  const foreign = randomUUID()
  await redis.set(keys.notice(foreign), bytesOf({ world: 'city', engine: '0.0.1+0', protocol: '0' }), 'EX', 100)
  await redis.rpush(BATCHES, foreign)
  for (const { says } of [start(`worker ${queue}`), start(`worker old.js ${queue}`)])
    await says(/Refused a batch of "city": its Tickworld is .*, and the batch's is "0.0.1/)
  await redis.del(keys.notice(foreign))

  const refused = await start(`batch walk.js ${queue} --out r.csv`).ended
  expect(refused.code).toBe(1)
  for (const reason of ['it has no world "walk"', 'its "walk" has other code', 'no worker will take this batch'])
    expect(refused.stderr).toContain(reason)
  expect(lines('log')).toEqual([])
})

describe.concurrent('in one queue', () => {
  test.sequential('two workers, of which one is killed in mid-trial, give the bytes of a local batch', async context => {
    const { queue, redis, secret, place } = queueFor(context)
    const { tickworld, start, read, lines, write, at } = place()
    // Enough agents' rows that the lost attempt has sent some.
    const sweep = 'batch walk.js --vary size=1..4 --seeds 3 --every 1 --components Pace --ticks 3 --set crowd=2100'
    await tickworld(`${sweep} --workers 1 --out local.csv`)

    write('hold-2-2', '')
    const worker = () => start(`worker walk.js ${queue} --workers 1 --lease 2`)
    const first = worker()
    const batch = start(`${sweep} ${queue} --out queued.csv`)
    await until(() => lines('held').length === 1)
    const second = worker()
    await second.says('Joined')
    first.child.kill('SIGKILL')
    await until(() => !isAlive(Number(lines('held')[0])))
    rmSync(at('hold-2-2'))
    const { code, stdout, stderr } = await batch.ended
    expect(code).toBe(0)
    for (const end of ['.csv', '.agents.csv', '.summary.csv']) expect(read(`queued${end}`)).toBe(read(`local${end}`))

    await second.says('Left a batch of "walk" after 8 trials')
    await until(async () => (await redis.keys('tickworld:*')).length === 0)
    second.child.kill('SIGTERM')
    expect((await second.ended).code).toBe(143)
    expect(stdout + stderr + second.output.stdout + read('queued.csv.provenance.json')).not.toContain(secret)
  })

  test.sequential("a worker gets a world's data from the queue, and models from the batch", async context => {
    const { queue, place } = queueFor(context)
    const mock = await mockModel()
    context.onTestFinished(mock.close)
    const elsewhere = place()
    elsewhere.start(`worker ${queue} --workers 1`)
    const { json, rows } = place({ 'room.txt': '########\n#......#\n#..#...#\n#......#\n########\n' })
    for (const [name, world] of [
      ['city', 'city --map room.txt --set agents=5 --ticks 20'],
      ['chat', `chat --ticks 12 ${mock.flags}`],
    ]) {
      expect(await json(`batch ${world} ${queue} --out ${name}.csv`)).toMatchObject({ code: 0 })
      expect(rows(`${name}.csv`)[0].hash).toBe((await json(`run ${world}`)).hash)
    }
    expect(Number(rows('chat.csv')[0].modelCalls)).toBeGreaterThan(0)
    expect(existsSync(elsewhere.at('.tickworld'))).toBe(false)
  })

  test.sequential('a worker that is stopped gives its trial back', async context => {
    const { queue, place } = queueFor(context)
    const { start, lines, at } = place({ 'hold-2-1': '' })
    const worker = () => start(`worker walk.js ${queue} --workers 1 --lease 3600`)
    const [leaving, batch] = [worker(), start(`batch walk.js ${queue} --out r.csv`)]
    await until(() => lines('held').length === 1)
    leaving.child.kill('SIGINT')
    await leaving.ended
    rmSync(at('hold-2-1'))
    worker()
    expect((await batch.ended).code).toBe(0)
  })

  test.sequential('a batch that was killed takes over from itself, and a worker that cannot start leaves it to the others', async context => {
    const { queue, redis, place } = queueFor(context)
    const { start, lines, at, rows } = place({ 'hold-2-2': '' })
    const line = `batch walk.js --seeds 3 ${queue} --out r.csv`
    const [good, killed] = [start(`worker walk.js ${queue} --workers 1`), start(line)]
    await until(() => lines('held').length === 1)
    const [former] = await redis.lrange(BATCHES, -1, -1)
    killed.child.kill('SIGKILL')
    good.child.kill('SIGKILL')
    rmSync(at('hold-2-2'))

    const unfit = place({ unfit: '' }).start(`worker walk.js ${queue} --workers 1`)
    const resumed = start(line)
    await unfit.says('Refused a batch of "walk": a worker could not start')
    expect(await redis.exists(keys.notice(former))).toBe(0)
    start(`worker walk.js ${queue} --workers 1`)
    expect(await resumed.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('refuses this batch') })
    expect(rows('r.csv')).toHaveLength(3)
  })
})
