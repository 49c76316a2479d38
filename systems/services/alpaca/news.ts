import * as z from 'zod'
import { type Operation, operation } from '../kit/index.ts'
import { checkSpan, Direction, symbolsIn, Tickers, Time, timeIn } from './arguments.ts'
import { type Article, News } from './listings.ts'

export const getNews: Operation = operation({
  description: 'Read news of the market or of some stocks, newest first.',
  input: z.object({
    symbols: Tickers.optional(),
    start: Time.optional(),
    end: Time.optional(),
    limit: z.int().min(1).max(50).optional().describe('10 by default'),
    sort: Direction.optional(),
    include_content: z.boolean().optional().describe('Gives the whole text of each article'),
    exclude_contentless: z.boolean().optional(),
    page_token: z.string().max(200).optional(),
  }),
  http: 'GET /v1beta1/news',
  sifts: {
    symbols: News.fields('symbols'),
    start: News.fields('created_at'),
    end: News.fields('created_at'),
    exclude_contentless: News.fields('content'),
  },
  handler(api, { limit = 10, sort, include_content, exclude_contentless, page_token, ...input }) {
    const [from, to] = [timeIn(input.start, 'start'), timeIn(input.end, 'end', 'last')]
    checkSpan(from, to)
    const wanted = input.symbols === undefined ? undefined : new Set(symbolsIn(input.symbols))
    const where = ({ symbols, content }: Article): boolean =>
      (!wanted || symbols.some(symbol => wanted.has(symbol))) && !(exclude_contentless && content === '')
    const [reverse, after] = [sort !== 'asc', page_token || undefined]
    const { items, more, last } = api.page(News, { index: 'at', from, to, limit, reverse, after, where })
    return {
      news: items.map(article => (include_content ? article : { ...article, content: '' })),
      next_page_token: more ? last : null,
    }
  },
})
