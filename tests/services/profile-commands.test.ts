import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseProfile } from 'tickworld/formats'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import * as z from 'zod'
import { profileSchema } from '../../src/formats/services/json-schema.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { chat, mock } from '../providers/support.ts'

const read = (...path: string[]) => readFileSync(join(...path), 'utf8')
const CRM = read(ROOT, 'worlds/sales-pipeline/crm.yaml')
const LIBRARY = read(ROOT, 'examples/services/library.openapi.yaml')
const MANUAL = read(ROOT, 'docs/services/your-own.md')

test('the JSON Schema is what `npm run schema` writes, and tells a profile from its slips', () => {
  const published = JSON.parse(read(ROOT, 'schema/profile.schema.json'))
  expect(published).toEqual(JSON.parse(JSON.stringify(profileSchema())))
  const schema = z.fromJSONSchema(published)
  for (const data of [parse(CRM), parseProfile(LIBRARY)]) expect(schema.safeParse(data).error).toBeUndefined()
  expect(schema.safeParse(parse(CRM.replace('unique:', 'uniq:'))).success).toBe(false)
})

test('the manual shows the sample, and names every key', () => {
  expect(MANUAL).toContain(CRM.replace(/^#.*\n/, ''))
  const keys = new Set<string>()
  JSON.stringify(profileSchema(), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) keys.add(name)
    return value
  })
  const code = MANUAL.replace(/```.*?```/gs, '')
    .match(/`[^`]+`/g)
    ?.join(' ')
    .split(/[^\w]+/)
  expect([...keys].filter(key => key !== '$schema' && !code?.includes(key))).toEqual([])
})

test('list services labels each, and a bad file does not hide the rest', async () => {
  const { json, tickworld } = folderWith({
    'services/crm.yaml': CRM,
    'services/books.yml': LIBRARY,
    'services/guess.yaml': CRM.replace('service: crm', 'service: guess\nfidelity: drafted'),
    'services/bad.yaml': CRM.replace('text!', 'txt!'),
  })
  const { code, services, problems } = await json('list services')
  expect(Object.fromEntries(services.map(({ name, fidelity }) => [name, fidelity]))).toMatchObject({
    stripe: 'verified',
    crm: 'profiled',
    library: 'profiled',
    guess: 'drafted',
  })
  expect([code, problems]).toEqual([1, [expect.stringMatching(/bad.yaml: line 11: .*unknown type "txt"/)]])
  expect((await tickworld('list services services/books.yml')).stdout).toMatch(/library +profiled +7 of 9 /)
  expect((await tickworld('show service crm')).stdout).toMatch(/crm_win_deal\(id\) +POST \/crm\/v1\/deals\/:id\/win/)
  expect(await tickworld('show service cmr')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('did you mean "crm"'),
  })
})

test("a document's profile is saved as it was inferred, and a run on it replays without the file", async () => {
  const seed = '[{ do: books_add_book, input: { title: Dune } }]'
  const { json, tickworld, path } = folderWith({
    'api.yaml': LIBRARY,
    'world.yaml': `name: w\nservices: { packs: [{ file: services/books.yaml }], seed: ${seed} }`,
  })
  expect(await json('profile api.yaml --name books')).toMatchObject({ code: 0, operations: 7, unsupported: 2 })
  expect(parseProfile(read(path, 'services/books.yaml'))).toEqual(parseProfile(LIBRARY, { service: 'books' }))
  expect(await tickworld('profile api.yaml --name books')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  })
  const { hash } = await json('run world.yaml --ticks 1 --record a.run')
  rmSync(join(path, 'services/books.yaml'))
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash })
})

async function modelWriting(drafts: string[]) {
  const { url, requests } = await mock(() => ({ body: chat(JSON.stringify({ yaml: drafts.shift() })) }))
  return {
    flags: `--model openai-compatible:m --base-url ${url} --no-cache`,
    prompts: () => requests.map(({ body }) => JSON.stringify(body.messages)),
  }
}

test("a model's draft is sent back until it loads and its seed runs, and is labelled drafted whatever it claims", async () => {
  const { flags, prompts } = await modelWriting([
    CRM.replace('lead: Lead!', 'lead: Leed!'),
    CRM.replace('email: $me.email', 'email: same@mail.example'),
    CRM.replace(
      'notify: $linked.lead.email, subject: Welcome aboard, text: You owe $record.amount dollars.',
      'do: stripe_create_payout',
    ),
    `fidelity: profiled\n${CRM}`,
  ])
  const { json, path, write } = folderWith()
  expect(await json(`profile pipedrive Deals ${flags}`)).toMatchObject({ code: 0, service: 'pipedrive', tries: 4 })
  expect(prompts()).toEqual(
    [/called pipedrive.*Deals/, /line 23: .*Leed/, /already has the email/, /an effect has `do`/].map(text =>
      expect.stringMatching(text),
    ),
  )
  const label = async () => (await json('show service pipedrive')).fidelity
  expect(await label()).toBe('drafted')
  write('services/pipedrive.yaml', read(path, 'services/pipedrive.yaml').replace(/^fidelity: drafted\n/m, ''))
  expect(await label()).toBe('profiled')
})

test('a draft that never passes is kept apart, and none is asked for in vain', async () => {
  const { flags, prompts } = await modelWriting(['service: x', 'service: x'])
  const { json, tickworld } = folderWith()
  expect(await json(`profile x --tries 2 ${flags}`)).toMatchObject({
    code: 1,
    ok: false,
    draft: join('services', 'x.draft.yaml'),
  })
  expect(await json('list services')).toMatchObject({ code: 0, problems: [] })
  for (const line of [`stripe ${flags}`, `../x ${flags}`, 'x'])
    expect((await tickworld(`profile ${line}`)).code).toBe(2)
  expect(prompts()).toHaveLength(2)
})
