import * as z from 'zod'
import { failure, type Operation, operation } from '../kit/index.ts'
import { between, Direction, Id, IN_FULL, symbolsIn, Time, timeIn } from './arguments.ts'
import { ACCOUNT_ID, Accounts, Activities, type Activity } from './ledger.ts'

export const accountOperations: Record<string, Operation> = {
  get_account: operation({
    description: "Get the brokerage account's cash, buying power and equity.",
    http: 'GET /v2/account',
    handler: api => api.show(Accounts, api.get(Accounts, ACCOUNT_ID)),
  }),

  list_activities: operation({
    description: 'List all that moved cash or shares, newest first: fills, deposits, withdrawals and transfers.',
    input: z.object({
      activity_types: z
        .string()
        .min(1)
        .max(400)
        .optional()
        .describe('Of FILL, CSD, CSW and ACATS, with commas between'),
      category: z.enum(['trade_activity', 'non_trade_activity']).optional(),
      date: z.iso.date().optional(),
      after: Time.optional(),
      until: Time.optional(),
      direction: Direction.optional(),
      page_size: z.int().min(1).max(100).optional(),
      page_token: Id.optional().describe("The id of the last page's last activity"),
    }),
    http: { at: ['GET /v2/account/activities', 'GET /v2/account/activities/:activity_types'] },
    sifts: {
      activity_types: Activities.fields('activity_type'),
      category: Activities.fields('activity_type'),
      date: Activities.fields('date', 'transaction_time'),
      after: Activities.fields('date', 'transaction_time'),
      until: Activities.fields('date', 'transaction_time'),
    },
    handler(api, input) {
      const { activity_types, category, date, direction, page_size: limit = 100, page_token } = input
      if (date && (input.after || input.until))
        throw failure('invalid', 'date cannot be given with after or until', { param: 'date' })
      const types = activity_types === undefined ? undefined : symbolsIn(activity_types)
      const where = ({ activity_type }: Activity): boolean =>
        (!types || types.includes(activity_type)) &&
        (!category || (category === 'trade_activity') === (activity_type === 'FILL'))
      const span = date ? { from: timeIn(date, 'date'), to: timeIn(date, 'date', 'last') } : between(input)
      const [reverse, after] = [direction !== 'asc', page_token ? { id: page_token } : undefined]
      return api.page(Activities, { index: 'at', ...span, ...IN_FULL, limit, reverse, after, where }).items
    },
  }),
}
