// The lead's last thought. A model writes the deliverable from the reports; the rule only assembles them.

import type { Actor, Transaction, WorldView } from 'tickworld'
import * as z from 'zod'
import type { Value } from '../../behaviour/machine.ts'
import { evaluate } from '../../behaviour/values.ts'
import { Deciding } from '../../deciders/deciders.ts'
import { clipped, pieces } from '../../deciders/wording.ts'
import { memoriesOf } from '../../memory/memory.ts'
import { ThoughtEvents, think } from '../../thought/requests.ts'
import { type Thought, thought } from '../../thought/thought.ts'
import { DELIVER } from './actions.ts'
import { PURPOSES } from './briefing.ts'
import type { Crew } from './crew.ts'
import { CONTENTS, type Content, MAX_EVIDENCE, MAX_LINE, MAX_TEXT } from './deliverable.ts'
import { CONCLUSION, enter, Standing } from './phases.ts'
import { playOf, referencesOf } from './play.ts'
import { latest, ROUND, reportsTo } from './talk.ts'

interface View {
  readonly name: string
  readonly personality: string
  readonly mission: string
  readonly type: string
  readonly purpose: string
  readonly reports: readonly string[]
  readonly silent: string
  readonly scratchpad: string
}
export type Conclusion = Thought<View, Content | null>

const PROMPT = `You are {{name}}, and you lead a team. {{personality}}
Its mission: {{mission}}

What its members told you:
{{reports}}

Those who told you nothing: {{silent}}

What you saw and did yourself:
{{memories}}

Your note to yourself: {{scratchpad}}

The team's work is over. Write its {{type}}: {{purpose}}.
Rest it on the above alone. Invent no fact, say what is unknown, and give each piece of evidence its source.`

/** Each source's latest, taken in turn, so that a talkative member crowds nobody out. */
function evidenceOf(world: WorldView, lead: Actor): Content['evidence'] {
  const told = reportsTo(world, lead).flatMap(({ from, text }) => text.split('\n').map(line => [from, line.trim()]))
  const all = [...playOf(world, lead).notes.map(note => [lead.name, note]), ...told].filter(([, line]) => line !== '')
  const later = new Map<string, number>()
  const ranked = all.reverse().map(([source, line], age) => {
    later.set(source, (later.get(source) ?? 0) + 1)
    return { source, finding: clipped(line, MAX_TEXT), age, turn: later.get(source) as number }
  })
  const kept = ranked.sort((a, b) => a.turn - b.turn || a.age - b.age).slice(0, MAX_EVIDENCE)
  return kept.sort((a, b) => b.age - a.age).map(({ source, finding }) => ({ source, finding }))
}

/** It makes no judgement but those that the lead's `conclusion` spells out. Null if nobody found anything. */
function assembled(world: Transaction, { type, mission, lead, mates }: Crew, actor: Actor): Content | null {
  const evidence = evidenceOf(world, actor)
  if (evidence.length === 0) return null
  const sources = new Set(evidence.map(({ source }) => source)).size
  const count = `${evidence.length} finding${evidence.length === 1 ? '' : 's'}`
  const made: Record<string, unknown> = {
    title: clipped(mission.replace(/\s+/g, ' ').replace(/(?<=[.!?]) .*/, ''), MAX_LINE),
    summary: `Assembled by a script from ${count}, by ${sources} of the team's ${mates.length}. No model weighed them.`,
    evidence,
  }
  const scope = referencesOf(world, actor, playOf(world, actor), { evidence })
  const parts = Object.entries<z.ZodType>(CONTENTS[type].shape).map(([key, schema]) => {
    const given = lead.conclusion?.[key]
    const candidates = [given === undefined ? given : evaluate(given as Value, scope), made[key], null, []]
    return [key, candidates.find(candidate => z.safeParse(schema, candidate).success)]
  })
  return Object.fromEntries(parts)
}

export function conclusionOf(crew: Crew): Conclusion {
  return thought<View, Content | null>(CONCLUSION, {
    description: "Writes a team's deliverable",
    prompt: PROMPT,
    placeholders: {
      name: "The lead's name",
      personality: 'Its personality',
      mission: "The team's mission",
      type: 'The kind of deliverable',
      purpose: 'What that kind holds',
      reports: 'The latest that each member told the lead',
      silent: 'The members who told it nothing',
      scratchpad: 'Its note to itself',
    },
    reply: () => CONTENTS[crew.type],
    rule: (world, { actor }) => assembled(world, crew, actor),

    apply(world, { actor }, content): void {
      // An agent that has taken the lead's place writes its own.
      if (!actor.scripted) return
      if (!content) {
        enter(world, crew, 'failed', 'nobody found anything to report')
        return
      }
      const isModels = world.events(ThoughtEvents.decided).at(-1)?.data.by === 'model'
      world.resource(Standing).author = isModels ? 'model' : 'scripted'
      const outcome = world.law.act(actor, DELIVER, { type: crew.type, ...content })
      if (outcome.status === 'refused') enter(world, crew, 'failed', `${DELIVER} was refused: ${outcome.reason}`)
    },
  })
}

export function askForConclusion(world: Transaction, crew: Crew, lead: Actor, conclusion: Conclusion): void {
  const all = reportsTo(world, lead)
  const heard = new Set(all.map(({ from }) => from))
  const reports = latest(all, Math.floor(ROUND / Math.max(1, heard.size)))
  const lines = [
    ...playOf(world, lead).notes.map(note => `You noted: ${JSON.stringify(note)}`),
    ...reports.map(({ from, tick, text }) => `${from}, at tick ${tick}: ${JSON.stringify(text)}`),
  ]
  const silent = crew.mates.map(({ name }) => name).filter(name => name !== lead.name && !heard.has(name))
  const scratchpad = world.has(lead.id, Deciding) ? world.get(lead.id, Deciding).mindset.scratchpad : ''
  const view = {
    name: lead.name,
    personality: crew.lead.personality ?? '',
    mission: crew.mission,
    type: crew.type,
    purpose: PURPOSES[crew.type],
    reports: lines.flatMap(pieces),
    silent: silent.join(', ') || 'none',
    scratchpad: scratchpad ? JSON.stringify(scratchpad) : 'none',
  }
  // What it was told is in the reports already.
  const told = memoriesOf(world, lead.id).filter(({ kind }) => kind === 'message')
  think(world, lead, conclusion, view, { query: crew.mission, count: 10, except: told.map(({ number }) => number) })
}
