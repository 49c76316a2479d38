// `create` and `compile`, against a model on loopback that says what each test has it say.

import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseWorldFile } from 'tickworld/formats'
import { namedResult } from 'tickworld/services'
import { describe, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { folderWith } from '../cli/support.ts'
import { type MockCall, mockModel } from '../minds/mock-model.ts'
import { start } from './support.ts'

async function studio(reply: (call: MockCall) => unknown, files: Record<string, string> = {}) {
  const model = await mockModel({ reply })
  onTestFinished(model.close)
  const folder = folderWith(files)
  const read = (name: string) => readFileSync(join(folder.path, name), 'utf8')
  return { ...folder, ...model, read, flags: `${model.flags} --no-cache` }
}

const isRepair = ({ prompt }: MockCall) => prompt.includes('It was refused')

describe('create', () => {
  const GOOD =
    'name: shop\nservices:\n  packs: [stripe]\n  seed: [{ do: stripe_create_customer, input: { name: Bo } }]\n'
  const writing =
    (yaml: (call: MockCall) => string, services = ['stripe']) =>
    (call: MockCall) =>
      call.schema.properties.services ? { services } : { yaml: yaml(call) }

  test('sends a draft back until it loads, sets up and steps, and replaces no file', async () => {
    const drafts = [
      GOOD.replace('create_customer', 'make_customer'),
      GOOD.replace('input:', 'as: nobody, input:'),
      `${GOOD}  events: [{ at: 30, steps: [{ do: stripe_get_charge, input: { id: $lost.id } }] }]\n`,
      `\`\`\`yaml\n${GOOD}\`\`\``,
    ]
    const { json, flags, calls, read } = await studio(
      writing(() => drafts.shift() as string),
      { 'shop.yaml': 'mine' },
    )
    expect(await json(`create shop --reality hostile ${flags}`)).toMatchObject({
      code: 0,
      file: 'shop-2.yaml',
      tries: 4,
    })
    expect(calls[1].prompt).toContain('- stripe_create_refund {')
    expect(calls[1].prompt).not.toContain('- slack_post_message')
    expect(calls.slice(2).map(({ prompt }) => prompt.split('It was refused: ')[1])).toEqual([
      expect.stringMatching(/line 4: .*"stripe_make_customer"/),
      expect.stringMatching(/no person or actor "nobody"/),
      expect.stringMatching(/line 5: services\.events\[0\]/),
    ])
    expect(parse(read('shop-2.yaml')).services).toEqual({ ...parse(GOOD).services, reality: 'hostile' })
    expect(read('shop.yaml')).toBe('mine')
  })

  test.each([
    ['reads another file', 'name: a\nmap: { file: secret.txt }\n', /needs another file/],
    ['is vast', `${GOOD}  population: { customers: 900000 }\n`, /far fewer people/],
    ['leaves English', `${GOOD}uncompiled: { seeds: [Rain] }\n`, /leave nothing in English/],
  ])('gives up on a draft that %s, and keeps it', async (_, yaml, problem) => {
    const { json, flags, calls, read, path } = await studio(
      writing(() => yaml, []),
      { 'secret.txt': '..' },
    )
    const result = await json(`create shop --output out/a.yaml --tries 2 ${flags}`)
    expect(result).toMatchObject({ code: 1, ok: false, problem: expect.stringMatching(problem) })
    expect([calls.length, readdirSync(join(path, 'out')), read(result.draft)]).toEqual([3, ['a.draft.yaml'], yaml])
  })

  test('refuses what it can before it calls the model', async () => {
    const { tickworld, flags, calls } = await studio(
      writing(() => GOOD),
      { 'a.yaml': 'mine' },
    )
    expect(await tickworld('create shop')).toMatchObject({ code: 2, stderr: expect.stringMatching(/needs a model/) })
    expect((await tickworld(`create shop --out a.yaml ${flags}`)).stderr).toMatch(/already exists/)
    expect(calls).toEqual([])
    expect((await tickworld(`create shop --out a.yaml --overwrite ${flags}`)).code).toBe(0)
  })
})

describe('compile', () => {
  const WORLD = `world:
  name: Shop
  services: { stripe: verified/stripe }
  actors: [{ role: clerk, type: external }]
  policies:
    - { name: Approval, trigger: refunds above $100, enforcement: hold }
  seeds: ["Bo paid $249\\rname: other"]
  reality: { preset: ideal }
`
  const SEED =
    'people: [{ name: Bo, handle: bo }]\nseed: [{ do: stripe_purchase, as: bo, input: { amount: 24900 }, name: paid }]'
  const rule = (when: string) => ({ rules: [{ on: ['stripe_create_refund'], when }], to: 'supervisor', caveat: '' })
  const able = (call: MockCall) =>
    call.schema.properties.rules
      ? rule(isRepair(call) ? 'state.cost > 100' : 'input.amount > 10000')
      : { yaml: isRepair(call) ? SEED : SEED.replace('as: bo', 'as: bob'), caveat: 'The date is assumed' }

  test('writes a file that enforces the policy with no model, with each sentence above what it became', async () => {
    const { json, flags, read, calls } = await studio(able, { 'w.yaml': WORLD })
    const result = await json(`compile w.yaml ${flags}`)
    expect(result).toMatchObject({ code: 0, file: 'w.compiled.yaml', sentences: [{ tries: 2 }, { tries: 2 }] })
    expect(calls[3].prompt).toContain('ask has(input.amount) first')
    const text = read(result.file)
    expect(text).toMatch(/# Policy "Approval": "refunds above \$100"\n +- name: Approval\n/)
    expect(text).toMatch(/# Seed: "Bo paid \$249.*\n +# Caveat: The date is assumed\n +- do: stripe_purchase/)
    const warnings: string[] = []
    const { sim, act } = await start(parseWorldFile(text, { onWarning: message => warnings.push(message) }))
    const { id: charge } = namedResult(sim.world, 'paid') as { id: string }
    expect(act('clerk', 'stripe_create_refund', { charge })).toMatchObject({ status: 'held', rule: 'Approval' })
    expect(warnings).toEqual([])
  })

  test('keeps in English what failed or was declined, and can go on from there', async () => {
    const unable = (call: MockCall) =>
      call.schema.properties.rules
        ? { rules: [], to: 'supervisor', caveat: 'No idea' }
        : { yaml: 'policies: []', caveat: '' }
    const { json, tickworld, flags, read, options } = await studio(unable, { 'w.yaml': WORLD })
    expect(await json(`compile w.yaml --tries 2 --out part.yaml ${flags}`)).toMatchObject({ code: 1, ok: false })
    expect(read('part.yaml')).toMatch(/# Not compiled: No idea\n +- name: Approval/)
    expect(read('part.yaml')).toMatch(/# Not compiled: .*unknown key "policies"\n +# The last draft: /)
    expect((await tickworld('run part.yaml')).stderr).toMatch(/"Approval" is in English/)
    options.reply = able
    expect((await json(`compile part.yaml --out whole.yaml ${flags}`)).code).toBe(0)
    expect(read('whole.yaml')).toMatch(/^# Translated from/)
    expect(read('whole.yaml')).not.toMatch(/uncompiled|Not compiled/)
  })

  test("keeps the comments of a file of ours, and offers the model only that file's roles", async () => {
    const own = `name: shop # Mine
services: { packs: [stripe], customers: {} }
roles: { clerk: {}, boss: {} }
uncompiled: { policies: [{ name: Approval, trigger: large refunds, effect: hold }] }
`
    const { json, flags, read, calls } = await studio(() => ({ ...rule('state.cost > 100'), to: 'boss' }), {
      'w.yaml': own,
    })
    const text = read((await json(`compile w.yaml ${flags}`)).file)
    expect(calls[0].schema.properties.to.enum).toEqual(['clerk', 'boss'])
    expect(text).toContain('name: shop # Mine\n')
    expect(parse(text).policies).toMatchObject([{ effect: 'hold', to: 'boss' }])
  })

  test('saves what it has when a cap stops it, and nothing if it has nothing', async () => {
    const { json, tickworld, flags, read, path } = await studio(able, { 'w.yaml': WORLD })
    expect((await tickworld(`compile w.yaml --max-calls 0 ${flags}`)).code).toBe(1)
    expect(existsSync(join(path, 'w.compiled.yaml'))).toBe(false)
    const { sentences } = await json(`compile w.yaml --max-calls 2 ${flags}`)
    expect(sentences).toMatchObject([{ compiled: true }, { compiled: false }])
    expect(Object.keys(parse(read('w.compiled.yaml')).uncompiled)).toEqual(['policies'])
  })

  test('converts a world with no English with no model, and still finds its profile from another folder', async () => {
    const { json } = folderWith({
      'w.yaml': 'world:\n  services: { crm: crm }\n  actors: [{ role: rep, permissions: { read: [crm] } }]\n',
      'services/crm.yaml': 'service: crm\nentities:\n  Deal: { fields: { title: text } }\n',
    })
    await json('compile w.yaml --out out/w.yaml')
    const [ours, theirs] = [await json('run out/w.yaml --ticks 2'), await json('run w.yaml --ticks 2')]
    expect(ours.hash).toBe(theirs.hash)
  })
})
