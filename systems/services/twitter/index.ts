import { type Pack, pack } from '../kit/index.ts'

export const twitter: Pack = pack({ name: 'twitter', description: '', records: [], operations: {} })
