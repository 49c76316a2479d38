// Who hears a post. It reaches those whom it names, and the lead, so that thirty members do not all wake at every word.

import { type Actor, document, type Transaction, type WorldView } from 'tickworld'
import * as z from 'zod'
import { clipped } from '../../deciders/wording.ts'
import type { Api } from '../kit/api.ts'
import { People } from '../kit/people.ts'
import { type Records, records } from '../kit/records.ts'
import { type Listener, on, Signals } from '../kit/signals.ts'
import { type Crew, isMate, mayRead, present } from './crew.ts'
import { enter } from './phases.ts'

export const [SLACK_POST, OWN_POST] = ['slack_post_message', 'team_post']
/** In characters: the longest post, all that a round of reports may put in one prompt, and what is kept from each member. */
export const [MAX_POST, ROUND, KEPT] = [4000, 18_000, 8000]

interface Report {
  readonly from: string
  readonly tick: number
  readonly text: string
}

/** The team's own channel, in a world where it has no Slack. */
export const Posts: Records<Report & { readonly id: number }> = records('team.Post', { id: serial => serial })

/** On the lead: the latest of what each member has told it, oldest first. */
export const Reports = document('team.Reports', z.custom<readonly Report[]>())

export function reportsTo(world: WorldView, { id }: Actor): readonly Report[] {
  return world.has(id, Reports) ? world.get(id, Reports) : []
}

/** Each member's newest reports, up to so many characters, in their order. */
export function latest(reports: readonly Report[], each: number): Report[] {
  const used = new Map<string, number>()
  const kept = [...reports].reverse().flatMap(report => {
    const before = used.get(report.from) ?? 0
    used.set(report.from, before + Math.max(100, report.text.length))
    return each - before < 100 ? [] : [{ ...report, text: clipped(report.text, each - before) }]
  })
  return kept.reverse()
}

function keep(world: Transaction, lead: Actor, report: Report): void {
  const others = reportsTo(world, lead).filter(({ from, text }) => from !== report.from || text !== report.text)
  world.set(lead.id, Reports(latest([...others, report], KEPT)))
}

interface Post {
  readonly from: string
  readonly text: string
  readonly channel: string
  /** The members who can read it. */
  readonly readers: readonly Actor[]
  /** Names, beside those in its text. */
  readonly called?: readonly string[]
}

export function spread(world: Transaction, crew: Crew, { from, text, channel, readers, called = [] }: Post): void {
  const words = new Set(text.toLowerCase().match(/@?[a-z\d](?:[\w.-]{0,70}[a-z\d])?/g))
  const others = readers.filter(({ name }) => name !== from)
  const isForAll = ['@channel', '@here', '@everyone', '@team'].some(word => words.has(word))
  const named = others.filter(({ name }) => called.includes(name) || words.has(`@${name.toLowerCase()}`))
  const isLead = from === crew.lead.name
  const hearers =
    isForAll || (isLead && named.length === 0)
      ? others
      : others.filter(actor => named.includes(actor) || actor.name === crew.lead.name)
  if (hearers.length === 0) return
  // The lead's post may hold a task for each member. Theirs all come to the lead at once.
  const room = isLead ? MAX_POST : Math.min(MAX_POST, Math.floor(ROUND / crew.mates.length))
  world.law.deliver(from, hearers, { text: clipped(text, room), channel })
  const lead = hearers.find(({ name }) => name === crew.lead.name)
  if (lead && isMate(crew, from)) keep(world, lead, { from, tick: world.tick, text })
  if (isLead) enter(world, crew, 'monitor', 'the lead has spoken to the team')
}

export function chatListener(crew: Crew): Listener {
  return on(Signals.posted, ({ world }, { by, service, channel, name, text, members, mentioned }) => {
    // What set-up posts is history.
    if (world.tick === 0) return
    const among = (people: readonly string[], actor: Actor): boolean =>
      people.includes(People.first(world, 'actor', actor.name)?.id ?? '')
    const readers = present(world, crew)
      .map(({ actor }) => actor)
      .filter(actor => among(members, actor) && mayRead(world, actor, service))
    const called = readers.filter(actor => among(mentioned, actor)).map(actor => actor.name)
    const author = People.get(world, by)
    spread(world, crew, {
      from: author.actor ?? author.name,
      text,
      channel: name ? `#${name}` : channel,
      readers,
      called,
    })
  })
}

export function usesSlack({ law }: WorldView): boolean {
  return law.action(OWN_POST) === undefined
}

/** The call that says something to the team. */
export function posting(world: WorldView, { channel }: Crew, text: string): { action: string; input: object } {
  return usesSlack(world) ? { action: SLACK_POST, input: { channel, text } } : { action: OWN_POST, input: { text } }
}

/** Makes the team's channel in Slack, unless the world has, and puts every member in it. */
export function openChannel(api: Api, crew: Crew): void {
  const members = crew.mates.map(({ name }) => People.first(api.world, 'actor', name)?.handle)
  api.perform('slack_seed_channel', { name: crew.channel, members })
}
