import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { onTestFinished } from 'vitest'
import type { Result } from './probes/probe.ts'

/** Calls a served world's tools as a model would. It gives a call's result, or the outcome of one that is held, and throws what a refusal says. */
export async function toolsAt({ url, token }: { url: string; token: string }) {
  const client = new Client({ name: 'test', version: '1' })
  onTestFinished(() => client.close())
  const requestInit = { headers: { Authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }))
  return async (name: string, input: object = {}): Promise<Result> => {
    const { content, isError }: Result = await client.callTool({ name, arguments: { ...input } })
    if (isError) throw new Error(content[0].text)
    const outcome = JSON.parse(content[0].text)
    return outcome.status === 'held' ? outcome : outcome.result
  }
}
