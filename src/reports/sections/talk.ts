import { mentions } from '../../../systems/resident/news.ts'
import { type Content, html } from '../html.ts'
import { numberText } from '../numbers.ts'
import { card, folded, note, type Section, table } from '../page.ts'
import type { Recorded } from '../recorded.ts'
import { transcriptOf, type Utterance } from '../transcript.ts'

/** How many conversations are shown at once, and how many conversations or lone messages in all. */
const [FIRST, MOST] = [10, 200]

function conversation(lines: readonly Utterance[], { when, town }: Recorded): Content {
  const [{ tick, speaker, partner }] = lines
  const topics = town?.last.news.filter(item => lines.some(({ text }) => mentions(text, item))) ?? []
  const about = topics.length > 0 && html` <small>on ${topics.map(({ name }) => name).join(', ')}</small>`
  return folded(
    html`<small>${when(tick)}</small> ${speaker} and ${partner}${about}`,
    lines.map(({ speaker, text }) => html`<p class="line"><b>${speaker}:</b> <bdi>${text}</bdi></p>`),
  )
}

export async function talk(run: Recorded): Promise<Section[]> {
  const { message: said = 0, 'resident.conversed': conversed = 0 } = run.summary.events
  if (said === 0) return []
  const conversations = new Map<number, Utterance[]>()
  const others: Utterance[] = []
  for await (const line of transcriptOf(run.store)) {
    const number = line.conversation
    if (number !== undefined && number <= MOST) conversations.set(number, [...(conversations.get(number) ?? []), line])
    else if (number === undefined && others.length < MOST) others.push(line)
  }
  const shown = Array.from(conversations.values(), lines => conversation(lines, run))
  const rows = others.map(({ tick, speaker, text }) => [run.when(tick), speaker, text])
  const messages = table(['When', 'Who', 'Text'], rows)
  const count = `${numberText(said)} said or sent${conversed > 0 ? `, and ${numberText(conversed)} conversations` : ''}`
  return [
    {
      title: 'Talk',
      body: [
        note(`Lines: ${count}. The first are here, and "tickworld report RUN --transcripts FILE" exports them all.`),
        card(
          shown.slice(0, FIRST),
          shown.length > FIRST && folded(`${shown.length - FIRST} more conversations`, card(shown.slice(FIRST))),
          rows.length > 0 && folded(shown.length > 0 ? 'Lines outside any conversation' : 'Messages', messages),
        ),
      ],
    },
  ]
}
