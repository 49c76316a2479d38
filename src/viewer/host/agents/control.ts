// A page drives one agent at a time, through the gateway, as any outside agent does.

import { directory } from '../../../../systems/actions/directory.ts'
import type { Tool } from '../../../../systems/actions/tools.ts'
import { COMMON_PARTS, partOf } from '../../../../systems/behaviour/behaviours.ts'
import { own } from '../../../../systems/common/data.ts'
import { GatewayError } from '../../../client/protocol.ts'
import type { Session } from '../../../server/gateway/session.ts'
import { InputError } from '../../../sim/errors.ts'
import type { Actor, Inbox, Outcome, WorldView } from '../../../sim/index.ts'
import type { Viewing } from '../handler.ts'
import { bounded, clip, phrase } from './bounded.ts'
import { Entities, type EntityLink } from './entities.ts'

export interface InboxItem {
  readonly key: string
  readonly tick: number
  readonly from?: string
  readonly text: string
  readonly isBad: boolean
}

export interface Driving extends EntityLink {
  readonly role: string
  readonly welcome?: string
  readonly actions: readonly Tool[]
  /** The newest first. */
  readonly inbox: readonly InboxItem[]
}

export interface Control {
  /** The agent that this page drives. */
  readonly driving?: Driving
  /** Why it cannot take the entity that was asked about. */
  readonly obstacle?: string
}

const MOST_ITEMS = 20
const MOST_CHOICES = 500

function sessionOf(viewing: Viewing): Session {
  const { driver } = viewing.live()
  if (!driver?.actors.length) throw new InputError('this page controls no agent')
  return driver
}

function obstacleTo({ world, simulation }: Viewing, handle: number): string | undefined {
  if (!world.law) return 'this world has no actions, so it can only be watched'
  const entities = new Entities(simulation)
  const id = entities.world.resolve(handle)
  if (id === undefined) return 'it is not in the world'
  const actor = entities.actor(id)
  if (actor) return actor.origin && `${actor.name} is already driven from outside`
  const { crowd } = entities.world.law.settings
  if (crowd && entities.world.has(id, crowd)) return undefined
  return `it is not an actor${crowd ? `, and has no ${crowd.name}` : ''}, so it has no actions`
}

function itemsOf({ messages, alerts, endings }: Inbox): InboxItem[] {
  const items = [
    ...messages.map(({ number, tick, from, text }) => ({ key: `m${number}`, tick, from, text, isBad: false })),
    ...alerts.map(({ number, tick, text }) => ({ key: `a${number}`, tick, text, isBad: false })),
    ...endings.map(({ number, tick, action, status, reason, result }) => ({
      key: `e${number}`,
      tick,
      text: [`${action} ${status}`, reason ?? (result ? phrase(result) : '')].filter(Boolean).join(': '),
      isBad: status !== 'done',
    })),
  ]
  const newest = items.reverse().sort((a, b) => b.tick - a.tick)
  return newest.slice(0, MOST_ITEMS).map(item => ({ ...item, text: clip(item.text) }))
}

export function controlOf(viewing: Viewing, handle: number | undefined): Control {
  let session: Session | undefined
  try {
    session = viewing.live().driver
  } catch (error) {
    if (error instanceof InputError || error instanceof GatewayError) return { obstacle: error.message }
    throw error
  }
  const obstacle = handle === undefined ? undefined : obstacleTo(viewing, handle)
  const { world } = viewing.simulation
  const actor = session?.actors.length ? world.law.actor(session.actors[0]) : undefined
  if (!session || !actor) return { obstacle }
  const { role, welcome, actions } = session.describe()
  const inbox = itemsOf(world.law.inbox(actor))
  return { obstacle, driving: { handle: world.handle(actor.id), name: actor.name, role, welcome, actions, inbox } }
}

/** Settles after the next tick. Any agent that the page had is given back. */
export async function takeOver(viewing: Viewing, handle: number): Promise<{ actor: string }> {
  const live = viewing.live()
  const obstacle = obstacleTo(viewing, handle)
  if (obstacle) throw new InputError(obstacle)
  const { world } = viewing.simulation
  const name = world.law.actor(world.resolve(handle) as number)?.name
  live.driver?.close()
  // Only a credential in an actor's name may take its place, whatever its role.
  live.driver = live.gateway.open({ rights: 'agent', name, revoked: false, waitingBytes: 0 })
  const { actor } = await live.driver.join({ takeOver: handle })
  return { actor }
}

/** The agent is its script's again from the next tick. */
export function release(viewing: Viewing): void {
  const live = viewing.live()
  live.driver?.close()
  live.driver = undefined
}

function boundedOutcome(outcome: Outcome): Outcome {
  return 'reason' in outcome
    ? { ...outcome, reason: clip(outcome.reason) }
    : { ...outcome, result: bounded(outcome.result) }
}

export async function act(viewing: Viewing, action: string, input: unknown): Promise<Outcome> {
  return boundedOutcome(await sessionOf(viewing).act({ action, input }))
}

/** The values at a path such as `places.name` in an actor's observation. */
function choicesAt(world: WorldView, actor: Actor, path: string): string[] {
  const [part, ...keys] = path.split('.')
  const isObserved = COMMON_PARTS.includes(part) || world.law.sections.includes(part)
  const root = isObserved ? partOf(world, actor, part) : own(directory, part)?.(world, actor)
  const values = keys.reduce((items, key) => items.flatMap(item => Object(item)[key]), [root].flat())
  const listed = values.filter(value => typeof value === 'string' || typeof value === 'number')
  return [...new Set(listed.map(String))].slice(0, MOST_CHOICES)
}

/** For each argument of an action, the values that the driven agent knows of. */
export function choicesFor(viewing: Viewing, action: string): Record<string, string[]> {
  const { actor: name, actions } = sessionOf(viewing).describe()
  const { world } = viewing.simulation
  const ways = actions.find(tool => tool.name === action)?.options ?? []
  const choices = ways
    .flatMap(way => Object.entries(way))
    .flatMap(([field, path]) =>
      path === true ? [] : [[field, choicesAt(world, world.law.actor(name) as Actor, path)]],
    )
  return Object.fromEntries(choices)
}
