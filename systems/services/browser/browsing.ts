// Going from page to page, and reading. These change only the caller's own session, so they count as reads.

import * as z from 'zod'
import { type Api, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { addressOf, Url } from './address.ts'
import { keep, sessionOf, visit } from './session.ts'
import { folded, partStarts, snippetAt } from './text.ts'
import { type Link, openPage, type Page, pageAt, type Seen, seen, siteAt } from './web.ts'

const LINKS_SHOWN = 30
const MATCHES_SHOWN = 20
const Host = Url.describe("The site's host, or any address on it")

function numbered(links: readonly Link[]): (Link & { number: number })[] {
  return links.map((link, at) => ({ number: at + 1, ...link }))
}

function viewOf({ text, links, forms, ...page }: Seen, part = 1): Shown {
  const starts = partStarts(text)
  if (part > starts.length)
    throw failure('invalid', `there is no part ${part}; the last is ${starts.length}`, { param: 'part' })
  return {
    ...page,
    part,
    parts: starts.length,
    text: text.slice(starts[part - 1], starts[part]),
    links: numbered(links.slice(0, LINKS_SHOWN)),
    link_count: links.length,
    forms,
  }
}

export function enter(api: Api, page: Page, position?: number): Shown {
  const shown = seen(api, page)
  visit(api, shown, position)
  return viewOf(shown)
}

/** An address may be relative to the open page. */
export function pageFromHere(api: Api, url: string): Page {
  const { trail, position } = sessionOf(api)
  return pageAt(api, url, trail[position])
}

function linksSaying(links: readonly Link[], wanted: string): Link[] {
  const exact = links.filter(({ text }) => folded(text) === wanted)
  return exact.length > 0 ? exact : links.filter(({ text }) => folded(text).includes(wanted))
}

function linkCalled(links: readonly Link[], called: string | number): Link {
  const found = typeof called === 'number' ? links.slice(called - 1, called) : linksSaying(links, folded(called))
  if (found.length === 0)
    throw failure('not-found', `the page has no link ${JSON.stringify(called)}`, {
      code: 'no_such_link',
      param: 'link',
    })
  if (found.every(({ url }) => url === found[0].url)) return found[0]
  throw failure('invalid', `${found.length} links match ${JSON.stringify(called)}; give a number`, { param: 'link' })
}

function travel(direction: 'back' | 'forward', description: string): Operation {
  return operation({
    description,
    access: 'read',
    http: `POST /browser/${direction}`,
    handler(api) {
      const { trail, position } = sessionOf(api)
      const to = position + (direction === 'back' ? -1 : 1)
      if (to < 0 || to >= trail.length)
        throw failure('conflict', `there is no page to go ${direction} to`, { code: 'no_page' })
      return enter(api, pageAt(api, trail[to]), to)
    },
  })
}

export const browsingOperations: Record<string, Operation> = {
  navigate: operation({
    description:
      "Open a web page by its address, and get the first part of its text, its links and its forms. Only this world's own sites exist.",
    input: z.object({ url: Url }),
    access: 'read',
    http: 'POST /browser/navigate',
    handler: (api, { url }) => enter(api, pageFromHere(api, url)),
  }),

  read_page: operation({
    description: 'Read the open page as it now is, or a later part of a long one.',
    input: z.object({ part: z.int().min(1).optional().describe('From 1 to `parts`') }),
    http: 'GET /browser/page',
    handler: (api, { part }) => viewOf(seen(api, openPage(api)), part),
  }),

  list_links: operation({
    description: "List all of the open page's links, or those with some text in their words or address.",
    input: z.object({ containing: z.string().max(200).optional() }),
    http: 'GET /browser/page/links',
    handler(api, { containing = '' }) {
      const [{ url, links }, wanted] = [seen(api, openPage(api)), folded(containing)]
      return { url, links: numbered(links).filter(link => folded(`${link.text}\n${link.url}`).includes(wanted)) }
    },
  }),

  follow_link: operation({
    description: 'Follow a link on the open page.',
    input: z.object({
      link: z.union([z.int().min(1), z.string().min(1).max(200)]).describe('Its number, or its text'),
    }),
    access: 'read',
    http: 'POST /browser/follow',
    handler: (api, { link }) => enter(api, pageAt(api, linkCalled(seen(api, openPage(api)).links, link).url)),
  }),

  back: travel('back', 'Go back to the page before the open one.'),
  forward: travel('forward', 'Go forward again, after going back.'),

  find_in_page: operation({
    description: 'Find some text anywhere in the open page, in either case. Each match says which part it is in.',
    input: z.object({ text: z.string().min(1).max(200) }),
    http: 'GET /browser/page/find',
    handler(api, input) {
      const { url, text } = seen(api, openPage(api))
      const [all, wanted, starts] = [folded(text), folded(input.text), partStarts(text)]
      const offsets: number[] = []
      for (let at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + wanted.length)) offsets.push(at)
      const matches = offsets.slice(0, MATCHES_SHOWN).map(offset => ({
        part: starts.filter(start => start <= offset).length,
        snippet: snippetAt(text, offset, wanted.length),
      }))
      return { url, count: offsets.length, matches }
    },
  }),

  log_in: operation({
    description: 'Log in to a site, so that its pages that need a login open for you.',
    input: z.object({ site: Host, username: z.string().min(1).max(200), password: z.string().min(1).max(200) }),
    access: 'read',
    http: 'POST /browser/login',
    handler(api, { username, password, ...input }) {
      const { id: site, _accounts } = siteAt(api, addressOf(input.site).host)
      if (!_accounts.some(account => account.username === username && account.password === password))
        throw failure('invalid', `${site} does not know that username and password`, { code: 'bad_login' })
      keep(api, { logins: [...sessionOf(api).logins.filter(login => login.site !== site), { site, username }] })
      return { site, username }
    },
  }),

  log_out: operation({
    description: 'Log out of a site.',
    input: z.object({ site: Host }),
    access: 'read',
    http: 'POST /browser/logout',
    handler(api, input) {
      const { host } = addressOf(input.site)
      const logins = sessionOf(api).logins.filter(({ site }) => site !== host)
      keep(api, { logins })
      return { logins }
    },
  }),

  get_session: operation({
    description: 'Learn which page is open, where back and forward lead, and which sites you are logged in to.',
    http: 'GET /browser/session',
    handler(api) {
      const { trail, position, logins } = sessionOf(api)
      const [back, url, forward] = [-1, 0, 1].map(step => trail[position + step] ?? null)
      return { url, back, forward, logins }
    },
  }),
}
