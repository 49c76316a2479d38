import { type Pack, PLAIN, pack } from '../kit/index.ts'
import { browsingOperations } from './browsing.ts'
import { formOperations } from './forms.ts'
import { libraryOperations } from './library.ts'
import { populate } from './populate.ts'
import { search } from './search.ts'
import { seedOperations } from './seeding.ts'
import { Bookmarks, Sessions, Submissions, Visits } from './session.ts'
import { Pages, Sites } from './web.ts'

export const browser: Pack = pack({
  name: 'browser',
  description: "A web browser for the world's own sites, which reaches no network: search, pages, links and forms",
  fidelity: 'verified',
  records: [Sites, Pages, Sessions, Visits, Bookmarks, Submissions],
  operations: { search, ...browsingOperations, ...formOperations, ...libraryOperations, ...seedOperations },
  http: { ...PLAIN, prefixes: ['/browser/'] },
  populate,
})
