import { transcriptOf } from '../../../reports/transcript.ts'
import type { WorldEvent } from '../../../sim/events.ts'
import type { Viewing } from '../handler.ts'
import { type Chronicle, readerOf } from '../ledger/chronicle.ts'
import { actorsIn, momentOf } from '../ledger/words.ts'
import { clip } from './bounded.ts'

export interface Conversation {
  readonly tick: number
  readonly time?: string
  /** Absent for lines that were no part of a finished conversation. */
  readonly partner?: string
  readonly lines: { readonly speaker: string; readonly text: string; readonly channel?: string }[]
}

const MOST_EVENTS = 120
/** Loose lines that are further apart than this are shown apart. */
const SILENCE_TICKS = 30

/** The latest of what an actor said and heard, the newest conversation first. */
export async function conversationsOf(viewing: Viewing, chronicle: Chronicle, name: string): Promise<Conversation[]> {
  const events: WorldEvent[] = []
  for await (const event of chronicle.backwards([`talk ${name}`], chronicle.tick)) {
    const isTalk = ['message', 'resident.conversed'].includes(event.type) && actorsIn(event).includes(name)
    if (isTalk && events.push(event) === MOST_EVENTS) break
  }
  const conversations: Conversation[] = []
  const finished = new Map<number | undefined, Conversation>()
  let lastTick = -Infinity
  for await (const line of transcriptOf(readerOf(events.reverse(), chronicle.tick))) {
    const { tick, speaker, text, channel, conversation } = line
    const latest = conversations.at(-1)
    const followsOn = latest && !latest.partner && tick - lastTick <= SILENCE_TICKS ? latest : undefined
    let own = conversation ? finished.get(conversation) : followsOn
    if (!own) {
      const partner = conversation ? (speaker === name ? line.partner : speaker) : undefined
      own = { ...momentOf(viewing, tick), partner, lines: [] }
      conversations.push(own)
      finished.set(conversation, own)
    }
    own.lines.push({ speaker, text: clip(text), channel })
    lastTick = tick
  }
  return conversations.reverse()
}
