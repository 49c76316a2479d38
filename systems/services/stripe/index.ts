import { type Pack, pack } from '../kit/index.ts'

export const stripe: Pack = pack({ name: 'stripe', description: '', records: [], operations: {} })
