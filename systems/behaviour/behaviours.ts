// The host that runs machines inside a world.

import {
  type Actor,
  derived,
  document,
  type EventId,
  event,
  type System,
  system,
  type World,
  type WorldView,
} from 'tickworld'
import * as z from 'zod'
import { own } from '../common/data.ts'
import { machine } from './check.ts'
import type { Machine } from './machine.ts'
import { MachineError } from './machine-error.ts'
import { beginning, type Progress, standingIn } from './progress.ts'
import { type Host, takeTurn } from './turn.ts'
import { isModelDriven, noteDeed, Understudy } from './understudy.ts'

/** Where a scripted actor is in its role's machine. */
export const Behaviour = document(
  'Behaviour',
  z.custom<{ readonly actor: string; readonly role: string; readonly progress: Progress }>(),
)

/** An actor with this follows the machine of another role, and keeps its own role's rights. It stands still while it `waits`. */
export const Cameo = document('behaviour.Cameo', z.custom<{ readonly role: string; readonly waits: boolean }>())

/** The role whose machine an actor follows. */
function roleFollowed(world: WorldView, { id, role }: Actor): string {
  return world.has(id, Cameo) ? world.get(id, Cameo).role : role
}

export const StateEntered = event(
  'behaviour.entered',
  z.object({ actor: z.string(), state: z.string(), message: z.string().optional() }),
)

export interface Behaviours extends System {
  /** By role, for a host to send to those who join. */
  readonly machines: Readonly<Record<string, Machine>>
}

export function isBehaviours(system: System): system is Behaviours {
  return 'machines' in system
}

/** What every observation has, beside the law's `sections`. */
export const COMMON_PARTS = ['tick', 'time', 'status', 'holds', 'messages', 'alerts', 'endings']

/** Works out only the part that is asked for, since most turns need little or none of an observation. */
export function partOf(world: WorldView, actor: Actor, part: string): unknown {
  const { law } = world
  if (part === 'tick') return world.tick
  if (part === 'time') return world.time.text
  if (part === 'status') return law.status(actor)
  if (part === 'holds') return law.holds(actor)
  if (part === 'messages' || part === 'alerts' || part === 'endings') return law.inbox(actor)[part]
  return law.section(actor, part)
}

class ActorHost implements Host {
  /** What has been observed since the last action. */
  readonly seen = new Map<string, unknown>()

  constructor(
    readonly world: World,
    readonly actor: Actor,
  ) {}

  observe(part: string): unknown {
    if (!this.seen.has(part)) this.seen.set(part, partOf(this.world, this.actor, part))
    return this.seen.get(part)
  }

  random(): number {
    return this.world.random.next()
  }

  halted(): boolean {
    const now = this.world.law.actor(this.actor)
    return !now?.scripted || now.role !== this.actor.role
  }

  entered(entry: Parameters<NonNullable<Host['entered']>>[0], causes: readonly EventId[]): void {
    this.world.emit(StateEntered, { actor: this.actor.name, ...entry }, ...causes)
  }
}

function progressOf(world: WorldView, actor: Actor): Progress | undefined {
  if (!world.has(actor.id, Behaviour)) {
    const from = world.has(actor.id, Understudy) ? world.get(actor.id, Understudy).from : undefined
    return from && standingIn(from)
  }
  const { actor: name, role, progress } = world.get(actor.id, Behaviour)
  if (name !== actor.name) return undefined
  if (role === roleFollowed(world, actor)) return progress
  const change = world.law.inbox(actor).alerts.findLast(({ kind }) => kind === 'role')?.event
  return beginning(world.tick, progress, change && [change])
}

function drive(world: World, actor: Actor, chart: Machine): void {
  if (world.has(actor.id, Cameo) && world.get(actor.id, Cameo).waits) return
  const [role, before] = [roleFollowed(world, actor), progressOf(world, actor)]
  const host = new ActorHost(world, actor)
  const turn = takeTurn(chart, before, host)
  let step = turn.next()
  while (!step.done) {
    const { action, input, causes } = step.value
    const outcome = world.because(causes, () => world.law.act(actor, action, input))
    noteDeed(world, actor.id, { action, input, outcome })
    host.seen.clear()
    step = turn.next(outcome)
  }
  if (step.value !== before) world.set(actor.id, Behaviour({ actor: actor.name, role, progress: step.value }))
}

function checkAll({ law }: WorldView, machines: Behaviours['machines']): Behaviours['machines'] {
  const vocabulary = { actions: law.actions(), observation: Object.fromEntries(law.sections.map(name => [name, true])) }
  const checked = Object.entries(machines).map(([role, data]) => {
    // Throws for a role that the law lacks.
    law.actors(role)
    try {
      return [role, machine(data, vocabulary)]
    } catch (error) {
      throw error instanceof MachineError ? new MachineError(error.path, error.fault, `the machine of ${role}`) : error
    }
  })
  return Object.fromEntries(checked)
}

/** Gives each scripted actor a turn of its role's machine, in the order of their ids. */
export function behaviours(machines: Behaviours['machines']): Behaviours {
  const checked = derived(world => checkAll(world, machines))

  function run(world: World): void {
    const byRole = checked(world)
    for (const { id } of world.law.actors()) {
      // An earlier turn may have changed it.
      const actor = world.law.actor(id)
      const chart = actor?.scripted && !isModelDriven(world, id) ? own(byRole, roleFollowed(world, actor)) : undefined
      if (actor && chart) drive(world, actor, chart)
    }
    for (const id of world.query(Behaviour)) {
      const actor = world.law.actor(id)
      if (!actor?.scripted || !own(byRole, roleFollowed(world, actor)) || isModelDriven(world, id))
        world.remove(id, Behaviour)
    }
  }

  return { ...system('behaviours', run, { components: [Behaviour, Understudy], setup: checked }), machines }
}
