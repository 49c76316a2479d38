import { type Pack, pack } from '../kit/index.ts'

export const zendesk: Pack = pack({ name: 'zendesk', description: '', records: [], operations: {} })
