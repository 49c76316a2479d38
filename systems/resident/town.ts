// What a world tells its residents' system. It is kept as state, so that inputs and reports can read it too.

import { document, type Immutable, InputError, type WorldView } from 'tickworld'
import * as z from 'zod'
import { TimeOfDay } from './clock.ts'

const Place = z.string().min(1).max(400)
const Minutes = z.number().min(0)

export const TRIGGERS = ['sighting', 'speech', 'news', 'message', 'alert', 'whisper'] as const
export type Trigger = (typeof TRIGGERS)[number]

export const Venue = z.strictObject({
  place: Place.describe('A place of the map'),
  opens: TimeOfDay.optional().describe('By default it never closes'),
  closes: TimeOfDay.optional(),
  for: z
    .array(z.enum(['meals', 'errands', 'leisure']))
    .default([])
    .describe('Why rule-based minds go there'),
  known: z.boolean().default(true).describe('If false, residents know of it only once they have seen it'),
})

export const NewsItem = z.strictObject({
  name: z.string().regex(/^[A-Za-z]\w{0,39}$/, 'expected a letter, then letters, digits or "_"'),
  text: z.string().min(1).max(1000).describe('What its sources know, and what rule-based minds say'),
  keywords: z
    .array(z.string().min(1).max(200))
    .min(1)
    .describe('Whoever hears all of these in one line knows it. "|" parts alternatives'),
  sources: z.array(z.string()).default([]).describe('Residents who know it from the start'),
  appeal: z.number().min(0).max(1).default(0.5).describe("A rule-based mind's chance of passing it on, and of going"),
  gathering: z
    .strictObject({ place: Place, day: z.int().min(1).describe('1 is the first'), start: TimeOfDay, end: TimeOfDay })
    .optional()
    .describe('The event that it tells of. Its sources are the hosts'),
})

export const ResidentSettings = z.strictObject({
  venues: z.array(Venue).max(1000).default([]),
  news: z.array(NewsItem).max(100).default([]),
  on: z
    .array(z.enum(TRIGGERS))
    .default([...TRIGGERS])
    .describe('What makes a resident stop and think'),
  every: Minutes.positive().optional().describe('Also think after this many minutes, whatever happens'),
  hearing: z.number().min(0).default(8).describe('In cells, as given to the action say'),
  reactRest: Minutes.default(30).describe('Minutes before a sighting is worth another thought'),
  talkRest: Minutes.default(60).describe('Minutes between conversations'),
  lines: z.int().min(2).max(100).default(8).describe('The most lines in a conversation'),
  reflectAt: z.number().positive().default(150).describe('The sum of importance that starts a reflection'),
})
export type ResidentSettings = z.input<typeof ResidentSettings>

export const Town = document('resident.Town', ResidentSettings)
export type Town = Immutable<z.output<typeof ResidentSettings>>
export type News = Town['news'][number]

export function townOf(world: WorldView): Town {
  const [id] = world.query(Town)
  if (id === undefined) throw new InputError("residents() is not among the world's systems")
  return world.get(id, Town)
}
