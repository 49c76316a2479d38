import { type Pack, pack } from '../kit/index.ts'

export const slack: Pack = pack({ name: 'slack', description: '', records: [], operations: {} })
