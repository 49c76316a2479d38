// A batch's results as one page.

import { page, type Section } from '../../reports/page.ts'
import { unknownName } from '../../sim/validation.ts'
import type { Provenance } from '../output/provenance.ts'
import type { ResultRow } from '../output/read-results.ts'
import { Design, type Side } from '../plan/design.ts'
import { type Factor, factorOf } from './factor.ts'
import { failureSection, overviewSection, provenanceSection, scorecardSection, summarySection } from './facts.ts'
import { againstSection, courseSection, heatSection, MAX_LINES } from './plots.ts'
import { Breakdown, tally } from './tally.ts'

export interface Plotting {
  /** The parameters to plot against. The first also splits the plots over time. */
  readonly by?: readonly string[]
  readonly metrics?: readonly string[]
}

const MAX_MOMENTS = 200
const MAX_HEAT_MAPS = 6
const LEVELS = { curve: 200, heat: 40 }

function chosen(kind: string, given: readonly string[] | undefined, known: readonly string[]): string[] {
  const stray = given?.find(name => !known.includes(name))
  if (stray !== undefined) throw unknownName(kind, stray, known)
  return [...new Set(given ?? known)]
}

/** Some of the ticks at which every trial has a row, or has stopped. */
function momentsOf(ticks: number, every: number): number[] {
  const stride = every * Math.ceil(ticks / every / MAX_MOMENTS)
  return [...Array.from({ length: Math.ceil(ticks / stride) }, (_, index) => index * stride), ticks]
}

/** So that a bin holds a few points, however many axes share them. */
function binsFor({ layout }: Design, axes: number): number {
  return Math.max(2, Math.min(24 / axes, Math.round((layout.samples / 4) ** (1 / axes))))
}

export async function batchReport(
  name: string,
  provenance: Provenance,
  read: (metrics: readonly string[]) => AsyncIterable<ResultRow>,
  plotting: Plotting,
): Promise<{ html: string; sections: readonly string[] }> {
  const { world, ticks, every, trials, failed } = provenance
  const design = new Design(provenance.design)
  const all: Side[] = [...design.layout.vary, ...design.layout.sample]
  const metrics = chosen('metric of this batch', plotting.metrics, provenance.metrics)
  const varied = all.filter(side => !('values' in side) || side.values.length > 1).map(({ name }) => name)
  const sides = chosen('varied parameter', plotting.by, varied).map(
    name => all.find(side => side.name === name) as Side,
  )

  const alongCurve = (side: Side): Factor => factorOf(side, LEVELS.curve, binsFor(design, 1))
  const against = sides.map(side => {
    const [split, third] = sides.filter(other => other !== side)
    const isSplit = split && !third && design.layout.vary.some(({ name }) => name === split.name)
    return new Breakdown(alongCurve(side), ...(isSplit ? [alongCurve(split)] : []))
  })
  const coarse = sides.map(side =>
    factorOf(side, LEVELS.heat, binsFor(design, design.layout.sample.length > 1 ? 2 : 1)),
  )
  const heat = coarse
    .flatMap((x, index) => coarse.slice(index + 1).map(y => new Breakdown(x, y)))
    .slice(0, MAX_HEAT_MAPS)
  const lines = sides.slice(0, 1).map(side => factorOf(side, LEVELS.curve, Math.min(MAX_LINES, binsFor(design, 1))))
  const course = every && ticks > 0 ? { breakdown: new Breakdown(...lines), ticks: momentsOf(ticks, every) } : undefined

  const counted = await tally(design, read(metrics), { metrics, ends: [...against, ...heat], course })
  const plots: Section[] = [
    ...scorecardSection(design, metrics, counted),
    ...against.map(breakdown => againstSection(breakdown, metrics, varied)),
    ...heat.map(breakdown => heatSection(breakdown, metrics, varied)),
    ...(course ? [courseSection(course, metrics, varied, counted)] : []),
    summarySection(design, metrics, counted),
  ]
  const sections = [
    overviewSection(provenance, design, counted),
    ...(metrics.length > 0 && trials > failed ? plots : []),
    ...(failed > 0 ? [failureSection(provenance)] : []),
    provenanceSection(provenance, design),
  ]
  return { html: page(world, name, sections), sections: sections.map(({ title }) => title) }
}
