// Puts a question to a resident. It only reads the world, so a run is the same with any number of interviews.

import { interviewGrounds, usualAnswer } from '../../systems/resident/interview.ts'
import { residentNamed as actorNamed, residentNames } from '../../systems/resident/persona.ts'
import type { ThinkingSystem } from '../../systems/thought/thinking.ts'
import type { Grounds, Thought } from '../../systems/thought/thought.ts'
import type { Interviewed } from '../client/protocol.ts'
import { InputError } from '../sim/errors.ts'
import type { Simulation } from '../sim/simulation.ts'
import type { Asker, AskOptions } from './ask.ts'
import { routeOf, thinkingOf } from './routes.ts'

/** All that an answer rests on, taken at one tick. The world may go on while a model answers. */
export interface Question extends Pick<Interviewed, 'tick' | 'time' | 'actor' | 'question'> {
  readonly thought: Thought<unknown, { answer: string }>
  readonly grounds: Grounds<unknown>
}

type Watched = Pick<Simulation, 'world' | 'systems'>

function residentThinking(simulation: Watched): ThinkingSystem {
  const thinking = thinkingOf(simulation)
  if (thinking?.thoughts.interview) return thinking
  throw new InputError('this world has no residents')
}

export function residentsOf(simulation: Watched): string[] {
  residentThinking(simulation)
  return residentNames(simulation.world)
}

/** The whole name of the resident that is meant. */
export function residentNamed(simulation: Watched, typed: string): string {
  residentThinking(simulation)
  return actorNamed(simulation.world, typed).name
}

export function questionFor(simulation: Watched, name: string, question: string): Question {
  const { world } = simulation
  const { thoughts, retrieve } = residentThinking(simulation)
  const actor = residentNamed(simulation, name)
  const thought = thoughts.interview as Question['thought']
  const grounds = interviewGrounds(world, actor, question, retrieve)
  return { tick: world.tick, time: world.time.text, actor, question, thought, grounds }
}

/** By the model that `asker` has for interviews, or else by the rule. It rejects as `ask` does. */
export async function answerTo(
  { thought, grounds, ...asked }: Question,
  asker?: Asker,
  options?: AskOptions,
): Promise<Interviewed> {
  const texts = ({ memories }: Pick<Grounds<unknown>, 'memories'>): string[] => memories.map(({ text }) => text)
  const byRule = { ...asked, ...usualAnswer(grounds), by: 'rule', memories: texts(grounds) } as const
  if (!asker || !routeOf(asker.settings, thought.name)) return byRule
  const result = await asker.ask(thought, grounds, options)
  if (!result.reply) return { ...byRule, by: 'fallback', reason: result.failure }
  return { ...asked, answer: result.reply.answer, by: 'model', memories: texts(result) }
}
