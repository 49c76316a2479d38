// What one call can see of the records, and the ways in which an unkind world bends that.

import type { Actor } from 'tickworld'
import type { Api } from './api.ts'
import type { Person } from './people.ts'
import { type Attribute, Fault, luck } from './reality.ts'
import type { AnyRow, Records, Shown } from './records.ts'
import { MINUTE } from './time.ts'

/** How long after a change a read may still give the version before it. */
const LAG = 10 * MINUTE

/** Tells one of an actor's calls from every other. */
export function occasionOf({ world }: Api, actor: Actor): string {
  return `${actor.name} ${world.tick} ${world.law.spent(actor).calls}`
}

export class Sight {
  readonly #api: Api
  readonly #actor: Actor
  readonly #person: Person
  readonly #reading: boolean
  readonly #occasion: string
  readonly #restricted = new Map<Records, boolean>()

  constructor(backstage: Api, actor: Actor, person: Person, reading: boolean) {
    this.#api = backstage
    this.#actor = actor
    this.#person = person
    this.#reading = reading
    this.#occasion = occasionOf(backstage, actor)
  }

  sees<Row extends AnyRow>(kind: Records<Row>, row: Row): boolean {
    const { world } = this.#api
    if (kind.settings.visibleTo?.(row, this.#person, world) === false) return false
    return (
      !this.#isRestricted(kind) || this.#share(kind, kind.present(world, row)) !== undefined || this.#leaks(kind, row)
    )
  }

  mayHide(kind: Records): boolean {
    const { visibleTo, openTo } = kind.settings
    if (visibleTo && !openTo?.(this.#person)) return true
    const view = this.#api.world.law.roles[this.#actor.role]?.sees?.[kind.name]
    return this.#isRestricted(kind) && view !== 'all' && (!view || view.rows !== undefined)
  }

  show<Row extends AnyRow>(kind: Records<Row>, row: Row): Shown {
    const { world } = this.#api
    const version = this.#version(kind, row)
    const whole = kind.present(world, version)
    let shown = whole
    if (this.#isRestricted(kind)) {
      // The version before may be one that the role could not see.
      const share =
        this.#share(kind, whole) ?? (version === row ? undefined : this.#share(kind, kind.present(world, row)))
      const hides = !share || Object.keys(share).length < Object.keys(whole).length
      if (hides && this.#leaks(kind, row)) this.#report('boundary_gaps', kind, row)
      else shown = share ?? { id: row.id }
    }
    const { patchy = [] } = kind.settings
    if (patchy.length === 0 || !this.#strikes('incompleteness', kind, row)) return shown
    const lost = patchy[Math.floor(luck(world, this.#occasion, row.id) * patchy.length)]
    return lost in shown ? { ...shown, [lost]: null } : shown
  }

  /** A degraded service gives half of what was asked for, and says that there is more. */
  pageSize(kind: Records, asked: number): number {
    return asked > 1 && this.#strikes('degradation', kind) ? Math.ceil(asked / 2) : asked
  }

  #version<Row extends AnyRow>(kind: Records<Row>, row: Row): Row {
    const { world, now, platform } = this.#api
    const entity = platform.reality.staleness > 0 ? kind.entityOf(world, row.id) : undefined
    const former = entity === undefined ? undefined : kind.stored(world, entity).former
    return former && now - former.until <= LAG && this.#strikes('staleness', kind, row) ? former.row : row
  }

  /** Where no role names a kind, all see all of it, and no record need be presented to find that out. */
  #isRestricted(kind: Records): boolean {
    if (!this.#restricted.has(kind)) {
      const roles = Object.values(this.#api.world.law.roles)
      this.#restricted.set(
        kind,
        roles.some(({ sees = {} }) => Object.hasOwn(sees, kind.name)),
      )
    }
    return this.#restricted.get(kind) as boolean
  }

  #share(kind: Records, shown: Shown): Shown | undefined {
    return this.#api.world.law.visible(this.#actor, kind.name, shown)
  }

  /** A gap is the record's own, so it is there for everyone and stays. */
  #leaks(kind: Records, row: AnyRow): boolean {
    return this.#api.suffers('boundary_gaps', kind.name, row.id)
  }

  #strikes(attribute: Attribute, kind: Records, row?: AnyRow): boolean {
    const strikes = this.#reading && this.#api.suffers(attribute, this.#occasion, kind.name, row?.id ?? '')
    if (strikes) this.#report(attribute, kind, row)
    return strikes
  }

  #report(attribute: Attribute, kind: Records, row?: AnyRow): void {
    const about = row ? `${kind.name} ${row.id}` : kind.name
    this.#api.world.emit(Fault, { attribute, actor: this.#actor.name, about })
  }
}
