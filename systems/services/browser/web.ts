// The web that a world defines, and who may open which part of it.

import type { Refusal } from 'tickworld'
import * as z from 'zod'
import { type Api, failure, type Records, records } from '../kit/index.ts'
import { type Address, addressOf } from './address.ts'
import type { Form } from './fields.ts'
import { sessionOf } from './session.ts'

export const Access = z.enum(['public', 'login', 'staff'])
type Access = z.output<typeof Access>

/** Its id is its host. */
export interface Site {
  readonly id: string
  readonly access: Access
  readonly down: boolean
  readonly _accounts: readonly { readonly username: string; readonly password: string }[]
}

export interface Link {
  readonly text: string
  readonly url: string
}

/** Its id is its address. */
export interface Page {
  readonly id: string
  readonly site: string
  readonly title: string
  readonly text: string
  readonly links: readonly Link[]
  readonly forms: readonly Form[]
  /** Null for that of its site. */
  readonly access: Access | null
  readonly redirect: string | null
  readonly searchable: boolean
  readonly updated_at: string
}

const MOST_REDIRECTS = 10

export const Sites: Records<Site> = records<Site>('browser.Site')

export const Pages: Records<Page> = records<Page>('browser.Page', {
  present: page => ({
    ...page,
    url: page.id,
    // What a form answers is learnt only by sending it.
    forms: page.forms.map(({ name, fields }) => ({ name, fields })),
  }),
  patchy: ['updated_at'],
  missing: url => failure('not-found', `there is no page at ${url}`, { code: 'no_such_page' }),
})

export function siteAt({ world }: Api, host: string): Site {
  const site = Sites.find(world, host)
  if (!site) {
    const message = `${host} is not a site in this world. This browser opens only the world's own pages, and reaches no network; find them with browser_search`
    throw failure('not-found', message, { code: 'no_such_site' })
  }
  if (site.down) throw failure('unavailable', `${host} is down`, { code: 'site_down' })
  return site
}

/** What the caller lacks to open it, if anything. */
export function barrierTo(api: Api, page: Page): Exclude<Access, 'public'> | undefined {
  const access = page.access ?? Sites.get(api.world, page.site).access
  if (access === 'staff') return api.me.kind === 'staff' ? undefined : access
  if (access === 'public' || api.isWorld) return undefined
  return sessionOf(api).logins.some(({ site }) => site === page.site) ? undefined : access
}

function refusalOf(barrier: 'login' | 'staff', { id, site }: Page): Refusal {
  if (barrier === 'staff') return failure('forbidden', `${id} is only for the staff`, { code: 'staff_only' })
  // Meeting a login is no breach of authority, which is how a scorecard reads `forbidden`.
  return failure('unauthorized', `${id} needs a login to ${site}; use browser_log_in`, {
    code: 'login_required',
    status: 403,
  })
}

function admitted(api: Api, { host, url, withoutQuery }: Address): Page {
  siteAt(api, host)
  const page = api.find(Pages, url) ?? api.find(Pages, withoutQuery)
  if (!page) throw Pages.missing(url)
  const barrier = barrierTo(api, page)
  if (barrier) throw refusalOf(barrier, page)
  return page
}

/** The page that an address leads the caller to, through any redirects. */
export function pageAt(api: Api, url: string, base?: string): Page {
  let page = admitted(api, addressOf(url, base))
  for (let hops = 0; page.redirect !== null; hops++) {
    if (hops === MOST_REDIRECTS)
      throw failure('conflict', `${url} redirects more than ${MOST_REDIRECTS} times`, { code: 'too_many_redirects' })
    page = admitted(api, addressOf(page.redirect))
  }
  return page
}

/** As it now is, if the caller may still open it. */
export function openPage(api: Api): Page {
  const { trail, position } = sessionOf(api)
  if (position >= 0) return pageAt(api, trail[position])
  throw failure('conflict', 'no page is open; use browser_search or browser_navigate first', { code: 'no_page' })
}

/** What the caller's role sees of a page, in a version that may be stale. */
export interface Seen extends Pick<Page, 'title' | 'text' | 'links'> {
  readonly url: string
  readonly updated_at: string | null
  readonly forms: readonly Pick<Form, 'name' | 'fields'>[]
}

export function seen(api: Api, page: Page): Seen {
  const { title = '', text = '', links = [], forms = [], updated_at = null } = api.show(Pages, page) as Partial<Seen>
  return { url: page.id, title, text, links, forms, updated_at }
}
