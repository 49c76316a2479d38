// A model in a seat. It has the mind, the prompt and the schema that it would have inside the world.

import { type Progress, standingIn } from '../../../systems/behaviour/progress.ts'
import { decide } from '../../../systems/deciders/deciders.ts'
import { Deliberation, freshMindset, type Mindset, type Surroundings } from '../../../systems/deciders/deliberation.ts'
import { type Decider, USUAL } from '../../../systems/deciders/settings.ts'
import { viewOf } from '../../../systems/deciders/view.ts'
import type { Recollection } from '../../../systems/memory/retrieval.ts'
import { hasCode } from '../../client/error.ts'
import type { Agent } from '../../client/index.ts'
import type { Controls, PlayOptions } from '../../client/play.ts'
import type { Asker } from '../../mind/ask.ts'
import type { Outcome } from '../../sim/index.ts'
import type { Report } from './reports.ts'

interface Seating {
  readonly asker: Asker
  /** Over the world's settings for the part. */
  readonly settings: Decider
  readonly seed?: string
  readonly signal: AbortSignal
  report(report: Report): void
}

/** Enough for those that are in view, and the most that a thought can recall. */
const MAX_MEMORIES = 200

class SeatedModel {
  readonly #agent: Agent
  readonly #seating: Seating
  readonly #memories: Recollection[] = []
  #mindset: Mindset | undefined
  /** Present while the role's behaviour stands in. */
  #script: { readonly role: string; progress: Progress | undefined; readonly mind: Deliberation } | undefined

  constructor(agent: Agent, seating: Seating) {
    this.#agent = agent
    this.#seating = seating
  }

  async turn(controls: Controls): Promise<void> {
    const settings = { ...this.#agent.decider, ...this.#seating.settings }
    const around = this.#surroundings(controls)
    const mind = new Deliberation(this.#mindset ?? freshMindset(around), settings, around)
    mind.listen()
    await this.#proceed(mind, controls)
    mind.listen()
    if (mind.isDue) await this.#think(mind, settings, controls)
    if (mind.isScripted) await this.#standIn(mind, controls)
    else this.#script = undefined
    this.#mindset = mind.mindset
  }

  heard({ outcome, ...order }: Parameters<NonNullable<PlayOptions['onAction']>>[0]): void {
    if (this.#script?.mind.isScripted) this.#script.mind.overhear(order, outcome)
    this.#seating.report({ type: 'outcome', ...order, ...outcome })
  }

  #surroundings(controls: Controls): Surroundings {
    const memories = this.#memories
    return {
      name: this.#agent.name,
      observe: part => controls.observation()[part],
      remember({ text }): number {
        const number = (memories[0]?.number ?? 0) + 1
        memories.unshift({ number, time: controls.observation().time, text, recency: 0, importance: 0, relevance: 0 })
        memories.splice(MAX_MEMORIES)
        return number
      },
    }
  }

  async #think(mind: Deliberation, settings: Decider, controls: Controls): Promise<void> {
    const { asker, seed, signal, report } = this.#seating
    const { name: actor, role, welcome, actions } = this.#agent
    const observation = controls.observation()
    const { earlier, happened } = mind.mindset
    const view = viewOf({ actor, role, welcome, actions }, observation, mind.mindset, settings)
    const inView = (earlier[0] ?? happened[0])?.number ?? Infinity
    const memories = this.#memories
      .filter(({ number }) => number < inView)
      .slice(0, settings.memories ?? USUAL.memories)
    mind.ask()
    const { reply = null, failure } = await asker.ask(decide, { view, memories }, { signal, seed })
    report({ type: 'decision', tick: observation.tick, ...(reply ? { decision: reply } : { failure }) })
    // The world may have gone on meanwhile.
    await controls.look()
    mind.decide(view, reply)
    await this.#proceed(mind, controls)
  }

  async #proceed(mind: Deliberation, controls: Controls): Promise<void> {
    this.#script &&= mind.isScripted ? this.#script : undefined
    const steps = mind.proceed()
    for (let step = steps.next(); !step.done; ) {
      const { action, input } = step.value
      const outcome = await controls.act(action, input).catch((error): Outcome => {
        // What the model wrote is past one of the server's limits.
        if (!hasCode(error, 'bad-request', 'too-large')) throw error
        return { status: 'refused', step: 'input', rule: action, reason: error.message }
      })
      step = steps.next(outcome)
    }
  }

  async #standIn(mind: Deliberation, controls: Controls): Promise<void> {
    const { role } = this.#agent
    const progress = this.#script?.role === role ? this.#script.progress : standingIn(mind.mindset.handled)
    this.#script = { role, progress, mind }
    this.#script.progress = await controls.behave(progress)
  }
}

/** Resolves as `Agent.play` does. It rejects with a `Halt` at a cap, or when the model cannot be had. */
export function playByModel(agent: Agent, seating: Seating): Promise<string> {
  const model = new SeatedModel(agent, seating)
  const { seed, signal } = seating
  return agent.play({ seed, signal, turn: controls => model.turn(controls), onAction: deed => model.heard(deed) })
}
