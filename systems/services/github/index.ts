import { iso, type Pack, pack } from '../kit/index.ts'
import { branchOperations } from './branches.ts'
import { Branches, Commits, Repos, Statuses } from './code-records.ts'
import { commentOperations } from './comments.ts'
import { commitOperations } from './commits.ts'
import { contentOperations } from './contents.ts'
import { dialect } from './dialect.ts'
import { Comments, Issues, Labels, Pulls, ReviewComments, Reviews } from './issue-records.ts'
import { issueOperations } from './issues.ts'
import { labelOperations } from './labels.ts'
import { mergeOperations } from './merging.ts'
import { populate } from './populate.ts'
import { pullOperations } from './pulls.ts'
import { repoOperations } from './repos.ts'
import { reviewOperations } from './reviews.ts'
import { searchOperations } from './search.ts'
import { seedOperations } from './seeding.ts'
import { Blobs, Trees } from './trees.ts'
import { Users, userOperations } from './users.ts'

export const github: Pack = pack({
  name: 'github',
  description: 'Repositories with real history, issues, and pull requests that reviews, checks and conflicts can block',
  fidelity: 'verified',
  records: [
    Users,
    Repos,
    Branches,
    Commits,
    Trees,
    Blobs,
    Statuses,
    Issues,
    Labels,
    Comments,
    Pulls,
    Reviews,
    ReviewComments,
  ],
  operations: {
    ...repoOperations,
    ...branchOperations,
    ...contentOperations,
    ...commitOperations,
    ...issueOperations,
    ...labelOperations,
    ...commentOperations,
    ...pullOperations,
    ...reviewOperations,
    ...mergeOperations,
    ...searchOperations,
    ...userOperations,
    ...seedOperations,
  },
  http: dialect,
  enrol(api, { id: person, handle: login, name, email }): void {
    api.create(Users, { login, name, email, person, created: iso(api.now) })
  },
  populate,
})
