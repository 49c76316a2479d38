import { type Pack, pack } from '../kit/index.ts'
import { blockOperations } from './blocks.ts'
import { commentOperations } from './comments.ts'
import { databaseOperations } from './databases.ts'
import { dialect } from './dialect.ts'
import { pageOperations } from './pages.ts'
import { populate } from './populate.ts'
import { queryOperations } from './query.ts'
import { Blocks, Comments, Databases, Pages, Sources } from './records.ts'
import { seedOperations } from './seeding.ts'
import { Users, userOf, userOperations } from './users.ts'

export const notion: Pack = pack({
  name: 'notion',
  description: 'Pages, blocks and comments, and databases whose typed rows can be filtered and sorted',
  fidelity: 'verified',
  records: [Users, Databases, Sources, Pages, Blocks, Comments],
  operations: {
    ...queryOperations,
    ...pageOperations,
    ...databaseOperations,
    ...blockOperations,
    ...commentOperations,
    ...userOperations,
    ...seedOperations,
  },
  http: dialect,
  enrol(api, person): void {
    if (person.kind === 'staff') userOf(api, person)
  },
  populate,
})
