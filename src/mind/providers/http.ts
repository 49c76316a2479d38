import { ModelError } from '../model.ts'

/** Room for a full batch of the longest embeddings. */
export const MAX_RESPONSE_BYTES = 32 * 2 ** 20

interface Dispatcher {
  dispatch(options: object, handler: object): boolean
}

/** Where every version of Node keeps what its `fetch` sends through, with any proxy. */
const USUAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1')

/** Node's `fetch` gives up after five silent minutes, whatever a call's own timeout. A local model can take longer. */
const dispatcher: Dispatcher = {
  dispatch: (options, handler) =>
    Reflect.get(globalThis, USUAL_DISPATCHER).dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
}

/** Follows no redirect, which would carry a key to another host, and reads no endless body. */
export async function guardedFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual', dispatcher } as RequestInit)
  let bytes = 0
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length
      if (bytes <= MAX_RESPONSE_BYTES) controller.enqueue(chunk)
      else controller.error(new ModelError('refused', `the reply is over ${MAX_RESPONSE_BYTES / 2 ** 20} MiB`))
    },
  })
  return new Response(response.body?.pipeThrough(bounded), response)
}
