import { type Pack, pack } from '../kit/index.ts'
import { channelOperations } from './channels.ts'
import { markOperations } from './marks.ts'
import { messageOperations } from './messages.ts'
import { dialect } from './methods.ts'
import { populate } from './populate.ts'
import { Channels, Memberships, Messages, Users } from './records.ts'
import { searchOperations } from './search.ts'
import { userOperations } from './users.ts'
import { enrol } from './workspace.ts'

export const slack: Pack = pack({
  name: 'slack',
  description: "The staff's chat: channels, direct messages, threads, reactions, pins and search",
  fidelity: 'verified',
  records: [Users, Channels, Memberships, Messages],
  operations: { ...messageOperations, ...searchOperations, ...channelOperations, ...markOperations, ...userOperations },
  http: dialect,
  enrol,
  populate,
})
