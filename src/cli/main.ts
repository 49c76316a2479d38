#!/usr/bin/env node
// Declares the commands. Each is imported only when it runs, so that `--help` starts fast.

import { CommanderError } from 'commander'
import { declareCommands } from './declare/commands.ts'

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})
// The line of the user's world can lie under many frames of ours and zod's.
Error.stackTraceLimit = 50

try {
  await declareCommands().parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else (await import('./output.ts')).fail(error)
}
