// Has a model write something that a program can check, and sends it back until it passes.

import type * as z from 'zod'
import { InputError } from '../sim/errors.ts'
import type { Asked, Asker } from './ask.ts'
import { Halt } from './halt.ts'
import { fitPrompt, roomIn } from './prompt.ts'
import { routeOf } from './routes.ts'
import { clipped } from './tokens.ts'

const USUAL_TRIES = 5
/** Tokens of a complaint. One about an unknown name may list hundreds of others. */
const LONGEST_PROBLEM = 600
const UNBOUNDED = { contextTokens: Infinity, maxOutputTokens: 0 }

interface Commission<Reply, Result> {
  /** Chooses the model, as a thought's name does. */
  readonly task: string
  readonly prompt: string
  readonly reply: z.ZodType<Reply>
  /** The message of an `InputError` goes back to the model, with its draft. */
  accept(reply: Reply): Result | Promise<Result>
  readonly tries?: number
  onProblem?(problem: string, tries: number): void
}

type Drafted<Reply, Result> = { readonly tries: number } & (
  | { readonly ok: true; readonly reply: Reply; readonly result: Result }
  /** `reply` is the last draft, if there was one. Once `halted`, the model can be asked no more. */
  | { readonly ok: false; readonly reply?: Reply; readonly problem: string; readonly halted: boolean }
)

/** A thought's prompt may be cut to fit. Half of a manual, or of a draft, would only mislead. */
function askWhole<Reply>(
  asker: Asker,
  { task, reply }: Commission<Reply, unknown>,
  text: string,
): Promise<Asked<Reply>> {
  const thought = { name: task, prompt: '{{text}}', placeholders: { text: 'The prompt' }, reply: () => reply }
  const grounds = { view: { text }, memories: [] }
  const route = routeOf(asker.settings, task)
  const { tokens } = fitPrompt(thought, thought.prompt, grounds, UNBOUNDED)
  if (route && tokens > roomIn(route))
    throw new Halt(
      `the prompt takes about ${tokens} tokens, but a context of ${route.contextTokens} leaves ${Math.max(0, roomIn(route))} ` +
        `beside a reply of ${route.maxOutputTokens}; raise context_tokens under [tasks.${task}] in tickworld.toml`,
    )
  return asker.ask(thought, grounds)
}

/** Its number keeps the cache from answering two tries alike. */
function repairNote(tries: number, reply: unknown, problem: string): string {
  const shown = reply === undefined ? '' : `Your last draft was:\n${JSON.stringify(reply)}\n`
  return `This is try ${tries}. ${shown}It was refused: ${clipped(problem, LONGEST_PROBLEM)}\nMend that, and reply with the whole again.`
}

export async function draft<Reply, Result>(
  asker: Asker,
  commission: Commission<Reply, Result>,
): Promise<Drafted<Reply, Result>> {
  const { prompt, accept, tries: most = USUAL_TRIES, onProblem } = commission
  let reply: Reply | undefined
  /** What is wrong with `reply`, or why there is none. */
  let problem = ''
  for (let tries = 1; tries <= most; tries++) {
    const text = tries === 1 ? prompt : `${prompt}\n\n${repairNote(tries, reply, problem)}`
    let asked: Asked<Reply>
    try {
      asked = await askWhole(asker, commission, text)
    } catch (error) {
      if (!(error instanceof Halt)) throw error
      return { ok: false, tries, reply, problem: error.message, halted: true }
    }
    if (asked.reply === undefined) {
      if (reply === undefined) problem = String(asked.failure)
      onProblem?.(String(asked.failure), tries)
      continue
    }
    reply = asked.reply
    try {
      return { ok: true, tries, reply, result: await accept(reply) }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problem = error.message
      onProblem?.(problem, tries)
    }
  }
  return { ok: false, tries: most, reply, problem, halted: false }
}
