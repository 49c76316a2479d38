// One line for one event of the ledger.

import { brief, eventName } from '../../runs/divergence.ts'
import { isColumns } from '../../runs/packing.ts'
import type { WorldEvent } from '../../sim/events.ts'
import type { Attempt } from '../../sim/law/events.ts'
import { count } from './numbers.ts'

function attemptText({ actor, action, input, verdicts, outcome }: Attempt): string {
  const objection = outcome && 'rule' in outcome ? ` by ${outcome.step} ${outcome.rule}: ${outcome.reason}` : ''
  const hold = outcome?.status === 'held' ? ` as ${outcome.hold}` : ''
  const matched = verdicts.map(({ policy, effect }) => `${policy}: ${effect}`).join(', ')
  return `${actor} ${action} ${brief(input)} ${outcome?.status}${hold}${objection}${matched && ` [${matched}]`}`
}

function dataText({ type, data }: WorldEvent): string {
  if (isColumns(data)) return `${count(Object.values(data)[0].length)} of ${Object.keys(data).join(', ')}`
  return type === 'action' && Array.isArray(Object(data).verdicts) ? attemptText(data as Attempt) : brief(data)
}

/** The widths are fixed, since a ledger is printed as it is read. */
export function eventLine(event: WorldEvent): string {
  const { id, type, source, causes } = event
  const origin = causes.length > 0 ? `<- ${causes.map(eventName).join(' ')}` : source === 'input' ? '' : source
  return `${eventName(id).padEnd(9)} ${type.padEnd(12)} ${origin.padEnd(12)} ${dataText(event)}`
}
