// Where settings meet a world's thoughts.

import { isThinkingSystem, type ThinkingSystem } from '../../systems/thought/thinking.ts'
import { checkPrompt, PLACEHOLDER, type Thought } from '../../systems/thought/thought.ts'
import { within } from '../formats/problems.ts'
import { assemble, type Options } from '../sim/assemble.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError } from '../sim/errors.ts'
import { Simulation } from '../sim/simulation.ts'
import { nearestName, unknownName } from '../sim/validation.ts'
import type { Model, ModelSettings, Route } from './model.ts'
import { roomIn, tooLong } from './prompt.ts'
import { tokensIn } from './tokens.ts'

/** Undefined for a thought that is rule-based. */
export function routeOf({ route, tasks }: ModelSettings, name: string): Route | undefined {
  const chosen = Object.hasOwn(tasks, name) ? tasks[name] : route
  return chosen === 'rules' ? undefined : chosen
}

export function routesOf({ route, tasks }: ModelSettings): Route[] {
  return [route, ...Object.values(tasks)].filter(one => typeof one === 'object')
}

/** The user's, once it is checked, or else the thought's own. */
export function templateOf(
  { prompts }: ModelSettings,
  thought: Pick<Thought, 'name' | 'prompt' | 'placeholders'>,
): string {
  if (!Object.hasOwn(prompts, thought.name)) return thought.prompt
  const { text, source } = prompts[thought.name]
  within(source, () => {
    if (text.trim() === '') throw new InputError(`the prompt ${thought.name} is empty`)
    checkPrompt(thought, text)
  })
  return text
}

/** Refuses settings that do not suit these thoughts, and gives the tasks that can only be meant for another world. */
export function checkSettings(settings: ModelSettings, thoughts: Readonly<Record<string, Thought>>): string[] {
  const names = Object.keys(thoughts)
  for (const [name, { source }] of Object.entries(settings.prompts))
    within(source, () => {
      if (!names.includes(name)) throw unknownName('prompt', name, names)
    })
  for (const thought of Object.values(thoughts)) {
    const route = routeOf(settings, thought.name)
    const tokens = tokensIn(templateOf(settings, thought).replace(PLACEHOLDER, ''))
    if (route && tokens > roomIn(route)) throw new InputError(tooLong(thought.name, tokens, route))
  }
  const strays = Object.keys(settings.tasks).filter(task => !names.includes(task))
  const misspelt = strays.find(task => nearestName(task, names) !== undefined)
  if (misspelt !== undefined) throw unknownName('task', misspelt, names)
  return strays
}

/** How many calls a model may have at once. */
export function widthOf(settings: ModelSettings, model: Model): number {
  return Math.min(...routesOf(settings).flatMap(route => (route.model === model ? route.concurrency : [])))
}

export function thinkingOf({ systems }: Pick<Simulation, 'systems'>): ThinkingSystem | undefined {
  return systems.find(isThinkingSystem)
}

export function thoughtsOf(simulation: Pick<Simulation, 'systems'>): Readonly<Record<string, Thought>> {
  return thinkingOf(simulation)?.thoughts ?? {}
}

/** A world's systems may depend on its parameters and assets. This simulation is never set up or stepped. */
export function thoughtsIn(world: WorldDefinition, options: Options): Readonly<Record<string, Thought>> {
  const blank = new Simulation(assemble(world, { ...options, threads: undefined }))
  try {
    return thoughtsOf(blank)
  } finally {
    blank.dispose()
  }
}
