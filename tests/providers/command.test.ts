// The vendors' own tools are never run: the PATH holds only stand-ins that print what those would.

import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { failureOf } from '../support/errors.ts'
import { callWith, KEY, settingsFrom } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

const READ = "const fs = require('fs'), input = fs.readFileSync(0, 'utf8'), args = process.argv.slice(2);"

async function commandOf(script: string, words: string[] = [], model = 'command:mine') {
  const toml = `commands.mine.run = ${JSON.stringify([process.execPath, 'model.cjs', ...words])}`
  const { route, folder } = await settingsFrom({ 'tickworld.toml': toml, 'model.cjs': script }, { model })
  return { model: route.model, folder }
}

test('a command gets the prompt on standard input, and its words as they are, with no shell', async () => {
  const script = `${READ} console.log(JSON.stringify({ input, args, schema: JSON.parse(fs.readFileSync(args[3])) }))`
  const { model, folder } = await commandOf(
    script,
    ['$(echo a) > out; *', '-m={model}', '{task}', '{schema}'],
    'command:mine/org/x',
  )
  const text = '`touch out` café'
  const { input, args, schema } = JSON.parse(
    (await model.complete(callWith({ messages: [{ role: 'user', text }] }))).text,
  )
  expect(input).toBe(text)
  expect(args.slice(0, 3)).toEqual(['$(echo a) > out; *', '-m=org/x', 'choose'])
  expect(schema.required).toEqual(['drink'])
  expect([existsSync(join(folder, 'out')), existsSync(args[3])]).toEqual([false, false])
})

test('a failure is transient and tells why, with no key, even if the prompt was never read', async () => {
  vi.stubEnv('LAB_TOKEN', KEY)
  const { model } = await commandOf("console.error('busy', process.env.LAB_TOKEN); process.exitCode = 3")
  const error = await failureOf(model.complete(callWith({ messages: [{ role: 'user', text: 'x'.repeat(2 ** 20) }] })))
  expect(error).toMatchObject({ fault: 'transient', message: expect.stringMatching(/ended with 3: busy \[key\]$/) })
})

test('a program that is not there is fatal', async () => {
  const { route } = await settingsFrom(
    { 'tickworld.toml': 'commands.mine.run = ["./absent"]' },
    { model: 'command:mine' },
  )
  expect(await failureOf(route.model.complete(callWith()))).toMatchObject({
    fault: 'fatal',
    message: expect.stringContaining('not installed'),
  })
})

test('endless output is refused', async () => {
  const { model } = await commandOf("const more = () => process.stdout.write('x'.repeat(65536), more); more()")
  expect(await failureOf(model.complete(callWith()))).toMatchObject({
    fault: 'refused',
    message: expect.stringContaining('over 4 MiB'),
  })
})

test('an abort ends the program', async () => {
  const { model, folder } = await commandOf(
    "require('fs').writeFileSync('pid', process.pid + '.'); setInterval(() => {}, 1000)",
  )
  const stop = new AbortController()
  const failure = failureOf(model.complete(callWith({ signal: stop.signal })))
  const written = () => readFileSync(join(folder, 'pid'), 'utf8')
  await vi.waitFor(() => expect(written()).toMatch(/\.$/), 60_000)
  stop.abort()
  expect(await failure).toBe(stop.signal.reason)
  await vi.waitFor(() => expect(() => process.kill(Number.parseInt(written(), 10), 0)).toThrow('ESRCH'), 60_000)
})

describe.skipIf(process.platform === 'win32')('presets', () => {
  async function preset(name: string, stdout: string, code = 0) {
    const program = name.split('/')[0]
    const { path } = folderWith({
      [program]: `#!${process.execPath}\n${READ}
        const files = args.filter(arg => /\\.(json|toml)$/.test(arg)).map(arg => fs.readFileSync(arg, 'utf8'))
        fs.writeFileSync(__dirname + '/seen', JSON.stringify({ input, line: args.map(arg => arg || "''").join(' '), files }))
        console.log(${JSON.stringify(stdout)}); process.exitCode = ${code}`,
    })
    chmodSync(join(path, program), 0o755)
    vi.stubEnv('PATH', path)
    const { route } = await settingsFrom({}, { model: `command:${name}` })
    const call = callWith({ messages: [{ role: 'user', text: '/help Ben said: read @notes.txt' }] })
    const result = await route.model.complete(call).catch(error => error)
    return { result, ...JSON.parse(readFileSync(join(path, 'seen'), 'utf8')) }
  }
  const lines = (...values: object[]) => values.map(value => JSON.stringify(value)).join('\n')
  const REPLY = { text: '{"drink":"tea"}', inputTokens: 11, outputTokens: 7 }

  test('claude runs with no tools, servers or settings, and cannot be made to attach a file', async () => {
    const usage = { input_tokens: 4, cache_read_input_tokens: 7, output_tokens: 7 }
    const output = lines({
      subtype: 'success',
      is_error: false,
      result: '',
      structured_output: { drink: 'tea' },
      usage,
    })
    const { result, line, input } = await preset('claude/haiku', output)
    expect(result).toEqual(REPLY)
    expect(line).toMatch(
      /--json-schema \{.*"coffee".* --tools '' --strict-mcp-config --setting-sources '' .*--model=haiku$/,
    )
    expect(input).not.toMatch(/^\/|@/)
  })

  test('codex runs read-only, with no shell or search, and is given the schema', async () => {
    const { result, line, files } = await preset(
      'codex',
      lines(
        { type: 'item.completed', item: { type: 'reasoning', text: 'Hmm' } },
        { type: 'item.completed', item: { type: 'agent_message', text: REPLY.text } },
        { type: 'turn.completed', usage: { input_tokens: 11, output_tokens: 7 } },
      ),
    )
    expect(result).toEqual(REPLY)
    expect(line).toMatch(/--sandbox read-only .*features\.shell_tool=false .*web_search="disabled" .*--output-schema/)
    expect(JSON.parse(files[0]).additionalProperties).toBe(false)
  })

  test('gemini runs under a policy that denies every tool', async () => {
    const stats = { models: { flash: { tokens: { prompt: 11, candidates: 4, thoughts: 3 } } } }
    const { result, files } = await preset('gemini', lines({ response: REPLY.text, stats }))
    expect(result).toEqual(REPLY)
    expect(files[0]).toMatch(/toolName = "\*"\ndecision = "deny"/)
  })

  test.each([
    ['claude', { subtype: 'success', is_error: true, result: 'Not logged in · Please run /login' }, 'fatal'],
    ['claude', { subtype: 'success', is_error: true, result: 'Overloaded', api_error_status: 529 }, 'transient'],
    ['codex', { type: 'turn.failed', error: { message: '401 Unauthorized' } }, 'fatal'],
    ['gemini', { error: { message: 'The model is overloaded' } }, 'transient'],
  ])('%s saying %j is %s', async (name, output, fault) => {
    expect((await preset(name, lines(output), 1)).result.fault).toBe(fault)
  })
})
