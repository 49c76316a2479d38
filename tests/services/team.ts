// A world with a team, and a model that plays its members sensibly.

import { createSimulation, type WorldDefinition, type WorldEvent } from 'tickworld'
import { asker, driveMinds, type ModelRoute, type ModelSettings } from 'tickworld/mind'
import { memoryStore, record } from 'tickworld/runs'
import { deliverableOf, isTeamDone, type Team } from 'tickworld/services'
import { onTestFinished } from 'vitest'
import { readModelSettings } from '../../src/cli/models/settings.ts'
import { allRows } from '../../src/runs/store.ts'
import { type MockCall, type MockOptions, mockModel } from '../minds/mock-model.ts'
import { dataOf, keptEvents } from '../support/events.ts'
import { desk } from './desk.ts'
import { officeWorld, type Setting } from './support.ts'

export function teamWorld(team: Team | undefined, setting: Partial<Setting> = {}): WorldDefinition {
  const seed = [{ do: 'desk_open', input: { title: 'Job $n of the boiler' }, times: 30 }]
  return { ...officeWorld({ packs: [desk], staff: {}, behaviour: 'static', seed, team, ...setting }), stop: isTeamDone }
}

export function teamOf(size: number, more: Partial<Team> = {}, lead = {}, hands = {}): Team {
  const agents = [
    { role: 'boss', lead: true, personality: 'Brisk.', ...lead },
    { role: 'hand', count: size - 1, permissions: { read: ['desk', 'slack'], write: ['slack'] }, ...hands },
  ]
  return { mission: 'Find out what the jobs are. Then say so.', agents, ...more }
}

export const nameIn = ({ prompt }: MockCall) => /^You are ([\w-]+)/.exec(prompt)?.[1]
export const isConclusion = ({ schema }: MockCall) => 'evidence' in schema.properties
export const newsIn = ({ prompt }: MockCall) =>
  prompt.split('Since your last decision:')[1]?.split('Still to do')[0] ?? ''

/** A decision that fits the call's schema, with null for each argument that is left out. */
export function deciding(call: MockCall, ...orders: [action: string, input?: Record<string, unknown>][]) {
  const { actions, open } = call.schema.properties
  const forms = actions.items.anyOf ?? [actions.items]
  const formOf = (action: string) => forms.find(({ properties }) => properties.action.enum[0] === action)
  const shelved = orders.map(([action]) => action).filter(action => !formOf(action))
  if (shelved.length > 0) throw new Error(`${nameIn(call)} is not offered ${shelved}`)
  const written = orders.map(([action, input]) => {
    const keys = Object.keys(formOf(action).properties.input?.properties ?? {})
    return {
      action,
      ...(keys.length > 0 && { input: Object.fromEntries(keys.map(key => [key, input?.[key] ?? null])) }),
    }
  })
  return { actions: written, ...(open && { open: [] }), again: false, note: '' }
}

export function post(call: MockCall, text: string): [string, Record<string, unknown>] {
  return call.prompt.includes('by team_post')
    ? ['team_post', { text }]
    : ['slack_post_message', { channel: 'team', text }]
}

/** The lead asks each hand for the job of its number, each reports what it read, and the lead then concludes. */
export function diligent(call: MockCall) {
  if (isConclusion(call)) return undefined
  const [name = '', news] = [nameIn(call), newsIn(call)]
  if (name === 'boss') {
    if (call.prompt.includes('"phase":"delegate"')) return deciding(call, post(call, 'Read the job of your number.'))
    return call.prompt.includes('"not_heard_from":[]') ? deciding(call, ['team_conclude']) : deciding(call)
  }
  const [, title] = /"title":"([^"]*)"/.exec(news) ?? []
  if (title) return deciding(call, post(call, `It is ${title}.`))
  return news.includes('boss wrote') ? deciding(call, ['desk_get', { id: Number(name.split('-')[1]) }]) : deciding(call)
}

export async function modelled(world: WorldDefinition, options: MockOptions = {}, { ticks = 100, route = {} } = {}) {
  const mistakes: unknown[] = []
  // One that threw would leave its call unanswered.
  const reply = (call: MockCall) => {
    try {
      return (options.reply ?? diligent)(call)
    } catch (error) {
      return void mistakes.push(error)
    }
  }
  const mock = await mockModel({ ...options, reply })
  onTestFinished(mock.close)
  const flags = { model: 'openai-compatible:mock', baseUrl: mock.url, cache: false }
  const read = (await readModelSettings(flags, { folder: import.meta.dirname, variables: {} })) as ModelSettings
  const settings = { ...read, maxFallbackRate: 1, route: { ...(read.route as ModelRoute), ...route } }
  const store = memoryStore()
  const recording = await record(world, store, { ticks })
  driveMinds(recording, asker(settings, { backoffMs: 0 }))
  const report = await recording.run()
  const { simulation: sim } = recording
  await recording.close()
  if (mistakes.length > 0) throw mistakes[0]
  const events = (await allRows(store, 'events')) as WorldEvent[]
  return { ...outcome(sim.world, events), sim, mock, store, report }
}

function outcome(world: Parameters<typeof deliverableOf>[0], events: WorldEvent[]) {
  const of = (kind: string) => dataOf(events, kind)
  return {
    of,
    deliverable: deliverableOf(world),
    phases: of('team.phase').map(({ phase, reason }) => `${phase}: ${reason}`),
  }
}

export async function scripted(world: WorldDefinition, ticks = 100, seed = 1) {
  const sim = await createSimulation(world, { seed })
  const events = keptEvents(sim)
  sim.step(ticks)
  return { ...outcome(sim.world, events), sim }
}
