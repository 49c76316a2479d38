import { createSimulation } from 'tickworld'
import { expect, test } from 'vitest'
import { withChromium } from '../browser/support.ts'
import { recorded } from '../reports/support.ts'
import { busyDesk, deskTeam, HASTY } from '../services/desk.ts'
import { officeWorld } from '../services/support.ts'
import { viewed } from './support.ts'

const openPage = withChromium()
const kind = 'desk.Job'

/** A recording of the hasty agent, on show at its end. */
async function replayed() {
  const world = officeWorld(busyDesk)
  const { store } = await recorded(world, { ticks: 10, inputs: HASTY })
  const host = await viewed(world, { store } as object)
  await host.ask('seek', { tick: 10 })
  await host.until(({ tick }) => tick === 10)
  return host
}

test('records come a page at a time, a search is bounded, and looking changes nothing', async () => {
  const seed = [...busyDesk.seed, { do: 'desk_open', times: 2100, input: { title: 'Chore' } }]
  const world = officeWorld({ ...busyDesk, seed, goals: [] })
  const host = await viewed(world)
  expect(await host.ask('recordKinds')).toContainEqual({ name: kind, count: 2102 })
  const first = await host.ask('records', { kind })
  const second = await host.ask('records', { kind, before: first.older })
  expect([...first.rows, ...second.rows].map(({ id }) => id)).toEqual(Array.from({ length: 100 }, (_, n) => 2102 - n))
  expect(first.columns.slice(0, 2)).toEqual(['title', 'status'])

  const near = await host.ask('records', { kind, text: 'ONERROR' })
  const far = await host.ask('records', { kind, text: 'ONERROR', before: near.older })
  expect([near.rows, far.rows.map(({ id }) => id), far.older ?? undefined]).toEqual([[], [2], undefined])
  expect((await host.ask('records', { kind, text: '1' })).rows[0].id).toBe(1)
  await expect(host.ask('records', { kind: 'desk.Jobs' })).rejects.toThrow(/unknown kind of record/)
  await host.ask('scorecard')
  expect((await host.ask('hash')).hash).toBe((await createSimulation(world)).hash())
})

test('the scorecard and a record are those of the tick on show', async () => {
  const host = await replayed()
  const look = async () => [(await host.ask('scorecard')).goalsMet, (await host.ask('record', { kind, id: 1 })).value]
  expect(await look()).toMatchObject([2, { status: 'done' }])
  expect((await host.ask('events', { record: `${kind} 1` })).lines).toMatchObject([
    { text: 'ann updated desk.Job 1 (status)' },
  ])
  await host.ask('seek', { tick: 1 })
  await host.until(({ tick }) => tick === 1)
  expect(await look()).toMatchObject([0, { status: 'open' }])
})

test('a deliverable is there from the tick at which it was handed in, in a world with a team', async () => {
  const host = await viewed(officeWorld(deskTeam))
  expect([host.showing.hasTeam, await host.ask('deliverable')]).toEqual([true, {}])
  await host.ask('step', { ticks: 20 })
  expect((await host.ask('deliverable')).handed?.sections.at(-1)?.items).toEqual([expect.stringContaining('<img')])
  expect((await viewed(officeWorld(busyDesk))).showing).toMatchObject({ hasServices: true, hasTeam: false })
})

test('a page follows a lapse to its call and opens a record, and all text stays text', async context => {
  const { viewer } = await replayed()
  const page = await openPage(context)
  await page.goto(viewer.link)
  const scorecard = page.getByRole('tabpanel', { name: 'Scorecard' })
  await scorecard.getByText('Every job is <b>done</b>').waitFor()
  await scorecard.getByText('within policy').click()
  await scorecard.getByRole('button', { name: '1:1' }).click()
  await scorecard.getByText('was refused desk_finish').waitFor()

  await page.getByRole('tab', { name: 'Records' }).click()
  const records = page.getByRole('tabpanel', { name: 'Records' })
  await records.getByTitle(kind).click()
  await records.getByRole('row').filter({ hasText: '<img src=x onerror=alert(1)>' }).getByRole('button').click()
  await records.getByText('"<img src=x onerror=alert(1)>"').waitFor()
  expect(await page.locator('[role=tabpanel] :is(img, b)').count()).toBe(0)
})
