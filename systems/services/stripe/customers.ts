import * as z from 'zod'
import { type Api, failure, type Operation, type Person, personWithEmail, Signals } from '../kit/index.ts'
import { isOwnAddress } from '../kit/people.ts'
import * as arg from './arguments.ts'
import { checkedCard, USUAL_CARD } from './cards.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { type Customer, Customers, stripeCustomerOf } from './records.ts'
import { searcher } from './search.ts'

const PATH = '/v1/customers'
const BLANK = { name: null, email: null, phone: null, description: null, address: null, metadata: {} }
const NO_ADDRESS = { line1: null, line2: null, city: null, state: null, postal_code: null, country: null }

const part = z.string().max(200).optional()
const DETAILS = {
  name: z.string().max(200).optional(),
  email: arg.email,
  phone: z.string().max(20).optional(),
  description: arg.description,
  address: z
    .union([
      z.strictObject({ line1: part, line2: part, city: part, state: part, postal_code: part, country: part }),
      z.literal(''),
    ])
    .optional(),
  balance: arg.signedCents.describe('Cents to add to their next invoice. A negative balance is a credit'),
  source: arg.card,
  invoice_settings: z.strictObject({ default_payment_method: z.string().max(255) }).optional(),
  metadata: arg.metadata,
}

function changed(api: Api, customer: Customer, details: z.output<z.ZodObject<typeof DETAILS>>): Customer {
  const { name, email, phone, description, address, balance, source, invoice_settings, metadata } = details
  const card =
    checkedCard(invoice_settings?.default_payment_method, 'invoice_settings') ?? checkedCard(source, 'source')
  return api.update(Customers, customer.id, {
    name: arg.unsetIfEmpty(name),
    email: arg.unsetIfEmpty(email),
    phone: arg.unsetIfEmpty(phone),
    description: arg.unsetIfEmpty(description),
    address: arg.unsetIfEmpty(address && { ...NO_ADDRESS, ...address }),
    balance,
    metadata: arg.merged(metadata, customer.metadata),
    _card: arg.unsetIfEmpty(card),
  })
}

function addCustomer(api: Api, own: Pick<Customer, '_person' | '_card'> & Partial<Customer>): Customer {
  return api.create(Customers, { ...BLANK, balance: 0, delinquent: false, created: api.now, ...own })
}

function customerFor(api: Api, { id, name, email, vip }: Person): Customer {
  return addCustomer(api, { name, email, metadata: vip ? { vip: 'true' } : {}, _person: id, _card: USUAL_CARD })
}

/** A new address is a new person, unless it is the organisation's, whose mail must go on reaching the staff. */
function personFor(api: Api, email: string, name = ''): Person | undefined {
  const known = personWithEmail(api.world, email)
  if (known || isOwnAddress(api.organisation, email)) return known
  return api.addPerson({ name: name.trim() || email, email }, 'stripe')
}

export function enrol(api: Api, person: Person): void {
  if (person.kind === 'customer') customerFor(api, person)
}

/** The one named, or else the caller, who becomes a customer if they are not one yet. */
export function payer(api: Api, given: string | undefined): Customer {
  if (given !== undefined) return arg.referred(api, Customers, given, 'customer')
  return stripeCustomerOf(api.world, api.me) ?? customerFor(api, api.me)
}

export function cardOnFile({ id, _card }: Customer): string {
  if (_card) return _card
  throw failure('invalid', `Customer ${id} has no card on file.`, { code: 'missing', param: 'customer' })
}

/** Nobody hears if the customer is nobody in this world. */
export function notify(api: Api, customer: string | null, subject: string, text: string): void {
  const person = Customers.find(api.world, customer)?._person
  if (person) api.announce(Signals.notice, { person, service: 'stripe', subject, text })
}

export const customerOperations: Record<string, Operation> = {
  create_customer: endpoint({
    description: 'Creates a customer. It does not check whether another has the same email',
    http: `POST ${PATH}`,
    input: { ...DETAILS, payment_method: arg.card },
    dollars: (_world, { balance = 0 }) => Math.max(0, -balance) / 100,
    handler(api, { payment_method, ...details }) {
      const person = details.email ? personFor(api, details.email, details.name) : undefined
      const customer = addCustomer(api, {
        _person: person?.id ?? null,
        _card: checkedCard(payment_method) ?? null,
      })
      return api.show(Customers, changed(api, customer, details))
    },
  }),
  search_customers: searcher(Customers, PATH, {
    description: 'Finds customers with a query, such as name~"ada" or email:"ada@mail.example"',
    fields: { name: 'text', email: 'indexed', phone: 'text', created: 'number' },
  }),
  get_customer: getter(Customers, PATH, 'Gets a customer by id'),
  list_customers: lister(Customers, PATH, {
    description: 'Lists customers, or those with exactly this email',
    filters: { email: z.string().max(512).optional() },
    select: ({ email }) =>
      email === undefined ? {} : { index: 'email', equals: email.toLowerCase(), where: row => row.email === email },
  }),
  update_customer: endpoint({
    description: "Changes a customer's details, card or credit balance",
    http: `POST ${PATH}/:id`,
    input: { id: arg.id, ...DETAILS },
    dollars: (world, { id, balance }) =>
      balance === undefined ? 0 : Math.max(0, (Customers.find(world, id)?.balance ?? balance) - balance) / 100,
    earlierDollars: (world, { id }) => Math.max(0, -(Customers.find(world, id)?.balance ?? 0)) / 100,
    handler: (api, { id, ...details }) => api.show(Customers, changed(api, api.get(Customers, id), details)),
  }),
}
