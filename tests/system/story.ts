// One seed's story: a world is served and recorded, then killed, served again, resumed and forked, by the built command.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { BIN, type folderWith } from '../cli/support.ts'
import { BAD_REPLIES, type MockCall, mockModel } from '../minds/mock-model.ts'
import { caller } from '../server/web.ts'
import type { Message } from '../server/wire.ts'
import { codeOf, type Deed, isCutOff, NAMES, play, unwrapped } from './agents.ts'
import { type Contents, contentsOf, expectDeedsOnce, expectNothingAskedAgain, expectSamePast } from './checks.ts'
import { dice } from './dice.ts'
import { drawSetting } from './worlds.ts'

const NOTHING = { tick: 0, inputs: [], calls: [] } as unknown as Contents

/** Seconds. A reply that a busy machine delays past this is asked for again, which does no harm. */
const TIMEOUT = 1

function fault({ chance, attempt }: MockCall) {
  if (attempt === 0 && chance('silence') < 0.01) return 'silence'
  if (attempt === 0 && chance('outage') < 0.02) return chance('which') < 0.5 ? '429' : '500'
  if (chance('refusal') < 0.08) return 'filtered'
  return chance('bad') < 0.25 ? BAD_REPLIES[Math.floor(chance('kind') * BAD_REPLIES.length)] : undefined
}

/** `log` gains each command, and `count` hears of what happened. `inDatabase` gives a new run in PostgreSQL. */
export async function tell(
  seed: string,
  folder: ReturnType<typeof folderWith>,
  log: string[],
  count: (what: string, times?: number) => void,
  inDatabase?: () => string,
) {
  const die = dice(seed)
  const { world, params = {}, thinks, live, file } = drawSetting(die)
  if (file) folder.write(world, file)
  const mock = await mockModel({ fault, latency: ({ chance }) => (chance('late') < 0.2 ? 60 : 0) })
  onTestFinished(mock.close)
  folder.write('tickworld.toml', `timeout = ${TIMEOUT}\ncache = ${die.aside.chance(0.4)}\n`)
  const model = thinks && die.chance(0.85) ? ` ${mock.flags}` : ''
  /** Each command has a number of its own, so a run that is recorded on some is taken up and replayed on others. */
  const threads = () => `--threads ${die.aside.pick([1, 1, 2, 3])}`
  const runs = new Map<string, Contents>()
  /** In real time a tick may pass with a reply still to come, which a fork would wait for. */
  let hasHurried = false

  /** The runs that are in the database, by name. A log has only their names, since a URL may hold a password. */
  const urls = new Map<string, string>()
  const located = (line: string) => line.replace(/\d+\.run/g, name => urls.get(name) ?? name)
  function newRun() {
    const name = `${runs.size}.run`
    if (die.aside.chance(0.3) && inDatabase) urls.set(name, inDatabase())
    if (urls.has(name)) log.push(`  ${name} is in PostgreSQL`)
    return name
  }

  async function finish(command: string) {
    const line = `${command} ${threads()}`
    log.push(line)
    const result = await folder.json(located(line))
    expect(result.code, result.stderr).toBe(0)
    return result
  }

  function start(command: string) {
    const line = `${command} ${threads()}`
    log.push(line)
    const child = spawn(process.execPath, [BIN, ...located(line).split(' ')], { cwd: folder.path })
    onTestFinished(() => void child.kill('SIGKILL'))
    const over = new AbortController()
    const stderr = child.stderr.toArray()
    const ended = once(child, 'close').then(async ([code, signal]) => {
      over.abort()
      const said = Buffer.concat(await stderr).toString()
      log.push(`  ended with ${signal ?? code}`)
      if (signal === 'SIGKILL') count('kills')
      else expect(child.killed ? [0, 143, null] : [0], said).toContain(code)
      expect(said).not.toMatch(/a request failed|^error|^\s+at /m)
    })
    // It is awaited later.
    ended.catch(() => {})
    return { child, ended, over: over.signal }
  }

  async function serve(what: string, deeds: Deed[]) {
    const pace = die.pick(['--pace on-demand', '--deadline 0.02', '--speed 100'])
    hasHurried ||= pace.startsWith('--speed')
    const limits = `--server-limit waitTicks=8 --server-limit lingerMs=${die.pick([0, 200, 60_000])}`
    const { child, ended, over } = start(`serve ${what} ${pace} ${limits} --port 0 --json${model}`)
    const [steps, players, signal] = [
      die.int(5, 25),
      die.int(1, NAMES.length),
      die.pick(['SIGKILL', 'SIGKILL', 'SIGTERM']),
    ]
    const [script, delay] = [die.text(), die.int(0, 10)]
    let left = die.int(steps, steps * (players + 1))
    let ending: Promise<unknown> | undefined
    const end = () => (ending ??= sleep(delay).then(() => child.kill(signal)))
    const stepped = () => void (--left <= 0 && end())

    const [first] = (await Promise.race([once(createInterface(child.stdout), 'line'), ended])) ?? []
    const { url, operatorToken } = JSON.parse(first)
    const operate = async (command: string, body: Message = {}) =>
      unwrapped((await caller({ url, token: operatorToken }).post(`operator/${command}`, body)).body)
    async function operator() {
      const { chance, int, share } = dice(script)
      for (let step = 0; step < steps; step++, stepped()) {
        if (live && chance(0.2)) await operate('input', { input: { type: 'param', name: live, value: share() } })
        else await operate('step', { ticks: int(1, 3) })
        await sleep(int(0, 10))
      }
    }
    async function agent(name: string) {
      const own = dice(script + name)
      const actors: Message[] = (await operate('inspect')).actors
      const role = actors.length > 0 && own.chance(0.5) ? own.pick(actors).role : undefined
      const { token } = await operate('invite', { role })
      const locals = actors.map(actor => actor.name)
      await play({ url, token }, own, steps, { name, locals, deeds, stepped, over })
    }
    const results = await Promise.allSettled([operator(), ...NAMES.slice(0, players).map(agent)])
    await end()
    await ended
    for (const result of results)
      if (result.status === 'rejected' && !isCutOff(result.reason) && !/abort/i.test(result.reason.message))
        throw new Error(`a caller met ${codeOf(result.reason)}: ${result.reason.message}`, { cause: result.reason })
  }

  /** With nobody connected, and perhaps killed once the model has been asked a few things. */
  async function resume(name: string, { tick }: Contents) {
    const line = `resume ${name} --ticks ${tick + die.int(1, 40)}${model}`
    const [isKilled, enough] = [die.chance(0.5), mock.calls.length + die.int(1, 6)]
    if (!isKilled || !model) return finish(line)
    const { child, ended, over } = start(line)
    child.stdout.resume()
    while (!over.aborted && mock.calls.length < enough) await sleep(2)
    child.kill('SIGKILL')
    return ended
  }

  /** Checks what `work` adds to a run. */
  async function chapter(name: string, before: Contents, work: (deeds: Deed[]) => Promise<unknown>) {
    const [deeds, asked]: [Deed[], number] = [[], mock.calls.length]
    await work(deeds)
    const after = await contentsOf(urls.get(name) ?? join(folder.path, name))
    log.push(`  ${name} is at tick ${after.tick}`)
    runs.set(name, after)
    if (before !== NOTHING) expectSamePast(before, after, before.tick)
    expectDeedsOnce(deeds, after, before.tick)
    count('replies carried over', expectNothingAskedAgain(before, after, mock.calls, asked))
    for (const { outcome, arrived, error } of deeds)
      count(`actions ${outcome?.status ?? (arrived ? "by a service's path" : error ? 'turned away' : 'in doubt')}`)
    return after
  }

  async function fork(parentName: string, parent: Contents, name: string) {
    const at = Math.floor(die.share() * Math.max(0, parent.tick - 1))
    const [kind, more, value] = [die.pick(['twin', 'kept', 'own']), die.int(1, 30), die.share()]
    const hasAnswers = parent.inputs.some(({ tick, input }) => tick > at && input.type === 'answer')
    const isTwin = kind === 'twin' && (!model || (hasAnswers && !hasHurried))
    const change = live && parent.tick > 0 ? ` --set ${live}=${value}` : ''
    const flags = isTwin
      ? `--keep-inputs --ticks ${parent.tick}`
      : `--ticks ${at + more}${kind === 'kept' ? ' --keep-inputs' : ''}${change}${model}`
    const shared = (rows: Message[]) => rows.filter(({ tick }) => tick <= at)
    const past = { ...parent, tick: at, inputs: shared(parent.inputs), calls: shared(parent.calls) }
    const child = await chapter(name, past, () => finish(`fork ${parentName} --at ${at} ${flags} --record ${name}`))
    if (!isTwin) return
    // One that changes nothing has its parent's future too, and needs no model.
    const usual = ({ tick }: Message) => tick % parent.every.hashes === 0
    // Where the parent was closed or forked it has a hash, whatever the interval.
    expectSamePast({ ...parent, hashes: parent.hashes.filter(usual), calls: [] }, child, parent.tick)
    count('twins')
  }

  const sets = Object.entries(params).map(([key, value]) => ` --set ${key}=${value}`)
  const every = `--hash-every ${die.pick([1, 1, 7])} --snapshot-every ${die.pick([5, 23, 500])}`
  const creation = `${world} --seed ${die.int(1, 1e6)}${sets.join('')} ${every}`
  const root = newRun()
  await chapter(root, NOTHING, deeds => serve(`${creation} --record ${root}`, deeds))
  for (let chapters = die.int(2, 4); chapters > 0; chapters--) {
    const [[name, run], kind] = [die.pick([...runs]), die.pick(['serve', 'serve', 'resume', 'fork', 'fork'])]
    count(`${kind}s of a stored run`)
    if (kind === 'fork') await fork(name, run, newRun())
    else if (kind === 'resume') await chapter(name, run, () => resume(name, run))
    else await chapter(name, run, deeds => serve(`--resume ${name} --ticks ${run.tick + 500}`, deeds))
  }

  const asked = mock.calls.length
  for (const [name, { tick }] of runs)
    expect(await finish(`replay ${name}`)).toMatchObject({ verified: true, ticks: tick })
  expect(mock.calls.length, 'calls to the model').toBe(asked)
  count('runs', runs.size)
  count('runs in PostgreSQL', urls.size)
  for (const { calls } of runs.values())
    count('replies from the cache', calls.filter(call => call.exchanges[0]?.cached).length)
  for (const call of mock.calls) count(`replies ${call.fault ?? 'good'}`)
}
