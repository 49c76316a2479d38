import * as z from 'zod'
import { type Api, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { id, mailboxOf, opened, USER, userId, Which } from './mailboxes.ts'
import { type Label, Labels, type Message, Messages } from './records.ts'

const SYSTEM = ['INBOX', 'SENT', 'DRAFT', 'UNREAD', 'STARRED', 'IMPORTANT', 'SPAM', 'TRASH']
/** These say how a message came to be, so nobody can add or remove them. */
const FIXED = ['SENT', 'DRAFT']
const MOST_LABELS = 10_000

export const labelIds = z.array(id).max(100).optional()
export const RELABEL = {
  addLabelIds: labelIds.describe('Such as STARRED'),
  removeLabelIds: labelIds.describe('UNREAD to mark it read, INBOX to archive it'),
}
export type Relabel = z.output<z.ZodObject<typeof RELABEL>>

const colour = z.string().regex(/^#[\da-f]{6}$/i)
const Details = z.object({
  name: z.string().trim().min(1).max(225),
  labelListVisibility: z.enum(['labelShow', 'labelShowIfUnread', 'labelHide']).optional(),
  messageListVisibility: z.enum(['show', 'hide']).optional(),
  color: z.strictObject({ textColor: colour, backgroundColor: colour }).optional(),
})

function labelsOf(api: Api, mailbox: string): Label[] {
  return Labels.list(api.world, { index: 'mailbox', equals: mailbox }).filter(label => api.sees(Labels, label))
}

/** Its id. A search writes the spaces and slashes of a name as hyphens. */
export function labelCalled(api: Api, mailbox: string, name: string): string | undefined {
  const searched = (text: string): string => text.toLowerCase().replace(/[ /]/g, '-')
  const system = SYSTEM.find(label => label === name.toUpperCase())
  return system ?? labelsOf(api, mailbox).find(label => searched(label.name) === searched(name))?.id
}

export function checkedLabels(
  api: Api,
  mailbox: string,
  ids: readonly string[],
  fixed: string[] = [],
): readonly string[] {
  const known = (id: string): boolean => SYSTEM.includes(id) || api.find(Labels, id)?._mailbox === mailbox
  const stray = ids.find(id => !known(id) || fixed.includes(id))
  if (stray !== undefined) throw failure('invalid', `Invalid label: ${stray}`)
  return ids
}

export function relabel(api: Api, message: Message, { addLabelIds = [], removeLabelIds = [] }: Relabel): Message {
  checkedLabels(api, message._mailbox, [...addLabelIds, ...removeLabelIds], FIXED)
  if (addLabelIds.some(label => removeLabelIds.includes(label)))
    throw failure('invalid', 'Cannot both add and remove the same label')
  const kept = message.labelIds.filter(label => !removeLabelIds.includes(label))
  return api.update(Messages, message.id, { labelIds: [...new Set([...kept, ...addLabelIds])] })
}

function systemLabel(id: string): Shown {
  return { id, name: id, type: 'system' }
}

function bearing({ world }: Api, mailbox: string, label: string): Message[] {
  return Messages.list(world, { index: 'mailbox', equals: mailbox }).filter(({ labelIds }) => labelIds.includes(label))
}

function checkName({ world }: Api, mailbox: string, name: string, own?: string): void {
  if (SYSTEM.includes(name.toUpperCase())) throw failure('invalid', 'Invalid label name', { param: 'name' })
  const taken = Labels.first(world, 'name', [mailbox, name.toLowerCase()])
  if (taken && taken.id !== own) throw failure('conflict', 'Label name exists or conflicts', { param: 'name' })
}

function userLabel(api: Api, which: Which): Label {
  if (SYSTEM.includes(which.id)) throw failure('invalid', `${which.id} is a system label, and cannot be changed`)
  return opened(api, Labels, which)
}

export const labelOperations: Record<string, Operation> = {
  list_labels: operation({
    description: "Lists a mailbox's labels, with their ids",
    input: z.object({ userId }),
    http: `GET ${USER}/labels`,
    handler: (api, { userId }) => ({
      labels: [
        ...SYSTEM.map(systemLabel),
        ...labelsOf(api, mailboxOf(api, userId)).map(label => api.show(Labels, label)),
      ],
    }),
  }),
  get_label: operation({
    description: 'Gets a label, and counts its messages and the unread ones',
    input: z.object({ id, userId }),
    http: `GET ${USER}/labels/:id`,
    sifts: { id: Messages.fields('labelIds') },
    handler(api, which) {
      const label = SYSTEM.includes(which.id) ? undefined : opened(api, Labels, which)
      const all = bearing(api, label?._mailbox ?? mailboxOf(api, which.userId), which.id).filter(
        message => api.sees(Messages, message) && (which.id === 'TRASH' || !message.labelIds.includes('TRASH')),
      )
      const unread = all.filter(({ labelIds }) => labelIds.includes('UNREAD'))
      const [threadsTotal, threadsUnread] = [all, unread].map(
        some => new Set(some.map(({ threadId }) => threadId)).size,
      )
      const counts = { messagesTotal: all.length, messagesUnread: unread.length, threadsTotal, threadsUnread }
      return { ...(label ? api.show(Labels, label) : systemLabel(which.id)), ...counts }
    },
  }),
  create_label: operation({
    description: 'Creates a label',
    input: Details.extend({ userId }),
    http: { at: `POST ${USER}/labels`, input: ({ type: _, ...given }) => given },
    handler(api, { userId, labelListVisibility = 'labelShow', messageListVisibility = 'show', ...details }) {
      const _mailbox = mailboxOf(api, userId)
      checkName(api, _mailbox, details.name)
      if (Labels.count(api.world, { index: 'mailbox', equals: _mailbox }) >= MOST_LABELS)
        throw failure('invalid', `A mailbox can have up to ${MOST_LABELS} labels`)
      const label = api.create(Labels, {
        ...details,
        labelListVisibility,
        messageListVisibility,
        type: 'user',
        _mailbox,
      })
      return api.show(Labels, label)
    },
  }),
  update_label: operation({
    description: 'Renames a label, or changes how it looks',
    input: Details.partial().extend(Which.shape),
    http: { at: [`PATCH ${USER}/labels/:id`, `PUT ${USER}/labels/:id`], input: ({ type: _, ...given }) => given },
    handler(api, { id, userId, ...changes }) {
      const { _mailbox } = userLabel(api, { id, userId })
      if (changes.name) checkName(api, _mailbox, changes.name, id)
      return api.show(Labels, api.update(Labels, id, changes))
    },
  }),
  delete_label: operation({
    description: 'Deletes a label, and takes it off its messages',
    input: Which,
    http: { at: `DELETE ${USER}/labels/:id`, status: 204 },
    handler(api, which) {
      const { id, _mailbox } = userLabel(api, which)
      for (const message of bearing(api, _mailbox, id)) relabel(api, message, { removeLabelIds: [id] })
      api.remove(Labels, id)
    },
  }),
}
