import { type Pack, pack } from '../kit/index.ts'

export const reddit: Pack = pack({ name: 'reddit', description: '', records: [], operations: {} })
