// The two pieces of news that the paper follows. Each is found in what a persona is `currently` doing.

import type * as z from 'zod'
import type { NewsItem } from '../../../systems/resident/town.ts'
import { lastName } from '../look/place-names.ts'
import { dateIn, firstNamed, timesIn } from './prose.ts'
import type { Persona } from './simulation.ts'

type News = z.input<typeof NewsItem>

const DAY_MS = 86_400_000
const HOSTING = /\b(planning|hosting|having|throwing|organi[sz]ing)\b[^.]{0,80}\bparty\b/i
const OCCASION = /\b(\p{Lu}\p{L}+)(?:['’]s)?(?: Day)? party\b/u
/** Several wonder "who will be running", which is no candidacy. */
const STANDING = /\b(?:is|am) (?:planning (?:on|to) )?(?:run|running|standing) for (?:\w+ ){0,2}mayor\b/i
const WONDERING = /\bwho (?:is|will be) [^.]*/gi

const firstName = (name: string): string => name.split(' ')[0]

function party({ name, currently }: Persona, venues: readonly string[], start: string): News | undefined {
  const place = firstNamed(currently, venues)
  if (!HOSTING.test(currently) || place === undefined) return undefined
  const [occasion = 'party', festival] = OCCASION.exec(currently) ?? []
  const date = dateIn(currently, start.slice(0, 4))
  const [from, to] = timesIn(currently).slice(-2)
  const day = date === undefined ? 0 : (Date.parse(date) - Date.parse(start.slice(0, 10))) / DAY_MS + 1
  const gathering = day >= 1 && to !== undefined && from !== to ? { place, day, start: from, end: to } : undefined
  const when = gathering ? ` on ${date}, from ${from} to ${to}` : ''
  const venue = lastName(place)
  return {
    name: 'party',
    text: `${name} invites everyone to a ${occasion.slice(0, 100)} at ${venue}${when}.`,
    keywords: ['party', [firstName(name), venue.split(' ').at(-1), festival?.slice(0, 20)].filter(Boolean).join('|')],
    sources: [name],
    ...(gathering && { gathering }),
  }
}

function candidacy({ name, currently }: Persona): News | undefined {
  if (!STANDING.test(currently.replace(WONDERING, ''))) return undefined
  return {
    name: 'candidacy',
    text: `${name} means to stand for mayor at the next election.`,
    keywords: ['mayor', `${firstName(name)}|I am running|I'm running|I’m running|my campaign|my candidacy`],
    sources: [name],
  }
}

/** The first party and the first candidacy. `start` is the date and time of tick 0. */
export function newsOf(personas: readonly Persona[], venues: readonly string[], start: string): News[] {
  const kinds = [(persona: Persona): News | undefined => party(persona, venues, start), candidacy]
  return kinds.flatMap(kind => personas.map(kind).find(Boolean) ?? [])
}
