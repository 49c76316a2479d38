import { type Pack, pack } from '../kit/index.ts'

export const notion: Pack = pack({ name: 'notion', description: '', records: [], operations: {} })
