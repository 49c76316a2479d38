// What must be true of a run, whatever befell it.

import { openStore } from 'tickworld/node'
import { expect, vi } from 'vitest'
import { allRows } from '../../src/runs/store.ts'
import type { MockCall } from '../minds/mock-model.ts'
import type { Message } from '../server/wire.ts'
import type { Deed } from './agents.ts'

const TABLES = ['inputs', 'events', 'hashes', 'metrics', 'calls', 'schedule'] as const

/** All that a run holds but its snapshots, once its writer has gone. A database may be slow to notice one that was killed. */
export async function contentsOf(location: string) {
  const store = await openStore(location)
  try {
    await (await vi.waitFor(() => store.lock(), 30_000)).release()
    const tables = {} as Record<(typeof TABLES)[number], Message[]>
    for (const table of TABLES) tables[table] = await allRows(store, table)
    return { ...(await store.info()), ...tables }
  } finally {
    await store.close()
  }
}
export type Contents = Awaited<ReturnType<typeof contentsOf>>

const upTo = (rows: Message[], last: number) => rows.filter(row => (row.id ?? row).tick <= last)
const sorted = (_key: string, value: unknown) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
const textOf = (value: unknown) => JSON.stringify(value, sorted)

/** `later` has all that `earlier` had up to a tick. It may have gained measures and replies. */
export function expectSamePast(earlier: Contents, later: Contents, tick: number) {
  expect(later.tick).toBeGreaterThanOrEqual(tick)
  for (const table of ['inputs', 'events'] as const)
    expect(upTo(later[table], tick).map(textOf), `the past ${table}`).toEqual(upTo(earlier[table], tick).map(textOf))
  for (const table of ['hashes', 'metrics', 'calls'] as const) {
    const kept = new Set(later[table].map(textOf))
    expect(
      upTo(earlier[table], tick).filter(row => !kept.has(textOf(row))),
      `lost ${table}`,
    ).toEqual([])
  }
}

/** An action that was answered is in the run once, as it was told; one that was turned away is not; no other is. */
export function expectDeedsOnce(deeds: readonly Deed[], run: Contents, since: number) {
  const events = new Map(run.events.map(event => [textOf(event.id), event]))
  const logged = deeds.filter(({ outcome }) => outcome?.id)
  for (const { actor, action, input, outcome } of logged) {
    const { ending: _ending, ...told } = outcome as Message
    const { data } = events.get(textOf(told.id)) ?? {}
    expect(data, `what ${actor} was told of ${action}`).toMatchObject({ actor, action, input })
    expect(textOf(data.outcome)).toBe(textOf(told))
  }
  expect(new Set(logged.map(({ outcome }) => textOf(outcome?.id))).size).toBe(logged.length)

  const keyOf = ({ actor, action, input }: Message) => textOf([actor, action, input])
  const acts = (rows: Message[]) =>
    rows.filter(({ tick, input }) => tick > since && tick <= run.tick && input.type === 'act').map(row => row.input)
  const unexplained = acts(run.inputs).map(keyOf)
  const explain = (deed: Message) => {
    const index = unexplained.indexOf(keyOf(deed))
    return index >= 0 && Boolean(unexplained.splice(index, 1))
  }
  const certain = [...logged, ...deeds.filter(({ arrived }) => arrived), ...acts(run.schedule)]
  expect(
    certain.filter(deed => !explain(deed)),
    'answered or planned, but not among the inputs',
  ).toEqual([])
  for (const deed of deeds) if (!deed.outcome && !deed.arrived && !deed.error) explain(deed)
  expect(unexplained, 'applied twice, or though turned away').toEqual([])
}

/** `calls` are all that reached the model, and those from the index `since` came between `before` and `after`. */
export function expectNothingAskedAgain(before: Contents, after: Contents, calls: readonly MockCall[], since: number) {
  const answers = (run: Contents) => run.inputs.map(({ input }) => input).filter(({ type }) => type === 'answer')
  const told = answers(after).map(({ request }) => request)
  expect(told, 'requests that the world was answered').toEqual([...new Set(told)])

  const promptOf = ({ exchanges }: Message) => exchanges[0]?.prompt
  const old = new Set(before.calls.map(({ sequence }) => sequence))
  const added = after.calls.filter(({ sequence }) => !old.has(sequence))
  const fresh = new Set(added.map(promptOf))
  const [prompts, ever] = [calls.slice(since), calls].map(heard => new Set(heard.map(({ prompt }) => prompt)))
  expect(
    added.filter(call => !(call.exchanges[0]?.cached ? ever : prompts).has(promptOf(call))).map(promptOf),
    'stored, but never asked',
  ).toEqual([])

  // These are the ones at risk: the reply was stored, and the world had yet to be told.
  const applied = new Set(answers(before).map(({ request }) => request))
  const waiting = before.calls.filter(({ sequence }) => !applied.has(sequence))
  // A later request may have the very same words.
  expect(
    waiting.map(promptOf).filter(prompt => prompts.has(prompt) && !fresh.has(prompt)),
    'asked again',
  ).toEqual([])
  const planned = new Set(after.schedule.map(({ input }) => input.request))
  for (const { sequence, answer } of after.calls) {
    const given = answers(after).find(({ request }) => request === sequence)
    if (given && !planned.has(sequence)) expect(given, 'what the world was told').toMatchObject(answer)
  }
  return waiting.length
}
