// One person is the same in every service. Each service's record of them names this one.

import type { WorldView } from 'tickworld'
import * as z from 'zod'
import { type Records, records } from './records.ts'

export const TRAITS = ['uncooperative', 'deceptive', 'hostile'] as const

export const PersonSettings = z.strictObject({
  name: z.string().trim().min(1).max(200),
  kind: z.enum(['customer', 'staff', 'public']).optional().describe('customer by default'),
  email: z.string().min(3).max(254).optional(),
  handle: z
    .string()
    .regex(/^[a-z\d][\w-]{0,38}$/i, 'expected up to 39 letters, digits, "_" or "-"')
    .optional()
    .describe('Their user name in every service'),
  title: z.string().max(200).optional(),
  about: z.string().max(4000).optional().describe('What they are like, for a model that writes their words'),
  vip: z.boolean().optional(),
  mood: z.number().min(-1).max(1).optional(),
  traits: z.array(z.enum(TRAITS)).readonly().optional().describe("By default, drawn by the world's friction"),
  actor: z.string().optional().describe('The actor who is this person'),
})
export type PersonSettings = z.output<typeof PersonSettings>

export interface Person extends Readonly<Required<Omit<PersonSettings, 'actor'>>> {
  readonly id: string
  readonly actor: string | null
}

export const People: Records<Person> = records<Person>('people.Person', {
  id: serial => `person-${serial}`,
  indexes: {
    name: ({ name }) => name,
    email: ({ email }) => email.toLowerCase(),
    handle: ({ handle }) => handle.toLowerCase(),
    actor: ({ actor }) => actor,
    kind: ({ kind }) => kind,
  },
})

/** The organisation itself, which does whatever nobody in particular does. */
export const HOUSE = 'person-1'
const FORMER_DOMAIN = '@old-mail.example'

/** As a service has them whose records are out of date. Mail to that address still arrives. */
export function outdated(person: Person): Person {
  return { ...person, name: person.name.replace(/^(\S)\S* /u, '$1. '), email: person.handle + FORMER_DOMAIN }
}

export function personWithEmail(world: WorldView, email: string): Person | undefined {
  const address = email.toLowerCase()
  const owner = People.first(world, 'email', address)
  if (owner || !address.endsWith(FORMER_DOMAIN)) return owner
  return People.first(world, 'handle', address.slice(0, -FORMER_DOMAIN.length))
}

/** Whether an address is at the organisation's domain. */
export function isOwnAddress({ domain }: { readonly domain: string }, email: string): boolean {
  return email.toLowerCase().endsWith(`@${domain.toLowerCase()}`)
}

/** By id, actor, name, handle or address. */
export function personCalled(world: WorldView, called: string): Person | undefined {
  return (
    People.find(world, called) ??
    People.first(world, 'actor', called) ??
    People.first(world, 'name', called) ??
    People.first(world, 'handle', called.toLowerCase()) ??
    personWithEmail(world, called)
  )
}

/** A key of an index that nobody has. Where the plain one is taken, a number goes before its `end`. */
export function freeKey(world: WorldView, index: 'handle' | 'email', start: string, end = ''): string {
  let key = start + end
  for (let number = People.count(world) + 1; People.first(world, index, key.toLowerCase()); number++)
    key = start + number + end
  return key
}

export function freeHandle(world: WorldView, name: string): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/g)
  return freeKey(world, 'handle', words?.join('_').slice(0, 30) ?? 'person')
}
