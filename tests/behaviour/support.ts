import { action, type LawSettings, law, type World, type WorldEvent } from 'tickworld'
import {
  Behaviour,
  behaviours,
  builtInActions,
  type Machine,
  requestActions,
  requests,
  stateName,
  streamActions,
} from 'tickworld/systems'
import * as z from 'zod'
import { keptEvents, type Loose } from '../support/events.ts'
import { sandbox } from '../support/worlds.ts'

export const actions = [
  ...builtInActions(['observe', 'send', 'wait']),
  ...requestActions(),
  ...streamActions({
    news: { schema: z.object({ level: z.number() }) },
    diary: { schema: z.string(), private: true },
    orders: { schema: z.unknown(), roles: ['boss'] },
  }),
  action('note', {
    description: 'Gives back its value',
    input: z.object({ value: z.unknown() }),
    handler: (_world, { input }) => input.value,
  }),
  action('fail', { description: 'Never works', can: () => 'not today', handler() {} }),
  action('collapse', {
    description: 'Fails at the end of its second tick',
    handler() {},
    progress(_world, { ticks }) {
      if (ticks < 2) return 'again'
      throw new Error('it fell down')
    },
  }),
  action('promote', { description: 'Become a boss', handler: (world, { actor }) => world.law.setRole(actor, 'boss') }),
  action('vanish', {
    description: 'Leave the world',
    handler(world, { actor }) {
      world.law.dismiss(actor)
      world.despawn(actor.id)
    },
  }),
]

export const note = (value: unknown) => ({ action: 'note', input: { value } }) as { action: string; input: never }

/** A world of `ann`, a hand, and `bob` and `cy`, bosses. Only those whose role has a machine do anything unasked. */
export async function stage(machines: Record<string, Machine> = {}, settings: Partial<LawSettings> = {}, seed = 1) {
  const box = await sandbox(
    {
      law: law({ actions, roles: { hand: {}, boss: {} }, ...settings }),
      systems: [requests(), behaviours(machines)],
      setup(world: World) {
        world.law.admit({ name: 'ann', role: 'hand' })
        for (const name of ['bob', 'cy']) world.law.admit({ name, role: 'boss' })
      },
    },
    seed,
  )
  const { sim, world } = box
  const events = keptEvents(sim)
  const attempts = (name: string) => events.filter(({ type, data }) => type === 'action' && data.action === name)
  const progress = (name = 'ann') => world.get(world.law.actor(name)?.id ?? 0, Behaviour).progress
  return {
    ...box,
    events,
    attempts,
    progress,
    state: (name = 'ann') => stateName(progress(name)),
    /** Each `note` so far, as `value@tick`. */
    notes: () => attempts('note').map(({ id, data }) => `${data.input.value}@${id.tick}`),
    /** Runs one tick that starts with an action. */
    does: (who: string, name: string, input = {}): Loose => box.act(({ law }) => law.act(who, name, input)),
    /** The types of an event and of all that led to it, with each action by its name. */
    ancestry: function ancestry({ type, data, causes }: WorldEvent<Loose>): string[] {
      const parents = events.filter(({ id }) => causes.some(c => c.tick === id.tick && c.sequence === id.sequence))
      return [type === 'action' ? data.action : type, ...parents.flatMap(ancestry)]
    },
  }
}
