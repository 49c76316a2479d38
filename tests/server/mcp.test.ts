import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { describe, expect, onTestFinished, test } from 'vitest'
import { BIN, folderWith } from '../cli/support.ts'
import { eventually } from '../support/waiting.ts'
import { burgle, caller, house, nested } from './web.ts'
import { joined, type Message } from './wire.ts'
import { served } from './yard.ts'

const ERAS = ['legacy', 'modern'] as const
type Era = (typeof ERAS)[number]

async function connected(transport: Transport, era: Era) {
  const mode = era === 'modern' ? { pin: '2026-07-28' } : era
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } })
  onTestFinished(() => client.close())
  await client.connect(transport)
  const call = (name: string, input: object = {}) =>
    client.callTool({ name, arguments: { ...input } }) as Promise<Message>
  return {
    client,
    call,
    /** What a model reads. */
    use: async (name: string, input?: object): Promise<Message> =>
      JSON.parse((await call(name, input)).content[0].text),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
  }
}

function overHttp({ url, token }: { url: string; token: string }, era: Era, path = '/mcp') {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } }
  return connected(new StreamableHTTPClientTransport(new URL(url + path), { requestInit }), era)
}

const initialize = (protocolVersion: string) => ({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } },
})

describe.each(ERAS)('a %s client over HTTP', era => {
  test.each(['/mcp', '/mcp/'])(
    'completes a task at %s with the printed token, finding its way by observe',
    async path => {
      const server = await served({}, house)
      const { use } = await overHttp(server, era, path)
      expect(await burgle(use)).toMatchObject({ status: 'done', result: { gold: 12 } })
      expect(server.simulation.metrics().open).toBe(1)
    },
  )

  test("is the actor of its credential, with that role's welcome and tools", async () => {
    const server = await served({}, house)
    const burglar = await overHttp(server, era)
    const owner = await overHttp({ url: server.url, token: server.invite({ name: 'olga', master: true }) }, era)
    expect(burglar.client.getInstructions()).toMatch(/^Open the safe\.\n\nYou are agent-1, with the role burglar/)
    expect(owner.client.getInstructions()).toMatch(/^Mind the silver\.\n\nYou are olga/)
    expect(await burglar.tools()).toEqual(['observe', 'go_to', 'wait', 'open_safe', 'pay', 'plant', 'stumble'])
    expect(await owner.tools()).toEqual(expect.arrayContaining(['evict', 'approve']))

    const { hold } = await burglar.use('pay', { amount: 500 })
    await owner.use('reject', { hold })
    const again = await overHttp(server, era)
    expect((await again.use('observe')).result).toMatchObject({
      status: { name: 'agent-1' },
      endings: [{ status: 'rejected' }],
    })
  })

  test.each([
    ['evict', {}],
    ['pay', { amount: 13 }],
    ['pay', { amount: 'five' }],
    ['play', {}],
  ])("is refused %s %j as an error, with the WebSocket's outcome", async (name, input) => {
    const outcome = await (await joined(await served({}, house), 'agent-1')).act(name, input)
    const { call } = await overHttp(await served({}, house), era)
    const { isError, structuredContent, content } = await call(name, input)
    expect([isError, structuredContent, JSON.parse(content[0].text)]).toEqual([true, outcome, outcome])
  })

  test('hears of progress while a lasting action runs, and then of its ending', async () => {
    const server = await served({ limits: { heartbeatMs: 5 } }, house)
    const { client } = await overHttp(server, era)
    await server.operate({ command: 'pause' })
    const onprogress = () => void server.operate({ command: 'resume' })
    const result = await client.callTool({ name: 'go_to', arguments: { place: 'study' } }, { onprogress })
    expect(result).toMatchObject({ isError: false, structuredContent: { ending: { result: { place: 'study' } } } })
  })

  test("cannot connect with a wrong token, and is told why the operator's has no tools", async () => {
    const { url, operatorToken, simulation } = await served()
    await expect(overHttp({ url, token: 'not-the-token-at-all' }, era)).rejects.toThrow(/401|not known/)
    const { client, tools, call } = await overHttp({ url, token: operatorToken }, era)
    expect(client.getInstructions()).toMatch(/could not join.*operator drives no agent/)
    await expect(tools()).rejects.toThrow(/operator drives no agent/)
    expect(await call('add')).toMatchObject({ isError: true, structuredContent: { error: { code: 'forbidden' } } })
    expect(simulation.tick).toBe(0)
  })
})

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('revision %s is served', async revision => {
  const { text } = await caller(await served()).send('/mcp', { body: initialize(revision) })
  const { result } = JSON.parse(/^data: (.*)$/m.exec(text)?.[1] ?? '')
  expect(result.protocolVersion).toBe(revision)
  expect(result.instructions).toMatch(/^Hello, guest\..*@ you.*# wall/s)
})

test('a ping joins nobody, and there is no stream to open', async () => {
  const server = await served()
  const { send } = caller(server)
  expect((await send('/mcp', { body: { jsonrpc: '2.0', id: 1, method: 'ping' } })).text).toContain('"result":{}')
  expect((await send('/mcp')).status).toBe(405)
  expect(server.simulation.tick).toBe(0)
})

describe('tickworld mcp', () => {
  const folder = folderWith({
    'noisy.ts': `
      import { action, defineWorld, law, system } from 'tickworld'
      console.log('loading')
      const rise = action('rise', { description: 'Rise.', handler: (world, { actor }) => void world.law.setRole(actor, 'chief') })
      const doom = action('doom', { description: 'Doom.', handler: world => void world.law.admit({ name: 'doom' }) })
      export default defineWorld({
        name: 'noisy',
        law: law({ actions: [rise, doom], roles: { hand: { write: ['rise'] }, chief: { write: 'all' } }, assignRole: () => 'hand' }),
        systems: [system('shout', world => {
          process.stdout.write('a tick\\n')
          if (world.law.actor('doom')) throw new Error('the sky fell')
        })],
      })`,
  })
  const overStdio = (line: string, era: Era) =>
    connected(
      new StdioClientTransport({
        command: process.execPath,
        args: [BIN, 'mcp', ...line.split(' ')],
        cwd: folder.path,
        stderr: 'ignore',
      }),
      era,
    )
  const toolCall = (id: number, name: string, input: unknown = {}) =>
    JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: input } })
  function launch(line: string) {
    const { child, output, ended } = folder.start(`mcp ${line}`)
    const messages = () =>
      output.stdout
        .split('\n')
        .slice(0, -1)
        .map((text): Message => JSON.parse(text))
    const send = (...lines: string[]) => child.stdin.write(lines.map(text => `${text}\n`).join(''))
    return { child, messages, send, ended }
  }
  const HELLO = JSON.stringify(initialize('2025-11-25'))

  test.each(ERAS)('a %s client finishes a job, comes back as itself, and the recording replays', async era => {
    const crew = '--set machinists=0 --set apprentices=0 --set orderRate=1 --set breakdownRate=0'
    const { client, use } = await overStdio(`workshop ${crew} --name ann --role machinist --record ${era}.run`, era)
    expect(client.getInstructions()).toMatch(/^Claim a job.*You are ann.*Time passes only while somebody acts/s)
    const [job] = (await use('observe')).result.backlog
    await use('claim', { job: job.id })
    await use('go_to', { place: job.machine })
    expect((await use('work')).ending).toMatchObject({ status: 'done', result: { job: job.id } })
    const { tick, status } = (await use('observe')).result
    expect(status.stats.jobs).toBe(1)
    await client.close()
    expect(await folder.json(`show ${era}.run`)).toMatchObject({ ticks: tick, ending: 'finished' })

    const again = await overStdio(`--resume ${era}.run`, era)
    expect(again.client.getInstructions()).toContain('You are ann')
    expect((await again.use('observe')).result).toMatchObject({ tick, status: { stats: { jobs: 1 } } })
    await again.use('wait', { ticks: 1 })
    await again.client.close()
    const replayed = await folder.json(`replay ${era}.run`)
    expect([replayed.verified, replayed.ticks > tick]).toEqual([true, true])
  })

  test('a probe and the calls after it can share one recorded process', async () => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    }
    const modern = (id: number, method: string, params = {}) =>
      JSON.stringify({ jsonrpc: '2.0', id, method, params: { ...params, _meta } })
    const { child, send, messages, ended } = launch('noisy.ts --record probed.run')
    send(modern(1, 'server/discover'))
    await eventually(() => expect(messages()[0].result.instructions).toContain('agent-1'))
    expect(existsSync(join(folder.path, 'probed.run'))).toBe(false)
    send(modern(2, 'tools/call', { name: 'rise' }))
    child.stdin.end()
    expect(await ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/tick 2 .* recorded in/) })
    expect(messages()[1].result.structuredContent.status).toBe('done')
  })

  test('a world of services ends with its scorecard, on standard error', async () => {
    const { child, send, messages, ended } = launch('support')
    send(HELLO, toolCall(1, 'zendesk_list_tickets'))
    child.stdin.end()
    expect(await ended).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Score 0 of 100.*cases settled.*Ended/s),
    })
    expect(messages()).toHaveLength(2)
  })

  test('only protocol reaches standard output, and requests that are piped in are answered before the end', async () => {
    const { child, send, messages, ended } = launch('noisy.ts')
    send(HELLO, 'not JSON', toolCall(1, 'rise'), toolCall(2, 'rise', JSON.parse(nested(40))))
    child.stdin.end()
    expect(await ended).toMatchObject({ code: 0, stderr: expect.stringMatching(/loading\na tick\n.*Ended at tick 2/s) })
    const told = (id: number) => messages().find(message => message.id === id)?.result.structuredContent
    expect([told(1).status, told(2).error.code]).toEqual(['done', 'too-large'])
  })

  test('a new role announces new tools, and a world that fails ends the command', async () => {
    const { send, messages, ended } = launch('noisy.ts')
    send(HELLO, toolCall(1, 'rise'))
    await eventually(() => expect(messages().map(({ method }) => method)).toContain('notifications/tools/list_changed'))
    send(toolCall(2, 'doom'))
    const { code, stdout, stderr } = await ended
    expect([code, stderr.includes('the sky fell'), stdout.includes('the sky fell')]).toEqual([1, true, false])
  })

  test('a message past the limit ends the command, with the reason', async () => {
    const { send, ended } = launch('noisy.ts --server-limit messageBytes=1000')
    send(HELLO, toolCall(1, 'rise', { text: 'x'.repeat(300_000) }))
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/error: .*1000 bytes/) })
  })

  test.each([
    ['workshop --role boss --record never.run', /unknown role "boss"/],
    ['schelling', /schelling has no law/],
  ])('%s is bad usage, and leaves nothing behind', async (line, message) => {
    const { ended } = launch(line)
    expect(await ended).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) })
    expect(existsSync(join(folder.path, 'never.run'))).toBe(false)
  })
})
