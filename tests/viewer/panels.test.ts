import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import town from '../../worlds/town/index.ts'
import workshop from '../../worlds/workshop/index.ts'
import { withChromium } from '../browser/support.ts'
import { viewed } from './support.ts'

const openPage = withChromium()
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>'
const PADDING = ' and so on'.repeat(15)

/** Shows a tab, and gives its panel. */
async function panelOf(page: Page, name: string) {
  await page.getByRole('tab', { name }).click()
  const panel = page.getByRole('tabpanel', { name })
  const press = (button: string) => panel.getByRole('button', { name: button, exact: true }).first().click()
  const shows = (text: string | RegExp) => panel.getByText(text).filter({ visible: true }).first().waitFor()
  return Object.assign(panel, { press, shows })
}

test('a hold is approved, and its chain is followed back to the breakdown', async context => {
  const host = await viewed(workshop, { options: { params: { breakdownRate: 0.05, approvalAbove: 0 } } })
  while ((await host.ask('law')).holds.length === 0) await host.ask('step', { ticks: 1 })
  const page = await openPage(context)
  await page.goto(host.viewer.link)
  const law = await panelOf(page, 'Law')
  await law.shows('In the name of foreman')
  await law.press('Approve')
  await law.shows('Nothing waits for approval.')
  expect((await host.ask('events', { type: 'approved' })).lines).toMatchObject([{ actor: 'foreman' }])

  const events = await panelOf(page, 'Events')
  await events.getByLabel('Verdict').selectOption({ label: 'Held' })
  await events.getByRole('listitem').filter({ hasText: 'held by costly-part' }).getByLabel('Why did').click()
  await events.shows('did buy_part')
  const breakdown = events.getByRole('listitem').filter({ hasText: 'breakdown (machine' })
  await breakdown.getByLabel('Why did').click()
  await events.shows('it began in the system breakdowns')
  const { tick } = host.showing
  await breakdown.getByTitle('Go to tick').click()
  await host.until(showing => showing.tick < tick)
})

test('a resident is found by keyboard, interviewed and controlled, and what it says stays text', async context => {
  const host = await viewed(town)
  const page = await openPage(context)
  await page.goto(host.viewer.link)
  const table = await panelOf(page, 'Entities')
  await table.getByRole('button', { name: 'Marisol Quenby' }).focus()
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  const agent = await panelOf(page, 'Agent')
  await agent.getByRole('heading', { name: 'Anselm Drury' }).waitFor()

  await agent.press('Interview')
  await agent.getByLabel('Ask a question').fill(`Who is Perpetua? ${MARKUP}`)
  await agent.press('Ask')
  await agent.shows('answered by a rule')
  expect(host.showing.tick).toBe(0)

  await agent.press('Take control')
  await agent.locator(':focus').getByText('You are in control').waitFor()
  await agent.getByLabel('text', { exact: true }).fill(`${MARKUP}\u202e${PADDING}`)
  await agent.press('Do say')
  await agent.shows('say is done')
  await agent.getByLabel('Action', { exact: true }).selectOption({ label: 'go_to' })
  await agent.getByLabel('place').fill('Atlantis')
  await agent.press('Do go_to')
  await agent.shows(/go_to was refused.*Atlantis/)
  await page.keyboard.press('KeyS')
  await agent.shows(/^move (has started|was refused)/)
  await page.locator('main').click()
  const inputs = async () =>
    (await host.ask('events', { type: 'action', actor: 'Anselm Drury' })).lines.map(({ text }) => text)
  await expect.poll(inputs, { timeout: 60_000 }).toMatchObject({
    0: expect.stringContaining('go_to (cell'),
    1: expect.stringContaining('move (direction: south)'),
  })
  await agent.press('Release')
  await agent.locator(':focus').getByRole('button', { name: 'Take control' }).waitFor()

  await agent.press('Conversations')
  await agent.shows(`Anselm Drury: ${MARKUP}`)
  const events = await panelOf(page, 'Events')
  await events.getByLabel('Search events').fill('onerror')
  const speech = events.getByRole('listitem').filter({ hasText: `said “${MARKUP}` })
  expect(await speech.innerText()).not.toContain(PADDING)
  await speech.getByRole('button', { name: 'More' }).click()
  await events.shows(`said “${MARKUP}\\u202e${PADDING}”`)
  expect(await page.locator('body').textContent()).not.toContain('\u202e')
  expect(await page.locator('[role=tabpanel] :is(img, b)').count()).toBe(0)
})
