import { type Pack, pack } from '../kit/index.ts'

export const alpaca: Pack = pack({ name: 'alpaca', description: '', records: [], operations: {} })
