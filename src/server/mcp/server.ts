// One caller's MCP server. The SDK's own tool registry would judge names and arguments, which is the law's job.

import {
  type CallToolResult,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import type { Tool } from '../../client/protocol.ts'
import { manifest } from '../../installation.ts'
import { explain, type Gateway } from '../gateway/gateway.ts'
import type { Session } from '../gateway/session.ts'
import { bytesIn, checkNesting } from '../limits.ts'
import { callTool, instructionsFor, type Told, toldOf } from '../models.ts'
import { partFor } from '../requests.ts'

export interface Caller {
  readonly gateway: Gateway
  readonly session: Session
  /** Which of the session's agents, if it has several. */
  readonly actor?: string
  /** Over HTTP, each call's share of the body, which is held until it is answered. */
  readonly heldBytes?: number
  report(error: unknown): void
}

interface Options {
  /** The client will ask for the instructions, which need a role, and so a join. */
  readonly greets: boolean
  /** The transport can tell the client that its tools have changed. */
  readonly listChanged: boolean
}

function mcpTool({ name, description, access, input }: Tool): McpTool {
  return {
    name,
    description,
    inputSchema: input as McpTool['inputSchema'],
    annotations: { readOnlyHint: access !== 'write', openWorldHint: false },
  }
}

function resultOf({ body, failed }: Told): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(body) }], structuredContent: { ...body }, isError: failed }
}

/** Tells a client that asked for progress that a long call is alive, until the returned function is called. */
function showProgress({ mcpReq }: ServerContext, { gateway }: Caller): () => void {
  const progressToken = mcpReq._meta?.progressToken
  if (progressToken === undefined) return () => {}
  let progress = 0
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: `tick ${gateway.status.tick}` }
    // It fails only if the client has gone.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => clearInterval(timer))
  }, gateway.limits.heartbeatMs)
  return () => clearInterval(timer)
}

async function instructionsOf(caller: Caller): Promise<string> {
  try {
    const part = await partFor(caller.session, caller.actor)
    return instructionsFor(caller.gateway.status, part)
  } catch (error) {
    return `You could not join: ${explain(error, caller.report).message}`
  }
}

export async function mcpServer(caller: Caller, { greets, listChanged }: Options): Promise<Server> {
  const { gateway, session, actor, report } = caller
  const server = new Server(
    { name: manifest.name, title: gateway.status.world, version: manifest.version },
    { capabilities: { tools: { listChanged } }, instructions: greets ? await instructionsOf(caller) : undefined },
  )
  server.setRequestHandler('tools/list', async () => {
    try {
      return { tools: (await partFor(session, actor)).actions.map(mcpTool) }
    } catch (error) {
      const { code, message } = explain(error, report)
      throw new ProtocolError(ProtocolErrorCode.InvalidRequest, message, { code })
    }
  })
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const stopShowing = showProgress(context, caller)
    try {
      checkNesting(params.arguments, gateway.limits.nesting)
      const call = { actor, action: params.name, input: params.arguments }
      return resultOf(await callTool(session, call, caller.heldBytes ?? bytesIn(params)))
    } catch (error) {
      return resultOf(toldOf(explain(error, report)))
    } finally {
      stopShowing()
    }
  })
  return server
}
