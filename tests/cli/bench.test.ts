import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folderWith, sharedWorld, worldWith } from './support.ts'

const { concurrent } = test
const QUICK = '--ticks 10 --repeats 2'

/** Each agent asks the path kernel for `searches` paths a tick, which changes nothing but the cost. */
function searching(searches: number) {
  return worldWith(
    `params: z.object({ agents: z.int().default(4), goal: z.array(z.int()).default([30, 20]) }),
    space: grid({ width: 32, height: 32 }),
    setup(world, { agents }) { for (let i = 0; i < agents; i++) world.spawn(Cell({ x: i, y: 0 })) },
    systems: ({ goal: [x, y] }) => [system('plan', world => {
      for (const id of world.query(Cell)) for (let i = 0; i < ${searches}; i++) {
        pathfinder(world).find(world.get(id, Cell), { x, y })
        world.countWork('searches', 1)
      }
      world.countWork('ticks', 1)
    })]`,
    "import { pathfinder } from 'tickworld/systems'",
  )
}

const SEARCHING = sharedWorld(searching(1))

concurrent('--vary times every combination, and counts only the timed ticks', async () => {
  const { results } = await folderWith().json(
    `bench ${SEARCHING} ${QUICK} --skip 5 --vary agents=2,8 --vary goal=[1,2],[3,4]`,
  )
  expect(results.map(({ entities, params }) => `${entities} to ${params.goal}`)).toEqual([
    '2 to 1,2',
    '2 to 3,4',
    '8 to 1,2',
    '8 to 3,4',
  ])
  for (const result of results) {
    expect(result).toMatchObject({ ticksRun: 10, work: { ticks: 10 }, systems: { plan: expect.any(Number) } })
    expect(result.agentTicksPerSecond / result.ticksPerSecond).toBeCloseTo(result.entities)
    expect(result.p99Ms).toBeGreaterThanOrEqual(result.medianMs)
    expect(result.memoryBytes).toBeGreaterThan(0)
  }
})

concurrent('a planted slowdown fails the gate on work, and leaves the baseline alone', async () => {
  const { path, write, json, tickworld } = folderWith({ 'a.ts': searching(2) })
  await tickworld(`bench a.ts ${QUICK} --save base.json`)
  const gate = `bench a.ts ${QUICK} --baseline base.json --gate work`
  expect(await json(`${gate} --max-regression 0`)).toMatchObject({ code: 0, ok: true })

  write('a.ts', searching(3))
  const { code, stdout } = await tickworld(`${gate} --save next.json`)
  expect(code).toBe(1)
  expect(stdout).toMatch(/the same final state.*\+50\.0% +REGRESSED.*Failed/s)
  expect(existsSync(join(path, 'next.json'))).toBe(false)
  expect(await json(`${gate} --max-regression 50`)).toMatchObject({ code: 0, ok: true })
})

concurrent(
  'the gate on time fails against a baseline that nothing could match, unless only work is gated',
  async () => {
    const { path, write, json, tickworld } = folderWith()
    await tickworld(`bench ${SEARCHING} ${QUICK} --save base.json`)
    const [saved] = JSON.parse(readFileSync(join(path, 'base.json'), 'utf8')).results
    const codeAgainst = async (bestMsPerTick: number, flags = '') => {
      write('base.json', JSON.stringify({ results: [{ ...saved, bestMsPerTick }] }))
      return (await json(`bench ${SEARCHING} ${QUICK} --baseline base.json${flags}`)).code
    }
    expect([await codeAgainst(1e-30), await codeAgainst(1e-30, ' --gate work'), await codeAgainst(1e30)]).toEqual([
      1, 0, 0,
    ])
  },
)

concurrent('--against runs two versions in turns, and gates only when asked', async () => {
  const logging = (name: string, work: number) =>
    worldWith(`setup() { console.error('${name}') }, systems: [system('s', w => w.countWork('steps', ${work}))]`)
  const { json } = folderWith({ 'new.ts': logging('N', 2), 'old.ts': logging('O', 1) })
  const { code, stderr, results } = await json(`bench new.ts --against old.ts ${QUICK}`)
  expect([code, stderr.replaceAll('\n', '')]).toEqual([0, 'NONONO'])
  expect(results).toMatchObject([{ work: { steps: 20 }, against: { work: { steps: 10 } }, sameHash: true }])
  expect((await json(`bench new.ts --against old.ts ${QUICK} --gate work`)).code).toBe(1)
})

const SAVED = {
  world: 'mine',
  seed: 1,
  params: {},
  assets: {},
  ticks: 100,
  skip: 0,
  bestMsPerTick: 1,
  work: {},
  hash: '',
}

const refusing = folderWith({
  'a.ts': worldWith(''),
  'base.json': JSON.stringify({ results: [SAVED] }),
  'other.json': '{}',
})

concurrent.each([
  ['--max-regression 5', /needs --baseline or --against/],
  ['--baseline base.json --ticks 7', /base\.json: saved with ticks 100, but this run has 7/],
  ['--baseline other.json', /other\.json: key "results"/],
  ['--baseline base.json --gate work', /could never fail/],
])('bench with %s is refused', async (flags, message) => {
  expect(await refusing.tickworld(`bench a.ts ${flags}`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  })
})

concurrent("the manual's gate passes the world that init writes, and fails it once it looks around more", async () => {
  const { path, write, tickworld } = folderWith()
  await tickworld('init meadow')
  await tickworld(`bench meadow ${QUICK} --save baseline.json`)
  const gate = `bench meadow ${QUICK} --baseline baseline.json --max-regression 5 --gate work`
  expect((await tickworld(gate)).code).toBe(0)
  const source = readFileSync(join(path, 'meadow/world.ts'), 'utf8')
  write('meadow/world.ts', source.replace('food[cell] = 0', '$&; world.grid.near(id, 8)'))
  expect(await tickworld(gate)).toMatchObject({ code: 1, stdout: expect.stringMatching(/cells scanned.*REGRESSED/) })
})

test('too many combinations are refused before any is made', async () => {
  const { code, stderr } = await folderWith().tickworld('bench city --vary a=1..900 --vary b=1..900 --vary c=1..900')
  expect([code, stderr]).toEqual([2, expect.stringContaining('729,000,000 combinations')])
})
