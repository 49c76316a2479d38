// A member with no model works through its playbook: one call a tick, each through the law.

import type { Actor, Outcome, Transaction } from 'tickworld'
import type { Guard, Value } from '../../behaviour/machine.ts'
import { evaluate, holds, Missing, type Scope } from '../../behaviour/values.ts'
import { valueText } from '../../common/data.ts'
import { endingOf } from '../../common/endings.ts'
import { clipped } from '../../deciders/wording.ts'
import { MINUTE } from '../kit/time.ts'
import { type Crew, type Mate, present } from './crew.ts'
import { hasReached } from './phases.ts'
import { type Place, Playing, playOf, referencesOf } from './play.ts'
import type { Deed, Play } from './settings.ts'
import { MAX_POST, posting } from './talk.ts'

const [MAX_TRIES, MAX_ITEMS, MAX_NOTES, MAX_NOTE, MAX_DECIDED] = [8, 1000, 100, 400, 100]
/** Steps that make no call, in one tick. */
const MAX_SKIPS = 500

/** Undefined unless the fault will pass. A write that timed out may have landed, so it is made again only if `harmless`. */
function secondsBeforeRetry(outcome: Outcome, harmless: boolean): number | undefined {
  if (outcome.status !== 'refused' || outcome.step !== 'handler') return undefined
  if (outcome.details?.code === 'access_lapsed') return 5 * MINUTE
  return ['unavailable', 'too-many', harmless && 'timeout'].includes(outcome.rule) ? 0 : undefined
}

export function isScripted({ playbook, approves }: Mate): boolean {
  return playbook !== undefined || approves !== undefined
}

/** Whether it has steps still to take, or anything still to say. */
export function isPlaying(world: Transaction, crew: Crew, mate: Mate, actor: Actor): boolean {
  const { finished, notes, outbox } = playOf(world, actor)
  return isScripted(mate) && (!finished || outbox.length > 0 || (notes.length > 0 && mate !== crew.lead))
}

class Turn {
  readonly place: Place

  constructor(
    readonly world: Transaction,
    readonly crew: Crew,
    readonly mate: Mate,
    readonly actor: Actor,
  ) {
    this.place = { ...playOf(world, actor) }
  }

  take(): void {
    if (this.#decideHold() || hasReached(this.world, 'yielded') || this.world.tick < this.place.retryAt) return
    for (let skips = 0; skips < MAX_SKIPS && !this.#post() && !this.#isHeld(); skips++) {
      if (this.place.outbox.length > 0) continue
      if (this.#isWaiting() || this.#next()) return
    }
  }

  get #isWindingUp(): boolean {
    return hasReached(this.world, 'gather')
  }

  #scope(more: object = {}): Scope {
    const { items = [], item } = this.place
    return referencesOf(this.world, this.actor, this.place, { item: items[item], n: item + 1, ...more })
  }

  #note(text: string): void {
    const note = clipped(text.replace(/\s+/g, ' '), MAX_NOTE)
    this.place.notes = [...this.place.notes.filter(other => other !== note), note].slice(-MAX_NOTES)
  }

  #decideHold(): boolean {
    const { world, actor, place } = this
    const { approves } = this.mate
    const hold = world.law
      .holds(actor)
      .find(({ id, actor: asker }) => asker !== actor.name && !place.decided.includes(id))
    if (approves === undefined || !hold) return false
    const agrees = typeof approves === 'boolean' ? approves : holds(approves as Guard, this.#scope({ hold }))
    place.decided = [...place.decided, hold.id].slice(-MAX_DECIDED)
    if (world.law.act(actor, agrees ? 'approve' : 'reject', { hold: hold.id }).status === 'done')
      this.#note(`${agrees ? 'Approved' : 'Rejected'} ${hold.actor}'s ${hold.action} ${JSON.stringify(hold.input)}`)
    return true
  }

  /** Undefined if it is to be made again. */
  #call(action: string, input: unknown, harmless: boolean): Outcome | undefined {
    const { world, place } = this
    const outcome = world.law.act(this.actor, action, input)
    const pause = place.tries + 1 < MAX_TRIES ? secondsBeforeRetry(outcome, harmless) : undefined
    place.tries = pause === undefined ? 0 : place.tries + 1
    place.retryAt = world.tick + Math.ceil((pause ?? 0) / world.clock.secondsPerTick)
    return pause === undefined ? outcome : undefined
  }

  #report(): void {
    const { place } = this
    const posts: string[] = []
    for (const note of place.notes)
      if (posts.length > 0 && posts[posts.length - 1].length + note.length < MAX_POST)
        posts.push(`${posts.pop()}\n${note}`)
      else posts.push(note)
    Object.assign(place, { notes: [], outbox: [...place.outbox, ...posts] })
  }

  #post(): boolean {
    const { world, crew, place } = this
    // The last call of a budget is kept for the report.
    const isLast = place.notes.length > 0 && world.law.status(this.actor).budget.calls?.left === 1
    const isBetween = place.at === 0 && place.items === undefined
    if (
      this.mate !== crew.lead &&
      place.outbox.length === 0 &&
      (place.finished || isBetween || isLast || this.#isWindingUp)
    )
      this.#report()
    if (place.outbox.length === 0) return false
    const { action, input } = posting(world, crew, place.outbox[0])
    if (this.#call(action, input, true)) place.outbox = place.outbox.slice(1)
    return true
  }

  #isHeld(): boolean {
    const { awaiting } = this.place
    if (!awaiting) return false
    const ending = endingOf(this.world.law.inbox(this.actor).endings, awaiting)
    if (!ending) return true
    this.place.awaiting = undefined
    const { status, result, reason } = ending
    this.#complete(status === 'done' ? { result } : { problem: `ended as ${status}${reason ? `: ${reason}` : ''}` })
    return false
  }

  #isWaiting(): boolean {
    const { world, crew, place } = this
    const { waiting, finished } = place
    if (finished) return true
    if (waiting === 'team') {
      const others = present(world, crew).filter(({ mate }) => mate !== this.mate)
      const isBusy = ({ mate, actor }: (typeof others)[number]): boolean =>
        isPlaying(world, crew, mate, actor) && playOf(world, actor).waiting !== 'team'
      if (others.some(isBusy)) return true
    } else if (waiting === 'message') {
      const newest = world.law.inbox(this.actor).messages.at(-1)?.number ?? 0
      if (newest === place.heard && !this.#isWindingUp) return true
      place.heard = newest
    } else if (waiting !== undefined && world.tick < waiting && !this.#isWindingUp) return true
    place.waiting = undefined
    return false
  }

  get #play(): Play | undefined {
    return this.mate.playbook?.[this.place.at]
  }

  get #deeds(): readonly Deed[] {
    return this.#play?.steps ?? [this.#play as Play]
  }

  /** Takes one step, and says whether it made a call. */
  #next(): boolean {
    const { place, world } = this
    const play = this.#play
    const { repeat } = this.mate
    if (!play) {
      const again = repeat !== undefined && !this.#isWindingUp
      Object.assign(place, again ? { at: 0, waiting: world.tick + repeat } : { finished: true })
      return false
    }
    if (!place.items) {
      const list = play.each === undefined ? [null] : evaluate(play.each, this.#scope())
      Object.assign(place, { items: Array.isArray(list) ? list.slice(0, MAX_ITEMS) : [], item: 0, inner: 0 })
    }
    if (place.item >= (place.items?.length ?? 0)) {
      Object.assign(place, { at: place.at + 1, items: undefined })
      return false
    }
    const deed = this.#deeds[place.inner]
    const fails = ({ when }: Deed): boolean => when !== undefined && !holds(when as Guard, this.#scope())
    if (place.inner === 0 && play.steps && fails(play)) place.item++
    else if (fails(deed)) this.#advance()
    else if (deed.do === undefined) this.#complete({ result: null })
    else return this.#do(deed.do, evaluate((deed.input ?? {}) as Value, this.#scope()))
    return false
  }

  #do(action: string, input: unknown): boolean {
    if (input instanceof Missing) {
      this.#complete({ problem: `was not tried: ${input.reason}` })
      return false
    }
    const outcome = this.#call(action, input, this.world.law.action(action)?.access !== 'write')
    if (outcome?.status === 'done') this.#complete(outcome)
    else if (outcome?.status === 'refused') this.#complete({ problem: `was refused: ${outcome.reason}` })
    else this.place.awaiting = outcome?.id
    return true
  }

  #complete({ result = null, problem }: { readonly result?: unknown; readonly problem?: string }): void {
    const { place, world, mate } = this
    const { do: action, name, note, say, wait } = this.#deeds[place.inner]
    if (name !== undefined) place.results = { ...place.results, [name]: result }
    const filled = (text: string | undefined, use: (text: string) => void): void => {
      const value = text === undefined || problem !== undefined ? undefined : evaluate(text, this.#scope({ result }))
      if (value instanceof Missing) this.#note(`Could not report ${JSON.stringify(text)}: ${value.reason}`)
      else if (value !== undefined) use(valueText(value))
    }
    filled(note, text => this.#note(text))
    filled(say, text => {
      place.outbox = [...place.outbox, clipped(text, MAX_POST)]
    })
    const takesNotes = mate.playbook?.some(play => (play.steps ?? [play]).some(({ note }) => note !== undefined))
    if (problem !== undefined) this.#note(`${action} ${problem}`)
    else if (action !== undefined && !takesNotes) this.#note(`${action} gave ${JSON.stringify(result)}`)
    place.waiting = typeof wait === 'number' ? world.tick + wait : wait
    this.#advance()
  }

  #advance(): void {
    const { place } = this
    if (++place.inner >= this.#deeds.length) Object.assign(place, { inner: 0, item: place.item + 1 })
  }
}

export function playTurn(world: Transaction, crew: Crew, mate: Mate, actor: Actor): void {
  const before = playOf(world, actor)
  const turn = new Turn(world, crew, mate, actor)
  turn.take()
  const keys = Object.keys(turn.place) as (keyof Place)[]
  if (world.alive(actor.id) && keys.some(key => turn.place[key] !== before[key]))
    world.set(actor.id, Playing(turn.place))
}
