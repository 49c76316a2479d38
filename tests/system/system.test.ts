// TICKWORLD_LONG=300 tells new stories for that many seconds, and TICKWORLD_SEED=N tells one. A seed fixes the world and
// everyone's choices, but not the instant at which a message or a kill lands, so a rare failure may need several tries.
// With either, and TICKWORLD_POSTGRES, some runs are kept in that database.

import { randomInt } from 'node:crypto'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, test } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { newPostgresRun } from '../runs/support.ts'
import { tell } from './story.ts'

/** The first notices a caller who is answered before its tick is stored, and the second a stored reply that is asked for again. */
const USUAL_SEEDS = [3, 30]
/** No story is quicker. Those that there is no time for are skipped. */
const SECONDS_A_STORY = 1

const { TICKWORLD_LONG, TICKWORLD_SEED, TICKWORLD_POSTGRES } = process.env
const seconds = Number(TICKWORLD_LONG ?? 0)
const deadline = seconds > 0 ? Date.now() + seconds * 1000 : Infinity
const first = Number(TICKWORLD_SEED ?? randomInt(1e9))
const many = Array.from({ length: Math.ceil(seconds / SECONDS_A_STORY) }, (_, index) => first + index)
const seeds = seconds > 0 ? many : TICKWORLD_SEED ? [first] : USUAL_SEEDS

const totals: Record<string, number> = {}
const count = (what: string, times = 1) => {
  totals[what] = (totals[what] ?? 0) + times
}
afterAll(() => {
  if (seeds !== USUAL_SEEDS)
    console.log(
      Object.entries(totals)
        .sort()
        .map(([what, times]) => `${times} ${what}`)
        .join('\n'),
    )
})

test.for(seeds)(
  'whatever befalls the runs of seed %i, they hold what callers were told, and replay',
  async (seed, context) => {
    context.skip(Date.now() > deadline, 'the time is up')
    const [folder, log] = [folderWith(), [] as string[]]
    context.onTestFailed(() => {
      const kept = mkdtempSync(join(tmpdir(), `tickworld-seed-${seed}-`))
      cpSync(folder.path, kept, { recursive: true })
      const again = `To repeat it: TICKWORLD_SEED=${seed} npx vitest run tests/system`
      console.error([`Seed ${seed} failed, and its files are in ${kept}`, ...log, again].join('\n'))
    })
    count('seeds')
    const hasDatabase = TICKWORLD_POSTGRES && seeds !== USUAL_SEEDS
    await tell(String(seed), folder, log, count, hasDatabase ? () => newPostgresRun(context) : undefined)
    rmSync(folder.path, { recursive: true })
  },
)
