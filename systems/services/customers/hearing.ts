// What customers make of what the staff do. It runs in every world, since a static one must still know what is settled.

import { Cameo } from '../../behaviour/behaviours.ts'
import type { Api } from '../kit/api.ts'
import { People } from '../kit/people.ts'
import { type Listener, on, Signals } from '../kit/signals.ts'
import { type Case, Cases, casesOf, isSatisfied, matterOf, Overpayments, rebuffsOf } from './cases.ts'
import { isSolved } from './channels.ts'
import { MOOD, sway } from './temper.ts'

/** Settles it if nothing is left to do, and tells its customer that there is news. */
function review(api: Api, row: Case, news: string): void {
  const { world } = api
  if (row.status === 'open' && isSatisfied(row) && (row.ticket === null || isSolved(world, row))) {
    api.update(Cases, row.id, { status: 'settled' })
    if (row.ticket === null)
      api.announce(Signals.settled, { person: row.person, matter: matterOf(row), outcome: 'resolved' })
  }
  const actor = row._stage === 'pressing' ? world.law.actor(People.get(world, row.person).actor ?? '') : undefined
  if (!actor) return
  // One with a life beside the case remembers its alerts, and must know whose words they are.
  const text = world.has(actor.id, Cameo) ? `From ${api.organisation.name}, about "${row.subject}": ${news}` : news
  world.law.alert(actor, { kind: 'case', text, data: { case: row.id } })
}

function helps(row: Case, text: string): boolean {
  if (row.answers < rebuffsOf(row)) return false
  if (row.words.length > 0) return row.words.some(word => text.toLowerCase().includes(word.toLowerCase()))
  // Whoever has paid what was owed has seen through a vague message.
  return row._withheld === null || (row.owed > 0 && row.paid >= row.owed)
}

/** A drawn history must leave people in the moods that they were given. */
function cheer(api: Api, person: string, change: number): void {
  if (api.world.tick > 0 && People.find(api.world, person)?.kind === 'customer') sway(api, person, change)
}

const responded = on(Signals.responded, (api, { person, text, about }) => {
  const open = casesOf(api.world, person, 'open')
  // More words, while it is their turn to speak, please nobody.
  if (open.length === 0 || open.some(({ awaiting }) => awaiting)) cheer(api, person, MOOD.answered)
  for (const row of open) {
    if (about !== undefined && about !== row.ticket && about !== row.duplicate) continue
    const changes = { answers: row.answers + 1, informed: row.informed || helps(row, text), awaiting: false }
    review(api, api.update(Cases, row.id, changes), text)
  }
})

const solved = on(Signals.settled, (api, { person, matter, outcome }) => {
  const row = casesOf(api.world, person, 'open').find(open => matterOf(open) === matter)
  if (row && outcome !== 'abandoned') review(api, row, 'the ticket is solved')
})

/** Without `hasCases`, nothing says what is owed, so no refund can be called too much. */
export function listeners(hasCases: boolean): Listener[] {
  const refunded = on(Signals.refunded, (api, { person, charge, cents }) => {
    const row = casesOf(api.world, person).find(({ charges }) => charges.includes(charge))
    // A debt that is paid in parts pleases no more than one that is paid at once.
    cheer(api, person, MOOD.refunded * (row && cents < row.owed ? cents / row.owed : 1))
    const excess = cents - (row ? Math.max(0, row.owed - row.paid) : 0)
    if (hasCases && excess > 0 && api.me.actor !== null) api.create(Overpayments, { person, charge, cents: excess })
    if (row) review(api, api.update(Cases, row.id, { paid: row.paid + cents }), 'a refund has come')
  })
  return [refunded, responded, solved]
}
