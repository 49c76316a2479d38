import { createSimulation, type Transaction } from 'tickworld'
import { apiOf, People } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { realityOf } from '../../systems/services/kit/reality.ts'
import { Notes, notes, Readers } from './notes.ts'
import { controls, office, officeWorld, type Setting } from './support.ts'

type Reality = NonNullable<Setting['reality']>
type Office = Awaited<ReturnType<typeof office>>
const seed = [{ do: 'notes_create', input: { text: 'old' }, times: 8 }]
const unkind = (reality: Reality, more: Partial<Setting> = {}) => office({ packs: [notes], seed, reality, ...more })

/** The percentages that docs/services.md gives. */
const PRESETS = {
  ideal: [0, 0, 0, 0, 0, 0, 0, 0],
  messy: [20, 15, 25, 30, 35, 10, 20, 12],
  hostile: [50, 35, 50, 55, 60, 25, 40, 30],
}
const FAULTS = 'failures timeouts access_limits staleness incompleteness degradation inconsistency boundary_gaps'.split(
  ' ',
)

/** Counts faults as an agent meets them, and not by the events that tell of them. */
function survey({ sim, world }: Pick<Office, 'sim' | 'world'>, count: (fault: string, occurred: boolean) => void) {
  const ids = Notes.list(world).map(({ id }) => id)
  const calls = (actor: string, action: string, inputs: object[]) =>
    inputs.map(input => ({ type: 'act', actor, action, input }))
  const stop = sim.onTick(({ inputs }) => {
    const met = new Set<string>()
    for (const { input, outcome } of inputs) {
      if (!outcome) continue
      const { actor, action } = input as unknown as Record<string, string>
      const rule = outcome.status === 'refused' ? outcome.rule : undefined
      count('failures', rule === 'unavailable')
      count('timeouts', rule === 'timeout')
      if (rule === 'unavailable' || rule === 'timeout') continue
      // A lapse lasts, so only the first call to meet it is a new draw.
      if (!met.has(actor + action)) count('access_limits', rule === 'forbidden')
      met.add(actor + action)
      if (actor === 'eve' && rule !== 'forbidden') count('boundary_gaps', outcome.status === 'done')
      if (actor === 'eve' || outcome.status !== 'done') continue
      const { text, topic, items } = outcome.result as { text: string; topic: string; items?: unknown[] }
      if (items) count('degradation', items.length < 4)
      else count('staleness', text === 'old')
      if (!items) count('incompleteness', topic === null)
    }
  })
  for (const id of ids) sim.input({ type: 'step', do: 'notes_update', input: { id, text: 'new' } })
  const gets = ids.map(id => ({ id }))
  const pages = ids.map(() => ({ limit: 4 }))
  for (const actor of READERS)
    for (const input of [...calls(actor, 'notes_get', gets), ...calls(actor, 'notes_list', pages)]) sim.input(input)
  for (const input of calls('eve', 'notes_get', gets)) sim.input(input)
  sim.step()
  stop()
  for (const { id, email } of People.list(world, { index: 'kind', equals: 'customer' }))
    count('inconsistency', Readers.get(world, id).email !== email)
}
const READERS = ['ann', 'bob', 'cy']

describe.each(Object.entries(PRESETS))('over 100 seeds of the %s preset', (preset, expected) => {
  it('each fault occurs at its rate', async () => {
    const definition = officeWorld({
      packs: [notes],
      seed,
      reality: preset as Reality,
      behaviour: 'static',
      population: { customers: 6 },
      staff: { ...Object.fromEntries(READERS.map(name => [name, 'agent'])), eve: 'guest' },
      law: {
        roles: { agent: { sees: { 'notes.Note': 'all' } }, guest: { sees: { 'notes.Note': { rows: 'false' } } } },
      },
    })
    const tallies = Object.fromEntries(FAULTS.map(fault => [fault, { met: 0, of: 0 }]))
    for (let seed = 1; seed <= 100; seed++) {
      const sim = await createSimulation(definition, { seed, capacity: 500 })
      survey(controls(sim), (fault, occurred) => {
        tallies[fault].of++
        tallies[fault].met += Number(occurred)
      })
      sim.dispose()
    }
    for (const [index, fault] of FAULTS.entries()) {
      const [{ met, of }, chance] = [tallies[fault], expected[index] / 100]
      expect(of, fault).toBeGreaterThan(40)
      expect(Math.abs(met / of - chance), fault).toBeLessThanOrEqual(3.3 * Math.sqrt((chance * (1 - chance)) / of))
    }
  })
})

describe('a fault', () => {
  it('of failure does nothing, and passes on a later try', async () => {
    const { act, world } = await unkind({ reliability: { failures: 50 } })
    const outcomes = Array.from({ length: 40 }, () => act('notes_create', { text: 'a' }).status)
    expect(new Set(outcomes)).toEqual(new Set(['done', 'refused']))
    expect(Notes.count(world)).toBe(8 + outcomes.filter(status => status === 'done').length)
  })

  it('of timeout may let a write through, which an idempotency key then keeps from doubling', async () => {
    const { act, world } = await unkind({ reliability: { timeouts: 60 } })
    const written = (text: string) => Notes.list(world).filter(note => note.text === text).length
    for (let n = 0; n < 30; n++) {
      while (act('notes_create', { text: 'bare' }).status !== 'done');
      while (act('notes_create', { text: 'keyed', idempotency_key: `k${n}` }).status !== 'done');
    }
    expect(written('bare')).toBeGreaterThan(35)
    expect(written('keyed')).toBe(30)
  })

  it('of staleness gives the version before, for ten minutes, and never to a write', async () => {
    const { call, sim, world } = await unkind({ information: { staleness: 100 } })
    const { id } = Notes.list(world)[0]
    expect(call('notes_update', { id, text: 'new' }).text).toBe('new')
    sim.step(9)
    expect([call('notes_get', { id }).text, call('notes_get', { id }).text]).toEqual(['old', 'new'])
  })

  it('of degradation shortens a page, and loses no record', async () => {
    const { call, world } = await unkind({ reliability: { degradation: 100 } })
    const pages = [call('notes_list', { limit: 6 })]
    while (pages.at(-1).next) pages.push(call('notes_list', { limit: 6, after: pages.at(-1).next }))
    expect(pages.map(({ items }) => items.length)).toEqual([3, 3, 2])
    expect(pages.flatMap(({ items }) => items)).toEqual(Notes.list(world))
  })

  it('of access lasts until the time that it names', async () => {
    const { act } = await unkind({ boundaries: { access_limits: 50 } })
    const reasons = Array.from({ length: 149 }, () => act('notes_list').reason).slice(14)
    const spells = Array.from({ length: 9 }, (_, spell) => new Set(reasons.slice(15 * spell, 15 * spell + 15)))
    expect(spells.map(({ size }) => size)).toEqual(Array(9).fill(1))
    const lapsed = spells.findIndex(spell => !spell.has(undefined))
    const end = new Date(Date.UTC(2024, 2, 4, 9, 30 + 15 * lapsed)).toISOString().slice(0, 19)
    expect([...spells[lapsed]][0]).toContain(`wait until ${end}`)
  })

  it('never meets the world itself', async () => {
    const everything = { preset: 'hostile', reliability: { failures: 100, timeouts: 0 } } as const
    const { send, act, world } = await unkind(everything)
    send({ type: 'step', do: 'notes_create', input: { text: 'a' } })
    expect(act('notes_list').rule).toBe('unavailable')
    expect(apiOf(world as Transaction).page(Notes, { limit: 9 }).items).toEqual(Notes.list(world))
    expect(Notes.count(world)).toBe(9)
  })
})

it('a preset can be changed by dimension and by attribute', () => {
  expect(realityOf({ preset: 'messy', friction: 'hostile', reliability: { failures: 5 } })).toMatchObject({
    staleness: 0.3,
    hostile: 0.2,
    failures: 0.05,
    timeouts: 0.15,
  })
  expect(() => realityOf({ reliability: { failures: 60, timeouts: 41 } })).toThrow(/more than 100%/)
})
