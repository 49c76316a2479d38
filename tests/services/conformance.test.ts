// What every pack must do alike. A pack joins by having a probe.

import { readdirSync, readFileSync } from 'node:fs'
import { createSimulation, LawEvents, restoreSimulation } from 'tickworld'
import { recordsOf } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { toolOf } from '../../systems/actions/tools.ts'
import { catalogue } from '../../systems/services/catalogue.ts'
import { isGap } from '../../systems/services/kit/errors.ts'
import type { Probe, Result } from './probes/probe.ts'
import { controls, office, type Setting, servedOffice } from './support.ts'

const files = readdirSync(new URL('probes', import.meta.url)).filter(file => file !== 'probe.ts')
const probes: Probe[] = await Promise.all(
  files.map(async file => (await import(`./probes/${file.slice(0, -3)}.ts`)).probe),
)
const COUNT = 7
const AWKWARD = [null, -1, 1e308, '', 'x', '__proto__', '\u0000"<é', true, [], [null], {}, { constructor: 1 }]

/** Arguments of reads that say which record or parent is meant, where a page starts, or what form the result takes. */
const UNSIFTING = new Set(
  `id ids order_id watchlist_id symbol symbols owner repo branch ref sha tree_sha path basehead issue_number pull_number
username usernames userId calendarId eventId items page_id data_source_id database_id block_id comment_id property_id
user_id ticket_id request_id subreddit restrict_sr article comment link_id children where channel ts user woeid url link
limit offset page per_page page_size page_token pageToken cursor start_cursor maxResults max_results max_trends count top
next_token pagination_token starting_after ending_before after before before_order_id after_order_id since_id until_id
oldest latest inclusive direction order sort_dir sort_order depth context part
expand expansions tweet_fields user_fields trend_fields filter_properties format metadataHeaders nested recursive diff
timeZone singleEvents granularity include_content`.split(/\s/),
)
/** Other arguments that sift by no field: of prices and clocks, of the page that is open, or of what lists leave out. */
const EXCUSED: Record<string, string> = {
  alpaca: 'period timeframe start end intraday_reporting status asset_class feed currency sort adjustment market_type',
  browser: 'containing text site password form values',
  crm: 'deal',
  gmail: 'includeSpamTrash',
  google_calendar: 'showDeleted orderBy',
  notion: 'sort',
  reddit: 'type t',
  slack: 'sort',
}

type Caller = (action: string, input?: unknown, actor?: string) => Result

function settingOf({ pack, setting }: Probe, more: Partial<Setting> = {}): Setting {
  const staff = { ann: 'agent', bob: 'agent' }
  return {
    packs: [pack],
    behaviour: 'static',
    population: { customers: 3 },
    history: false,
    staff,
    ...setting,
    ...more,
  }
}

function fill(probe: Probe, call: Caller) {
  const context = probe.prepare?.(call)
  return { context, ids: Array.from({ length: COUNT }, (_, n) => probe.idOf(call(...probe.create(n + 1, context)))) }
}

async function filled(probe: Probe, more: Partial<Setting> = {}, seed = 1) {
  const made = await office(settingOf(probe, more), seed)
  return { ...made, ...fill(probe, made.call) }
}

function pagesOf(probe: Probe, call: Caller, context: unknown, size: number, actor = 'ann') {
  const pages: (readonly (string | number)[])[] = []
  for (let cursor: unknown; pages.length < 200; ) {
    const { ids, next } = probe.pageOf(call(...probe.list(size, cursor, context), actor), cursor)
    pages.push(ids)
    if (next === undefined) return pages
    cursor = next
  }
  throw new Error('the pages do not end')
}

it('every pack of the catalogue has a probe, and a page that names each of its operations', () => {
  expect(probes.map(({ pack }) => pack.name)).toEqual(expect.arrayContaining(catalogue.map(({ name }) => name)))
  for (const { name, operations, fidelity, description } of catalogue) {
    const page = readFileSync(new URL(`../../docs/services/${name}.md`, import.meta.url), 'utf8')
    const named = new Set(page.match(/\w+/g))
    expect(
      Object.keys(operations).filter(key => !named.has(`${name}_${key}`)),
      name,
    ).toEqual([])
    expect([fidelity, description.length > 10], name).toEqual(['verified', true])
  }
})

describe.each(probes.map(probe => [probe.pack.name, probe] as const))('%s', (name, probe) => {
  it('offers its operations as tools that every vendor of models takes', async () => {
    const { world } = await office(settingOf(probe))
    const tools = world.law
      .actions()
      .filter(({ service }) => service === name)
      .map(toolOf)
    expect(tools.length).toBeGreaterThanOrEqual(probe.operations)
    for (const { name, description, input } of tools) {
      expect(name).toMatch(/^[a-z][a-z\d_]{0,63}$/)
      expect([description.length > 8, input.type], name).toEqual([true, 'object'])
    }
  })

  it("gives each record an id of its own, in the vendor's form, by which it is read", async () => {
    const { ids, call, context } = await filled(probe)
    expect(new Set(ids).size).toBe(COUNT)
    for (const id of ids) {
      expect(String(id)).toMatch(probe.id)
      expect(JSON.stringify(call(...probe.get(id, context)))).toContain(String(id))
    }
  })

  it('lists each record once, in one order, whatever the size of a page', async () => {
    const { ids, call, context } = await filled(probe)
    const whole = pagesOf(probe, call, context, 100).flat()
    expect(whole).toEqual(expect.arrayContaining(ids))
    expect(new Set(whole).size).toBe(whole.length)
    for (const size of [1, 3, COUNT]) {
      const pages = pagesOf(probe, call, context, size)
      expect(pages.flat()).toEqual(whole)
      expect(Math.max(...pages.map(({ length }) => length))).toBeLessThanOrEqual(
        Math.max(size, probe.smallestPage ?? 1),
      )
      expect(pages.length).toBeGreaterThan(size === 1 ? 1 : 0)
    }
  })

  it('refuses an unknown record or argument, and changes nothing', async () => {
    const { act, world, context } = await filled(probe)
    const before = recordsOf(world, probe.kind).list(world)
    const absent = act(...probe.get(probe.absent, context))
    expect(absent).toMatchObject({ status: 'refused', step: 'handler', rule: 'not-found' })
    const [action, input] = probe.create(99, context)
    expect(isGap({ outcome: act(action, { ...input, no_such_argument: 1 }) })).toBe(true)
    expect(recordsOf(world, probe.kind).list(world)).toEqual(before)
  })

  it('meets awkward arguments with its own errors, and never by accident', async () => {
    const { sim, world, ids } = await filled(probe, { history: true })
    const accidents: string[] = []
    sim.onTick(() => {
      for (const { data } of world.events(LawEvents.action)) {
        const { action, input, outcome } = data
        if (outcome?.status === 'refused' && outcome.rule === action && outcome.step !== 'input')
          accidents.push(`${action} ${JSON.stringify(input)}: ${outcome.reason}`)
      }
    })
    const values = [...AWKWARD, 1, ids[0], probe.absent]
    for (const { name: action, input } of world.law.actions().filter(({ service }) => service === name)) {
      const fields = Object.entries(input.shape).map(([key, schema]) => ({
        key,
        needed: !schema.safeParse(undefined).success,
        fitting: [...(schema.options ?? []), ...values].filter(value => schema.safeParse(value).success),
      }))
      for (let round = 0; round < 8; round++) {
        const given = fields.filter(
          ({ needed, fitting }, at) => fitting.length > 0 && (needed || (round + at) % 3 === 0),
        )
        const entries = given.map(({ key, fitting }, at) => [
          key,
          fitting.at(-1 - ((round * (at + 1)) % fitting.length)),
        ])
        sim.input({
          type: 'act',
          actor: 'ann',
          action,
          input: Object.fromEntries(entries.filter(([, value]) => !value?._zod)),
        })
      }
      sim.step()
    }
    expect(accidents).toEqual([])
  })

  it('shows a role nothing that it may not see', async () => {
    const roles = {
      agent: { sees: { [probe.kind]: 'all' as const } },
      guest: { sees: { [probe.kind]: { rows: () => false } } },
    }
    const { act, call, ids, context } = await filled(probe, { staff: { ann: 'agent', bob: 'guest' }, law: { roles } })
    expect(act(...probe.get(ids[0], context), 'bob')).toMatchObject({ status: 'refused', rule: 'not-found' })
    expect(pagesOf(probe, call, context, 100, 'bob').flat()).toEqual([])
    expect(pagesOf(probe, call, context, 100).flat()).toEqual(expect.arrayContaining(ids))
  })

  it('declares the fields that each argument of a read filters or sorts by', () => {
    const undeclared = Object.entries(probe.pack.operations).flatMap(([key, { access, input, sifts = {} }]) =>
      Object.keys(access === 'read' ? input.shape : {})
        .filter(param => !(param in sifts || UNSIFTING.has(param) || EXCUSED[name]?.split(' ').includes(param)))
        .map(param => `${key} ${param}`),
    )
    expect(undeclared).toEqual([])
  })

  it('lets a role filter by a field only if it sees that field', async () => {
    if (!probe.sift) {
      const fields = Object.values(probe.pack.operations).flatMap(({ sifts = {} }) => Object.values(sifts).flat())
      return expect(
        fields.filter(by => by?.kind === probe.kind),
        'the probe needs a sift',
      ).toEqual([])
    }
    const [field, sift] = probe.sift
    const open = await filled(probe)
    const [action, input] = sift(open.context)
    const sifts = Object.entries(probe.pack.operations[action.slice(name.length + 1)].sifts ?? {})
    // Some are in a record only when they have a value.
    const optional = sifts.flatMap(([, by]) => (Array.isArray(by) ? by.map(({ field }) => field) : []))
    const kind = recordsOf(open.world, probe.kind)
    const shown = kind.list(open.world).flatMap(row => Object.keys(kind.present(open.world, row)))
    const seeing = (fields: string[]) => ({ sees: { [probe.kind]: { fields } } })
    const all = [...new Set([...shown, ...optional])]
    const roles = { agent: seeing(all), guest: seeing(all.filter(other => other !== field)) }
    const { act, call, context } = await filled(probe, { staff: { ann: 'agent', bob: 'guest' }, law: { roles } })
    expect(shown).toContain(field)
    expect(call(action, input)).toEqual(open.call(action, input))
    const refusal = { status: 'refused', rule: 'forbidden', reason: expect.stringContaining(`the ${field} of`) }
    expect(act(...sift(context), 'bob')).toMatchObject(refusal)
    expect(act(...probe.list(100, undefined, context), 'bob').status).toBe('done')
  })

  it('goes on alike from a snapshot and in a replay, however unkind the world', async () => {
    const { definition, sim } = await office(
      settingOf(probe, { history: true, reality: 'messy', behaviour: 'dynamic' }),
    )
    const inputs: { type: string }[][] = []
    sim.onTick(report => inputs.push(report.inputs.map(({ input }) => input)))
    const persist: Caller = (action, input) => {
      for (let tries = 0; tries < 200; tries++) {
        const outcome = controls(sim).act(action, input)
        if (outcome.status === 'done') return outcome.result
        if (!['unavailable', 'timeout', 'forbidden'].includes(outcome.rule as string)) return undefined
      }
    }
    const context = probe.prepare?.(persist)
    const snapshot = sim.snapshot()
    for (let n = 1; n <= 4; n++) persist(...probe.create(n, context))
    expect(probe.pageOf(persist(...probe.list(3, undefined, context)), undefined).ids).not.toEqual([])
    sim.step(30)
    for (const again of [
      await restoreSimulation(definition, snapshot),
      await createSimulation(definition, { seed: 1 }),
    ]) {
      for (const ofTick of inputs.slice(again.tick)) {
        for (const input of ofTick) again.input(input)
        again.step()
      }
      expect(again.hash()).toBe(sim.hash())
    }
  })

  it("answers over HTTP, with the vendor's errors", async () => {
    const { server, url, token, world } = await servedOffice(settingOf(probe))
    const { ids, context } = fill(probe, controls(server.simulation).call)
    const gaps: string[] = []
    server.simulation.onTick(() => {
      for (const { data } of world.events(LawEvents.action)) if (isGap(data)) gaps.push(data.action)
    })
    const get = async (path: string, key = token) => {
      const headers = { ...probe.headers, Authorization: `Bearer ${key}` }
      const response = await fetch(`${url}/services/${name}${path}`, { headers })
      return { status: response.status, body: await response.json() }
    }
    const found = await get(probe.path(ids[0], context))
    expect([found.status, probe.errorOf(found.body)]).toEqual([200, undefined])
    expect(JSON.stringify(found.body)).toContain(String(ids[0]))
    const errors = [
      await get(probe.path(probe.absent, context)),
      await get(probe.path(ids[0], context), 'wrong'),
      await get(probe.unsupported),
    ]
    for (const { body } of errors) expect(probe.errorOf(body), JSON.stringify(body)).toMatch(/\w/)
    expect(gaps).toEqual([expect.stringContaining(`${name} GET`)])
  })
})
