// What a model is told of the format and of the services, before it writes for a world.

import { readFileSync } from 'node:fs'
import type { Pack } from '../../../systems/services/kit/pack.ts'
import { installedFile } from '../../installation.ts'
import { inputSchema, type Schema } from '../text/schemas.ts'

/** Arguments nest no deeper in a prompt. */
const DEPTH = 2

/** Sections of a page of the manual, which is thus the one account of the format. The first has no heading. */
export function manual(page: string, headings: readonly string[]): string {
  const [opening, ...sections] = readFileSync(installedFile(`docs/${page}`), 'utf8').split(/^## /m)
  const chosen = headings.map(heading => {
    const found = heading === '' ? opening : sections.find(text => text.split(/\r?\n/, 1)[0] === heading)
    if (found === undefined) throw new Error(`docs/${page} has no section "${heading}"`)
    return heading === '' ? found : `## ${found}`
  })
  return chosen
    .join('')
    .replace(/^\|.*/gm, row => row.replace(/( ) +|(-)--+/g, '$1$2'))
    .replace(/\[([^\]\n]+)\]\([^)\n]+\)/g, '$1')
    .trim()
}

function typeText(schema: Schema, depth: number): string {
  const { type, properties, required = [], items, anyOf = schema.oneOf } = schema
  const choices = 'const' in schema ? [schema.const] : schema.enum
  if (choices) return choices.map(choice => JSON.stringify(choice)).join('|')
  if (anyOf) return [...new Set(anyOf.map(option => typeText(option, depth)))].join('|')
  if (type === 'array') return `[${typeText(Object(items), depth)}]`
  if (!properties || depth === 0) return String(type ?? 'any')
  const fields = Object.entries(properties as Record<string, Schema>).map(([name, field]) => {
    const about = depth === DEPTH && field.description ? ` (${field.description})` : ''
    return `${name}${required.includes(name) ? '' : '?'}: ${typeText(field, depth - 1)}${about}`
  })
  return `{${fields.join(', ')}}`
}

/** A policy can be on what actors call, and a step gains nothing by a read. */
const USES = {
  policies: ({ backstage }: Pack['operations'][string]): boolean => !backstage,
  steps: ({ access }: Pack['operations'][string]): boolean => access === 'write',
}

export function operationLines(packs: readonly Pack[], ...uses: readonly (keyof typeof USES)[]): string {
  return packs
    .flatMap(({ name, operations }) =>
      Object.entries(operations)
        .filter(([, operation]) => uses.some(use => USES[use](operation)))
        .map(([key, { description, input, access, backstage }]) => {
          // The arguments of reads are many, and seldom what a rule is about.
          const takes =
            access === 'read' ? `{${Object.keys(input.shape).join(', ')}}` : typeText(inputSchema(input), DEPTH)
          return `- ${name}_${key}${backstage ? ' (steps only)' : access === 'read' ? ' (read)' : ''} ${takes}: ${description}`
        }),
    )
    .join('\n')
}

export function kindLines(packs: readonly Pack[]): string {
  return packs
    .flatMap(({ records }) => records)
    .map(({ name, settings: { states } }) =>
      states ? `${name} (${states.field}: ${Object.keys(states.moves).join('|')})` : name,
    )
    .join(', ')
}

/** Models put a fence around YAML even inside JSON. */
export function unfenced(yaml: string): string {
  return `${(/^\s*```\w*\n([\s\S]*)```\s*$/.exec(yaml)?.[1] ?? yaml).trimEnd()}\n`
}
