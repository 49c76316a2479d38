import type { Deliverable } from '../../../systems/services/teams/deliverable.ts'
import { bylineOf, sectionsOf } from '../../../systems/services/teams/sections.ts'
import { ledger } from '../../runs/ledger.ts'
import { html } from '../html.ts'
import { note, type Section, titled } from '../page.ts'
import type { Recorded } from '../recorded.ts'

export async function deliverable({ store, scorecard, summary }: Recorded): Promise<Section[]> {
  // In a world with no services, an event of this name is the world's own.
  if (!scorecard) return []
  for await (const { data } of ledger(store, { type: 'team.deliverable', to: summary.tick })) {
    const handed = data as Deliverable
    const parts = sectionsOf(handed).map(
      ({ heading, items }) =>
        html`<div class="written"><h3>${heading}</h3>${
          items.length === 1 ? html`<p>${items[0]}</p>` : html`<ul>${items.map(item => html`<li>${item}</li>`)}</ul>`
        }</div>`,
    )
    const lead = note(`${bylineOf(handed)}. The mission: ${handed.mission}`)
    return [{ title: 'Deliverable', body: titled(handed.content.title, '', lead, parts) }]
  }
  return []
}
