// No model is called here.

import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readModelSettings } from '../../src/cli/models/settings.ts'
import type { Route } from '../../src/mind/model.ts'
import { InputError } from '../../src/sim/errors.ts'
import { folderWith } from '../cli/support.ts'
import { failureOf } from '../support/errors.ts'
import { settingsFrom } from './support.ts'

const read = (toml: string, flags = {}, variables = {}) => settingsFrom({ 'tickworld.toml': toml }, flags, variables)
const SECRET = `sk-${'a1'.repeat(20)}`

test('with no model named anywhere there are no settings', async () => {
  const { path: folder } = folderWith({ 'tickworld.toml': 'retries = 1\ntasks.plan.temperature = 0' })
  expect(await readModelSettings({}, { folder, variables: { TICKWORLD_MODEL: ' ', OLLAMA_HOST: '?' } })).toBeUndefined()
})

test('each layer wins over those before it, key by key', async () => {
  const files = {
    'tickworld.toml': 'model = "ollama:a"\ntimeout = 1\ntemperature = 1\nconcurrency = 1\nretries = 1\nmax_calls = 1',
    'tickworld.lab.toml': 'temperature = 2\nconcurrency = 2\nretries = 2\nmax_calls = 2',
    'tickworld.local.toml': 'concurrency = 3\nretries = 3\nmax_calls = 3',
  }
  const variables = { TICKWORLD_ENV: 'lab', TICKWORLD_RETRIES: '4', TICKWORLD_MAX_CALLS: '4' }
  expect(await settingsFrom(files, { maxCalls: 5 }, variables)).toMatchObject({
    route: { timeoutMs: 1000, temperature: 2, concurrency: 3 },
    retries: 4,
    maxCalls: 5,
  })
})

test("a task's setting wins over its model's and the top level's, and tasks on one model share it", async () => {
  const { route, tasks, embedding } = await read(`
    model = "ollama:small"
    temperature = 1
    embedding = "openai:embed"
    [tasks]
    appraise = "rules"
    plan = "anthropic:large"
    reflect = { model = "anthropic:large", temperature = 0 }
    speak.timeout = 2.5
    [models]
    "anthropic:large" = { temperature = 0.5, price = { input = 3, output = 15 } }
    "openai:embed" = { price.input = 0.02, timeout = 300, concurrency = 1 }`)
  const { plan, reflect, speak } = tasks as Record<string, Route>
  expect([route, plan, reflect, speak].map(({ temperature }) => temperature)).toEqual([1, 0.5, 0, 1])
  expect([tasks.appraise, speak.timeoutMs, speak.price, plan.price]).toEqual([
    'rules',
    2500,
    undefined,
    { input: 3, output: 15 },
  ])
  expect(plan.model).toBe(reflect.model)
  expect(speak.model).toBe(route.model)
  expect(embedding).toMatchObject({ model: { name: 'openai:embed' }, price: 0.02, timeoutMs: 300_000, concurrency: 1 })
})

test('an address and a price stay with the model that they were written for', async () => {
  const toml = 'model = "openai-compatible:a"\nbase_url = "http://127.0.0.1:8/v1/"\nprice = { input = 1, output = 2 }'
  expect((await read(toml)).route).toMatchObject({ model: { address: 'http://127.0.0.1:8/v1' }, price: { input: 1 } })
  expect((await read(toml, { model: 'openai:b' })).route).toMatchObject({
    model: { address: 'https://api.openai.com/v1' },
    price: undefined,
  })
  expect((await read('base_url = "http://127.0.0.1:8"', { model: 'ollama:b' })).route.model.address).toBe(
    'http://127.0.0.1:8',
  )
})

test.each([
  ['ollama:a', { OLLAMA_HOST: '127.0.0.2' }, 'http://127.0.0.2:11434'],
  ['ollama:a', { OLLAMA_HOST: ':8' }, 'http://127.0.0.1:8'],
  ['ollama:a', { TICKWORLD_BASE_URL: 'http://127.0.0.1:8/v1', OLLAMA_HOST: ':9' }, 'http://127.0.0.1:8'],
  ['anthropic:a', { ANTHROPIC_BASE_URL: 'http://127.0.0.1:8/' }, 'http://127.0.0.1:8/v1'],
  ['openai:a', { OPENAI_BASE_URL: 'http://127.0.0.1:8/v1/chat/completions' }, 'http://127.0.0.1:8/v1'],
])('%s with %j is at %s', async (model, variables, address) => {
  expect((await read('', { model }, variables)).route.model.address).toBe(address)
})

test('other options give a model another place in the cache', async () => {
  const addressWith = async (seed: number) =>
    (await read(`model = "ollama:a"\nmodels."ollama:a".options.seed = ${seed}`)).route.model.address
  expect(await addressWith(1)).not.toBe(await addressWith(2))
})

test('--model rules turns off every model that the files name', async () => {
  const { path: folder } = folderWith({ 'tickworld.toml': 'model = "ollama:a"\ntasks.plan = "ollama:b"' })
  expect(await readModelSettings({ model: 'rules' }, { folder, variables: {} })).toBeUndefined()
})

test('a size that is not given leaves room for the one that is', async () => {
  expect((await read('model = "openai:a"\ncontext_tokens = 2000')).route.maxOutputTokens).toBe(1000)
  expect((await read('model = "openai:a"\nmax_output_tokens = 10000')).route.contextTokens).toBe(14_096)
})

test("a file's paths start at its own folder, and a flag's at the current one", async () => {
  const files = {
    'lab/a.toml': 'model = "ollama:a"\nprompts = "words"',
    'lab/a.local.toml': 'retries = 0',
    'lab/words/plan.txt': 'Plan.',
  }
  const { folder, ...settings } = await settingsFrom(files, { config: 'lab/a.toml' })
  expect(settings).toMatchObject({
    retries: 0,
    cache: join(folder, 'lab/.tickworld/cache'),
    prompts: { plan: { text: 'Plan.', source: join('lab/words/plan.txt') } },
  })
  const flagged = await settingsFrom(files, { config: 'lab/a.toml', cache: 'here' })
  expect(flagged.cache).toBe(join(flagged.folder, 'here'))
  expect((await settingsFrom(files, { config: 'lab/a.toml', cache: false })).cache).toBeUndefined()
})

test('files as Windows saves them give the same settings and prompts', async () => {
  const { route, prompts } = await settingsFrom({
    'tickworld.toml': '\uFEFFmodel = "ollama:a"\r\nprompts = "p"\r\n',
    'p/plan.TXT': '\uFEFFPlan, \r\n{{name}}.\r\n\r\n',
    'p/._plan.txt': '\0',
    'p/README.md': 'Notes',
  })
  expect([route.model.name, Object.keys(prompts), prompts.plan.text]).toEqual([
    'ollama:a',
    ['plan'],
    'Plan,\n{{name}}.',
  ])
})

test.each([
  ['modle = "ollama:a"', /^tickworld.toml: unknown key "modle".*did you mean "model"/],
  ['[tasks.plan]\ntemprature = 1', /^tickworld.toml: tasks.plan: unknown key "temprature".*did you mean "temperature"/],
  ['[providers.ollama]\nmax_calls = 1', /providers.ollama: max_calls does not belong here; put it above the first/],
  ['timeout = "30s"', /^tickworld.toml: timeout: found "30s"; expected a number/],
  ['max_fallback_rate = 20', /max_fallback_rate: found 20; expected a share from 0 to 1/],
  ['model = "gpt-5"', /model: found "gpt-5"; expected PROVIDER:NAME/],
  [
    'model = "olama:a"\nbase_url = "http://127.0.0.1:8"',
    /^tickworld.toml: unknown provider "olama".*did you mean "ollama"/,
  ],
  ['model = "command:cluade"', /unknown command "cluade".*did you mean "claude"/],
  ['model = "openai-compatible:a"', /needs its server's address; give --base-url/],
  ['model = "command:claude"\nbase_url = "http://127.0.0.1:8"', /command:claude is not reached by one/],
  ['base_url = "localhost:8080"', /base_url: expected an address that starts with http/],
  ['commands.mine.run = "llm -m x"', /commands.mine.run: .*a list of words/],
  ['model = "ollama:a"\nembedding = "anthropic:a"', /embedding: anthropic has no embedding models/],
  ['model = "ollama:a"\nprice.input = 1', /the price of ollama:a has no output/],
  ['model = "ollama:a"\ncontext_tokens = 512\nmax_output_tokens = 500', /leaves no room for a prompt/],
  ['model = "ollama:a"\nprompts = "absent"', /^tickworld.toml: cannot read the prompts in .*absent: no such folder/],
  ['model = "ollama:a"\nprompts = "."', /holds no NAME.txt/],
  ['\nmodel = ollama:a', /^tickworld.toml: line 2, column 9: .*needs "quotation marks"/],
  ['```toml\nmodel = "ollama:a"\n```', /line 1.*a Markdown fence/],
  ['retries = 1\rprompts = "C:\\my"', /line 2.*backslashes in 'single quotes'/],
  ['model = “ollama:a”', /line 1.*curly quotation marks/],
  ['m\0o\0d\0', /^tickworld.toml: found binary data or UTF-16; save the file as UTF-8/],
  [`${'a.'.repeat(10_000)}a = 1`, /a.a.a is nested too deeply/],
  ['#'.repeat(2 ** 20 + 1), /expected at most 1 MiB/],
])('a bad file is refused with its cause (%#)', async (toml, message) => {
  const error = await failureOf(read(toml))
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(message)
})

test.each([
  [{ env: 'lab' }, {}, '--env asks for tickworld.lab.toml, but there is no such file'],
  [{ env: '../x' }, {}, 'the environment is "../x"'],
  [{ config: 'a.toml' }, {}, '--config asks for a.toml'],
  [{ baseUrl: 'http://127.0.0.1:8' }, {}, '--base-url says where the default model is, but none is named'],
  [{ model: 'llama3' }, {}, '--model: found "llama3"; expected PROVIDER:NAME'],
  [{}, { TICKWORLD_TIMEOUT: 'long' }, '$TICKWORLD_TIMEOUT: found "long"; expected a number'],
])('the flags %j with the variables %j are refused', async (flags, variables, message) => {
  await expect(read('', flags, variables)).rejects.toThrow(message)
})

test.each([
  ['api_key = "hunter2"', /api_key looks like a key.*set a variable/],
  ['OPENAI_API_KEY = "hunter2"', /OPENAI_API_KEY looks like a key/],
  ['[providers.lab]\napiKey = "hunter2"', /providers.lab.apiKey looks like a key/],
  [`commands.mine.run = ["llm", "--key", "${SECRET}"]`, /commands.mine.run.2 looks like a key/],
  ['providers.lab.key_variable = "hunter2"', /not the key itself/],
  ['base_url = "http://me:hunter2@127.0.0.1:8"', /no user, password or query/],
  ['base_url = "http://127.0.0.1:8?key=hunter2"', /no user, password or query/],
  ['api_key = hunter2', /line 1/],
])('a key in a file is refused, and not repeated: %s', async (toml, advice) => {
  const { message } = await failureOf(read(toml))
  expect(message).toMatch(advice)
  expect(message).not.toMatch(/hunter2|a1a1/)
})
