import type { Scorecard } from '../../systems/services/scorecard/card.ts'
import type { RunStore } from '../runs/store.ts'
import { page, type Section } from './page.ts'
import { type Recorded, readRecorded } from './recorded.ts'
import { statusOf } from './run-status.ts'
import { acquaintance } from './sections/acquaintance.ts'
import { deliverable } from './sections/deliverable.ts'
import { metrics } from './sections/metrics.ts'
import { news } from './sections/news.ts'
import { details, overview } from './sections/overview.ts'
import { scorecard } from './sections/scorecard.ts'
import { talk } from './sections/talk.ts'
import { thinking } from './sections/thinking.ts'

/** Gives no section for a run that has nothing of its subject. */
type Writer = (run: Recorded) => Section | Section[] | Promise<Section[]>

const WRITERS: readonly Writer[] = [
  scorecard,
  deliverable,
  overview,
  news,
  acquaintance,
  thinking,
  talk,
  metrics,
  details,
]

/** One page of HTML, from what a run stores. `name` is what the page calls the run. */
export async function reportOf(
  store: RunStore,
  name: string,
): Promise<{ html: string; sections: string[]; scorecard?: Scorecard }> {
  const run = await readRecorded(store)
  const sections: Section[] = []
  for (const write of WRITERS) sections.push(...[await write(run)].flat())
  const { world, seed } = run.summary
  const subtitle = `${name}, seed ${seed}, ${statusOf(run.summary)}`
  return {
    html: page(world, subtitle, sections),
    sections: sections.map(({ title }) => title),
    scorecard: run.scorecard,
  }
}
