import type * as z from 'zod'
import type { Part } from '../ecs/component.ts'
import { InputError } from '../errors.ts'
import type { EventId } from '../events.ts'
import { frozen } from '../plain.ts'
import type { Transaction } from '../world.ts'
import type { Action, Cost } from './action.ts'
import { type Actor, ActorRecord, type Identity, Stats } from './actors.ts'
import { type Account, checkCost, OnTheClock, Spent } from './budgets.ts'
import { LawEvents } from './events.ts'
import type { Hold } from './holds.ts'
import { type Alert, type Inbox, LISTS, type Message } from './inbox.ts'
import { type Observation, observe, type Status, sectionOf, statusOf } from './observation.ts'
import type { Outcome } from './outcome.ts'
import type { Parts } from './parts.ts'
import type { Pipeline } from './pipeline.ts'
import type { Role } from './roles.ts'
import type { Joiner, LawSettings } from './settings.ts'
import { TaskRecord } from './tasks.ts'

/** An actor, its entity's id or its name. */
type Who = Actor | number | string

type Newcomer = Omit<z.input<typeof Identity>, 'role'> & {
  /** By default, what `assignRole` says. */
  readonly role?: string
  /** An entity that is already in the world, in place of a new one. */
  readonly entity?: number
}

const NOBODY: Actor = { id: 0, name: '', role: '', master: false, scripted: true, profile: {} }

/** A world's actors and the rules that they live under, as `world.law`. Between ticks it can only be read. */
export class Law {
  readonly #parts: Parts
  readonly #pipeline: Pipeline
  readonly #settings: LawSettings

  constructor(parts: Parts, pipeline: Pipeline, settings: LawSettings) {
    this.#parts = parts
    this.#pipeline = pipeline
    this.#settings = settings
  }

  /** As declared, with no amendments. */
  get settings(): LawSettings {
    return this.#settings
  }

  get roles(): Readonly<Record<string, Role>> {
    return this.#parts.roles.settings
  }

  /** Whether verdicts are enforced. */
  get governed(): boolean {
    return this.#parts.policies.governed
  }

  actor(who: Who): Actor | undefined {
    return this.#parts.roster.find(typeof who === 'object' ? who.id : who)
  }

  /** In the order of their ids. */
  actors(role?: string): Actor[] {
    return this.#parts.roster.all(role === undefined ? role : this.#parts.roles.check(role))
  }

  action(name: string): Action | undefined {
    return this.#parts.catalogue.find(name)
  }

  /** All of them, or those that one actor's role may try. */
  actions(who?: Who): readonly Action[] {
    const { all } = this.#parts.catalogue
    if (who === undefined) return all
    const actor = this.#get(who)
    return all.filter(action => this.#pipeline.offers(actor, action))
  }

  /** Passes an action through the pipeline. A refusal is an outcome, never an error. A free one works between ticks. */
  act(who: Who, action: string, input: unknown = {}): Outcome {
    return this.#pipeline.act(this.#get(who), action, frozen(input, 'input'))
  }

  /** With `since`, only the messages, alerts and endings from that tick on. */
  observe(who: Who, since = 0): Observation {
    return observe(this.#parts, this.#get(who), since)
  }

  /** The parts of an observation beside the time, the status, the holds and the inbox. */
  get sections(): string[] {
    return Object.keys(this.#parts.sections)
  }

  /** One of `sections`, as `observe` would give it, without the cost of the rest. */
  section(who: Who, name: string): unknown {
    return sectionOf(this.#parts, this.#get(who), name)
  }

  status(who: Who): Status {
    return statusOf(this.#parts, this.#get(who))
  }

  inbox(who: Who): Inbox {
    return this.#parts.inboxes.of(this.#get(who))
  }

  /** All that are open, or those that one actor asked for or may decide. */
  holds(who?: Who): Hold[] {
    return this.#parts.holds.list(who === undefined ? who : this.#get(who))
  }

  /** What an actor has used of each account, limited or not. */
  spent(who: Who): Record<Account, number> {
    return this.#parts.budgets.spent(this.#get(who))
  }

  /** An actor's share of some rows, or of one: `undefined` if it is hidden. */
  visible<Row>(who: Who, kind: string, rows: readonly Row[]): Partial<Row>[]
  visible<Row>(who: Who, kind: string, row: Row): Partial<Row> | undefined
  visible(who: Who, kind: string, value: unknown): unknown {
    return this.#parts.visibility.filter(this.#get(who), kind, value)
  }

  /** Compiles text about a `row`, the clock, the parameters and the state. `owner` names it in errors. */
  condition(owner: string, text: string): (row: unknown) => boolean {
    const { conditions, realm } = this.#parts
    const test = conditions.compile(owner, text)
    return row => realm.watching(() => test({ actor: NOBODY, row }))
  }

  /** Makes an actor, with any other components. */
  admit(newcomer: Omit<Newcomer, 'origin'>, ...components: Part[]): Actor {
    return this.embody(newcomer, (world, { id }) => world.set(id, ...components))
  }

  /** @internal As `admit`. The actor gets its body before the actions equip it, since they go by what it has. */
  embody({ entity, role: asked, ...identity }: Newcomer, giveBody: (world: Transaction, actor: Actor) => void): Actor {
    const { realm, roster, roles, budgets, catalogue } = this.#parts
    const { name, master = false, profile = {} } = identity
    if (roster.find(String(name))) throw new InputError(`there is already an actor ${JSON.stringify(name)}`)
    if (entity !== undefined && roster.find(entity)) throw new InputError(`entity ${entity} is already an actor`)
    const role = roles.check(asked ?? this.roleFor({ name, master, profile }))
    return realm.world.transaction(world => {
      const id = entity ?? world.spawn()
      world.set(id, ActorRecord({ ...identity, role }))
      const actor = roster.get(id)
      budgets.open(actor)
      realm.emit(LawEvents.joined, { actor: actor.name, role, entity: world.handle(id) })
      giveBody(world, actor)
      for (const action of catalogue.all) action.equip?.(world, actor)
      return actor
    })
  }

  /** Ends its task and its holds, and makes it an ordinary entity, which stays in the world. */
  dismiss(who: Who): void {
    const { realm, tasks, holds } = this.#parts
    const actor = this.#get(who)
    tasks.interrupt(actor, `${actor.name} left`)
    holds.withdraw(actor)
    realm.emit(LawEvents.left, { actor: actor.name })
    for (const component of [ActorRecord, Stats, Spent, OnTheClock, TaskRecord, ...Object.values(LISTS)])
      realm.world.remove(actor.id, component)
  }

  /** What it has spent stays spent. What it is in the middle of ends, if the new role may not do that. */
  setRole(who: Who, role: string): void {
    const { realm, roles, roster, budgets, tasks, catalogue, inboxes } = this.#parts
    const { id, ...before } = this.#get(who)
    if (roles.check(role) === before.role) return
    realm.world.set(id, ActorRecord({ ...before, role }))
    const actor = roster.get(id)
    const event = realm.emit(LawEvents.role, { actor: actor.name, role, was: before.role })
    budgets.open(actor)
    inboxes.alert(actor, { kind: 'role', text: `your role is now ${role}`, data: { role }, event })
    const doing = catalogue.find(tasks.of(actor)?.action ?? '')
    if (doing && !roles.permits(role, doing))
      realm.world.because([event], () => tasks.interrupt(actor, `role ${role} may not ${doing.name}`))
  }

  /** Ends what an actor is in the middle of, if anything. */
  interrupt(who: Who, reason: string): void {
    this.#parts.tasks.interrupt(this.#get(who), reason)
  }

  alert(who: Who, alert: Alert): void {
    this.#parts.inboxes.alert(this.#get(who), alert)
  }

  /** Puts a message in some inboxes, and returns its event. `from` is a name, which need not be an actor's. */
  deliver(from: string, to: readonly Who[], message: Pick<Message, 'text' | 'channel' | 'spoken'>): EventId {
    return this.#parts.inboxes.deliver(
      from,
      to.map(who => this.#get(who)),
      frozen(message, 'the message'),
    )
  }

  addToStat(who: Who, stat: string, amount = 1): void {
    this.#parts.roster.addToStat(this.#get(who), stat, amount)
  }

  /** Records what was spent outside any action, such as on a model's reply. It may pass the limit, being spent already. */
  charge(who: Who, cost: Cost): void {
    const { budgets } = this.#parts
    const actor = this.#get(who)
    budgets.charge(actor, 'money', checkCost(cost).money)
    budgets.charge(actor, 'modelSpend', cost.modelSpend)
  }

  #get(who: Who): Actor {
    return this.#parts.roster.get(typeof who === 'object' ? who.id : who)
  }

  /** @internal */
  roleFor({ name, master, profile }: Joiner): string {
    const joiner = { name, master, profile }
    const { realm, roles } = this.#parts
    const { assignRole } = this.#settings
    if (!assignRole && roles.names.length === 1) return roles.names[0]
    if (!assignRole)
      throw new InputError(
        `${joiner.name} needs a role, since the law has no assignRole: one of ${roles.names.join(', ')}`,
      )
    const role = realm.watching(() => assignRole(realm.world, joiner))
    if (role === undefined) throw new InputError(`the world has no role for ${joiner.name}`)
    return role
  }
}
