import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { BIN, folderWith, sharedWorld, worldWith } from '../cli/support.ts'
import { newPostgresRun } from './support.ts'

const BANK = readFileSync(join(import.meta.dirname, 'bank.ts'), 'utf8')
const INPUTS = [
  { tick: 2, type: 'join', name: 'ann' },
  { tick: 3, type: 'deposit', coins: 500, memo: '\u001b[2J' },
  { tick: 12, type: 'act', actor: 'ann', action: 'withdraw', input: { coins: 30 } },
  { tick: 14, type: 'act', actor: 'ann', action: 'withdraw', input: { coins: 200 } },
]
const jsonLines = (rows: object[]) => rows.map(row => `${JSON.stringify(row)}\n`).join('')

test('a recording keeps --stop, which ends it when it is resumed, or forked with no other, and so does a trial', async () => {
  const { json } = folderWith()
  const world = 'wolf-sheep --set size=10 --stop clock.tick>=7'
  const stopped = { ticks: 7, ending: 'stopped', hash: (await json(`run ${world}`)).hash }
  await json(`run ${world} --ticks 3 --record a.run`)
  expect(await json('resume a.run --ticks 20')).toMatchObject({ ...stopped, from: 3 })
  expect(await json('resume a.run')).toMatchObject({ ...stopped, from: 7 })
  expect(await json('fork a.run --at 2 --record b.run')).toMatchObject(stopped)
  expect(await json('show b.run')).toMatchObject({ stop: 'clock.tick>=7', until: 20 })
  expect(await json('fork a.run --at 7 --no-stop --record c.run')).toMatchObject({ ticks: 20, ending: 'finished' })
  expect(await json('fork a.run --at 7 --stop clock.tick>=9 --record d.run')).toMatchObject({ ticks: 9 })
  await json(`batch ${world} --workers 1 --record trials --out r.csv`)
  expect(await json('resume trials/trial-0.run')).toMatchObject(stopped)
})

describe('a recorded run', () => {
  const { path, write, tickworld, json } = folderWith({ 'bank.ts': BANK, 'in.jsonl': jsonLines(INPUTS) })
  let first: Awaited<ReturnType<typeof json>>
  beforeAll(async () => {
    first = await json('run bank.ts --inputs in.jsonl --record runs/a.run --hash-every 5 --snapshot-every 10')
  }, 60_000)

  test('is the run that it would have been unrecorded, and replays', async () => {
    expect(first).toMatchObject({
      code: 0,
      run: 'runs/a.run',
      metrics: { vault: 470 },
      inputs: { applied: 3, refused: 1 },
    })
    expect(first.stderr).toContain('refused 1 input; the first was act at tick 14')
    expect(await json('replay runs/a.run')).toMatchObject({ code: 0, ticks: 40, hash: first.hash, verified: true })
    write('again.jsonl', (await tickworld('inspect runs/a.run inputs --jsonl')).stdout)
    expect((await json('run bank.ts --inputs again.jsonl')).hash).toBe(first.hash)
    expect(Object.keys((await json('inspect runs/a.run inputs')).inputs[0])).toEqual(['tick', 'input'])
    expect(Object.keys((await json('inspect runs/a.run metrics')).metrics[0])).toEqual(['tick', 'metrics'])
  })

  test('is forked with a changed policy, parameter or input, and compared with the fork', async () => {
    const fork = (flags: string) => json(`fork runs/a.run --at 11 --record runs/b.run --overwrite ${flags}`)
    expect((await fork('--keep-inputs --ungoverned')).metrics.vault).toBe(270)
    const added = '--policy all.effect=block --policy all.on=withdraw'
    expect((await fork(`--keep-inputs ${added}`)).metrics.vault).toBe(500)
    const changed = await fork('--set prize=0 --input {"type":"deposit","coins":7} --ticks 20')
    expect(changed).toMatchObject({ ticks: 20, from: 11, params: { prize: 0 }, metrics: { vault: 507 } })
    expect(changed.stderr).toContain('after tick 11 were left out')

    await fork('--keep-inputs --policy large.enabled=false')
    const { stdout } = await tickworld('diff runs/a.run runs/b.run')
    expect(stdout).toMatch(/^The runs diverge at tick 12\n {2}input 12:0/)
    expect(stdout).toMatch(/vault +470 +270 +-200/)
    expect(await json('diff runs/a.run runs/a.run')).toMatchObject({ code: 0, same: true, divergence: null })
    expect((await json('list runs runs')).runs).toMatchObject([
      { run: 'runs/a.run', world: 'bank', ticks: 40, ending: 'finished' },
      { run: 'runs/b.run', parent: { run: 'runs/a.run', tick: 11 } },
    ])
  })

  test('warns of each name in a filter that none of its events has, and shows the rest', async () => {
    const { code, stdout, stderr } = await tickworld(
      'inspect runs/a.run --type action,inptu --actor ann --action withdraw,withdarw',
    )
    expect({ code, events: stdout.match(/^\S+/gm) }).toEqual({ code: 0, events: ['12:1', '14:1'] })
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringMatching(/unknown type "inptu".*did you mean "input"/),
      expect.stringMatching(/unknown action "withdarw".*did you mean "withdraw"/),
    ])
    expect((await tickworld('inspect runs/a.run --actor anm')).stderr).toContain('did you mean "ann"')
  })

  test('shows its ledger, causes, effects and state', async () => {
    const { stdout } = await tickworld('inspect runs/a.run --status refused --actor ann')
    expect(stdout).toMatch(/^14:1 +action +<- 14:0 +ann withdraw \{"coins":200\} refused by policy large.*\n$/)
    const why = (await tickworld('inspect runs/a.run --why 6:0')).stdout
    expect(why.match(/^\S+/gm)).toEqual(['6:0', '3:1', '3:0'])
    expect(why).not.toContain('\u001b')
    expect((await json('inspect runs/a.run --effects 12:0')).events.map(({ type }) => type)).toEqual([
      'input',
      'action',
    ])
    const exported = (await tickworld('inspect runs/a.run --type lucky --from 5 --limit 2 --jsonl')).stdout
    expect(
      exported
        .trim()
        .split('\n')
        .map(line => JSON.parse(line)),
    ).toMatchObject([{ id: { tick: 5 }, data: { entity: expect.any(Array) } }, { id: { tick: 6 } }])
    const between = await json('inspect runs/a.run --at 13 --components Name')
    expect(between).toMatchObject({
      resources: { Vault: { coins: 470 } },
      entities: [{ components: { Name: 'first' } }],
    })
    expect(between.stderr).toContain('the world is run from that at tick 10')
  })

  test.each([
    ['run bank.ts --record runs/a.run', 'runs/a.run already holds a run of bank'],
    ['run bank.ts --record in.jsonl --overwrite', 'in.jsonl is not a Tickworld run'],
    ['run bank.ts --inputs in.jsonl --out in.jsonl', '--out would overwrite in.jsonl'],
    ['run bank.ts --snapshot-every 5', 'but there is no --record'],
    ['run schelling --inputs in.jsonl --record c.run', 'in.jsonl: line 1: unknown input type "join"'],
    ['replay c.run', 'there is no run at c.run'],
    ['fork runs/a.run --at 5 --record c.run --set savers=3', 'savers is read only at set-up'],
    ['fork runs/a.run --at 5 --record c.run --policy larg.effect=log', 'did you mean "large"'],
    ['fork runs/a.run --at 5 --record ./runs/a.run --overwrite', 'holds the run that is being forked'],
    ['inspect runs/a.run --why 6:0 --type action', '--type does not go with --why'],
    ['inspect runs/a.run --status done,refuse', 'did you mean "refused"'],
    ['inspect runs/a.run --status expired', 'see --type ended'],
    ['inspect runs/a.run metrics --from 9 --to 3', '--from 9 is after --to 3'],
  ])('%s is refused', async (line, message) => {
    const { code, stdout, stderr } = await tickworld(line)
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
    expect(existsSync(join(path, 'c.run'))).toBe(false)
  })
})

test('a run needs its assets no more, is read without its world, and says when the world has changed', async () => {
  const { path, write, tickworld, json } = folderWith({
    'rate.ts': 'export const rate = 1',
    'world.ts': worldWith(
      `assets: { map: mapAsset(), start: jsonAsset(z.int()) }, space: (_, { map }) => grid(map),
       setup: (world, { }, { start }) => void world.spawn(Age({ ticks: start })),
       systems: [system('age', world => void (world.columns(Age).ticks[1] += rate))]`,
      "import { rate } from './rate.ts'; const Age = component('Age', { ticks: 'i32' })",
    ),
    'map.txt': '#..\n...\n',
    'start.json': '7',
  })
  const { hash } = await json('run . --map map.txt --data start=start.json --ticks 5 --record a.run')
  for (const file of ['map.txt', 'start.json']) rmSync(join(path, file))
  renameSync(join(path, 'world.ts'), join(path, 'moved.ts'))
  expect(await json('show a.run')).toMatchObject({ code: 0, ticks: 5, hash, assets: { map: 'map', start: 'json' } })
  expect((await json('inspect a.run --at 5')).entities).toMatchObject([{ components: { Age: { ticks: 12 } } }])
  expect((await tickworld('replay a.run')).stderr).toMatch(/its world is no longer at .*world.ts; name it with --world/)
  expect(await json('replay a.run --world moved.ts')).toMatchObject({ verified: true, hash, stderr: '' })

  renameSync(join(path, 'moved.ts'), join(path, 'world.ts'))
  write('rate.ts', 'export const rate = 2')
  const { code, stdout } = await tickworld('replay a.run')
  expect(code).toBe(1)
  expect(stdout).toMatch(/differs at tick 5, in component Age.*\nLikely cause: the code of mine has changed/)
  expect(await tickworld('resume a.run --ticks 6')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has changed'),
  })
  expect(await json('resume a.run --ticks 6 --world .')).toMatchObject({ code: 0, ticks: 6 })
})

test('a served world with no law offers only watching, and its recording resumes only to a given tick', async () => {
  const { start, tickworld, json } = folderWith({ 'world.ts': worldWith('') })
  const { child, says, ended } = start('serve . --port 0 --paused --record a.run')
  await says('can only be watched')
  child.kill('SIGKILL')
  expect((await ended).stdout).not.toMatch(/Agent token|MCP|tickworld join/)
  expect(await tickworld('resume a.run')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has no last tick'),
  })
  expect(await json('resume a.run --ticks 3')).toMatchObject({ code: 0, ticks: 3 })
})

const DRAWING = sharedWorld(
  worldWith(
    "systems: [system('draw', world => { world.random.next(); if (world.tick === 3) console.error('going') })]",
  ),
)

test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s stops a recording at a tick, and says how to resume it', async (signal, exit) => {
  const { start, tickworld, json } = folderWith()
  const { child, says, ended } = start(`run ${DRAWING} --ticks 1e12 --record a.run`)
  await says('going', 'stderr')
  expect((await tickworld('resume a.run')).stderr).toContain('a.run is being recorded already')
  child.kill(signal)
  const { code, stderr } = await ended
  expect(code).toBe(exit)
  const { ticks, ending } = await json('show a.run')
  expect(ending).toBe('aborted')
  expect(stderr).toContain(`Stopped after tick ${ticks.toLocaleString('en-US')}. To go on: tickworld resume a.run\n`)
  expect((await json(`resume a.run --ticks ${ticks + 9}`)).hash).toBe(
    (await json(`run ${DRAWING} --ticks ${ticks + 9}`)).hash,
  )
})

test.skipIf(process.platform === 'win32')('a file that can grow no more ends the run, which then resumes', async () => {
  const { path, json } = folderWith()
  const line = 'run wolf-sheep --ticks 60 --record a.run --snapshot-every 5'
  const limited = ['-c', 'ulimit -f 1200 && exec "$@"', 'sh', process.execPath, BIN, ...line.split(' ')]
  const { status, stderr } = spawnSync('sh', limited, { cwd: path, encoding: 'utf8' })
  expect(stderr).toMatch(
    /^error: cannot write a.run: the disk is full.*; the run is whole up to tick \d+. To go on: tickworld resume a.run\n/,
  )
  expect(status).toBe(1)
  expect((await json('resume a.run')).hash).toBe((await json('run wolf-sheep --ticks 60')).hash)
})

test('a password is in nothing that is printed, nor in a fork', async context => {
  const url = new URL(newPostgresRun(context))
  url.password ||= 'unused-password'
  const { path, tickworld } = folderWith()
  const lines = [`run schelling --set agents=50 --record ${url}`, `fork ${url} --at 3 --record b.run`, `show ${url}`]
  for (const line of [...lines, `diff ${url} b.run`, `list runs ${url}`, `run schelling --record ${url}`]) {
    const { stdout, stderr } = await tickworld(line)
    if (!line.startsWith('fork')) expect(stdout + stderr).toContain(url.hash)
    expect(stdout + stderr).not.toContain(`:${url.password}@`)
  }
  expect(readFileSync(join(path, 'b.run'), 'latin1')).toContain(url.hash)
  expect(readFileSync(join(path, 'b.run'), 'latin1')).not.toContain(`:${url.password}@`)
})
