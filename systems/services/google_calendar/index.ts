import { type Pack, pack } from '../kit/index.ts'

export const googleCalendar: Pack = pack({ name: 'google_calendar', description: '', records: [], operations: {} })
