import type { Server } from 'tickworld/node'
import { snake } from 'tickworld/worlds'
import { expect, onTestFinished, test } from 'vitest'
import { folderWith } from '../cli/support.ts'
import { served } from '../client/support.ts'
import { type MockOptions, mockModel } from '../minds/mock-model.ts'
import { eventually } from '../support/waiting.ts'
import { doing, NOTHING, officeWorld } from './support.ts'

const { start, tickworld } = folderWith({
  'priced.toml': '[models."openai-compatible:mock"]\nprice = { input = 1000, output = 1000 }\n',
})
const office = officeWorld({ roles: { clerk: { goal: 'Be quick.' } } }, { assignRole: () => 'clerk' })

async function join({ url, token }: Pick<Server, 'url' | 'token'>, flags: string, options: MockOptions = {}) {
  const model = await mockModel(options)
  onTestFinished(model.close)
  return { model, ...start(`join ${url} --token ${token} ${flags.replace('MODEL', `${model.flags} --no-cache`)}`) }
}

test.each(['lockstep', 'real-time', 'on-demand'] as const)(
  '%s, a seated model walks, pays, hears how it went, and leaves at its cap',
  async pace => {
    const { server } = await served(office, { pace, ticksPerSecond: 50 })
    const plan = doing(
      { action: 'go_to', input: { place: 'vault' } },
      { action: 'refund', input: { ticket: '1', amount: 5 } },
    )
    const reply = ({ prompt }: { prompt: string }) => ({
      ...(prompt.includes('was done') ? doing({ action: 'look_up' }) : plan),
      again: true,
    })
    const { model, ended } = await join(server, '--name ann --take-over MODEL --max-calls 2', { reply })
    const { code, stdout, stderr } = await ended
    expect(stdout).toMatch(
      /decided on go_to, then refund\n.*\* go_to: done.*\* refund ticket=1 amount=5: done.*page nine.*2 sent/s,
    )
    expect([code, stderr]).toEqual([1, 'error: the cap of 2 calls is reached\n'])
    expect(model.calls[0].prompt).toMatch(/^You are ann, in the role clerk.\nLook after your tickets.\nBe quick./)
    expect(model.calls[0].prompt).toContain('a broken kettle')
    expect(JSON.stringify(model.calls)).not.toContain('zanzibar')
  },
)

test('when its reply is bad, the behaviour answers for it, and the model is told', async () => {
  const { server, client } = await served(office, { pace: 'real-time', ticksPerSecond: 50 })
  const { model, says, child, ended } = await join(server, '--name ann --take-over MODEL --json --goal Smile.', {
    reply: () => NOTHING,
    fault: ({ prompt }) => (prompt.includes('hello') && !prompt.includes('By habit') ? 'prose' : undefined),
  })
  await says('"decision"')
  const jo = await (await client()).join({ name: 'jo' })
  await jo.act('send', { to: 'ann', text: 'hello' })
  await eventually(() => expect(model.calls.at(-1)?.prompt).toMatch(/Smile.*By habit, send/s))
  expect((await jo.observe()).messages).toMatchObject([{ text: 'Noted: hello' }])
  child.kill('SIGINT')
  const types = (await ended).stdout
    .trim()
    .split('\n')
    .map(line => JSON.parse(line).type)
  expect(types.slice(-2)).toEqual(['usage', 'left'])
})

test("it takes the world's cadence, and stops short of its cap on spending", async () => {
  const { server } = await served(snake, { pace: 'lockstep', params: { bots: 0 } })
  const { model, ended } = await join(server, 'MODEL --config priced.toml --max-spend 5 --json')
  const { code, stdout, stderr } = await ended
  const reports = stdout
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
  const ticks = reports.filter(({ type }) => type === 'decision').map(({ tick }) => tick)
  expect([code, stderr, model.calls.length > 1]).toEqual([1, expect.stringContaining('cap of 5 on spending'), true])
  expect([ticks, reports.at(-1).spend <= 5]).toEqual([model.calls.map((_, index) => index + 1), true])
})

test('flags that do not go together are refused before it joins, and /look leaves out the choices', async () => {
  const { server } = await served(snake, { pace: 'on-demand' })
  const { model, child, ended } = await join(server, '--name ann')
  const refusals = {
    [`--auto ${model.flags}`]: '--auto plays with no model',
    '--goal win': 'add --model',
    '--think-every 3': 'add --model',
  }
  for (const [flags, cause] of Object.entries(refusals))
    expect(await tickworld(`join ${server.url} --token ${server.token} ${flags}`)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  child.stdin.end('/look\n')
  const { stdout } = await ended
  expect([stdout.includes('allowed:'), stdout.includes('choices')]).toEqual([true, false])
})
