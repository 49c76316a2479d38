import { type Readable, Writable } from 'node:stream'
import { scorecardOf } from '../../systems/services/scorecard/card.ts'
import { GatewayError } from '../client/protocol.ts'
import { plural } from '../formats/words.ts'
import { warn } from '../node/terminal.ts'
import { copyRun } from '../runs/copy.ts'
import { memoryStore } from '../runs/memory-store.ts'
import type { Gateway } from '../server/gateway/gateway.ts'
import type { Session } from '../server/gateway/session.ts'
import { type HostOptions, host } from '../server/host.ts'
import { afterProbes } from '../server/mcp/probes.ts'
import type { Caller } from '../server/mcp/server.ts'
import { type Pipes, serveOverStdio } from '../server/mcp/stdio.ts'
import type { WorldDefinition } from '../sim/definition.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import { type HostFlags, withHostOptions } from './flags/host.ts'
import { fail, note } from './output.ts'
import { withInterruption } from './running/interruption.ts'
import { endingLine, failServed, storeOf } from './serve/ending.ts'
import { scorecardLines } from './text/scorecard.ts'

interface Flags extends HostFlags {
  readonly name?: string
  readonly role?: string
  readonly master?: boolean
}

/** The only way to standard output from now on. Whatever else is written there, as by a world, goes to standard error. */
function reserveStdout(): Writable {
  const { stdout, stderr } = process
  const write = stdout.write.bind(stdout)
  stdout.write = stderr.write.bind(stderr)
  return new Writable({ write: (chunk, _encoding, done) => write(chunk, done) })
}

/** Joins before any client speaks, so that a bad name or role is an error of the command. */
async function seat(gateway: Gateway, { name: asked, role, master }: Flags): Promise<Session> {
  if (!gateway.hasLaw) throw new InputError(`${gateway.status.world} has no law, and so no tools`)
  const waiting = gateway.stage.absentees?.names ?? []
  if (asked === undefined && waiting.length > 1)
    throw new InputError(
      `this run had ${plural(waiting.length, 'agent')}, such as ${waiting[0]}; say who you are with --name`,
    )
  const name = asked ?? waiting.at(0)
  const session = gateway.sessionOf(gateway.credentials.check(gateway.invite({ name, role, master })))
  try {
    await session.enter()
  } catch (error) {
    throw error instanceof GatewayError ? new InputError(`cannot join: ${error.message}`) : error
  }
  return session
}

/** Runs a world, with the client's agent in it, for as long as `use` takes. */
async function withCaller<Result>(
  world: WorldDefinition,
  options: HostOptions,
  flags: Flags,
  use: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  // On demand, the world waits for the model, however long it thinks.
  const gateway = await host(world, { ...options, pace: options.pace ?? 'on-demand' })
  try {
    return await use({ gateway, session: await seat(gateway, flags), report: error => warn(messageOf(error)) })
  } finally {
    await gateway.close()
  }
}

/** Until the client's input ends, the world fails or the command is interrupted. */
async function play(world: WorldDefinition, options: HostOptions, flags: Flags, pipes: Pipes): Promise<void> {
  const failed = new AbortController()
  const onEnd = (error?: unknown): void => {
    if (error === undefined) return
    failServed(error, 'mcp', options, flags)
    failed.abort()
  }
  const simulation = await withInterruption(({ signal, arm }) =>
    withCaller(world, { ...options, onEnd }, flags, async caller => {
      const { actor, role } = caller.session.describe()
      arm()
      note(`Serving ${world.name} over MCP on standard input and output, to ${actor} as ${role}`)
      await serveOverStdio(caller, pipes, AbortSignal.any([signal, failed.signal]))
      return caller.gateway.stage.simulation
    }),
  )
  if (failed.signal.aborted) return
  for (const line of scorecardLines(scorecardOf(simulation.world))) note(line)
  note(endingLine(simulation, options))
}

/** The same run, with nothing of it kept. */
async function unrecorded({ record: _record, asker: _asker, resume, ...options }: HostOptions): Promise<HostOptions> {
  if (!resume) return options
  const copy = memoryStore()
  await copyRun(resume, copy)
  // The copy of a run that was killed would otherwise end where that broke off.
  return { ...options, resume: copy, ticks: options.ticks ?? Number.MAX_SAFE_INTEGER }
}

/**
 * Joins and answers probes in a run that is not recorded, so that neither a bad role nor a copy of the command that is
 * only probed can take the recording's place. Gives what is left of the input, if there is any.
 */
async function rehearse(
  world: WorldDefinition,
  options: HostOptions,
  flags: Flags,
  { input, output }: Pipes,
): Promise<Readable | undefined> {
  const onEnd = (error?: unknown): void => (error === undefined ? undefined : fail(error))
  return withCaller(world, { ...(await unrecorded(options)), onEnd }, flags, caller => {
    note('Waiting for an MCP client')
    return afterProbes(input, probe => serveOverStdio(caller, { input: probe, output }))
  })
}

/** `tickworld mcp`. */
export async function runMcp(name: string | undefined, flags: Flags): Promise<void> {
  const pipes = { input: process.stdin, output: reserveStdout() }
  try {
    await withHostOptions(name, flags, async (world, options) => {
      const input = storeOf(options) ? await rehearse(world, options, flags, pipes) : pipes.input
      if (input) await play(world, options, flags, { ...pipes, input })
    })
  } finally {
    process.stdin.destroy()
  }
}
