// How a team came out.

import { type Deliverable, deliverableOf } from '../../../systems/services/teams/deliverable.ts'
import { type Phase, Standing } from '../../../systems/services/teams/phases.ts'
import { bylineOf, sectionsOf } from '../../../systems/services/teams/sections.ts'
import { printable } from '../../formats/problems.ts'
import type { WorldView } from '../../sim/index.ts'

interface TeamOutcome {
  readonly team?: { readonly phase: Phase; readonly reason: string }
  readonly deliverable?: Deliverable | null
}

export const LAST_PHASES: readonly Phase[] = ['done', 'failed', 'yielded']
const MORE_TIME = 'Give it more --ticks, or have it deliver by tick N with --set teamDeadline=N'

/** Empty for a world with no team. */
export function teamOutcome(world: WorldView): TeamOutcome {
  const { phase, reason } = world.resource(Standing)
  return reason === '' ? {} : { team: { phase, reason }, deliverable: deliverableOf(world) ?? null }
}

function indented(text: string, first: string): string[] {
  return text.split('\n').map((line, at) => (at === 0 ? first : ' '.repeat(first.length)) + printable(line))
}

export function teamLines({ team, deliverable }: TeamOutcome): string[] {
  if (!team) return []
  if (!deliverable) {
    const why = LAST_PHASES.includes(team.phase)
      ? team.reason
      : `the run ended with the team in its phase "${team.phase}". ${MORE_TIME}`
    return ['', `No deliverable: ${printable(why)}`]
  }
  const sections = sectionsOf(deliverable).flatMap(({ heading, items }) => [
    `  ${heading}`,
    ...items.flatMap(item => indented(item, items.length > 1 ? '  - ' : '    ')),
  ])
  return ['', bylineOf(deliverable), ...indented(deliverable.content.title, '  '), '', ...sections]
}
