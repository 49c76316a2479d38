import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { mockModel } from '../minds/mock-model.ts'
import { corpusFile } from '../support/corpus.ts'
import { folderWith, ROOT } from './support.ts'

const WORLD = `name: shop
services:
  packs: [zendesk, stripe, slack]
  history: false
  people: [{ name: Cleo }]
  seed:
    - { do: zendesk_create_ticket, as: Cleo, input: { subject: The kettle leaks, comment: Help }, times: 2 }
`
/** The manual's own. */
const [, TEAM] =
  /```yaml\n(# triage\.yaml.*?)```/s.exec(readFileSync(join(ROOT, 'docs/services/teams.md'), 'utf8')) ?? []
const files = { 'shop.yaml': WORLD, 'triage.yaml': TEAM }

test('run prints the deliverable, and a recording keeps the team and the flags', async () => {
  const { tickworld, json, write } = folderWith(files)
  const { stdout } = await tickworld('run shop.yaml --internal triage')
  expect(stdout).toMatch(/Synthesis by supervisor at tick \d+, scripted, with no model\n.*triage: .*The kettle leaks/s)
  const run = await json(
    'run shop.yaml --internal triage.yaml --deliverable assessment --behavior static --record a.run',
  )
  expect(run).toMatchObject({
    ending: 'stopped',
    params: { behaviour: 'static', deliverable: 'assessment' },
    team: { phase: 'done' },
    deliverable: { type: 'assessment', author: 'scripted' },
  })
  write('triage.yaml', 'gone: true')
  expect(await json('replay a.run')).toMatchObject({ verified: true, hash: run.hash })
})

test('check and batch take the flags', async () => {
  const { json } = folderWith(files)
  const flags = 'shop.yaml --internal triage.yaml --behavior static --ticks 12'
  expect(await json(`check ${flags}`)).toMatchObject({ ok: true })
  const { failed, summary } = await json(`batch ${flags} --workers 1 --metrics thoughts --out r.csv`)
  expect(failed).toBe(0)
  // The lead's conclusion, in a world that has no other thought.
  expect(JSON.stringify(summary)).toMatch(/"thoughts":\{[^}]*"mean":1\b/)
})

const ENDLESS =
  '{ mission: Watch, agents: [{ role: a, repeat: 1, playbook: [{ do: zendesk_list_tickets }] }, { role: b, budget: { api_calls: 7 } }] }'

test('a scripted team delivers within a run that is shorter than its deadline', async () => {
  const own = `${WORLD}  team: ${ENDLESS}\n`
  const { json, tickworld } = folderWith({
    ...files,
    't.yaml': ENDLESS,
    'own.yaml': own,
    'short.yaml': `${own}ticks: 9`,
  })
  for (const line of ['shop.yaml --internal t.yaml --ticks 9', 'short.yaml', 'own.yaml --set teamDeadline=9'])
    expect((await json(`run ${line}`)).deliverable.tick, line).toBeLessThanOrEqual(9)
  expect((await tickworld('run own.yaml --ticks 9')).stdout).toMatch(/No deliverable: .*--set teamDeadline=N/)
})

test('an estimate also reckons with members who think until the deadline, or until their calls are spent', async () => {
  const { json } = folderWith({ ...files, 't.yaml': ENDLESS })
  const { calls, tasks, busyTeam } = await json('run shop.yaml --internal t.yaml --ticks 20 --estimate')
  expect(busyTeam).toMatchObject({ members: 2, calls: calls - tasks.decide.calls + 20 + 7, cost: null })
})

test('a served team works with no caller, and goes on when its run is served again', async () => {
  const { start } = folderWith(files)
  const printed = async (line: string) => (await start(`serve ${line} --port 0`).ended).stdout
  expect(await printed('shop.yaml --internal triage.yaml --ticks 1 --record a.run')).toMatch(/No deliverable/)
  expect(await printed('--resume a.run --ticks 100')).toMatch(
    /Synthesis by supervisor.*The kettle leaks.*Ended at tick/s,
  )
})

test.for([
  ['run city --internal triage.yaml', '', /--internal is for a world of services, and city has none/],
  ['run shop.yaml --agents triage.yaml', '', /this is a team, which --internal takes/],
  ['run shop.yaml --internal shop.yaml', '', /this is a world/],
  ['run shop.yaml --deliverable decision', '', /there is no team to make it/],
  ['run shop.yaml --internal bad.yaml', 'mission: Go\nagents:\n  - role: a', /no model is named.*--model/],
  [
    'run shop.yaml --internal bad.yaml',
    'mission: Go\nagents:\n  - role: a\n    budget: { calls: 1 }',
    /bad\.yaml: line 4: /,
  ],
  ['run shop.yaml --internal bad.yaml', 'mission: Go\nagents:\n  - role: a\n    count: 31', /line \d: .*at most 30/],
  [
    'run shop.yaml --agents bad.yaml',
    'agents:\n  - role: a\n    permissions:\n      read: [slak]',
    /line 4: .*"slack"/,
  ],
] as const)('%s is refused: %j', async ([line, file, message]) => {
  const { code, stderr } = await folderWith({ ...files, 'bad.yaml': file }).tickworld(line)
  expect(stderr).toMatch(message)
  expect(code).toBe(2)
})

test("Volnix's teams run as they are, with a model", async context => {
  const names = ['agents_support_team', 'agents_dynamic_support', 'agents_market_analysts']
  const texts = names.map(name => [`${name}.yaml`, readFileSync(corpusFile(context, `volnix/${name}.yaml`), 'utf8')])
  const { json } = folderWith({ ...files, ...Object.fromEntries(texts) })
  const mock = await mockModel()
  onTestFinished(mock.close)
  const types = []
  for (const name of names) {
    const { deliverable, ticks } = await json(`run shop.yaml --internal ${name} --ticks 8 --no-cache ${mock.flags}`)
    expect(deliverable).toMatchObject({ author: 'model', tick: ticks })
    types.push(deliverable.type)
  }
  expect(mock.calls.filter(({ prompt }) => prompt.includes(' left out)'))).toEqual([])
  expect(types).toEqual(['synthesis', 'synthesis', 'prediction'])
})
