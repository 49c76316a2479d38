import fc from 'fast-check'
import { createSimulation, defineWorld, law, system, type Transaction } from 'tickworld'
import { cel } from 'tickworld/policy'
import { apiOf, codedIds, namedResult, People, Signals, services } from 'tickworld/services'
import { describe, expect, it } from 'vitest'
import { iso, momentOf } from '../../systems/common/moments.ts'
import { pageOf } from '../../systems/services/kit/paging.ts'
import { keptEvents } from '../support/events.ts'
import { Notes, notes, Readers } from './notes.ts'
import { office, officeWorld } from './support.ts'

const write = (input: object, more = {}) => ({ do: 'notes_create', input: { text: 'a', ...input }, ...more })

describe('pages', () => {
  it('of any range, filter and direction, forwards or back, hold what a sorted list does', async () => {
    const stars = fc.sample(fc.integer({ min: 0, max: 9 }), { seed: 1, numRuns: 150 })
    const { world } = await office({ packs: [notes], seed: stars.map(stars => write({ stars })) })
    const bound = fc.option(fc.integer({ min: 0, max: 9 }), { nil: undefined })
    const query = fc.record({ from: bound, to: bound, reverse: fc.boolean(), limit: fc.integer({ min: 1, max: 50 }) })
    const property = fc.property(query, fc.constantFrom('', 'a', 'ab'), (range, letters) => {
      const where = ({ id }: { id: string }) => [...letters].every(letter => !id.includes(letter))
      const { from = 0, to = 9, reverse } = range
      const sorted = Notes.list(world)
        .filter(note => note.stars >= from && note.stars <= to && where(note))
        .sort((a, b) => a.stars - b.stars)
      const expected = reverse ? sorted.reverse() : sorted
      const page = (cursor: object) => pageOf(world, Notes, { index: 'stars', ...range, where, ...cursor })
      const pages = [page({})]
      while (pages.at(-1)?.more) pages.push(page({ after: pages.at(-1)?.last }))
      expect(pages.flatMap(({ rows }) => rows)).toEqual(expected)
      if (pages.length > 1) expect(page({ before: pages[1].first })).toEqual({ ...pages[0], more: false })
      expect(page({ offset: 3 }).rows).toEqual(expected.slice(3, 3 + range.limit))
      expect(Notes.count(world, { index: 'stars', from, to })).toBe(stars.filter(n => n >= from && n <= to).length)
    })
    fc.assert(property, { seed: 1, numRuns: 60 })
  })

  it('go on from a record that has gone, and refuse a cursor that none gave', async () => {
    const { call, act } = await office({ packs: [notes], seed: [write({}, { times: 4 })] })
    const all = call('notes_list').items
    const { next } = call('notes_list', { limit: 2 })
    call('notes_delete', { id: all[1].id })
    expect(call('notes_list', { after: next }).items).toEqual(all.slice(2))
    for (const after of ['', '!', btoa('{}'), btoa('[{},1]')])
      expect(act('notes_list', { after })).toMatchObject({ rule: 'invalid', details: { code: 'invalid_cursor' } })
  })
})

it('ids never repeat', () => {
  const idOf = codedIds('ch_', 7)
  expect(new Set(Array.from({ length: 100_000 }, (_, serial) => idOf(serial))).size).toBe(100_000)
})

it('moments are read with their offsets, and a day that does not exist is none', () => {
  expect(iso(momentOf('2024-02-29T23:30-01:30') as number)).toBe('2024-03-01T01:00:00Z')
  expect(['2023-02-29', '2024-01-01T24:00', '2024-01-01T10:00+25:00', 'soon'].map(momentOf)).toEqual(
    Array(4).fill(undefined),
  )
})

it('a record keeps to its state machine', async () => {
  const { call, act } = await office({ packs: [notes] })
  const { id } = call('notes_create', { text: 'a' })
  const move = (status: string) => act('notes_update', { id, status, text: status }).status
  expect(['archived', 'toString', 'published', 'draft'].map(move)).toEqual(['refused', 'refused', 'done', 'refused'])
  expect(call('notes_get', { id })).toMatchObject({ status: 'published', text: 'published' })
})

it('a signal is the cause of what its listeners do', async () => {
  const definition = officeWorld({ packs: [notes] })
  const notice = { person: 'person-1', service: 'x', subject: '', text: 'hello' }
  const announcing = defineWorld({
    ...definition,
    systems: [
      ...(definition.systems as []),
      system('announce', world => apiOf(world).announce(Signals.notice, notice)),
    ],
  })
  const other = await createSimulation(announcing)
  const heard = keptEvents(other)
  other.step()
  const [signal, made] = ['signal.notice', 'services.record'].map(type => heard.find(event => event.type === type))
  expect(made?.causes).toEqual([signal?.id])
  expect(Notes.list(other.world)).toMatchObject([{ text: 'hello' }])
})

describe('people', () => {
  it('have a record in each service, and an actor is one of the staff', async () => {
    const people = [{ name: 'Zoë Ångström' }, { name: 'Zoe Angstrom' }, { name: '李雷', kind: 'staff' as const }]
    const { world } = await office({ packs: [notes], people, organisation: { name: 'Shop', domain: 'shop.example' } })
    expect(Readers.list(world).map(({ email }) => email)).toEqual([
      'hello@shop.example',
      'zoe_angstrom@mail.example',
      'zoe_angstrom3@mail.example',
      'person@shop.example',
      'ann@shop.example',
    ])
    expect(People.first(world, 'actor', 'ann')).toMatchObject({ kind: 'staff', title: 'agent' })
  })

  it('get another address where their usual one is taken', async () => {
    const people = [{ name: 'A. Lin', email: 'ada_lin@mail.example' }, { name: 'Ada Lin' }]
    const { world } = await office({ packs: [notes], people, staff: { hello: 'agent' } })
    expect(Readers.list(world).map(({ email }) => email)).toEqual([
      'hello@acme.example',
      'ada_lin@mail.example',
      'ada_lin3@mail.example',
      'hello4@acme.example',
    ])
  })

  it('cannot share an address', async () => {
    const people = ['A', 'B'].map(name => ({ name, email: `${name === 'A' ? 'x' : 'X'}@y.example` }))
    await expect(office({ packs: [notes], people })).rejects.toThrow(/people\[1\]: someone already has the email/)
  })
})

describe('a seed', () => {
  it('names results, refers to them and to people, repeats, and acts in the past', async () => {
    const { world } = await office({
      packs: [notes],
      people: [{ name: 'Mia Roth', handle: 'mia' }],
      seed: [
        write({ text: '$now' }, { as: 'mia', ago: '2h', name: 'first' }),
        write({ text: '$first.id', stars: '$n' }, { times: 2 }),
        write({ text: '$people.mia.name' }),
      ],
    })
    const [first, ...rest] = Notes.list(world)
    expect(first).toMatchObject({ text: '2024-03-04T07:00:00Z', author: 'person-2' })
    expect(namedResult(world, 'first')).toEqual(first)
    expect(rest.map(({ text, stars }) => [text, stars])).toEqual([
      [first.id, 1],
      [first.id, 2],
      ['Mia Roth', 0],
    ])
    expect(apiOf(world as Transaction).me.name).toBe('Acme')
  })

  it.each([
    [{ do: 'notes_write' }, /seed\[0\]: unknown operation "notes_write"/],
    [write({ txt: '' }), /seed\[0\]: .*did you mean "text"/],
    [write({ stars: 'many' }), /seed\[0\]: notes_create: stars/],
    [write({}, { as: 'nobody' }), /there is no person or actor "nobody"/],
    [write({}, { as: 'any customer' }), /the world has no customer/],
    [write({}, { name: 'me' }), /these names are taken/],
  ])('with the step %j is refused', async (step, message) => {
    await expect(office({ packs: [notes], seed: [step] })).rejects.toThrow(message)
  })
})

it('services refuse to be made of nothing, or of one pack twice', () => {
  expect(() => services({ packs: [] })).toThrow(/at least one pack/)
  expect(() => services({ packs: [notes, notes] })).toThrow(/two services are named notes/)
})

it('a world tells its clock, and its law compiles conditions on rows', async () => {
  const clock = { start: '2030-01-07', secondsPerTick: 1800 }
  const sim = await createSimulation(defineWorld({ name: 'w', clock, law: law({ actions: [], conditions: cel }) }))
  const isLate = sim.world.law.condition('lateness', 'clock.hour >= row.due')
  sim.step(4)
  expect(sim.world.clock).toEqual({ start: '2030-01-07T00:00:00', secondsPerTick: 1800 })
  expect([isLate({ due: 2 }), isLate({ due: 3 })]).toEqual([true, false])
  expect(() => sim.world.law.condition('lateness', 'clok.hour')).toThrow(/the condition of lateness: unknown name/)
})
