import { createSimulation, InputError, type Outcome, type WorldDefinition } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { expect } from 'vitest'
import { sendTo } from '../support/worlds.ts'

/** Line 1 is the name, so a template that opens with a line break has its first key on line 2. */
export const load = (yaml: string, name = 'w.yaml') =>
  parseWorldFile(`name: test\n${yaml.replace(/^\n/, '').replace(/^ {4}/gm, '')}`, { name })

export async function start(world: string | WorldDefinition, options = {}) {
  const sim = await createSimulation(typeof world === 'string' ? load(world) : world, options)
  const send = (input: Parameters<typeof sendTo>[1]) => sendTo(sim, input).inputs[0]
  const { law } = sim.world
  return {
    sim,
    law,
    send,
    /** One action, in a tick of its own. */
    act: (actor: string, action: string, input?: unknown) =>
      send({ type: 'act', actor, action, input }).outcome as Outcome & Record<string, unknown>,
    seen: (actor: string) => law.observe(actor) as Record<string, unknown>,
    id: (actor: string) => law.actor(actor)?.id as number,
    alerts: (actor: string) => law.inbox(actor).alerts.map(({ text }) => text),
  }
}

/** The message with which a text is refused, as bad input. */
export function refusal(text: string, name = 'w.yaml'): string {
  try {
    parseWorldFile(text, { name })
  } catch (error) {
    expect(error).toBeInstanceOf(InputError)
    return (error as Error).message
  }
  throw new Error('it was accepted')
}
