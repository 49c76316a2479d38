import { googleDialect } from '../google/dialect.ts'
import { type Pack, pack } from '../kit/index.ts'
import { deliverNotices } from './delivery.ts'
import { draftOperations } from './drafts.ts'
import { labelOperations } from './labels.ts'
import { messageOperations } from './messages.ts'
import { populate } from './populate.ts'
import { Drafts, Labels, Messages, Threads } from './records.ts'
import { threadOperations } from './threads.ts'

export const gmail: Pack = pack({
  name: 'gmail',
  description: 'Email: a mailbox for each person, and one that the staff share',
  fidelity: 'verified',
  records: [Messages, Threads, Drafts, Labels],
  operations: { ...messageOperations, ...threadOperations, ...draftOperations, ...labelOperations },
  http: googleDialect(['/gmail/', '/upload/gmail/']),
  on: [deliverNotices],
  populate,
})
