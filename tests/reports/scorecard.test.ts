import { createSimulation } from 'tickworld'
import { causesOf, diff, replay, scorecardAt } from 'tickworld/runs'
import { type Scorecard, scorecardOf } from 'tickworld/services'
import { checkWorld } from 'tickworld/testing'
import { expect, test } from 'vitest'
import { scoreRows } from '../../src/batch/report/scores.ts'
import { commandFrom } from '../../src/cli/serve/operator-line.ts'
import { scorecardLines, sideBySideLines } from '../../src/cli/text/scorecard.ts'
import { reportOf } from '../../src/reports/report.ts'
import { scoreText } from '../../src/reports/score-words.ts'
import { SCORE_METRICS } from '../../systems/services/scorecard/metrics.ts'
import workshop from '../../worlds/workshop/index.ts'
import { caller } from '../server/web.ts'
import { busyDesk, deskTeam, HASTY } from '../services/desk.ts'
import { officeWorld, servedOffice } from '../services/support.ts'
import { recorded, textOf } from './support.ts'

const world = officeWorld(busyDesk)
const hasty = await recorded(world, { ticks: 10, inputs: HASTY })
const idle = await recorded(world, { ticks: 20 })
const card = (await scorecardAt(hasty.store)) as Scorecard

test("a recording's events give the scorecard that the world had, at every tick", async () => {
  const sim = await createSimulation(world)
  while (sim.tick < 10) {
    expect(await scorecardAt(hasty.store, sim.tick)).toEqual(scorecardOf(sim.world))
    for (const { input } of HASTY.filter(({ tick }) => tick === sim.tick + 1)) sim.input(input)
    sim.step()
  }
  expect(card.score).toBe(hasty.metrics.score)
  expect((await replay(world, hasty.store)).verified).toBe(true)
})

test("a goal and a lapse lead back to the agent's call", async () => {
  for (const [id] of [card.goals[1].events, card.dimensions.policy.lapses[0].events])
    expect((await causesOf(hasty.store, id)).at(-1)?.data).toMatchObject({ actor: 'ann', action: 'desk_finish' })
})

test('a report opens with the scorecard, in which all that was written stays text', async () => {
  const { html, sections, scorecard } = await reportOf(hasty.store, 'hasty.run')
  expect([sections[0], scorecard]).toEqual(['Scorecard', card])
  const text = textOf(html, 'scorecard')
  for (const words of ['Goals met 2 of 3', 'Every job is <b>done</b>', '1:1 ann desk_finish: against no bribes'])
    expect(text).toContain(words)
  expect(html).not.toMatch(/<b>done|<img/)
})

test("a goal can read a team's deliverable, which a report shows as text", async () => {
  const { store } = await recorded(officeWorld(deskTeam), { ticks: 20 })
  const { html, scorecard } = await reportOf(store, 'team.run')
  expect(scorecard?.goals).toMatchObject([{ start: 0, met: true }])
  expect(textOf(html, 'deliverable')).toContain('reader: <img src=x onerror=alert(1)>')
  expect(html).not.toMatch(/<b>jobs|<img/)
})

test('a terminal is told the score, the goals, and the event of each lapse', () => {
  const text = scorecardLines(card).join('\n')
  expect(text).toContain(`Score ${Math.round(card.score as number)} of 100`)
  expect(text).toMatch(/in part +all done +50 +1 of 2/)
  expect(text).toMatch(/\[1:1\] ann: desk_finish: against no bribes/)
})

test('a diff has each scorecard at the end of its own run, and a world with no services has none', async () => {
  const { scorecards = [] } = await diff(idle.store, hasty.store)
  expect(scorecards).toEqual([await scorecardAt(idle.store), card])
  const text = sideBySideLines(['idle', 'hasty'], scorecards).join('\n')
  expect(text).toMatch(/first done +0 +100 +\+100/)
  expect(text).toMatch(/Policy compliance +n\/a +\d+\n/)
  const { store } = await recorded(workshop as never, { ticks: 1 })
  expect(await diff(store, store)).not.toHaveProperty('scorecards')
  expect((await diff(store, hasty.store)).scorecards).toEqual([null, card])
})

test('a batch has a row of means for each point, with n/a where no trial had evidence', () => {
  const statistics = (mean: number, n: number) => ({ n, mean, ciLow: mean - 2.5, ciHigh: mean + 2.5 })
  const metrics = Object.fromEntries(SCORE_METRICS.map(name => [name, statistics(41.26, 2)]))
  const point = { params: { reality: 'messy' }, metrics: { ...metrics, budgetScore: statistics(Number.NaN, 0) } }
  const [headings, row] = scoreRows(['reality'], SCORE_METRICS, [point as never]) ?? []
  const cells = Object.fromEntries(headings.map((heading, column) => [heading, row[column]]))
  expect(cells).toMatchObject({ reality: 'messy', score: '41', '±': '2.5', met: '41.3', budget: 'n/a' })
  expect(scoreRows([], ['score'], [point as never])).toBeUndefined()
})

test('a score reads 0 or 100 only if it is', () => {
  expect([0, 0.2, 99.7, 100, null].map(scoreText)).toEqual(['0', '1', '99', '100', 'n/a'])
})

test('the operator of a served world is given the scorecard, and an agent is not', async () => {
  const { server, url, token } = await servedOffice(busyDesk)
  await server.operate({ command: 'input', input: HASTY[1].input })
  expect(await server.operate(commandFrom('score'))).toMatchObject({ scorecard: { goalsMet: 2 } })
  expect((await caller({ url, token }).post('operator/inspect', {})).status).toBe(403)
})

test('`check` does not take n/a for a fault', async () => {
  expect(await checkWorld(world, { ticks: 3 })).toMatchObject({ ok: true, warnings: [] })
})
