import * as z from 'zod'
import { Color, NotionId, Url } from './arguments.ts'

export const LONGEST_RUN = 2000
const Flag = z.boolean().default(false)
const Annotations = z.strictObject({
  bold: Flag,
  italic: Flag,
  strikethrough: Flag,
  underline: Flag,
  code: Flag,
  color: Color.default('default'),
})
export const PLAIN = Annotations.parse({})

/** It may be sent back as it was read, so what only a reply has is passed over. */
const Run = z
  .object({
    text: z.strictObject({ content: z.string().max(LONGEST_RUN), link: z.object({ url: Url }).nullish() }).optional(),
    mention: z
      .object({ user: z.object({ id: NotionId }).optional(), page: z.object({ id: NotionId }).optional() })
      .optional(),
    equation: z.strictObject({ expression: z.string().max(1000) }).optional(),
    annotations: Annotations.optional(),
  })
  .refine(
    ({ text, mention, equation }) => [text, mention, equation].filter(Boolean).length === 1,
    'expected one of text, mention and equation',
  )

export const Runs = z.array(Run).max(100).describe('Rich text, such as [{"text": {"content": "Hello"}}]')
export type Runs = z.output<typeof Runs>

export type RichText = readonly {
  readonly type: string
  readonly plain_text: string
  readonly mention?: { readonly user?: { readonly id: string } }
}[]

export function plainText(text: RichText): string {
  return text.map(({ plain_text }) => plain_text).join('')
}

export function mentionedIn(text: RichText): string[] {
  return text.flatMap(({ mention }) => mention?.user?.id ?? [])
}

/** As a caller would send it. */
export function runsOf(text: string): Runs {
  return Array.from(text.matchAll(new RegExp(`.{1,${LONGEST_RUN / 2}}`, 'gsu')), ([content]) => ({ text: { content } }))
}
