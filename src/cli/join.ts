import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { type Agent, type Client, ClientError, connect } from '../client/index.ts'
import type { Pairs } from '../node/load/world-options.ts'
import { warn } from '../node/terminal.ts'
import { InputError } from '../sim/errors.ts'
import { readValue } from './join/arguments.ts'
import { Live } from './join/live.ts'
import type { Candidate, SeatFlags } from './join/model-flags.ts'
import { Player } from './join/player.ts'
import { linesOf, type Report } from './join/reports.ts'
import { placeLines, windowLines } from './join/sight.ts'
import { note, print, printJson } from './output.ts'
import { withInterruption } from './running/interruption.ts'
import { modelUse } from './text/model-use.ts'

interface Flags extends SeatFlags {
  readonly token?: string
  readonly name?: string
  readonly takeOver?: boolean | number
  readonly profile?: Pairs
  readonly auto?: boolean
  readonly seed?: string
  readonly json?: boolean
}

/** One stay in a world. */
interface Visit {
  readonly client: Client
  readonly agent: Agent
  readonly flags: Flags
  readonly signal: AbortSignal
  report(report: Report): void
  quit(): void
}

/** Joining and leaving take a tick, which may be long in coming. */
const PATIENCE_MS = 1500
/** Any of these seats a model. A configuration file that merely lies in the folder does not. */
const MODEL_FLAGS = [
  'model',
  'baseUrl',
  'config',
  'env',
  'prompts',
  'maxCalls',
  'maxSpend',
  'goal',
  'thinkEvery',
] as const
const USERS_FAULTS = ['bad-request', 'unauthorized', 'forbidden', 'refused', 'too-large']

function printReport(report: Report, { json }: Flags): void {
  if (json) printJson(report)
  else if (report.type === 'error') note(`error: ${report.message}`)
  else print([...linesOf(report), ...(report.type === 'observation' ? windowLines(report.observation) : [])])
}

async function enter(client: Client, { name, takeOver, profile }: Flags): Promise<Agent> {
  const why = client.status.paused ? 'the world is paused' : 'it may be waiting for other players'
  const waiting = setTimeout(() => note(`Waiting for the next tick: ${why}.`), PATIENCE_MS)
  const traits = profile && Object.fromEntries(profile.map(([key, text]) => [key, readValue(text, {}, key)]))
  return client.join({ name, takeOver, profile: traits }).finally(() => clearTimeout(waiting))
}

async function playByBehaviour({ client, agent, flags, signal, report, quit }: Visit): Promise<void> {
  new Player(client, agent, report, quit)
  if (!agent.behaviour)
    warn(`the role ${agent.role} has no behaviour, so ${agent.name} only listens until that changes`)
  await agent.play({
    seed: flags.seed,
    signal,
    onState: entry => report({ type: 'state', ...entry }),
    onAction: ({ outcome, ...deed }) => report({ type: 'outcome', ...deed, ...outcome }),
  })
}

async function playByModel({ client, agent, flags, signal, report, quit }: Visit, model: Candidate): Promise<void> {
  new Player(client, agent, report, quit)
  await (await import('./join/seated-model.ts')).playByModel(agent, { ...model, seed: flags.seed, signal, report })
}

/** Each line waits for the one before it to end. */
async function playByLines({ client, agent, flags, signal, report, quit }: Visit): Promise<void> {
  const player = new Player(client, agent, report, quit)
  const observation = await player.glance()
  if (observation && flags.json) report({ type: 'observation', observation })
  else if (observation) print([...placeLines(observation), ...windowLines(observation)])
  // A pipe that its writer keeps open would keep the process alive.
  signal.addEventListener('abort', () => process.stdin.destroy())
  for await (const line of createInterface({ input: process.stdin, terminal: false, signal })) {
    if (signal.aborted) return
    if (!(await player.obey(line))) process.exitCode = 2
  }
  quit()
}

async function playAtTerminal({ client, agent, signal, quit }: Visit): Promise<void> {
  const live = new Live(client, agent, quit)
  await once(signal, 'abort')
  live.close()
}

function styleOf({ auto, json }: Flags, model?: Candidate): (visit: Visit) => Promise<void> {
  if (model) return visit => playByModel(visit, model)
  if (auto) return playByBehaviour
  const { stdin, stdout, env } = process
  return stdin.isTTY && stdout.isTTY && !json && env.TERM !== 'dumb' ? playAtTerminal : playByLines
}

async function visit(client: Client, flags: Flags, interrupted: AbortSignal, model?: Candidate): Promise<void> {
  const over = new AbortController()
  const stopped = once(over.signal, 'abort')
  const quit = (): void => over.abort('you have left')
  const report = (told: Report): void => printReport(told, flags)
  let failure: unknown
  interrupted.addEventListener('abort', quit)
  // Nobody reads any more.
  process.stdout.on('error', quit)
  client.on('ended', ({ reason }) => over.abort(reason))
  client.on('gone', ({ actor, reason }) => over.abort(`${actor} is gone: ${reason}`))
  client.on('closed', error => {
    if (error.code !== 'closed') failure = error
  })

  const agent = await Promise.race([enter(client, flags), once(interrupted, 'abort').then(() => undefined)])
  if (!agent) return
  const { name: actor, role, welcome, actions } = agent
  report({ type: 'joined', actor, role, welcome, actions, status: client.status })
  if (!over.signal.aborted) {
    const playing = styleOf(flags, model)({ client, agent, flags, signal: over.signal, report, quit })
    // Whatever goes wrong, it leaves, so that the world does not wait for it.
    await Promise.race([stopped, playing.then(() => stopped)]).catch(error => {
      failure ??= error
    })
  }
  await Promise.race([agent.leave().catch(() => {}), delay(PATIENCE_MS, undefined, { ref: false })])
  if (model) report({ type: 'usage', ...modelUse(model.asker) })
  if (failure) throw failure
  report({ type: 'left', reason: over.signal.reason })
}

/** `tickworld join`. */
export async function runJoin(url: string, flags: Flags): Promise<void> {
  const token = flags.token ?? process.env.TICKWORLD_TOKEN
  if (!token) throw new InputError('give the agent token that the server printed, with --token or TICKWORLD_TOKEN')
  const seatsModel = MODEL_FLAGS.some(flag => flags[flag] !== undefined)
  if (seatsModel && flags.auto) throw new InputError('--auto plays with no model; leave it out to seat one')
  if (flags.seed !== undefined && !flags.auto && !seatsModel) throw new InputError('--seed is for --auto and --model')
  const model = seatsModel ? await (await import('./join/model-flags.ts')).candidateFrom(flags) : undefined
  try {
    const client = await connect(url, { token })
    await withInterruption(({ signal, arm }) => {
      arm()
      return visit(client, flags, signal, model).finally(() => client.close())
    })
  } catch (error) {
    throw error instanceof ClientError && USERS_FAULTS.includes(error.code) ? new InputError(error.message) : error
  }
}
