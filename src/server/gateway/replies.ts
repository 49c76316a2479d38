/** What each entry costs beyond its reply, in bytes, roughly. */
const OVERHEAD = 100

/** The replies to recent requests, so that one which is sent again is answered again and applied once. */
export class Replies<Key, Reply extends { readonly length: number }> {
  readonly #maxBytes: number
  /**
   * Two generations, so that forgetting the oldest takes no search. Nothing is ever deleted from them: a map that keeps
   * shrinking holds its old tables, and every promise in them, until the next full collection.
   */
  #recent = new Map<Key, Reply | Promise<Reply>>()
  #older = new Map<Key, Reply | Promise<Reply>>()
  #bytes = 0

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes
  }

  find(key: Key): Reply | Promise<Reply> | undefined {
    return this.#recent.get(key) ?? this.#older.get(key)
  }

  /** `reply` must not reject. Those that are still to come are kept, and so is the newest, however large. */
  keep(key: Key, reply: Promise<Reply>): Promise<Reply> {
    this.#recent.set(key, reply)
    return reply.then(settled => {
      this.#recent.set(key, settled)
      this.#bytes += settled.length + OVERHEAD
      if (this.#bytes > this.#maxBytes / 2) this.#forgetOlder()
      return settled
    })
  }

  #forgetOlder(): void {
    for (const [key, reply] of this.#older)
      if (reply instanceof Promise && !this.#recent.has(key)) this.#recent.set(key, reply)
    this.#older = this.#recent
    this.#recent = new Map()
    this.#bytes = 0
  }
}
