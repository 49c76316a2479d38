// Relevance by meaning, in place of relevance by shared words.

import * as z from 'zod'
import { byScore, type Recollection, scaled } from '../../systems/memory/retrieval.ts'
import { type Cache, digestOf } from './cache.ts'
import type { Attempt, Line } from './line.ts'
import type { Meter } from './meter.ts'
import { ModelError, type ModelSettings, ROUTE_DEFAULTS } from './model.ts'
import { clipped, tokensIn } from './tokens.ts'

/** Texts in a call, and tokens of a text: within what every vendor, and the small local models, accept. */
const [BATCH, LONGEST_TEXT] = [64, 500]
/** Vectors that are kept in memory. The cache on disk has the rest. */
const KEPT = 30_000

/** Of length 1, and in single precision whether it is fresh or cached, so that both rank alike. */
type Vector = Float32Array
const Stored = z
  .base64()
  .transform(text => new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer))
  .refine(vector => vector.length > 0)

function unit(values: readonly number[]): Vector {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1
  return Float32Array.from(values, value => value / length)
}

function dot(a: Vector, b: Vector): number {
  let sum = 0
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index]
  return sum
}

/** A text is fetched once for all who want it, and the caller that began the fetch has gone. */
class Abandoned extends Error {}

interface Parts {
  readonly line: Line
  readonly meter: Meter
  readonly cache: Cache | undefined
  readonly retries: number
}

export class Embeddings {
  readonly #embedding: NonNullable<ModelSettings['embedding']>
  readonly #parts: Parts
  /** By text, the longest unused first. */
  readonly #vectors = new Map<string, Promise<Vector>>()

  constructor(embedding: NonNullable<ModelSettings['embedding']>, parts: Parts) {
    this.#embedding = embedding
    this.#parts = parts
  }

  /** The memories with their relevance to `query` from 0 to `weight`, the best first. */
  async rescore(
    memories: readonly Recollection[],
    query: string,
    weight: number,
    signal: AbortSignal,
  ): Promise<readonly Recollection[]> {
    if (memories.length < 2 || query.trim() === '') return memories
    const texts = [query, ...memories.map(({ text }) => text)]
    const [sought, ...vectors] = await this.#embedded(texts, signal)
    if (vectors.some(({ length }) => length !== sought.length))
      throw this.#parts.meter.halt(`${this.#parts.line.name} has given vectors of different lengths; empty the cache`)
    const likeness = vectors.map(vector => dot(sought, vector))
    const relevance = scaled(likeness, weight)
    return memories.map((memory, index) => ({ ...memory, relevance: relevance[index] })).sort(byScore)
  }

  async #embedded(texts: readonly string[], signal: AbortSignal): Promise<Vector[]> {
    for (;;) {
      try {
        return await Promise.all(this.#vectorsOf(texts, signal))
      } catch (error) {
        if (!(error instanceof Abandoned)) throw error
        signal.throwIfAborted()
      }
    }
  }

  #vectorsOf(texts: readonly string[], signal: AbortSignal): Promise<Vector>[] {
    const known = this.#vectors
    const fresh = [...new Set(texts)].filter(text => !known.has(text))
    for (let start = 0; start < fresh.length; start += BATCH) {
      const batch = fresh.slice(start, start + BATCH)
      const fetched = this.#fetch(batch, signal).catch(error => {
        for (const text of batch) known.delete(text)
        throw signal.aborted ? new Abandoned() : error
      })
      for (const [index, text] of batch.entries())
        known.set(
          text,
          fetched.then(vectors => vectors[index]),
        )
    }
    const vectors = texts.map(text => {
      const vector = known.get(text) as Promise<Vector>
      known.delete(text)
      known.set(text, vector)
      return vector
    })
    for (const text of known.keys()) if (known.size <= KEPT || !known.delete(text)) break
    return vectors
  }

  async #fetch(texts: readonly string[], signal: AbortSignal): Promise<Vector[]> {
    const { name, address } = this.#embedding.model
    const { line, meter, cache, retries } = this.#parts
    const keys = texts.map(text => digestOf(['embedding', name, address, text]))
    const vectors: (Vector | undefined)[] = []
    for (const key of keys) vectors.push(await cache?.read(key, Stored))
    const missing = texts.flatMap((_, index) => (vectors[index] ? [] : index))
    if (missing.length === 0) return vectors as Vector[]

    const attempt = this.#attempt(missing.map(index => clipped(texts[index], LONGEST_TEXT)))
    const result = await line.inTurn(0, () => line.persist(attempt, retries, { signal, errors: [] }))
    // To go on by shared words would make the result depend on an outage.
    if (result instanceof ModelError) throw meter.halt(`${name} gives no embeddings: ${result.message}`)
    for (const [position, index] of missing.entries()) {
      const vector = unit(result.vectors[position])
      vectors[index] = vector
      await cache?.write(keys[index], Buffer.from(vector.buffer).toString('base64'))
    }
    return vectors as Vector[]
  }

  #attempt(texts: readonly string[]): Attempt<{ vectors: number[][]; tokens: number }> {
    const { model, price = 0, timeoutMs = ROUTE_DEFAULTS.timeoutMs } = this.#embedding
    const all = texts.join('\n')
    return {
      timeoutMs,
      calls: 0,
      most: (Buffer.byteLength(all) * price) / 1e6,
      async send(signal) {
        const { vectors, inputTokens } = await model.embed(texts, signal)
        if (vectors.length !== texts.length || !vectors.every(one => one.length > 0 && one.every(Number.isFinite)))
          throw new ModelError('transient', `expected a vector of numbers for each of ${texts.length} texts`)
        return { vectors, tokens: Number.isFinite(inputTokens) ? (inputTokens as number) : tokensIn(all) }
      },
      spendOf: (result): number => {
        const tokens = result instanceof ModelError ? 0 : result.tokens
        this.#parts.meter.usage.embeddingTokens += tokens
        return (tokens * price) / 1e6
      },
    }
  }
}
