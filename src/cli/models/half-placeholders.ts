import { PLACEHOLDER } from '../../../systems/thought/thought.ts'
import type { ModelSettings } from '../../mind/model.ts'
import type { Thoughts } from './prompts.ts'

/** A warning for each placeholder that lacks a brace, and so would reach the model as it is. */
export function halfPlaceholders({ prompts }: ModelSettings, thoughts: Thoughts): string[] {
  return Object.values(thoughts).flatMap(({ name, placeholders }) => {
    if (!Object.hasOwn(prompts, name)) return []
    const { text, source } = prompts[name]
    const known = [...Object.keys(placeholders), 'memories']
    return Array.from(text.replace(PLACEHOLDER, '').matchAll(/\{ *(\w+) *\}/g)).flatMap(([found, typed]) => {
      const key = known.find(key => key.toLowerCase() === typed.toLowerCase())
      return key === undefined ? [] : `${source}: ${found} is sent as it is; did you mean {{${key}}}?`
    })
  })
}
