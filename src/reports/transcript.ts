// All that was said or sent in a run, with each line put in its conversation.

import { type EventReader, ledger } from '../runs/ledger.ts'
import type { RunClock } from './run-clock.ts'

export interface Utterance {
  readonly tick: number
  readonly speaker: string
  readonly text: string
  /** All whom it reached. */
  readonly to: readonly string[]
  readonly spoken: boolean
  readonly channel?: string
  /** From 1, in the order in which conversations ended. */
  conversation?: number
  partner?: string
}

interface Said extends Pick<Utterance, 'text' | 'to' | 'channel'> {
  readonly actor: string
  readonly spoken?: boolean
}

interface Conversed {
  readonly actor: string
  readonly partner: string
  readonly lines: number
}

export const TRANSCRIPT_COLUMNS = ['tick', 'time', 'conversation', 'speaker', 'partner', 'channel', 'heard_by', 'text']

/** A conversation is told of when it ends, so lines wait until this many more have been said. */
const WAITING = 20_000

/** Takes the last lines that the one who tells of a conversation spoke, or heard from its partner. */
function claim(recent: ReadonlyMap<string, Utterance[]>, { actor, partner, lines }: Conversed, number: number): void {
  const free = (name: string): Utterance[] => (recent.get(name) ?? []).filter(line => !line.conversation)
  const heard = free(partner).filter(({ to }) => to.includes(actor))
  for (const line of [...free(actor), ...heard].sort((a, b) => b.tick - a.tick).slice(0, lines))
    Object.assign(line, { conversation: number, partner: line.speaker === actor ? partner : actor })
}

export async function* transcriptOf(store: EventReader): AsyncGenerator<Utterance> {
  const waiting: Utterance[] = []
  /** What each has lately said aloud. No conversation has more than 100 lines. */
  const recent = new Map<string, Utterance[]>()
  let conversations = 0
  for await (const { id, type, data } of ledger(store, { type: ['message', 'resident.conversed'] })) {
    if (type === 'resident.conversed') {
      claim(recent, data as Conversed, ++conversations)
      continue
    }
    const { actor: speaker, text, to, spoken = false, channel } = data as Said
    const line = { tick: id.tick, speaker, text, to, spoken, channel }
    if (spoken) recent.set(speaker, [...(recent.get(speaker) ?? []).slice(-99), line])
    if (waiting.push(line) === 2 * WAITING) yield* waiting.splice(0, WAITING)
  }
  yield* waiting
}

export function transcriptRow(line: Utterance, clock: RunClock | undefined): unknown[] {
  const { tick, conversation, speaker, partner, channel, to, text } = line
  return [tick, clock?.time(tick), conversation, speaker, partner, channel, to.join('; '), text]
}
