import { type Pack, pack } from '../kit/index.ts'
import { commentOperations } from './comments.ts'
import { dialect } from './dialect.ts'
import { populate } from './populate.ts'
import { Audits, Comments, Groups, Ratings, Tickets, Users } from './records.ts'
import { requestOperations } from './requests.ts'
import { searchOperations } from './search.ts'
import { ticketOperations } from './tickets.ts'
import { addGroup, enrol, userOperations } from './users.ts'
import { closeSolvedTickets } from './workflow.ts'

export const zendesk: Pack = pack({
  name: 'zendesk',
  description: 'A support desk: tickets and their comments, requests, users, groups, search and ratings',
  fidelity: 'verified',
  records: [Users, Groups, Tickets, Comments, Audits, Ratings],
  operations: {
    ...ticketOperations,
    ...commentOperations,
    ...searchOperations,
    ...userOperations,
    ...requestOperations,
  },
  http: dialect,
  setup: api => addGroup(api, 'Support', 'All agents'),
  enrol,
  populate,
  upkeep: closeSolvedTickets,
})
