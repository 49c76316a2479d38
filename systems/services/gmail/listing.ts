// What lists of messages, threads and drafts share.

import * as z from 'zod'
import type { Api, Arguments, HttpReply, Page, Shown } from '../kit/index.ts'
import { checkedLabels, labelIds } from './labels.ts'
import { mailboxOf, userId } from './mailboxes.ts'
import { type Filter, filterOf, labelled } from './query.ts'
import { Messages } from './records.ts'

const LARGEST_PAGE = 500

export const Search = z.object({
  userId,
  q: z.string().max(2000).optional().describe('As in Gmail: from:ada is:unread subject:refund newer_than:2d'),
  labelIds: labelIds.describe('Only those with all of these, such as INBOX'),
  includeSpamTrash: z.boolean().optional(),
  maxResults: z.int().min(1).default(100),
  pageToken: z.string().max(1000).optional().describe('The nextPageToken of the page before'),
})
type Search = z.output<typeof Search>

export const SIFTS = {
  q: Messages.fields('subject', 'body', 'from', 'to', 'cc', 'bcc', 'messageId', 'internalDate', 'labelIds'),
  labelIds: Messages.fields('labelIds'),
}

interface Walk {
  readonly index: 'mailbox'
  readonly equals: string
  readonly reverse: true
  readonly limit: number
  readonly after: string | undefined
}

/** `walk` goes through the mailbox, newest first, and `filter` says which messages are wanted. */
export function searching(api: Api, search: Search): { walk: Walk; filter: Filter } {
  const { userId, q = '', labelIds = [], includeSpamTrash, maxResults, pageToken } = search
  const mailbox = mailboxOf(api, userId)
  const filter = filterOf(api, mailbox, q, checkedLabels(api, mailbox, labelIds).map(labelled))
  const hidden = includeSpamTrash || filter.everywhere ? [] : ['SPAM', 'TRASH']
  const limit = Math.min(maxResults, LARGEST_PAGE)
  return {
    walk: { index: 'mailbox', equals: mailbox, reverse: true, limit, after: pageToken || undefined },
    filter: {
      labels: filter.labels,
      test: message => !hidden.some(label => message.labelIds.includes(label)) && filter.test(message),
    },
  }
}

/** To count every match would cost a scan, so the estimate is only as far as this page shows. */
export function listed(key: string, items: readonly Shown[], { more, last }: Page<unknown>): Shown {
  return { [key]: items, ...(more && { nextPageToken: last }), resultSizeEstimate: items.length + Number(more) }
}

/** Gmail lists less of each item than a tool does, and leaves out a list that is empty. */
export function overHttp(key: string, brief: (item: Shown) => Shown = item => item): (result: Shown) => HttpReply {
  return ({ [key]: found, ...rest }) => {
    const items = found as Shown[]
    return { body: { ...(items.length > 0 && { [key]: items.map(brief) }), ...rest } }
  }
}

export function fullByDefault(given: Arguments): Arguments {
  return { ...given, format: String(given.format ?? 'full').toLowerCase() }
}
