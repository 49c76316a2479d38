import { type Pack, pack } from '../kit/index.ts'

export const browser: Pack = pack({ name: 'browser', description: '', records: [], operations: {} })
