import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fork, memoryStore } from 'tickworld/runs'
import { schelling } from 'tickworld/worlds'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { mindsFor, mindsForRun } from '../../src/cli/models/minds.ts'
import { allRows } from '../../src/runs/store.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { opened } from '../runs/support.ts'
import { until } from '../support/waiting.ts'
import { hamlet } from './hamlet.ts'
import { badReplies, type MockCall, type MockOptions, mockModel } from './mock-model.ts'

const TICKS = 60
const world = hamlet({ start: '08:00' })
const WORLD = `import { hamlet } from ${JSON.stringify(join(ROOT, 'tests/minds/hamlet.ts'))}
export default { ...hamlet({ start: '08:00' }), ticks: ${TICKS} }`

async function setUp(options: MockOptions = { fault: badReplies }, files = {}) {
  const mock = await mockModel(options)
  onTestFinished(mock.close)
  const folder = folderWith({ 'world.ts': WORLD, ...files })
  return { mock, ...folder }
}

/** What this process writes to standard error from now on. */
function notes() {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => write.mockRestore())
  return () => write.mock.calls.map(([text]) => text).join('')
}

describe('with a run that had bad replies', () => {
  const folder = folderWith({
    'world.ts': WORLD,
    'tickworld.toml': 'prompts = "own"\nprice = { input = 1, output = 4 }',
    'own/plan.txt': '{{name}} plans.\n{{memories}}',
  })
  const { json, tickworld, start, path } = folder
  const reply = ({ prompt, isRepair }: MockCall) =>
    prompt.startsWith('Ada') && !isRepair ? '\u009b2J\u202e' : undefined
  const fault = (call: MockCall) => (call.prompt.startsWith('Ada') ? undefined : badReplies(call))
  let mock: Awaited<ReturnType<typeof mockModel>>
  let whole: Awaited<ReturnType<typeof json>>
  let sent: number
  beforeAll(async () => {
    mock = await mockModel({ reply, fault })
    whole = await json(`run . ${mock.flags} --debug --record whole.run`)
    sent = mock.calls.length
  })
  afterAll(() => mock.close())

  test('the summary counts what was sent', () => {
    expect(whole).toMatchObject({ code: 0, models: { calls: sent, cached: 0 }, metrics: { modelCalls: sent } })
    expect(whole.models.spend).toBeGreaterThan(0)
  })

  test('--debug and inspect show prompts, replies and memories, with no terminal escapes', async () => {
    const { stdout } = await tickworld('inspect whole.run calls --actor Ada --type plan --status repaired --limit 1')
    expect(stdout).toMatch(
      /^Tick \d+, Ada, plan: repaired.*\n {2}Memories.*party.*Prompt\n {2}\| Ada plans.*\\u009b2J\\u202e.*Repair/s,
    )
    expect(whole.stderr).toContain(stdout)
  })

  test('another that is killed, interrupted with calls in flight, and finished from the cache has its hash', async () => {
    const flags = `${mock.flags} --no-cache`
    const silent = () => mock.calls.some(({ fault }) => fault === 'silence')
    mock.options.fault = call => (call.prompt.startsWith('Ada') ? 'silence' : fault(call))
    const killed = start(`run . ${flags} --record a.run`)
    await until(silent)
    const store = await opened(join(path, 'a.run'))
    await until(async () => (await allRows(store, 'calls')).length >= 2)
    killed.child.kill('SIGKILL')
    await killed.ended
    mock.calls.length = 0

    const interrupted = start(`resume a.run ${flags}`)
    await until(silent)
    interrupted.child.kill('SIGINT')
    expect(await interrupted.ended).toMatchObject({
      code: 130,
      stderr: expect.stringContaining(`resume a.run ${mock.flags}`),
    })

    const stored = (await allRows(store, 'calls')).reduce((sum, { answer }) => sum + answer.calls, 0)
    expect(await json(`resume a.run ${mock.flags} --max-calls 0`)).toMatchObject({
      hash: whole.hash,
      models: { calls: 0, cached: sent - stored },
    })
  })

  test('a fork needs a model, unless it keeps the answers or turns to the rules', async () => {
    const [store, said] = [await opened(join(path, 'whole.run')), notes()]
    async function forked(flags: object, keepInputs: boolean) {
      const minds = await mindsForRun(world, flags, { store, tick: 3, keepsInputs: keepInputs })
      const runner = await fork(world, store, memoryStore(), { at: 3, keepInputs })
      onTestFinished(() => runner.close())
      minds?.drive(runner, TICKS)
      await runner.run()
      return runner.simulation
    }
    await expect(forked({}, false)).rejects.toThrow('whole.run needs its model')
    expect((await forked({}, true)).hash()).toBe(whole.hash)
    expect(said()).toContain('the recorded answers are used')
    const byRules = await forked({ model: 'rules' }, false)
    expect([byRules.tick, byRules.metrics()]).toMatchObject([TICKS, { modelCalls: 0, fallbacks: 0 }])
  })

  test('fork --estimate is of the ticks that are left, and calls and writes nothing', async () => {
    const before = mock.calls.length
    const { ticks, tasks } = await json(`fork whole.run --at 3 ${mock.flags} --estimate --record b.run`)
    expect([ticks, mock.calls.length, existsSync(join(path, 'b.run'))]).toEqual([TICKS - 3, before, false])
    expect(tasks.refine.cost).toBeGreaterThan(0)
  })
})

test('a wrong key stops the run with its cause, and no key is stored or shown', async () => {
  const key = 'sk-a1b2c3d4e5f6g7h8i9j0'
  const { mock, path, start } = await setUp({ fault: () => (mock.calls.length < 5 ? undefined : '401') })
  const { code, stdout, stderr } = await start(`run . ${mock.flags} --record a.run --debug`, {
    env: { OPENAI_COMPATIBLE_API_KEY: key },
  }).ended
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/error: .*cannot be used.*bad key[\s\S]*tickworld resume a.run/),
  ])
  expect(stdout).toMatch(/fallbacks +0\n[\s\S]*spend +unknown[\s\S]*valid +100.0%: 5 of 5 replies/)
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  for (const text of [
    stdout,
    stderr,
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')),
  ])
    expect(text).not.toContain(key)
})

test('--estimate calls nothing and writes nothing', async () => {
  const { mock, json, path } = await setUp({}, { 'tickworld.toml': 'price = { input = 1, output = 4 }' })
  const { calls, cost, hours } = await json(`run . ${mock.flags} --estimate --record a.run`)
  expect(Math.min(calls, cost, hours)).toBeGreaterThan(0)
  expect([mock.calls, existsSync(join(path, 'a.run')), existsSync(join(path, '.tickworld'))]).toEqual([
    [],
    false,
    false,
  ])
})

test('a world says when its minds are rule-based, and settings that do not suit it are refused', async () => {
  const [{ mock, path }, said] = [await setUp({}, { 'own/plan.txt': '{{nmae}}' }), notes()]
  await mindsFor(world, () => ({}), {})
  expect(said()).toContain('hamlet runs on rule-based minds')
  const flags = { model: 'openai-compatible:mock', baseUrl: mock.url }
  await expect(mindsFor(schelling, () => ({}), flags)).rejects.toThrow('schelling asks nothing of a model, so --model')
  await expect(mindsFor(world, () => ({}), { ...flags, prompts: join(path, 'own') })).rejects.toThrow(
    'plan.txt: unknown placeholder of the prompt plan "nmae"',
  )
})

test('a served world stops at its cap', async () => {
  const { mock, tickworld } = await setUp()
  const { code, stderr } = await tickworld(`serve . ${mock.flags} --port 0 --speed 100 --max-calls 0`)
  expect([code, stderr, mock.calls]).toEqual([1, expect.stringContaining('the cap of 0 calls is reached'), []])
})

test('mcp lets a model drive the others while its client plays, and records what that said', async () => {
  const { mock, path, start } = await setUp({})
  const { child, output, ended } = start(`mcp chat ${mock.flags} --record a.run`)
  const send = (id: number, method: string, params: object) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
    return until(() => output.stdout.includes(`"id":${id}`) || child.exitCode !== null)
  }
  await send(1, 'initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  })
  // A call is a tick, and the others rest for 20 of those.
  for (let id = 2; id < 25; id++) await send(id, 'tools/call', { name: 'post', arguments: { text: 'Hello, all' } })
  child.stdin.end()
  const { code, stdout, stderr } = await ended
  expect([code, stderr]).toEqual([0, expect.stringContaining('recorded in a.run')])
  expect(stdout).not.toMatch(/"isError":true|"error"/)
  const calls = await allRows(await opened(join(path, 'a.run')), 'calls')
  expect(calls.some(({ status, exchanges }) => status === 'valid' && exchanges[0].prompt.includes('Hello, all'))).toBe(
    true,
  )
})
