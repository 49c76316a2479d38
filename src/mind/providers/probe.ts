// One small call to each model, to learn before a run whether it answers and keeps to a schema.

import * as z from 'zod'
import { quote } from '../../formats/problems.ts'
import { messageOf } from '../../sim/errors.ts'
import { timed } from '../line.ts'
import { type ModelSettings, ROUTE_DEFAULTS, type Route } from '../model.ts'
import { readReply } from '../reply.ts'
import { describeReply, replySchemaOf } from '../reply-schema.ts'
import { routesOf } from '../routes.ts'
import { replyWithoutSecrets } from './secrets.ts'

export interface Probed {
  readonly model: string
  readonly ok: boolean
  readonly message: string
}

const WORDS = ['quince', 'medlar']
const Choice = z.object({ word: z.enum(WORDS) })

async function probed(
  model: string,
  timeoutMs: number,
  send: (signal: AbortSignal) => Promise<string>,
): Promise<Probed> {
  try {
    return { model, ok: true, message: await timed({ send, timeoutMs }, new AbortController().signal) }
  } catch (error) {
    return { model, ok: false, message: messageOf(error) }
  }
}

function probeRoute({ model, temperature, timeoutMs, maxOutputTokens }: Route): Promise<Probed> {
  const schema = replySchemaOf(Choice)
  const messages = [{ role: 'user', text: `Choose a word.\n\n${describeReply(schema, '', Infinity)}` }] as const
  return probed(model.name, timeoutMs, async signal => {
    const reply = await model.complete({ task: 'probe', messages, schema, temperature, maxOutputTokens, signal })
    const { text, inputTokens, outputTokens = 0 } = reply
    const reading = readReply(text, Choice)
    if (!('problem' in reading)) return `keeps to a schema${inputTokens === undefined ? ', but reports no tokens' : ''}`
    if (outputTokens >= maxOutputTokens)
      throw new Error(
        `it used all ${maxOutputTokens} of max_output_tokens, perhaps on reasoning; allow more, or lower its effort`,
      )
    throw new Error(`it answered ${quote(replyWithoutSecrets(text))}, but ${reading.problem}`)
  })
}

function probeEmbedder({
  model,
  timeoutMs = ROUTE_DEFAULTS.timeoutMs,
}: NonNullable<ModelSettings['embedding']>): Promise<Probed> {
  return probed(model.name, timeoutMs, async signal => {
    const { vectors } = await model.embed(WORDS, signal)
    return `embeds in ${vectors[0].length} dimensions`
  })
}

/** One at a time, since a local server may have room for only one model. */
export async function probeModels(settings: ModelSettings): Promise<Probed[]> {
  const routes = routesOf(settings)
  const results: Probed[] = []
  for (const [index, route] of routes.entries())
    if (routes.findIndex(({ model }) => model === route.model) === index) results.push(await probeRoute(route))
  return settings.embedding ? [...results, await probeEmbedder(settings.embedding)] : results
}
