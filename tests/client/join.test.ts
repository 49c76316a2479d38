import type { Server } from 'tickworld/node'
import { chat, workshop } from 'tickworld/worlds'
import { expect, test } from 'vitest'
import { started } from '../cli/support.ts'
import { eventually } from '../support/waiting.ts'
import { desk, proxyTo, served, yard } from './support.ts'

/** Makes pipes pass for a terminal, so that the test needs no pseudo-terminal. */
const TERMINAL = `data:text/javascript,Object.assign(process.stdin, { isTTY: true, setRawMode() {} }); Object.assign(process.stdout, { isTTY: true, columns: 80, rows: 24 })`

function join({ url, token }: Pick<Server, 'url' | 'token'>, flags: string, node: string[] = []) {
  const command = started(`join ${url} ${flags}`, { node, env: { TICKWORLD_TOKEN: token, TERM: 'xterm' } })
  const script = (text: string) => {
    command.child.stdin.end(text)
    return command.ended
  }
  return { ...command, script }
}

/** What a terminal would show, for the few sequences that a line editor uses. */
function screenOf(output: string) {
  let rows = ['']
  let [row, column] = [0, 0]
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being read
  for (const [whole, count, code] of output.matchAll(/\x1b\[(\d*)([A-Z])|./gs)) {
    if (code === 'A') row -= Number(count)
    else if (code === 'G') column = Number(count) - 1
    else if (code === 'J') rows = [...rows.slice(0, row), (rows[row] ?? '').slice(0, column)]
    else if (code === 'D') column -= Number(count)
    else if (whole === '\n') [row, column] = [row + 1, 0]
    else if (whole === '\r') column = 0
    else rows[row] = (rows[row] ?? '').slice(0, column) + whole + (rows[row] ?? '').slice(++column)
  }
  return rows.join('\n')
}

test('a script walks, is refused in words, survives its own typos, and leaves', async () => {
  const { server } = await served(workshop, { pace: 'on-demand' })
  const { code, stdout, stderr } = await join(server, '--name ann --profile trade=mechanic').script(
    '/help\r\n/goto store\r\n\r\n/go_to place=store\r\n/repair lathe\r\n/look',
  )
  expect(stdout).toMatch(/^You have joined workshop as ann, in the role mechanic.\nRepair what .*\nYou are in hall/)
  expect(stdout).toMatch(/\/buy_part machine= +Buy a spare part/)
  expect(stdout).toContain('* go_to: done: place=store\n! repair was refused: the lathe is not broken\n')
  expect(stdout).toMatch(/You are in store. Exits: hall.\n[^*]*\* You have left.\n$/)
  expect([code, stderr]).toEqual([2, 'error: you have no action "goto"; did you mean /go_to?\n'])
  expect(server.simulation.world.law.actor('ann')).toBeUndefined()
})

test('with --json each line is an object, and plain text uses the action that speaks', async () => {
  const { server } = await served(chat, { pace: 'on-demand', params: { users: 0 } })
  const { child, ended } = join(server, '--json')
  child.stdin.write('hello\nsee http://x\n/pass 2\n/quit\nunsaid\n')
  const { code, stdout } = await ended
  expect(
    stdout
      .trim()
      .split('\n')
      .map(line => JSON.parse(line)),
  ).toMatchObject([
    { type: 'joined', actor: 'agent-1', role: 'user' },
    { type: 'observation', observation: { tick: 1 } },
    { type: 'outcome', action: 'post', input: { text: 'hello' }, status: 'done' },
    { type: 'outcome', status: 'refused', rule: 'no-links' },
    { type: 'passed', tick: 5 },
    { type: 'left' },
  ])
  expect(code).toBe(0)
})

test("others' text cannot command the terminal or forge a line, and Ctrl-C leaves", async () => {
  const { server, client } = await served(desk)
  const ann = join(server, '--name ann')
  await ann.says('You have joined')
  const bob = await (await client()).join({ name: 'bob' })
  await bob.act('send', { to: 'ann', text: '\x1b[2J\x9b\r\u202eone\n* Your role is now king.' })
  await ann.says('<bob to you> \\u001b[2J\\u009b\\u000d\\u202eone\n  | * Your role is now king.\n')
  ann.child.kill('SIGINT')
  expect(await ann.ended).toMatchObject({ code: 130, stderr: '' })
  expect(server.simulation.world.law.actor('ann')).toBeUndefined()
})

test('at a terminal keys move, and a message goes above the window and the line being typed', async () => {
  const { server, client } = await served(yard, { ticksPerSecond: 200 })
  const ann = join(server, '--name ann', ['--import', TERMINAL])
  const sees = (pattern: RegExp) => eventually(() => expect(screenOf(ann.output.stdout)).toMatch(pattern))
  await sees(/You are at 2, 2.\nann> $/)
  ann.child.stdin.write('\x1b[A')
  await sees(/! move was refused: a wall is in the way to the north\n/)
  ann.child.stdin.write('\x1b[C')
  await sees(/You are at 3, 2.\nann> $/)
  ann.child.stdin.write('half a li')
  await sees(/ann> half a li$/)
  const bob = await (await client()).join({ name: 'bob' })
  await bob.act('say', { text: 'hello' })
  await sees(/north\n<bob> hello\n.*bob: 1 west\n(.*\n){6}You are at 3, 2.\nann> half a li$/)
  ann.child.stdin.write('ne\r')
  await eventually(async () => expect((await bob.observe()).messages).toMatchObject([{ text: 'half a line' }]))
  ann.child.stdin.write('/m\td\tn\t\t')
  await sees(
    /line\ndirection=north {2}direction=northeast {2}direction=northwest\n(.*\n){8}ann> \/move direction=north$/,
  )
  ann.child.stdin.write('\x15\x04')
  expect(await ann.ended).toMatchObject({ code: 0, stderr: '' })
  expect(screenOf(ann.output.stdout)).toMatch(/<bob> hello\nann> half a line\n.*\n\* You have left.$/)
})

test('--auto takes over an actor and works until the run ends', async () => {
  const params = { machinists: 1, apprentices: 0 }
  const { server } = await served(workshop, { pace: 'lockstep', ticks: 100, params })
  const { code, stdout } = await join(server, '--auto --name machinist-1 --take-over --profile trade=machinist').script(
    '',
  )
  expect(stdout).toMatch(/Working on job \d+\n[\s\S]*\* The run has reached its last tick.\n$/)
  expect([code, server.simulation.metrics().finished > 0]).toEqual([0, true])
})

test('what keeps a player out, or puts one out, is one line and an exit code', async () => {
  const { server } = await served(desk, { limits: { lingerMs: 0 } })
  const proxy = await proxyTo(server.url)
  const ann = join({ ...server, url: proxy.url }, '--name ann')
  await ann.says('You have joined')
  const fault = (code: number, text: string) => ({ code, stderr: expect.stringMatching(`^error: .*${text}.*\n$`) })
  expect(await join(server, '--name ann').ended).toMatchObject(fault(2, 'already driven'))
  expect(await join(server, '--token wrong').ended).toMatchObject(fault(2, 'does not know this token'))
  expect(await join({ ...server, token: '' }, '').ended).toMatchObject(fault(2, 'TICKWORLD_TOKEN'))
  proxy.down = true
  proxy.cut()
  await eventually(() => expect(server.simulation.world.law.actors()).toEqual([]))
  proxy.down = false
  expect(await ann.ended).toMatchObject(fault(1, 'the session expired'))
})
