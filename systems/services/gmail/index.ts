import { type Pack, pack } from '../kit/index.ts'

export const gmail: Pack = pack({ name: 'gmail', description: '', records: [], operations: {} })
