import * as z from 'zod'
import { component, tag } from '../ecs/component.ts'
import { InputError } from '../errors.ts'
import { resource } from '../resources.ts'
import type { Cost } from './action.ts'
import type { Actor } from './actors.ts'
import { LawEvents } from './events.ts'
import type { Inboxes } from './inbox.ts'
import type { Objection } from './outcome.ts'
import type { Realm } from './realm.ts'

/** Amounts are kept as whole millionths, so that ten payments of 0.1 use exactly 1. */
const UNITS = 1_000_000
const MAX_AMOUNT = 9e9
const WARN_AT = [0.95, 0.8]
/** So that joiners with ever new names cannot grow the state without end. */
const MAX_LEAVERS = 10_000

export const Amount = z.number().min(0).max(MAX_AMOUNT)

/** An account with no limit has no entry. */
export const Budget = z
  .strictObject({
    /** Every attempt, refused or not. */
    calls: Amount.int(),
    /** Writes that commit. */
    actions: Amount.int(),
    money: Amount,
    modelSpend: Amount,
    /** World time: since the actor joined or, in the shared budget, since tick 0. */
    seconds: Amount,
  })
  .partial()
export type Budget = Readonly<z.output<typeof Budget>>
export type Account = keyof Budget
type Charged = Exclude<Account, 'seconds'>

export type Balances = {
  readonly [Name in Account]?: { readonly used: number; readonly limit: number; readonly left: number }
}

const ACCOUNTS = ['calls', 'actions', 'money', 'modelSpend', 'seconds'] as const

/** In millionths, but for `joined`, which is in world seconds. */
export const Spent = component('law.Spent', {
  calls: 'f64',
  actions: 'f64',
  money: 'f64',
  modelSpend: 'f64',
  joined: 'f64',
})
export const OnTheClock = tag('law.OnTheClock')
export const SpentByAll = resource('law.SpentByAll', { calls: 0, actions: 0, money: 0, modelSpend: 0 })

/** What one who has left had spent, in millionths but for `seconds`. */
interface Leaver extends Readonly<Record<Account, number>> {
  readonly name: string
}

/** Earliest first. The list is frozen and replaced whole, so a transaction never copies it. */
export const Leavers = resource<{ list: readonly Leaver[] }>('law.Leavers', { list: [] })

function units(amount: number): number {
  return Math.round(amount * UNITS)
}

export function checkCost(cost: Cost): Cost {
  if (typeof cost !== 'object' || cost === null)
    throw new InputError(`the cost is ${cost}; expected { money } or { modelSpend }`)
  for (const account in cost) {
    const amount = cost[account as keyof Cost]
    if (account !== 'money' && account !== 'modelSpend')
      throw new InputError(`a cost names ${account}; expected money or modelSpend`)
    // A cost that was left undefined by a missing argument must not pass as nothing.
    if (!(typeof amount === 'number' && amount >= 0 && amount <= MAX_AMOUNT))
      throw new InputError(`the cost in ${account} is ${amount}; expected a number from 0 to ${MAX_AMOUNT}`)
  }
  return cost
}

/** Each actor's own accounts, and those that all share. Where a method takes `shared`, it means the second. */
export class Budgets {
  readonly #realm: Realm
  readonly #inboxes: Inboxes
  readonly #ofRole: (role: string) => Budget | undefined
  readonly #shared: Budget | undefined
  readonly #purses: readonly boolean[]
  readonly #columns: Readonly<Record<Charged | 'joined', Float64Array>>

  constructor(
    realm: Realm,
    inboxes: Inboxes,
    ofRole: (role: string) => Budget | undefined,
    shared: Budget | undefined,
  ) {
    this.#realm = realm
    this.#inboxes = inboxes
    this.#ofRole = ofRole
    this.#shared = shared
    this.#columns = realm.world.columns(Spent)
    this.#purses = shared ? [false, true] : [false]
  }

  /** Call when an actor joins or changes role. What it has spent stays spent. */
  open(actor: Actor): void {
    const { world, time } = this.#realm
    if (!world.has(actor.id, Spent)) {
      const { name: _name, seconds = 0, ...charged }: Partial<Leaver> = (actor.origin && this.#resume(actor.name)) ?? {}
      world.set(actor.id, Spent({ ...charged, joined: time.seconds - seconds }))
    }
    if (this.#purses.some(shared => this.#limit(actor, 'seconds', shared) < Infinity)) world.set(actor.id, OnTheClock)
    else world.remove(actor.id, OnTheClock)
  }

  /** Keeps what a leaver has spent for whoever next joins under its name, or leaving would refill a budget. */
  close({ id, name }: Actor): void {
    const { world, time } = this.#realm
    const { joined, ...charged } = world.get(id, Spent)
    const { others } = this.#partedFrom(name)
    if (others.push(Object.freeze({ name, ...charged, seconds: time.seconds - joined })) > MAX_LEAVERS) others.shift()
    world.resource(Leavers).list = Object.freeze(others)
  }

  #resume(name: string): Leaver | undefined {
    const { leaver, others } = this.#partedFrom(name)
    if (leaver) this.#realm.world.resource(Leavers).list = Object.freeze(others)
    return leaver
  }

  /** The list is copied first, since a frozen one takes several times as long to search. */
  #partedFrom(name: string): { leaver?: Leaver; others: Leaver[] } {
    const others = [...this.#realm.peek(Leavers).list]
    const at = others.findIndex(other => other.name === name)
    return { leaver: at < 0 ? undefined : others.splice(at, 1)[0], others }
  }

  /** Why the actor may make no call at all. */
  objectionToCall(actor: Actor, prepaid = false): Objection | undefined {
    return (
      this.#shortfall(actor, 'calls', 1) ??
      this.#shortfall(actor, 'seconds', 0) ??
      (prepaid ? undefined : this.#shortfall(actor, 'modelSpend', 0))
    )
  }

  objectionToCost(actor: Actor, writes: boolean, { money, modelSpend }: Cost): Objection | undefined {
    return (
      (writes ? this.#shortfall(actor, 'actions', 1) : undefined) ??
      (money ? this.#shortfall(actor, 'money', money) : undefined) ??
      (modelSpend ? this.#shortfall(actor, 'modelSpend', modelSpend) : undefined)
    )
  }

  /** Counts an attempt, unless there are no calls left to count it against. */
  countCall(actor: Actor): void {
    if (!this.#shortfall(actor, 'calls', 1)) this.charge(actor, 'calls', 1)
  }

  charge(actor: Actor, account: Charged, amount = 0): void {
    const { world } = this.#realm
    if (amount === 0 || !world.has(actor.id, Spent)) return
    for (const shared of this.#purses) {
      const before = this.#used(actor, account, shared)
      const after = before + units(amount)
      if (shared) world.resource(SpentByAll)[account] = after
      else this.#realm.write(this.#columns[account], actor.id, after)
      this.#warn(actor, account, shared, before, after)
    }
  }

  /** Warns an actor whose time has run low in the last `seconds`. */
  passTime(actor: Actor, seconds: number): void {
    for (const shared of this.#purses) {
      const used = this.#used(actor, 'seconds', shared)
      this.#warn(actor, 'seconds', shared, used - units(seconds), used)
    }
  }

  spent(actor: Actor): Record<Account, number> {
    const entries = ACCOUNTS.map(account => [account, this.#used(actor, account, false) / UNITS])
    return Object.fromEntries(entries)
  }

  /** The accounts that have limits. */
  balances(actor: Actor, shared: boolean): Balances {
    const limited = ACCOUNTS.filter(account => this.#limit(actor, account, shared) < Infinity)
    const entries = limited.map(account => {
      const [used, limit] = [this.#used(actor, account, shared), this.#limit(actor, account, shared)]
      return [account, { used: used / UNITS, limit: limit / UNITS, left: Math.max(0, limit - used) / UNITS }]
    })
    return Object.fromEntries(entries)
  }

  #limit(actor: Actor, account: Account, shared: boolean): number {
    const limit = shared ? this.#shared?.[account] : (actor.budget?.[account] ?? this.#ofRole(actor.role)?.[account])
    return limit === undefined ? Infinity : units(limit)
  }

  #used({ id }: Actor, account: Account, shared: boolean): number {
    const realm = this.#realm
    if (account === 'seconds') return units(realm.time.seconds - (shared ? 0 : this.#columns.joined[id]))
    return shared ? realm.peek(SpentByAll)[account] : this.#columns[account][id]
  }

  #shortfall(actor: Actor, account: Account, amount: number): Objection | undefined {
    for (const shared of this.#purses) {
      const limit = this.#limit(actor, account, shared)
      if (limit === Infinity) continue
      const left = limit - this.#used(actor, account, shared)
      if (units(amount) <= left) continue
      const name = `the ${shared ? 'shared ' : ''}budget for ${account}`
      const reason = left > 0 ? `it costs ${amount}, but ${name} has ${left / UNITS} left` : `${name} is used up`
      return { step: 'budget', rule: account, reason }
    }
    return undefined
  }

  #warn(actor: Actor, account: Account, shared: boolean, before: number, after: number): void {
    const limit = this.#limit(actor, account, shared)
    if (limit === Infinity) return
    const passed = WARN_AT.find(share => before < Math.round(share * limit) && after >= Math.round(share * limit))
    if (passed === undefined) return
    const data = { account, shared, used: after / UNITS, limit: limit / UNITS }
    const event = this.#realm.emit(LawEvents.warning, { actor: actor.name, ...data })
    const text = `${data.used} of ${data.limit} is used in the ${shared ? 'shared ' : ''}budget for ${account}`
    this.#inboxes.alert(actor, { kind: 'budget', text, data, event })
  }
}
