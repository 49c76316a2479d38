// Runs the built command again and again in one process, which spares loading it each time. See commands.ts.

import { pathToFileURL } from 'node:url'

const [node, , bin, mark] = process.argv
const { console } = globalThis
const LASTING = ['exit', 'SIGINT', 'SIGTERM', 'message', 'uncaughtException', 'unhandledRejection']
const listeners = () => LASTING.map(event => process.listenerCount(event)).join()

// A world takes `process.send` to mean that it is in a batch's worker.
const send = process.send.bind(process)
process.send = undefined
// The command adds its own each time.
process.stdout.setMaxListeners(0)
let runs = 0

process.on('message', async ({ args, cwd }) => {
  const before = listeners()
  let returned = false
  process.chdir(cwd)
  process.argv = [node, bin, ...args]
  // A command is over when its own process would have ended, so one that leaves a timer or a socket still hangs.
  process.channel.unref()
  process.once('beforeExit', () => {
    // What only an exit can finish or undo is left to one.
    if (!returned) process.exitCode ??= 13
    if (!returned || listeners() !== before || process.stdin.readableFlowing !== null || process.stdin.destroyed) return
    process.channel.ref()
    for (const stream of [process.stdout, process.stderr]) stream.write(mark)
    send(process.exitCode ?? 0)
    process.exitCode = undefined
    globalThis.console = console
  })
  // The query makes the entry, and so the parser of flags, anew. What it imports is kept.
  await import(`${pathToFileURL(bin)}?${runs++}`)
  returned = true
})
