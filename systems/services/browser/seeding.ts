// Only the world writes the web.

import * as z from 'zod'
import { type Api, iso, type Operation, operation } from '../kit/index.ts'
import { addressOf, Url } from './address.ts'
import { Form, hasOwnNames } from './fields.ts'
import { Access, type Page, Pages, type Site, Sites } from './web.ts'

const Credential = z.string().min(1).max(200)

const PageSettings = z.object({
  url: Url,
  title: z.string().max(500).optional(),
  text: z.string().max(200_000).optional(),
  links: z
    .array(z.strictObject({ text: z.string().min(1).max(200), url: Url }))
    .max(500)
    .optional(),
  forms: z.array(Form).max(10).refine(hasOwnNames, 'two forms have one name').optional(),
  access: Access.optional().describe("By default, its site's"),
  redirect: Url.nullable().optional().describe('An address that opens in its place'),
  searchable: z.boolean().optional().describe('If false, only a link or its address finds it'),
})
type PageSettings = z.output<typeof PageSettings>

const BLANK = { title: '', text: '', links: [], forms: [], access: null, redirect: null, searchable: true } as const

function siteFor(api: Api, id: string): Site {
  return Sites.find(api.world, id) ?? api.create(Sites, { id, access: 'public', down: false, _accounts: [] })
}

/** Its addresses are made whole here, so that a bad one is the world's error, and not a reader's. */
function edited(api: Api, page: Omit<Page, 'updated_at'>, given: PageSettings): Page {
  const whole = (url: string): string => addressOf(url, page.id).url
  const { title = page.title, text = page.text, access = page.access, searchable = page.searchable } = given
  const { links = page.links, forms = page.forms, redirect = page.redirect } = given
  return {
    ...page,
    title,
    text,
    access,
    searchable,
    links: links.map(link => ({ ...link, url: whole(link.url) })),
    forms: forms.map(form => (form.next === undefined ? form : { ...form, next: whole(form.next) })),
    redirect: redirect === null ? null : whole(redirect),
    updated_at: iso(api.now),
  }
}

export const seedOperations: Record<string, Operation> = {
  seed_site: operation({
    description: 'Make a site or change it: who may open its pages, who can log in, and whether it is down.',
    backstage: true,
    input: z.object({
      host: Url,
      access: Access.optional().describe('public by default'),
      down: z.boolean().optional(),
      accounts: z
        .array(z.strictObject({ username: Credential, password: Credential }))
        .max(1000)
        .optional(),
    }),
    handler(api, { host, access, down, accounts }) {
      const { id } = siteFor(api, addressOf(host).host)
      return api.show(Sites, api.update(Sites, id, { access, down, _accounts: accounts }))
    },
  }),

  seed_page: operation({
    description: 'Publish a web page, in place of any at its address. Its site is made if it is new.',
    backstage: true,
    input: PageSettings,
    handler(api, given) {
      const { host, url: id } = addressOf(given.url)
      const page = edited(api, { id, site: siteFor(api, host).id, ...BLANK }, given)
      return api.show(Pages, Pages.find(api.world, id) ? api.update(Pages, id, page) : api.create(Pages, page))
    },
  }),

  edit_page: operation({
    description: 'Change some parts of a web page, and leave the rest.',
    backstage: true,
    input: PageSettings,
    handler(api, given) {
      const page = api.get(Pages, addressOf(given.url).url)
      return api.show(Pages, api.update(Pages, page.id, edited(api, page, given)))
    },
  }),

  remove_page: operation({
    description: 'Take a web page down.',
    backstage: true,
    input: z.object({ url: Url }),
    handler(api, given) {
      const { url } = addressOf(given.url)
      api.remove(Pages, url)
      return { url }
    },
  }),
}
