// A person's own history, bookmarks and sent forms.

import * as z from 'zod'
import { type Api, failure, type Operation, operation, type Records } from '../kit/index.ts'
import { addressOf, Url } from './address.ts'
import { Bookmarks, type Deed, deedAt, Submissions, Visits } from './session.ts'
import { openPage, seen } from './web.ts'

function listing(key: string, kind: Records<Deed>, description: string): Operation {
  return operation({
    description,
    input: z.object({
      limit: z.int().min(1).max(100).optional().describe('20 by default'),
      cursor: z.string().max(200).optional().describe("An earlier page's next_cursor"),
    }),
    http: `GET /browser/${key}`,
    handler(api, { limit = 20, cursor: after }) {
      const { items, more, last } = api.page(kind, { index: 'person', equals: api.me.id, reverse: true, limit, after })
      return { [key]: items, next_cursor: more ? last : null }
    },
  })
}

function bookmarkOf({ world, me }: Api, url: string): Deed | undefined {
  return Bookmarks.first(world, 'page', [me.id, url])
}

export const libraryOperations: Record<string, Operation> = {
  get_history: listing('history', Visits, 'List the pages that you have opened, newest first.'),
  list_bookmarks: listing('bookmarks', Bookmarks, 'List your bookmarks, newest first.'),
  list_submissions: listing('submissions', Submissions, 'List the forms that you have sent, newest first.'),

  get_submission: operation({
    description: 'Get a form that you sent, with its values.',
    input: z.object({ id: z.int().min(1) }),
    http: 'GET /browser/submissions/:id',
    handler: (api, { id }) => api.show(Submissions, api.get(Submissions, id)),
  }),

  add_bookmark: operation({
    description: 'Bookmark the open page, or another address. If it is bookmarked already, this renames it.',
    input: z.object({ url: Url.optional(), title: z.string().min(1).max(500).optional() }),
    http: 'POST /browser/bookmarks',
    handler(api, input) {
      const page = input.url === undefined ? seen(api, openPage(api)) : { url: addressOf(input.url).url, title: '' }
      const [old, title] = [bookmarkOf(api, page.url), input.title ?? (page.title || page.url)]
      const kept = old
        ? api.update(Bookmarks, old.id, { title: input.title })
        : api.create(Bookmarks, { ...deedAt(api, page.url), title })
      return api.show(Bookmarks, kept)
    },
  }),

  remove_bookmark: operation({
    description: 'Remove one of your bookmarks.',
    input: z.object({ url: Url }),
    http: 'DELETE /browser/bookmarks',
    handler(api, input) {
      const { url } = addressOf(input.url)
      const bookmark = bookmarkOf(api, url)
      if (!bookmark) throw failure('not-found', `you have no bookmark of ${url}`)
      api.remove(Bookmarks, bookmark.id)
      return { url }
    },
  }),
}
