// `uncompiled`: policies and seeds that are still English, and do nothing until a model has compiled them.

import * as z from 'zod'
import { InputError } from '../../sim/errors.ts'
import type { WorldDefinition } from '../../sim/index.ts'
import { PolicyData } from '../../sim/law/policies.ts'
import { unknownName } from '../../sim/validation.ts'
import { plural, shellWord } from '../words.ts'
import { keepLacks, type Lack, WAIVER } from './lacks.ts'
import type { Source } from './source.ts'

export const MAX_SENTENCES = 200
export const Sentence = z.string().trim().min(1).max(4000)

const EnglishPolicy = z.strictObject({
  name: PolicyData.shape.name,
  trigger: Sentence.describe('When it applies, in English'),
  ...PolicyData.pick({ effect: true, roles: true, to: true, timeout: true, reason: true }).shape,
})
export type EnglishPolicy = z.output<typeof EnglishPolicy>

export const Uncompiled = z.strictObject({
  policies: z.array(EnglishPolicy).max(MAX_SENTENCES).optional(),
  seeds: z.array(Sentence).max(MAX_SENTENCES).optional().describe('What is so at the start, in English'),
})
export type Uncompiled = z.output<typeof Uncompiled>

function remedy({ name }: Source): string {
  return `"tickworld compile ${shellWord(name)} --model PROVIDER:NAME"`
}

export function waiverParams({ policies = [] }: Uncompiled = {}): Record<string, z.ZodType> {
  const about = 'run without the policies that are still in English'
  return policies.length > 0 ? { [WAIVER]: z.boolean().default(false).describe(about) } : {}
}

/** What is no model's to mend. */
export function vetEnglish(
  { policies = [] }: Uncompiled = {},
  known: { readonly roles: readonly string[]; readonly policies: readonly { readonly name: string }[] },
  source: Source,
): void {
  const names = new Set(known.policies.map(({ name }) => name))
  for (const [index, { name, to = [], roles = [] }] of policies.entries()) {
    const path = ['uncompiled', 'policies', index]
    if (names.has(name)) source.refuse([...path, 'name'], `two policies are named ${name}`)
    names.add(name)
    const stray = [to, roles].flat().find(role => !known.roles.includes(role))
    if (stray !== undefined) source.blame(path, unknownName('role', stray, known.roles))
  }
}

export function checkWaived(
  { policies = [] }: Uncompiled = {},
  params: Readonly<Record<string, unknown>>,
  source: Source,
): void {
  if (policies.length === 0 || params[WAIVER]) return
  const names = policies.map(({ name }) => JSON.stringify(name)).join(', ')
  const [these, them] = policies.length > 1 ? [`the policies ${names} are`, 'them'] : [`the policy ${names} is`, 'it']
  throw new InputError(
    source.describe(
      ['uncompiled', 'policies', 0],
      `${these} in English, and cannot be enforced. Compile ${them} once with ${remedy(source)}, or run without ${them} by --waive-policies`,
    ),
  )
}

/** Keeps the sentences for `lacksOf`, and gives a warning that counts them. */
export function noteLacks(
  world: WorldDefinition,
  { policies = [], seeds = [] }: Uncompiled,
  source: Source,
): string | undefined {
  const lack = (kind: Lack['kind'], key: string, index: number, problem: string): Lack => ({
    kind,
    message: source.describe(['uncompiled', key, index], problem),
  })
  keepLacks(world, [
    ...policies.map(({ name, trigger }, index) =>
      lack('policy', 'policies', index, `the policy ${JSON.stringify(name)} is in English: ${JSON.stringify(trigger)}`),
    ),
    ...seeds.map((seed, index) => lack('seed', 'seeds', index, `the seed is in English: ${JSON.stringify(seed)}`)),
  ])
  const counts = [
    ...(policies.length > 0 ? [plural(policies.length, 'policy')] : []),
    ...(seeds.length > 0 ? [plural(seeds.length, 'seed')] : []),
  ]
  if (counts.length === 0) return undefined
  return source.describe([], `${counts.join(' and ')} in English will do nothing until compiled, by ${remedy(source)}`)
}
