import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import * as z from 'zod'
import { GatewayError, type Invitation, Invitation as Terms } from '../../client/protocol.ts'
import { InputError } from '../../sim/errors.ts'
import { validate } from '../../sim/validation.ts'
import { Allowance } from '../limits.ts'

export const Token = z
  .string()
  .regex(/^[\x21-\x7e]{16,200}$/, 'a token needs 16 to 200 ASCII characters, and no spaces')

/** Who a caller is. It holds no token, so that none can reach a log or a recording. */
export interface Credential extends Readonly<z.output<typeof Terms>> {
  /** Absent for an operator. */
  readonly allowance?: Allowance
  revoked: boolean
  /** Held by the requests of all its sessions that await a tick. */
  waitingBytes: number
}

export function secret(): string {
  return randomBytes(24).toString('base64url')
}

/** Finds values by secrets, in a time that tells nothing of how much of a guess was right. */
export class Secrets<Value> {
  readonly #key = randomBytes(32)
  readonly #entries = new Map<bigint, { readonly digest: Buffer; readonly value: Value }>()

  get size(): number {
    return this.#entries.size
  }

  set(text: string, value: Value): void {
    const digest = this.#digest(text)
    this.#entries.set(digest.readBigUInt64LE(), { digest, value })
  }

  get(text: string): Value | undefined {
    const digest = this.#digest(text)
    const entry = this.#entries.get(digest.readBigUInt64LE())
    return entry && timingSafeEqual(entry.digest, digest) ? entry.value : undefined
  }

  delete(text: string): void {
    this.#entries.delete(this.#digest(text).readBigUInt64LE())
  }

  #digest(text: string): Buffer {
    return createHmac('sha256', this.#key).update(text).digest()
  }
}

export class Credentials {
  readonly #byToken = new Secrets<Credential>()
  readonly #perSecond: number

  constructor(requestsPerSecond: number) {
    this.#perSecond = requestsPerSecond
  }

  /** Returns the token. */
  issue(invitation: Invitation, token = `tw_${secret()}`): string {
    const terms = validate(Terms, invitation, 'bad invitation')
    validate(Token, token, 'bad token')
    if (this.#byToken.get(token)) throw new InputError('two credentials have the same token')
    const allowance = terms.rights === 'operator' ? undefined : new Allowance(this.#perSecond)
    this.#byToken.set(token, { ...terms, allowance, revoked: false, waitingBytes: 0 })
    return token
  }

  check(token: string | undefined): Credential {
    const credential = token === undefined ? undefined : this.#byToken.get(token)
    if (credential) return credential
    const fault = token === undefined ? 'no token was given' : 'the token is not known'
    throw new GatewayError(
      'unauthorized',
      `${fault}; send the one that the server printed, as "Authorization: Bearer TOKEN"`,
    )
  }

  revoke(token: string): Credential {
    const credential = this.#byToken.get(token)
    if (!credential) throw new GatewayError('bad-request', 'the token is not known')
    this.#byToken.delete(token)
    credential.revoked = true
    return credential
  }
}

/** The token in an `Authorization` header. */
export function bearer(header: string | undefined | null): string | undefined {
  return /^Bearer +(\S+) *$/i.exec(header ?? '')?.[1]
}
