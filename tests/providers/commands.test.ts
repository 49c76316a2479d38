import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { residentThoughts } from 'tickworld/systems'
import { expect, test, vi } from 'vitest'
import { folderWith, ROOT } from '../cli/support.ts'
import { chat, KEY, mock, VENDORS } from './support.ts'

vi.stubEnv('OPENAI_API_KEY', KEY)

const WORLD = { 'hamlet.ts': `${readFileSync(join(ROOT, 'tests/minds/hamlet.ts'), 'utf8')}\nexport default hamlet()` }
const QUINCE = '{"word": "quince"}'

test('config shows each value and its source, and whether a key is set but never the key', async () => {
  const { tickworld, json } = folderWith({
    'tickworld.toml': 'model = "ollama:a"\ntasks.plan = "anthropic:b"\ntasks.appraise = "rules"',
    'tickworld.local.toml': 'timeout = 5',
  })
  const { stdout } = await tickworld('config --model openai:c')
  expect(stdout).toMatch(/\n {2}model +openai:c +--model\n/)
  expect(stdout).toMatch(/timeout +5 +tickworld.local.toml\n/)
  expect(stdout).toMatch(/OPENAI_API_KEY +set\n +ANTHROPIC_API_KEY +NOT SET\n/)
  const result = await json('config --model openai:c')
  expect(result.settings['tasks.plan.timeout']).toEqual({ value: 5, source: 'tickworld.local.toml' })
  expect(result.settings['tasks.appraise.model']).toEqual({ value: 'rules', source: 'tickworld.toml' })
  expect(stdout + JSON.stringify(result)).not.toContain(KEY)
})

test("prompts are written out, kept once edited, and checked against the world's tasks", async () => {
  const { path, write, json } = folderWith(WORLD)
  write('p/react.txt', 'Well, {{nmae}}? Pick from {choices}.')
  write('p/paln.txt', 'Plan.')
  write('tickworld.toml', 'prompts = "p"\ntasks = { speek = "rules" }')
  expect((await json('config hamlet.ts --write-prompts p')).kept).toEqual([join('p', 'react.txt')])
  expect(readFileSync(join(path, 'p/plan.txt'), 'utf8')).toBe(`${residentThoughts.plan.prompt}\n`)
  expect(readFileSync(join(path, 'p/README.md'), 'utf8')).toContain('`{{bedtime}}`: When it would usually go to bed')
  expect(await json('check hamlet.ts --ticks 1')).toMatchObject({
    code: 1,
    warnings: [{ code: 'prompt', message: expect.stringContaining('did you mean {{choices}}?') }],
    problems: [
      { code: 'task', message: expect.stringContaining('did you mean "speak"') },
      { code: 'prompt', message: expect.stringMatching(/paln.txt: .*did you mean "plan"/) },
      { code: 'prompt', message: expect.stringMatching(/react.txt: .*did you mean "name"/) },
    ],
  })
})

test('check calls each model once, and says what is wrong with those that fail', async () => {
  const { url, requests } = await mock(seen => {
    if (seen.path === '/embeddings') return { body: VENDORS.openai.embeddings(seen) }
    if (seen.body.model === 'absent') return { status: 404, body: { error: { message: 'No such model' } } }
    return { body: chat(seen.body.model === 'chatty' ? 'Gladly!' : QUINCE) }
  })
  const { json } = folderWith({
    'tickworld.toml': `embedding = "openai:e"
      tasks = { plan.temperature = 0, react = "openai:chatty", speak = "openai:absent", wonder = "deaf:x" }
      providers.deaf.module = "deaf.ts"
      models."deaf:x".timeout = 0.01`,
    'deaf.ts': 'export default { complete: () => new Promise(() => {}) }',
  })
  expect(await json(`check --model openai:good --base-url ${url}`)).toMatchObject({
    code: 1,
    ok: false,
    models: [
      { model: 'openai:good', ok: true },
      { model: 'openai:chatty', ok: false, message: expect.stringContaining('"Gladly!", but it is not JSON') },
      { model: 'openai:absent', ok: false, message: expect.stringContaining('404: No such model') },
      { model: 'deaf:x', ok: false, message: expect.stringContaining('no reply within') },
      { model: 'openai:e', ok: true, message: 'embeds in 2 dimensions' },
    ],
  })
  expect(requests).toHaveLength(4)
})

test("a module of the user's gives models, AI SDK objects and embedders", async () => {
  const { url } = await mock(() => ({ body: chat(QUINCE) }))
  const { json, tickworld } = folderWith({
    'tickworld.toml': `model = "mine:good"
      embedding = "mine:e"
      tasks = { plan = "mine:locked", react = "mine:odd", speak = "lab:small" }
      providers = { mine.module = "mine.ts", lab.module = "lab.mjs", none.module = "none.ts" }`,
    'mine.ts': `import { ModelError } from 'tickworld/mind'
      export default (name: string) => ({
        async complete() {
          if (name === 'locked') throw new ModelError('fatal', 'locked by ' + process.env.OPENAI_API_KEY)
          return name === 'odd' ? 'text' : { text: '${QUINCE}' }
        },
      })
      export const embedder = { embed: async (texts: string[]) => ({ vectors: texts.map(() => [1, 2, 3]) }) }`,
    'lab.mjs': `import { createOpenAICompatible } from ${JSON.stringify(join(ROOT, 'node_modules/@ai-sdk/openai-compatible/dist/index.mjs'))}
      export default createOpenAICompatible({ name: 'lab', baseURL: '${url}', supportsStructuredOutputs: true })`,
    'none.ts': 'export const model = 1',
  })
  expect((await json('check')).models.map(({ message }: { message: string }) => message)).toEqual([
    'keeps to a schema, but reports no tokens',
    'locked by [key]',
    expect.stringContaining('must give { text }'),
    'keeps to a schema',
    'embeds in 3 dimensions',
  ])
  expect(await tickworld('check --model none:x')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('none.ts gives no model'),
  })
})
