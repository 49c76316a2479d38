// Tools in the shapes of the model vendors' SDKs. A call goes in as the model made it, and what comes back goes
// into the conversation as it is. An action's name already meets every vendor's rules.

import * as z from 'zod'
import { GatewayError, type Tool } from '../../client/protocol.ts'
import { bytesIn } from '../limits.ts'
import { callTool, type Told, toldOf } from '../models.ts'
import { parse, parseJson, partFor } from '../requests.ts'
import { type App, type Call, type Desk, WhichActor } from './desk.ts'
import { geminiSchema } from './gemini-schema.ts'
import { json, type Reply } from './replies.ts'

interface ToolCall {
  readonly name: string
  readonly input: unknown
  /** What goes back to the model. */
  reply(told: Told): object
}

interface Vendor {
  /** The query of its listing. */
  readonly query: z.ZodType<{ actor?: string; api?: string }>
  tools(tools: readonly Tool[], api?: string): object[]
  /** Keys that it does not know are ignored, since SDKs add them. */
  read(body: unknown): ToolCall
}

/** Python's SDKs write what is absent as null. */
const Id = z
  .string()
  .nullish()
  .transform(id => id ?? undefined)
const OpenAiCall = z.object({ name: z.string(), arguments: z.unknown().optional(), id: Id, call_id: Id })
const AnthropicCall = z.object({ name: z.string(), input: z.unknown().optional(), id: Id })
const GeminiCall = z.object({ name: z.string(), args: z.unknown().optional(), id: Id })

/** A key for the arguments that belongs to another vendor would otherwise be ignored, and the arguments with it. */
function readCall<Schema extends z.ZodObject>(schema: Schema, body: unknown): z.output<Schema> {
  const keys = ['arguments', 'input', 'args']
  const foreign = keys.find(key => key in Object(body) && !(key in schema.shape))
  if (foreign)
    throw new GatewayError(
      'bad-request',
      `the body has "${foreign}"; expected "${keys.find(key => key in schema.shape)}"`,
    )
  return parse(schema, body, 'the body')
}

const openai: Vendor = {
  query: WhichActor.extend({ api: z.enum(['chat', 'responses']).optional() }),
  tools: (tools, api) =>
    tools.map(({ name, description, input: parameters }) =>
      // Strict mode allows no optional argument, and the Responses API would turn it on by default.
      api === 'responses'
        ? { type: 'function', name, description, parameters, strict: false }
        : { type: 'function', function: { name, description, parameters } },
    ),
  read(body): ToolCall {
    const { function: inner, id: outer } = Object(body)
    const { name, arguments: input, id, call_id } = readCall(OpenAiCall, inner ? { id: outer, ...inner } : body)
    const reply = ({ body }: Told): object =>
      call_id === undefined
        ? { role: 'tool', tool_call_id: id, content: JSON.stringify(body) }
        : { type: 'function_call_output', call_id, output: JSON.stringify(body) }
    return { name, input, reply }
  },
}

const anthropic: Vendor = {
  query: WhichActor,
  tools: tools => tools.map(({ name, description, input }) => ({ name, description, input_schema: input })),
  read(body): ToolCall {
    const { name, input, id } = readCall(AnthropicCall, body)
    const reply = ({ body, failed }: Told): object => ({
      type: 'tool_result',
      tool_use_id: id,
      content: JSON.stringify(body),
      is_error: failed,
    })
    return { name, input, reply }
  },
}

function declaration({ name, description, input }: Tool): object {
  // Gemini refuses an object with no properties.
  if (Object.keys(Object(input.properties)).length === 0 && !input.additionalProperties) return { name, description }
  const parameters = geminiSchema(input)
  return parameters ? { name, description, parameters } : { name, description, parametersJsonSchema: input }
}

const gemini: Vendor = {
  query: WhichActor,
  tools: tools => (tools.length > 0 ? [{ functionDeclarations: tools.map(declaration) }] : []),
  read(body): ToolCall {
    const { functionCall, function_call } = Object(body)
    const { name, args: input, id } = readCall(GeminiCall, functionCall ?? function_call ?? body)
    const reply = ({ body, failed }: Told): object => ({
      functionResponse: { id, name, response: failed ? { error: body } : { output: body } },
    })
    return { name, input, reply }
  },
}

async function list(vendor: Vendor, { session, query }: Call): Promise<Reply> {
  const { actor, api } = parse(vendor.query, query, 'the query')
  return json(vendor.tools((await partFor(session, actor)).actions, api))
}

/** What the model got wrong is told to the model, with status 200. What its program got wrong is an HTTP error. */
async function call(vendor: Vendor, { gateway, session, query, body }: Call): Promise<Reply> {
  const { actor } = parse(WhichActor, query, 'the query')
  const { name, input: given, reply } = vendor.read(body)
  // Whatever is wrong with the agent is found first, so that all which remains is the model's.
  await partFor(session, actor)
  try {
    const input =
      typeof given === 'string' ? parseJson(given, gateway.limits.nesting, 'the text of the arguments') : (given ?? {})
    return json(reply(await callTool(session, { actor, action: name, input }, bytesIn(body))))
  } catch (error) {
    if (!(error instanceof GatewayError && (error.code === 'bad-request' || error.code === 'too-large'))) throw error
    return json(reply(toldOf(error)))
  }
}

export function mountVendors(app: App, desk: Desk): void {
  for (const [name, vendor] of Object.entries({ openai, anthropic, gemini })) {
    app.get(
      `/${name}/v1/tools`,
      desk.handler(request => list(vendor, request)),
    )
    app.post(
      `/${name}/v1/tools/call`,
      desk.handler(request => call(vendor, request)),
    )
  }
}
