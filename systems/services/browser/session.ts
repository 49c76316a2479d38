// What the browser keeps for each person. Nobody sees another's.

import { type Api, failure, iso, type Person, type Records, records } from '../kit/index.ts'
import type { Values } from './fields.ts'

/** Its id is its person's. */
interface Session {
  readonly id: string
  /** The addresses that back and forward move among, and which of them is open: -1 before the first. */
  readonly trail: readonly string[]
  readonly position: number
  readonly logins: readonly { readonly site: string; readonly username: string }[]
  /** What has been typed into the open page's forms, by form. */
  readonly typed: Readonly<Record<string, Values>>
}

/** Something that a person did at a page. `by` is their handle. */
export interface Deed {
  readonly id: number
  readonly url: string
  readonly by: string
  readonly at: string
  readonly _person: string
}

interface Titled extends Deed {
  readonly title: string
}

interface Submission extends Deed {
  readonly form: string
  readonly values: Values
}

const LONGEST_TRAIL = 100

function deeds<Row extends Deed>(noun: string): Records<Row> {
  return records<Row>(`browser.${noun}`, {
    id: serial => serial,
    indexes: { person: ({ _person }) => _person, page: ({ _person, url }) => [_person, url] },
    visibleTo: ({ _person }, { id }) => _person === id,
    missing: id => failure('not-found', `you have no ${noun.toLowerCase()} ${id}`),
  })
}

export const Sessions: Records<Session> = records<Session>('browser.Session')
export const Visits: Records<Titled> = deeds('Visit')
export const Bookmarks: Records<Titled> = deeds('Bookmark')
export const Submissions: Records<Submission> = deeds('Submission')

function blank({ id }: Person): Session {
  return { id, trail: [], position: -1, logins: [], typed: {} }
}

export function sessionOf({ world, me }: Api): Session {
  return Sessions.find(world, me.id) ?? blank(me)
}

/** A session is stored only once it is used, so those who never browse cost nothing. */
export function keep(api: Api, changes: Partial<Session>): void {
  const { world, me } = api
  if (Sessions.find(world, me.id)) api.update(Sessions, me.id, changes)
  else api.create(Sessions, { ...blank(me), ...changes })
}

export function deedAt({ me, now }: Api, url: string): Omit<Deed, 'id'> {
  return { url, by: me.handle, at: iso(now), _person: me.id }
}

/** With no `position` in the trail, it is a new step, and the way forward is lost. */
export function visit(api: Api, { url, title }: Pick<Titled, 'url' | 'title'>, position?: number): void {
  const session = sessionOf(api)
  const behind = session.trail.slice(0, session.position + 1)
  const isReload = behind.at(-1) === url
  const trail = position !== undefined || isReload ? session.trail : [...behind, url].slice(-LONGEST_TRAIL)
  keep(api, { trail, position: position ?? (isReload ? session.position : trail.length - 1), typed: {} })
  api.create(Visits, { ...deedAt(api, url), title })
}
