// What sets an event off: a tick's actions, changes to records and signals.

import { type EventId, InputError, LawEvents, unknownName, type WorldView } from 'tickworld'
import type { Platform } from '../kit/api.ts'
import { type Id, RecordChanged } from '../kit/records.ts'
import { Signals } from '../kit/signals.ts'
import type { ServiceEvent } from './settings.ts'

export interface Occasion {
  readonly cause: EventId
  /** A record is given by its id, so that it is read as it is once the event is due. */
  readonly about: unknown
}

export interface Trigger {
  /** In this tick so far. */
  occasions(world: WorldView): Occasion[]
  /** Undefined if it has gone since. */
  subject(world: WorldView, about: unknown): unknown
}

const asItWas = (_world: WorldView, about: unknown): unknown => about

function onRecords({ kinds }: Platform, { on = '', change, to }: ServiceEvent): Trigger | undefined {
  const kind = kinds.get(on)
  if (!kind) return undefined
  const states = Object.keys(kind.settings.states?.moves ?? {})
  if (to !== undefined && !states.includes(to)) throw unknownName(`state of ${on}`, to, states)
  return {
    occasions: world =>
      world
        .events(RecordChanged)
        .filter(({ data }) => data.kind === on && (to === undefined || data.to === to))
        .filter(({ data }) => (change === undefined ? data.change !== 'removed' : data.change === change))
        .map(({ id, data }) => ({ cause: id, about: data.id })),
    subject(world, id): unknown {
      const row = kind.find(world, id as Id)
      return row ? kind.present(world, row) : change === 'removed' ? { id } : undefined
    },
  }
}

function onAction(name: string): Trigger {
  return {
    occasions: world =>
      world
        .events(LawEvents.action)
        .flatMap(({ id, data: { action, actor, role, input, outcome } }) =>
          action === name && outcome?.status === 'done'
            ? { cause: id, about: { actor, role, input, result: outcome.result } }
            : [],
        ),
    subject: asItWas,
  }
}

export function triggerOf(world: WorldView, platform: Platform, event: ServiceEvent & { on: string }): Trigger {
  const { on, change, to } = event
  const ofRecords = onRecords(platform, event)
  if (ofRecords) return ofRecords
  const signal = Object.hasOwn(Signals, on) ? Signals[on as keyof typeof Signals] : undefined
  const actions = world.law.actions().flatMap(({ name, access }) => (access === 'free' ? [] : name))
  if (!signal && !actions.includes(on)) {
    const signals = Object.keys(Signals)
    throw unknownName('action, kind of record or signal', on, [...platform.kinds.keys(), ...signals, ...actions])
  }
  if ((change ?? to) !== undefined) throw new InputError(`\`change\` and \`to\` are for records, and ${on} is none`)
  if (!signal) return onAction(on)
  return {
    occasions: world => world.events<unknown>(signal).map(({ id, data }) => ({ cause: id, about: data })),
    subject: asItWas,
  }
}
