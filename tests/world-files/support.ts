import { createSimulation, type Outcome, type WorldDefinition } from 'tickworld'
import { parseWorldFile } from 'tickworld/formats'
import { complaint } from '../support/errors.ts'
import { sendTo } from '../support/worlds.ts'

/** Line 1 is the name, so a template that opens with a line break has its first key on line 2. */
export const load = (yaml: string, name = 'w.yaml') =>
  parseWorldFile(`name: test\n${yaml.replace(/^\n/, '').replace(/^ {4}/gm, '')}`, { name })

/** Services leave room for a long run, which takes most of the time to set up. */
export const SMALL = { capacity: 2000 }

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
export const refusal = (text: string, name = 'w.yaml') => complaint(() => parseWorldFile(text, { name }))

export const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split('\n').length
