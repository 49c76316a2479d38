import { explain } from '../gateway/gateway.ts'
import { bytesIn } from '../limits.ts'
import { errorBody, parse } from '../requests.ts'
import { type App, countAs, type Desk, WhichActor } from './desk.ts'
import { failure, responseOf } from './replies.ts'

/** JSON-RPC's code for an error that the server defines. */
const SERVER_ERROR = -32_000

/** The SDK checks no token and knows none of our limits. It is loaded by the first request that passes them. */
export function mountMcp(app: App, desk: Desk): void {
  const { gateway, report } = desk
  app.post('/mcp', async context => {
    try {
      const { session, query, body } = await desk.admit(context)
      const { actor } = parse(WhichActor, query, 'the query')
      const calls = Array.isArray(body) ? body.length : 1
      countAs(session, calls)
      const heldBytes = Math.ceil(bytesIn(body) / calls)
      const { answerMcp } = await import('../mcp/http.ts')
      return await answerMcp({ gateway, session, actor, heldBytes, report }, context.req.raw, body)
    } catch (thrown) {
      const error = explain(thrown, report)
      const { code, message } = errorBody(error).error
      return responseOf(
        failure(error, { jsonrpc: '2.0', id: null, error: { code: SERVER_ERROR, message, data: { code } } }),
      )
    }
  })
}
