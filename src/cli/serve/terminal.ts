import { createInterface } from 'node:readline'
import type { Inspection } from '../../client/client.ts'
import type { Interviewed } from '../../client/protocol.ts'
import { warn } from '../../node/terminal.ts'
import type { Server } from '../../serve/serve.ts'
import { messageOf } from '../../sim/errors.ts'
import { print, printJson } from '../output.ts'
import { answerText } from '../text/answers.ts'
import { scorecardLines } from '../text/scorecard.ts'
import { paceText } from './announcement.ts'
import { commandFrom, TYPED_COMMANDS } from './operator-line.ts'

function printScore({ scorecard }: Inspection): void {
  print(scorecard ? scorecardLines(scorecard) : ['This world has no services, and so no scorecard'])
}

async function obey(server: Server, line: string): Promise<void> {
  const command = commandFrom(line)
  const result = (await server.operate(command)) as { token?: string }
  if (command.command === 'interview') print([answerText(result as Interviewed)])
  else if (line.trim() === 'score') printScore(result as Inspection)
  else if (command.command === 'inspect' || command.command === 'input') printJson(result)
  else print([result.token ?? `tick ${server.status.tick}, ${paceText(server.status)}`])
}

/** Lets whoever is at the terminal be the operator. */
export async function obeyTerminal(server: Server, signal: AbortSignal): Promise<void> {
  print(['', `Type: ${TYPED_COMMANDS}. Ctrl-C ends.`])
  for await (const line of createInterface({ input: process.stdin, terminal: false, signal })) {
    if (line.trim() === '') continue
    obey(server, line).catch(error => warn(messageOf(error)))
  }
}
