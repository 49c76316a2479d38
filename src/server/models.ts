// A world as a language model meets it, through MCP or a vendor's tool calls.

import { Acting, type Answer, type GatewayError, type Part, type Status } from '../client/protocol.ts'
import type { Session } from './gateway/session.ts'
import { type ErrorBody, errorBody, parse, seated } from './requests.ts'

/** What a model is told of a call. */
export interface Told {
  readonly body: Answer | ErrorBody
  /** It was refused, or it ended badly. */
  readonly failed: boolean
}

const OUTCOMES =
  'Each tool answers with a status. "done" has the result. "refused" has the reason, and nothing happened. ' +
  'A tool that takes time answers "started", with an "ending" that tells how it came out. ' +
  '"held" awaits somebody\'s approval, and its ending will be in a later observation.'
const WINDOW =
  'Cells are x, y from the top left, so north is up and lowers y. In "window", "rows" draws what is around you: ' +
  '@ you, * someone or something, . open, # wall, = glass, ~ smoke, ? hidden. "things" gives offsets from you.'

/** A system prompt: who the model is, its role's welcome, and how to read what it is told. */
export function instructionsFor({ world, description, pace, grid }: Status, part: Part): string {
  const observes = part.actions.some(({ name }) => name === 'observe')
  const paragraphs = [
    part.welcome,
    `You are ${part.actor}, with the role ${part.role}, in the world "${world}".${description ? ` ${description}` : ''}`,
    observes && 'Call observe first, and whenever you need to know where you are, what is near or what was said.',
    observes && grid && WINDOW,
    OUTCOMES,
    pace === 'on-demand' ? 'Time passes only while somebody acts.' : 'The world may move on while you think.',
  ]
  return paragraphs.filter(Boolean).join('\n\n')
}

/** A model cannot be interrupted with news, so an action that takes time answers when it ends. */
export async function callTool(
  session: Session,
  call: { readonly actor?: string; readonly action: string; readonly input: unknown },
  heldBytes?: number,
): Promise<Told> {
  const acting = parse(Acting, { ...call, wait: true }, 'the call')
  const body = await (await seated(session, acting.actor)).act(acting, heldBytes)
  return { body, failed: body.status === 'refused' || (body.ending?.status ?? 'done') !== 'done' }
}

export function toldOf(error: GatewayError): Told {
  return { body: errorBody(error), failed: true }
}
