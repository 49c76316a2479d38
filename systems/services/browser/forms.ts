import { Refusal } from 'tickworld'
import * as z from 'zod'
import { own } from '../../common/data.ts'
import { type Api, failure, type Operation, operation, type Shown } from '../kit/index.ts'
import { Url } from './address.ts'
import { enter, pageFromHere } from './browsing.ts'
import { checked, type Form, missingFrom, Name, Values } from './fields.ts'
import { deedAt, keep, Submissions, sessionOf } from './session.ts'
import { openPage, type Page, pageAt, seen } from './web.ts'

const Which = Name.optional().describe("The form's name, if the page has more than one")

function formCalled(api: Api, page: Page, called: string | undefined): Form {
  const names = seen(api, page).forms.map(({ name }) => name)
  if (called === undefined && names.length > 1)
    throw failure('invalid', `say which form: ${names.join(', ')}`, { param: 'form' })
  const form = page.forms.find(({ name }) => name === (called ?? names[0]) && names.includes(name))
  if (form) return form
  const message = names.length > 0 ? `has no form ${called}; it has ${names.join(', ')}` : 'has no form'
  throw failure('not-found', `${page.id} ${message}`, { code: 'no_such_form', param: 'form' })
}

function withTyped(api: Api, { name, fields }: Form, values: Values): Values {
  // The world may have taken a field away since it was filled.
  const typed = Object.entries(own(sessionOf(api).typed, name) ?? {})
  return { ...Object.fromEntries(typed.filter(([key]) => fields.some(field => field.name === key))), ...values }
}

function checkFirst({ world, me }: Api, { id }: Page, { name }: Form): void {
  const earlier = Submissions.list(world, { index: 'page', equals: [me.id, id] }).find(({ form }) => form === name)
  if (earlier)
    throw failure('conflict', `you sent this form at ${earlier.at}, and may send it only once`, {
      code: 'already_sent',
    })
}

/** The form has been sent, whether or not the page after it opens. */
function pageAfter(api: Api, { next }: Form): Shown | null {
  try {
    return next === undefined ? null : enter(api, pageAt(api, next))
  } catch (error) {
    if (error instanceof Refusal) return { url: next, error: error.message }
    throw error
  }
}

export const formOperations: Record<string, Operation> = {
  fill_form: operation({
    description: 'Type values into a form on the open page, without sending it. They are lost if you leave the page.',
    input: z.object({ form: Which, values: Values }),
    access: 'read',
    http: 'POST /browser/form',
    handler(api, input) {
      const form = formCalled(api, openPage(api), input.form)
      const values = checked(form, withTyped(api, form, input.values), false)
      keep(api, { typed: { ...sessionOf(api).typed, [form.name]: values } })
      return { form: form.name, values, missing: missingFrom(form, values) }
    },
  }),

  submit_form: operation({
    description: 'Send a form on the open page, with these values and any that you typed before.',
    input: z.object({ url: Url.optional().describe('A page to open first'), form: Which, values: Values.optional() }),
    http: { at: 'POST /browser/submissions', status: 201 },
    handler(api, { url, ...input }) {
      const page = url === undefined ? openPage(api) : pageFromHere(api, url)
      const { trail, position } = sessionOf(api)
      if (url !== undefined && trail[position] !== page.id) enter(api, page)
      const form = formCalled(api, page, input.form)
      const values = checked(form, withTyped(api, form, input.values ?? {}), true)
      if (form.once) checkFirst(api, page, form)
      const submission = api.create(Submissions, { ...deedAt(api, page.id), form: form.name, values })
      keep(api, { typed: { ...sessionOf(api).typed, [form.name]: {} } })
      const { confirmation = 'Your form has been sent.' } = form
      return { submission: api.show(Submissions, submission), confirmation, page: pageAfter(api, form) }
    },
  }),
}
