import type { ErrorCode } from './protocol.ts'

type ClientErrorCode =
  | ErrorCode
  /** No server answered: at first, or for as long as the client tried to reconnect. */
  | 'unreachable'
  /** By `close`, or by the server. */
  | 'closed'

/** A request that failed, or a connection that did. What the world refuses is an outcome, and no error. */
export class ClientError extends Error {
  override readonly name: string = 'ClientError'

  constructor(
    readonly code: ClientErrorCode,
    message: string,
  ) {
    super(message)
  }
}

export function hasCode(error: unknown, ...codes: readonly ClientErrorCode[]): error is ClientError {
  return error instanceof ClientError && codes.includes(error.code)
}
