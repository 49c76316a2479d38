// Slips that people make with models and residents, and what they are told.

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { modelWords } from '../../src/cli/flags/model.ts'
import { replyWithoutSecrets } from '../../src/mind/providers/secrets.ts'
import { timeText } from '../../systems/resident/clock.ts'
import { givesHours, habitsOf } from '../../systems/resident/habits.ts'
import { namesLike } from '../../systems/resident/names.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { type MockOptions, mockModel } from './mock-model.ts'

const WORLD = `import { hamlet, MINDS } from ${JSON.stringify(join(ROOT, 'tests/minds/hamlet.ts'))}
const minds = { ...MINDS, 'Anselm Roth': { home: 'Ash House', routine: 'Steht um 6 Uhr auf' } }
export default { ...hamlet({ start: '08:00', minds }), ticks: 30 }`
const { path, write, tickworld, json } = folderWith({ 'world.ts': WORLD, 'own/plan.txt': 'You are {Name}.' })

async function served(options: MockOptions) {
  const mock = await mockModel(options)
  onTestFinished(mock.close)
  return mock
}

test.each([
  ['Gets up at five, works 9-5, sleeps at 10', '05:00 22:00 09:00-17:00'],
  ['06:00-22:00', '06:00 22:00'],
  ['Awake from six to eleven', '06:00 23:00'],
  ['Sleeps 23:00–05:00', '05:00 23:00'],
  ['Sleeps until 9', '09:00 01:00'],
  ['Wakes at half past six, works nine-to-five, bed at a quarter to eleven', '06:30 22:45 09:00-17:00'],
  ["Up at five thirty, and in bed by nine o'clock", '05:30 21:00'],
  ['Wakes at two in the afternoon', '14:00 06:00'],
  ['Wakes early and works 9-5', '07:00 23:00 09:00-17:00'],
  ['Wakes up 6-7', '06:00 22:00'],
  ['Sleeps at one of the inns', '07:00 23:00'],
])('the routine "%s" is read as %s', (routine, expected) => {
  const { wakes, sleeps, works } = habitsOf(routine)
  const hours = works ? [`${timeText(works.from)}-${timeText(works.to)}`] : []
  expect([timeText(wakes), timeText(sleeps), ...hours].join(' ')).toBe(expected)
})

test.each(['Steht um 6 Uhr auf', '9-5', 'Sleeps eight hours'])('the routine "%s" gives no hours', routine =>
  expect(givesHours(routine)).toBe(false),
)

test.each([
  ['ann', ['Ann']],
  ['lee', ['Lee Roth']],
  ['roth', ['Lee Roth', 'Anselm Roth']],
  ['Ans', []],
])('the name "%s" may mean %j', (typed, meant) =>
  expect(namesLike(typed, ['Ann', 'Ann Lee', 'Lee Roth', 'Anselm Roth'])).toEqual(meant),
)

test.each([
  ['x', 'six boxes, ***all*** of them', 'six boxes, ***all*** of them'],
  ['ollama', 'I run ollama', 'I run ollama'],
  ['hunter', 'A hunter. Bearer hunter', 'A hunter. Bearer [key]'],
  ['ab12/cd34', 'ab12/cd34 or ab12\\/cd34', '[key] or [key]'],
  [undefined, `sk-${'a'.repeat(30)} or sk-ab****cd`, '[key] or [key]'],
])('with the key %s, the reply "%s" is kept as "%s"', (key, text, kept) =>
  expect(replyWithoutSecrets(text, key)).toBe(kept),
)

test('the flags for going on keep the caps, as they can be typed', () => {
  expect(modelWords({ model: 'a:b', cache: false, maxCalls: 5000, maxSpend: 1e-7, maxFallbackRate: 0 }).join(' ')).toBe(
    '--model a:b --no-cache --max-calls 5000 --max-spend 0.0000001 --max-fallback-rate 0',
  )
})

test('a run that falls back on cached replies is told of --no-cache, and no file holds a key that was echoed', async () => {
  const key = 'open-sesame-4711'
  vi.stubEnv('DOOR', key)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { url } = await served({ reply: () => `Your key ${key} has no access` })
  write('door.toml', `model = "door:mock"\n[providers.door]\nbase_url = "${url}"\nkey_variable = "DOOR"`)
  const line = 'run . --config door.toml --cache echo/cache --max-calls 99 --max-fallback-rate 0'
  const first = await tickworld(`${line} --record echo/a.run`)
  expect(first.stderr).toContain('or raise --max-fallback-rate')
  expect(first.stderr).toContain('--cache echo/cache --max-calls 99 --max-fallback-rate 0\n')
  expect(first.stderr).not.toContain('--no-cache')
  const second = await tickworld(`${line} --record echo/b.run`)
  expect(second.stderr).toContain('resume echo/b.run --config door.toml --no-cache --max-calls 99')
  expect((await tickworld('inspect echo/a.run calls')).stdout).toContain('Your key [key] has no access')
  for (const file of readdirSync(join(path, 'echo'), { recursive: true, withFileTypes: true }))
    if (file.isFile()) expect(readFileSync(join(file.parentPath, file.name)).includes(key)).toBe(false)
})

test('check notes a routine with no hours, warns of single braces, and passes', async () => {
  const { ok, notes, warnings } = await json('check . --ticks 2 --prompts own')
  expect({ ok, notes }).toEqual({ ok: true, notes: [expect.stringMatching(/of 1 resident, .*: Anselm Roth\./)] })
  expect(warnings).toMatchObject([{ message: expect.stringContaining('did you mean {{name}}?') }])
})

describe('with a run whose server failed at first', () => {
  let mock: Awaited<ReturnType<typeof mockModel>>
  let stderr: string
  beforeAll(async () => {
    mock = await mockModel({ fault: ({ attempt }) => (attempt === 0 ? '500' : undefined) })
    ;({ stderr } = await json(`run . ${mock.flags} --prompts own --record a.run`))
  })
  afterAll(() => mock.close())

  test('the retries get one warning, with their cause', () => {
    expect(stderr.match(/tried again: .*/g)).toEqual([`tried again: ${mock.url} answered 500: not now`])
  })

  test('a run warns of single braces too', () => expect(stderr).toContain('{Name} is sent as it is'))

  test('inspect completes a name, and names a value that no call has', async () => {
    const { calls, stderr } = await json('inspect a.run calls --actor anselm --type plan,plam')
    expect(calls[0]).toMatchObject({ actor: 'Anselm Roth', kind: 'plan' })
    expect(stderr).toMatch(/unknown type "plam".*did you mean "plan"/)
  })

  test('fork and inspect take a time, and a whisper part of a name', async () => {
    const fork = (actor: string) =>
      `fork a.run --at 08:01 --model rules --record b.run --input {"type":"whisper","actor":"${actor}","text":"Plums"}`
    expect((await tickworld(fork('Adda'))).stderr).toContain('did you mean "Ada"')
    expect(await json(fork('Anselm'))).toMatchObject({ code: 0, from: 6, inputs: { refused: 0 } })
    expect((await tickworld('inspect b.run --at 08:02')).stdout).toMatch(/"tick": 12,.*Plums/s)
  })

  test('an interview shows its prompt with --debug', async () => {
    const { stderr } = await json(`interview a.run Why? --actor Roth ${mock.flags} --debug`)
    expect(stderr).toMatch(/Anselm Roth, interview.*\| Someone asks you: Why\?.*Reply/s)
  })
})
