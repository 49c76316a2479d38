// Starting the command takes several times longer than most tests' use of it, so a process is kept for the next one.

import { type ChildProcess, execFile, fork } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'

interface Outcome {
  code: unknown
  stdout: string
  stderr: string
}

const STREAMS = ['stdout', 'stderr'] as const
/** Ends a command's output. */
const MARK = randomUUID()
/** Commands take turns, but one may be waiting for the next, which then gets another process. */
const PATIENCE_MS = 3000

let idle: { child: ChildProcess; key: string } | undefined
let turn: Promise<unknown> = Promise.resolve()

export function inNewProcess(bin: string, args: string[], cwd: string, env = process.env): Promise<Outcome> {
  return new Promise(resolve => {
    execFile(process.execPath, [bin, ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    )
  })
}

function resident(bin: string, env: NodeJS.ProcessEnv) {
  const [kept, key] = [idle, JSON.stringify([bin, env])]
  idle = undefined
  if (kept?.key === key && kept.child.connected) return kept
  kept?.child.kill()
  const child = fork(join(import.meta.dirname, 'resident.js'), [bin, MARK], { env, execArgv: [], silent: true })
  for (const name of STREAMS) child[name].setEncoding('utf8')
  return { child, key }
}

function outcomeOf(child: ChildProcess): Promise<Outcome> {
  return new Promise<Outcome>((resolve, reject) => {
    const outcome = { code: undefined, stdout: '', stderr: '' }
    const take = (news: Partial<Outcome>) => {
      const { code, stdout, stderr } = Object.assign(outcome, news)
      if (code !== undefined && stdout.endsWith(MARK) && stderr.endsWith(MARK))
        resolve({ code, stdout: stdout.slice(0, -MARK.length), stderr: stderr.slice(0, -MARK.length) })
    }
    for (const name of STREAMS) child[name].on('data', text => take({ [name]: outcome[name] + text }))
    child.on('message', code => take({ code }))
    child.on('close', (code, signal) => resolve({ ...outcome, code: code ?? signal }))
    child.on('error', reject)
  }).finally(() => {
    for (const name of STREAMS) child[name].removeAllListeners('data')
    for (const event of ['message', 'close', 'error']) child.removeAllListeners(event)
  })
}

/** As `inNewProcess`, but for what modules keep. TICKWORLD_FRESH=1 makes it the same. */
export function inKeptProcess(bin: string, args: string[], cwd: string, env = { ...process.env }): Promise<Outcome> {
  if (process.env.TICKWORLD_FRESH) return inNewProcess(bin, args, cwd, env)
  const started = turn
  const ended = started.then(async () => {
    const { child, key } = resident(bin, env)
    child.send({ args, cwd })
    const outcome = await outcomeOf(child)
    idle?.child.kill()
    idle = { child, key }
    return outcome
  })
  turn = started.then(() => Promise.race([ended.catch(() => {}), setTimeout(PATIENCE_MS, null, { ref: false })]))
  return ended
}
