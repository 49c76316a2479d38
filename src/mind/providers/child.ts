import { spawn } from 'node:child_process'
import { ModelError } from '../model.ts'

export interface Outcome {
  /** The exit code, or the signal that ended it. */
  readonly status: number | string
  readonly stdout: string
  readonly stderr: string
}

const MAX_OUTPUT_BYTES = 4 * 2 ** 20
/** Of standard error, whose end says why. */
const KEPT_CHARACTERS = 16_000
const HAS_GROUPS = process.platform !== 'win32'

/** Runs a program, with no shell. If the signal is aborted, the program ends, and so do those that it started. */
export function runProgram(
  words: readonly string[],
  cwd: string,
  input: string,
  signal: AbortSignal,
): Promise<Outcome> {
  const [program, ...args] = words
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, detached: HAS_GROUPS, windowsHide: true })
    const chunks: Buffer[] = []
    let [bytes, stderr] = [0, '']

    function stop(reason: unknown): void {
      try {
        if (child.pid) process.kill(HAS_GROUPS ? -child.pid : child.pid, 'SIGKILL')
      } catch {
        // It has just ended by itself.
      }
      reject(reason)
    }
    const onAbort = (): void => stop(signal.reason)
    signal.addEventListener('abort', onAbort)

    child.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes <= MAX_OUTPUT_BYTES) chunks.push(chunk)
      else stop(new ModelError('refused', `${program} wrote over ${MAX_OUTPUT_BYTES / 2 ** 20} MiB`))
    })
    child.stderr.setEncoding('utf8').on('data', text => {
      stderr = (stderr + text).slice(-KEPT_CHARACTERS)
    })
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const reason = { ENOENT: 'it is not installed, or not on the PATH', EACCES: 'it is not executable' }[code ?? '']
      reject(new ModelError(reason ? 'fatal' : 'transient', `cannot run ${program}: ${reason ?? message}`))
    })
    child.on('close', (code, killer) => {
      signal.removeEventListener('abort', onAbort)
      resolve({ status: code ?? killer ?? 'nothing', stdout: Buffer.concat(chunks).toString(), stderr })
    })
    // One that ends without reading says why by its exit code.
    child.stdin.on('error', () => {}).end(input)
  })
}
