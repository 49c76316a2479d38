import { constants } from 'node:os'

const SIGNALS = ['SIGINT', 'SIGTERM'] as const

interface Interruption {
  readonly signal: AbortSignal
  /** A handler cannot run while a system loops for ever, so until this is called a signal kills as usual. */
  arm(): void
}

/** Turns Ctrl-C, or a request to terminate, into an abort, and into the exit code that shells expect after one. */
export async function withInterruption<Result>(work: (interruption: Interruption) => Promise<Result>): Promise<Result> {
  const controller = new AbortController()
  const interrupt = (name: (typeof SIGNALS)[number]): void => {
    process.exitCode = 128 + constants.signals[name]
    controller.abort()
  }
  let armed = false
  const arm = (): void => {
    if (!armed) for (const name of SIGNALS) process.on(name, interrupt)
    armed = true
  }
  try {
    return await work({ signal: controller.signal, arm })
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt)
  }
}
