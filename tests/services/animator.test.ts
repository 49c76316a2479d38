import { restoreSimulation } from 'tickworld'
import { describe, expect, it } from 'vitest'
import { unanswered } from '../../systems/thought/requests.ts'
import { keptEvents } from '../support/events.ts'
import { Notes, notes } from './notes.ts'
import { office, type Setting } from './support.ts'

const write = (text: string, more = {}) => ({ do: 'notes_create', input: { text }, ...more })

async function animated(setting: Partial<Setting>, seed = 1) {
  const made = await office({ packs: [notes], population: { customers: 2 }, ...setting }, seed)
  const heard = keptEvents(made.sim)
  const of = (type: string) => heard.filter(event => event.type === type)
  return { ...made, of, texts: () => Notes.list(made.world).map(({ text }) => text) }
}

describe('timed events', () => {
  it('happen at their times, as the person named, and no more often than they may', async () => {
    const { sim, world, texts } = await animated({
      events: [
        { at: 0, steps: [write('start')] },
        { at: '09:05', steps: [write('$me.kind', { as: 'any customer' })] },
        { every: '2m', times: 2, steps: [write('$now')] },
        { every: 1, when: 'clock.minute == 9', steps: [write('ninth')] },
      ],
    })
    sim.step(20)
    expect(texts()).toEqual(['start', '2024-03-04T09:02:00Z', '2024-03-04T09:04:00Z', 'customer', 'ninth'])
    expect(Notes.list(world)[0].author).toBe('person-1')
  })

  it('happen as often as their chance says, whatever other events there are', async () => {
    const random = { name: 'random', every: 1, chance: 0.25, steps: [write('$now')] }
    const alone = await animated({ events: [random] })
    const among = await animated({ events: [{ every: 1, chance: 0.5, steps: [write('other')] }, random] })
    for (const { sim } of [alone, among]) sim.step(1000)
    expect(alone.texts().length).toBeGreaterThan(210)
    expect(alone.texts().length).toBeLessThan(290)
    expect(among.texts().filter(text => text !== 'other')).toEqual(alone.texts())
  })
})

describe('triggered events', () => {
  it('answer an action in its own tick, and name it as their cause', async () => {
    const { act, texts, of } = await animated({
      events: [{ on: 'notes_create', when: 'row.input.text == "ping"', steps: [write('$record.actor')] }],
    })
    act('notes_create', { text: 'other' })
    const { id } = act('notes_create', { text: 'ping' })
    expect(texts()).toEqual(['other', 'ping', 'ann'])
    expect(of('animator.scheduled').map(({ causes }) => causes)).toEqual([[id]])
    expect(of('services.record').at(-1)?.causes).toEqual([of('animator.scheduled')[0].id])
  })

  it('wait, across a snapshot, and then ask about the record as it has become', async () => {
    const publish = { do: 'notes_update', input: { id: '$record.id', status: 'published' } }
    const { call, sim, definition } = await animated({
      events: [{ on: 'notes.Note', change: 'created', after: '10m', when: 'row.text != "kept"', steps: [publish] }],
    })
    const [, kept, gone] = ['a', 'b', 'c'].map(text => call('notes_create', { text }))
    call('notes_update', { id: kept.id, text: 'kept' })
    call('notes_delete', { id: gone.id })
    const restored = await restoreSimulation(definition, sim.snapshot())
    const states = () => Notes.list(restored.world).map(({ status }) => status)
    restored.step(5)
    expect(states()).toEqual(['draft', 'draft'])
    restored.step(1)
    expect(states()).toEqual(['published', 'draft'])
    restored.step(10)
    expect(states()).toEqual(['published', 'draft'])
  })

  it('set each other off one link in each tick', async () => {
    const { call, sim, texts } = await animated({ events: [{ on: 'notes.Note', steps: [write('echo')] }] })
    call('notes_create', { text: 'first' })
    sim.step(3)
    expect(texts()).toHaveLength(5)
  })

  it('misfire, and the run goes on, when what an agent gave does not fit them', async () => {
    const { call, texts, of } = await animated({
      events: [
        { name: 'asks', on: 'notes_update', when: 'row.input.text == "b"', steps: [write('asked')] },
        { name: 'quotes', on: 'notes_update', steps: [write('$record.input.text')] },
      ],
    })
    const { id } = call('notes_create', { text: 'a' })
    call('notes_update', { id, status: 'published' })
    expect(of('animator.misfired').map(({ data }) => data)).toMatchObject([{ name: 'asks' }, { name: 'quotes' }])
    call('notes_update', { id, text: 'b' })
    expect(texts()).toEqual(['b', 'asked', 'b'])
  })

  it('are undone whole when a service turns a step down', async () => {
    const back = { do: 'notes_update', input: { id: '$record.id', status: 'draft' } }
    const { call, texts, of } = await animated({
      events: [{ name: 'recall', on: 'notes.Note', to: 'published', steps: [write('half'), back] }],
    })
    call('notes_update', { id: call('notes_create', { text: 'a' }).id, status: 'published' })
    expect(texts()).toEqual(['a'])
    expect(of('animator.scheduled')).toEqual([])
    expect(of('animator.misfired')[0].data).toEqual({
      name: 'recall',
      reason: expect.stringMatching(/cannot become draft/),
    })
  })
})

it.each([
  ['static', ['mine']],
  ['reactive', ['mine', 'answer']],
  ['dynamic', ['mine', 'timed', 'answer']],
] as const)('a %s world has only its share of events', async (behaviour, expected) => {
  const events = [
    { at: 1, steps: [write('timed')] },
    { on: 'notes_create', steps: [write('answer')] },
  ]
  const { call, texts } = await animated({ behaviour, events })
  call('notes_create', { text: 'mine' })
  expect(texts()).toEqual(expected)
})

it.each([
  [{}, /events\[0\]: expected `at`, `every` or `on`/],
  [{ at: 'noon' }, /events\[0\]\.at: found "noon"/],
  [{ at: 1, after: '1m' }, /events\[0\]\.after: it needs `on`/],
  [{ on: 'notes.Notes' }, /events\[0\]\.on: .*did you mean "notes.Note"/],
  [{ on: 'notes.Note', to: 'lost' }, /unknown state of notes.Note "lost"/],
  [{ on: 'refunded', to: 'draft' }, /are for records/],
  [{ at: 5, when: 'rwo.x' }, /events\[0\]\.when: .*unknown name "rwo"/],
  [{ at: 5, steps: [{ do: 'notes_crate' }] }, /events\[0\]\.steps\[0\]: .*did you mean "notes_create"/],
  [{ at: 0, steps: [write('a'), write('$nobody.name')] }, /events\[0\]\.steps\[1\]: .*nobody/],
])('the event %j is refused at the start, even in a world that would not fire it', async (event, message) => {
  const behaviour = 'at' in event && event.at === 0 ? 'dynamic' : 'static'
  await expect(animated({ behaviour, events: [{ steps: [write('a')], ...event }] })).rejects.toThrow(message)
})

describe('improvising', () => {
  const improvise = { every: '2m', operations: ['notes_update'] }

  it('asks nothing with no model', async () => {
    const { sim, of } = await animated({ improvise })
    sim.step(10)
    expect(of('thought.asked')).toEqual([])
    expect(sim.world.law.roleFor({ name: 'new', master: false, profile: {} })).toBe('agent')
  })

  it("does what a model proposes, as an outsider, and only by the world's list", async () => {
    const { sim, world, send, call, texts, of } = await animated({ improvise })
    const { id } = call('notes_create', { text: 'a' })
    const propose = (...events: object[]) => {
      while (unanswered(world).length === 0) sim.step()
      const [{ request }] = unanswered(world)
      expect(JSON.stringify(request.view)).toContain(id)
      send({ type: 'answer', actor: 'animator', request: request.id, kind: 'improvise', reply: { events } })
    }
    const change = (id: string, text: string, person = 'person-2') => ({
      summary: text,
      person,
      steps: [{ action: 'notes_update', input: { id, text, status: null } }],
    })
    send({ type: 'model', thoughts: ['improvise'] })
    propose(change('nt_none', 'lost'), change(id, 'changed'))
    expect(texts()).toEqual(['changed'])
    expect(of('animator.misfired')).toHaveLength(1)
    propose(change(id, 'by the house', 'person-1'))
    propose({ summary: '', person: 'person-2', steps: [{ action: 'notes_delete', input: { id } }] })
    expect(texts()).toEqual(['changed'])
    expect(sim.metrics().fallbacks).toBe(2)
  })
})
