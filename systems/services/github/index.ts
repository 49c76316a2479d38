import { type Pack, pack } from '../kit/index.ts'

export const github: Pack = pack({ name: 'github', description: '', records: [], operations: {} })
