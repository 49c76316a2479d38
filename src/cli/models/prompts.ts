// Writes out a world's prompts, for editing.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Thought } from '../../../systems/index.ts'
import { shellWord } from '../../formats/words.ts'
import { InputError } from '../../sim/errors.ts'
import { print, printJson, table } from '../output.ts'
import { saveFile } from '../save.ts'

export type Thoughts = Readonly<Record<string, Thought>>

function guide(world: string, thoughts: readonly Thought[]): string {
  const sections = thoughts.map(({ name, description, placeholders }) => {
    const all = { ...placeholders, memories: 'The memories that were retrieved for it, if it asks for any' }
    const lines = Object.entries(all).map(([key, meaning]) => `- \`{{${key}}}\`: ${meaning}`)
    return `## ${name}.txt\n\n${description}.\n\n${lines.join('\n')}\n`
  })
  const opening =
    "A file's whole text is sent, with its placeholders filled. Delete a file to keep the world's own prompt."
  return [`# The prompts of ${world}\n\n${opening}\n`, ...sections].join('\n')
}

/** A file that is already there is left as it is. */
export function writePrompts(world: string, byName: Thoughts, folder: string, flags: { json?: boolean }): void {
  const thoughts = Object.values(byName)
  if (thoughts.length === 0) throw new InputError(`${world} asks nothing of a model, so it has no prompts`)
  const texts = [
    ...thoughts.map(({ name, prompt }) => [`${name}.txt`, `${prompt}\n`]),
    ['README.md', guide(world, thoughts)],
  ]
  const [written, kept]: string[][] = [[], []]
  for (const [name, text] of texts) {
    const file = join(folder, name)
    if (existsSync(file)) kept.push(file)
    else {
      saveFile(file, text)
      written.push(file)
    }
  }
  if (flags.json) printJson({ world, written, kept })
  else
    print([
      `The prompts of ${world}; README.md explains their placeholders`,
      ...table([
        ...written.map(file => ['wrote', file]),
        ...kept.map(file => ['kept', file, 'which was already there']),
      ]),
      `To use them, give --prompts ${shellWord(folder)}, or put prompts = ${JSON.stringify(folder)} in tickworld.toml.`,
    ])
}
