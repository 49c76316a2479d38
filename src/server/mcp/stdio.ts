import { PassThrough, type Readable, type Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { isJSONRPCRequest, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { type Caller, mcpServer } from './server.ts'

/** How long calls that are under way may take, once the input has ended. */
const FAREWELL_MS = 2000
/** The SDK's limit counts what one read brings beyond the end of a message. */
const READ_BYTES = 65_536

/** The SDK drops what is unanswered when its input ends. This answers first, so that requests can be piped in. */
class Pipe extends StdioServerTransport {
  /** Resolves when it has closed, for whatever reason. */
  readonly closed: Promise<void>
  readonly #source: Readable
  readonly #unanswered = new Set<RequestId | undefined>()
  #farewell: NodeJS.Timeout | undefined
  #isOpen = true
  #onClosed = (): void => {}

  constructor(source: Readable, output: Writable, messageBytes: number) {
    super(source.pipe(new PassThrough(), { end: false }), output, { maxBufferSize: messageBytes + READ_BYTES })
    this.#source = source
    this.closed = new Promise(resolve => {
      this.#onClosed = resolve
    })
  }

  override async start(): Promise<void> {
    const { onmessage } = this
    this.onmessage = (message): void => {
      if (isJSONRPCRequest(message)) this.#unanswered.add(message.id)
      onmessage?.(message)
    }
    await super.start()
    const leave = (): void => {
      if (!this.#isOpen) return
      this.#farewell = setTimeout(() => this.close(), FAREWELL_MS)
      setImmediate(() => this.#closeIfDone())
    }
    finished(this.#source, { writable: false }).then(leave, leave)
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message)
    if (!('method' in message)) this.#unanswered.delete(message.id)
    this.#closeIfDone()
  }

  override async close(): Promise<void> {
    clearTimeout(this.#farewell)
    this.#isOpen = false
    this.#source.destroy()
    await super.close()
    this.#onClosed()
  }

  #closeIfDone(): void {
    if (this.#farewell && this.#unanswered.size === 0) void this.close()
  }
}

export interface Pipes {
  readonly input: Readable
  readonly output: Writable
}

/** Serves one client until its input ends, or `signal` aborts. */
export async function serveOverStdio(caller: Caller, { input, output }: Pipes, signal?: AbortSignal): Promise<void> {
  const { gateway, session, report } = caller
  const transport = new Pipe(input, output, gateway.limits.messageBytes)
  const connection = serveStdio(
    async () => {
      const server = await mcpServer(caller, { greets: true, listChanged: true })
      session.listener = ({ type }): void => {
        if (type === 'part') server.sendToolListChanged().catch(report)
      }
      return server
    },
    { transport, onerror: report },
  )
  if (signal?.aborted) await connection.close()
  signal?.addEventListener('abort', () => connection.close())
  await transport.closed
  session.listener = undefined
  // The SDK gives up by itself only on a message that is too long, or on a client that no longer reads.
  if (!input.readableEnded && !signal?.aborted && output.writable)
    throw new Error(
      `a message was over the limit of ${gateway.limits.messageBytes} bytes; see --server-limit messageBytes`,
    )
}
