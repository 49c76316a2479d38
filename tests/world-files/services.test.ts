import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createSimulation } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { deliverableOf, namedResult, recordsOf } from 'tickworld/services'
import { checkWorld } from 'tickworld/testing'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import * as z from 'zod'
import { ServicesSection } from '../../src/formats/world-file/services.ts'
import { folderWith, ROOT } from '../cli/support.ts'
import { lineOf, load, refusal, SMALL, start } from './support.ts'

const MANUAL = readFileSync(join(ROOT, 'docs/services/world-files.md'), 'utf8')
const [DESK, SALES] = Array.from(MANUAL.matchAll(/```yaml\n(.*?)```/gs), ([, text]) => text)
const CRM = 'service: crm\nentities:\n  Deal: { fields: { title: text } }\n'

describe("the manual's desk", () => {
  test('holds the large refund, and meets its goal once that is approved', async () => {
    const { sim, act } = await start(parseWorldFile(DESK))
    const { id: charge } = namedResult(sim.world, 'charge') as { id: string }
    const held = act('ann', 'stripe_create_refund', { charge })
    expect(held).toMatchObject({ status: 'held', rule: 'large refund' })
    expect(sim.metrics().goalsMet).toBe(0)
    expect(act('sam', 'approve', { hold: held.hold }).status).toBe('done')
    expect(sim.metrics().goalsMet).toBe(1)
    expect(act('ann', 'stripe_create_customer', { name: 'Bo' })).toMatchObject({ step: 'permission' })
  })

  test('has its reminder an hour in, unless it is made static', async () => {
    const reminders = async (params: object) => {
      const { sim } = await start(parseWorldFile(DESK), { ...SMALL, params })
      sim.step(60)
      return recordsOf(sim.world, 'zendesk.Comment')
        .list(sim.world)
        .filter(({ body }) => body === 'Any news?').length
    }
    expect([await reminders({}), await reminders({ behaviour: 'static' })]).toEqual([1, 0])
  })

  test('passes the check, and the published schema', async () => {
    expect((await checkWorld(parseWorldFile(DESK), { ...SMALL, ticks: 3 })).problems).toEqual([])
    const schema = z.fromJSONSchema(JSON.parse(readFileSync(join(ROOT, 'schema/world.schema.json'), 'utf8')))
    expect(schema.safeParse(parse(DESK)).error).toBeUndefined()
    expect(schema.safeParse(parse(DESK.replace('population', 'populace'))).success).toBe(false)
  })

  test.each([
    ['[stripe, zendesk]', '[stripe, zendsk]', /services\.packs\[1\]: unknown service "zendsk".*did you mean "zendesk"/],
    ['population', 'populaton', /services\.populaton: unknown key.*did you mean "population"/],
    ['do: stripe_purchase', 'do: stripe_purchas', /services\.seed\[0\]\.do: unknown operation/],
    ['priority: high', 'priorty: high', /services\.seed\[1\]\.input\.priorty: unknown argument/],
    ['wait, stripe_create_refund', 'wait, stripe_refund', /roles\.clerk\.write\[1\]: .*"stripe_refund"/],
    ['state.totalCost >', 'input.amont >', /policies\[0\]\.when: .*did you mean "amount"/],
  ])('with %s as %s names the line', (right, wrong, message) => {
    const problem = refusal(DESK.replace(right, wrong))
    expect(problem).toMatch(message)
    expect(problem).toContain(`w.yaml: line ${lineOf(DESK, right)}: `)
  })

  test('cannot have a variable in the place of what its policies weigh', () => {
    expect(refusal(`${DESK}variables: { totalCost: 0 }`)).toContain(
      'variables.totalCost: services have state.totalCost',
    )
  })

  test('names the line of a step that fails in set-up, or in a tick', async () => {
    await expect(createSimulation(parseWorldFile(DESK.replace('as: mara,', 'as: maria,')))).rejects.toThrow(
      `line ${lineOf(DESK, 'as: mara,')}: services.seed[0]: there is no person or actor "maria"`,
    )
    const sim = await createSimulation(parseWorldFile(DESK.replace('$asked.request', '$asked.ticket')))
    expect(() => sim.step(60)).toThrow(`line ${lineOf(DESK, '$asked.request')}: services.events[0].steps[0]`)
  })
})

test('the manual names every key of services', () => {
  expect(Object.keys(ServicesSection.shape).filter(key => !MANUAL.includes(`\`${key}\``))).toEqual([])
})

test("a file's behaviours, parameters and metrics work on its services", async () => {
  const world = load(`
    params: { greeting: Hello }
    services:
      packs: [slack]
      history: false
      seed: [{ do: slack_post_message, input: { channel: general, text: $params.greeting } }]
    actors: [{ name: bot }]
    behaviours:
      agent:
        start: greet
        states:
          greet: { action: slack_post_message, input: { channel: general, text: Morning }, done: rest }
          rest: {}
    metrics: { gaps: state.capabilityGaps + 1 }`)
  const { sim, law } = await start(world, { params: { greeting: 'It costs $me' } })
  sim.step(3)
  const texts = recordsOf(sim.world, 'slack.Message').list(sim.world)
  expect(texts.map(({ text }) => text)).toEqual(['It costs $me', 'Morning'])
  expect(sim.metrics().gaps).toBe(1)
  expect(law.actions().flatMap(({ name, service }) => (service === 'slack' ? [] : name))).not.toContain('say')
})

test('what services have already cannot be declared again', () => {
  const file = (keys: string) => refusal(`name: w\nservices: { packs: [slack] }\n${keys}`)
  expect(file('params: { reality: 1 }')).toMatch(/line 3: params\.reality: services have a parameter/)
  expect(file('metrics: { score: 1 }')).toMatch(/line 3: metrics\.score: services have a metric/)
  expect(file('uncompiled: { policies: [{ name: a, trigger: b, effect: hold, to: boss }] }')).toMatch(
    /line 3: .*role "boss"/,
  )
  expect(refusal('name: w\nservices: { packs: [slack, slack] }')).toMatch(/packs\[1\]: two services are named slack/)
  expect(refusal('name: w\nuncompiled: { seeds: [Rain] }')).toMatch(/line 2: uncompiled: this is for a world with/)
})

test('a profile may be inline, or in a file that the recording keeps', async () => {
  const seed =
    '  seed: [{ do: crm_create_deal, input: { title: Big } }, { do: wiki_create_page, input: { title: A } }]\n'
  const { json, tickworld, write } = folderWith({ 'shop/world.yaml': SALES + seed, 'shop/services/crm.yaml': CRM })
  const { hash } = await json('run shop --ticks 2 --record a.run')
  write('shop/services/crm.yaml', CRM.replace('text', 'txet'))
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash })
  expect((await tickworld('run shop')).stderr).toMatch(/shop\/services\/crm\.yaml: line 3: /)
  write('lost.yaml', SALES)
  expect((await tickworld('run lost.yaml')).stderr).toMatch(/lost\.yaml: line 5: .* there is no services\/crm\.yaml/)
})

test('a folder of the package with a world.yaml is a built-in world', async () => {
  const { install, write, json } = folderWith()
  install()
  const shipped = 'node_modules/tickworld/worlds/sales'
  write(`${shipped}/world.yaml`, SALES.replace('services/crm', 'crm'))
  write(`${shipped}/crm.yaml`, CRM)
  expect(await json('run sales --ticks 1 --record a.run')).toMatchObject({ code: 0, world: 'sales' })
  write(`${shipped}/crm.yaml`, `${CRM}# changed\n`)
  expect(await json('replay a.run')).toMatchObject({ verified: true, worldChanged: true })
})

test('a key on the wrong side of `services` is told where it belongs', () => {
  expect(refusal('name: w\nservices: { packs: [slack] }\ngoals: []')).toMatch(/line 3: goals: this belongs under/)
  expect(refusal('name: w\nservices:\n  packs: [slack]\n  roles: {}')).toMatch(/line 4: .*belongs at the top/)
})

test("a team may use the file's own actions, and says when a note's reference is missing", async () => {
  const sim = await createSimulation(
    parseWorldFile(`name: w
actions: { ring: { description: Rings the bell } }
services:
  packs: [slack]
  team:
    mission: Ring
    agents:
      - role: porter
        permissions: { read: [observe, slack], write: [wait, ring, slack] }
        playbook: [{ do: ring, note: Rang }, { do: slack_list_channels, note: $result.chanels }]
`),
  )
  sim.step(10)
  expect(deliverableOf(sim.world)?.content.evidence.map(({ finding }) => finding)).toEqual([
    'Rang',
    expect.stringMatching(/^Could not report "\$result.chanels"/),
  ])
})
