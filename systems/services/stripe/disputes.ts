// A dispute takes the money back at once, with a fee. Winning it returns the money, but not the fee.

import * as z from 'zod'
import { type Api, DAY, failure, type Operation } from '../kit/index.ts'
import { type Dispute, Disputes } from './account-records.ts'
import * as arg from './arguments.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { dueNow, post } from './ledger.ts'
import { Charges } from './records.ts'
import { unrefunded } from './refunds.ts'

const PATH = '/v1/disputes'
const FEE = 1500
const TIME_TO_RESPOND = 7 * DAY

const REASONS = `credit_not_processed duplicate fraudulent general product_not_received product_unacceptable
subscription_canceled unrecognized`.split(/\s/)
/** The evidence that is text. The rest is files. */
const EVIDENCE = `access_activity_log billing_address cancellation_policy_disclosure cancellation_rebuttal
customer_email_address customer_name customer_purchase_ip duplicate_charge_explanation duplicate_charge_id
product_description refund_policy_disclosure refund_refusal_explanation service_date shipping_address shipping_carrier
shipping_date shipping_tracking_number uncategorized_text`.split(/\s/)
/** As in Stripe's test mode, this text decides a dispute as soon as it is submitted. */
const DECISIVE = new Map<string | undefined, 'won' | 'lost'>([
  ['winning_evidence', 'won'],
  ['losing_evidence', 'lost'],
])

function decide(api: Api, { id, amount, status: before }: Dispute, status: 'won' | 'lost'): Dispute {
  if (before === 'won' || before === 'lost') throw failure('conflict', `Dispute ${id} is already ${before}.`)
  if (status === 'won') post(api, { type: 'adjustment', amount, source: id, description: 'Chargeback reversal' })
  return api.update(Disputes, id, { status })
}

function unanswered(api: Api, id: string): Dispute {
  const dispute = api.get(Disputes, id)
  if (dispute.status === 'needs_response') return dispute
  throw failure('conflict', `Dispute ${id} is ${dispute.status}, and takes no further response.`)
}

export function forfeitDisputes(api: Api): void {
  for (const dispute of dueNow(api, Disputes)) decide(api, dispute, 'lost')
}

export const disputeOperations: Record<string, Operation> = {
  get_dispute: getter(Disputes, PATH, 'Gets a dispute (a chargeback) by id, with the time by which to respond'),
  list_disputes: lister(Disputes, PATH, {
    description: 'Lists disputes (chargebacks)',
    filters: { charge: arg.id.optional(), payment_intent: arg.id.optional() },
  }),
  update_dispute: endpoint({
    description: 'Contests a dispute with evidence, which can be submitted only once',
    http: `POST ${PATH}/:id`,
    input: {
      id: arg.id,
      evidence: z.partialRecord(z.enum(EVIDENCE), z.string().max(20_000)).optional(),
      submit: z.boolean().optional().describe('False only saves the evidence'),
      metadata: arg.metadata,
    },
    handler(api, { id, evidence: given, submit = given !== undefined, metadata }) {
      const before = given || submit ? unanswered(api, id) : api.get(Disputes, id)
      const evidence = arg.merged(given as Dispute['evidence'], before.evidence)
      if (submit && Object.keys(evidence).length === 0)
        throw arg.refused('There is no evidence to submit.', 'parameter_missing', 'evidence')
      const after = api.update(Disputes, id, {
        evidence,
        metadata: arg.merged(metadata, before.metadata),
        ...(submit && { status: 'under_review', _submitted: true }),
      })
      const verdict = submit && DECISIVE.get(evidence.uncategorized_text)
      return api.show(Disputes, verdict ? decide(api, after, verdict) : after)
    },
  }),
  close_dispute: endpoint({
    description: 'Accepts a dispute as lost. It cannot be undone',
    http: `POST ${PATH}/:id/close`,
    input: { id: arg.id },
    handler: (api, { id }) => api.show(Disputes, decide(api, unanswered(api, id), 'lost')),
  }),
  open_dispute: endpoint({
    description: "The customer's bank takes back what is left of a charge",
    input: { charge: arg.id, reason: z.enum(REASONS).default('general') },
    handler(api, { charge: id, reason }) {
      const charge = arg.referred(api, Charges, id, 'charge')
      const amount = unrefunded(charge)
      if (charge.disputed) throw failure('conflict', `Charge ${id} has already been disputed.`)
      if (amount === 0) throw failure('conflict', `Charge ${id} has nothing left to dispute.`)
      api.update(Charges, id, { disputed: true })
      const dispute = api.create(Disputes, {
        amount,
        charge: id,
        payment_intent: charge.payment_intent,
        reason,
        evidence: {},
        metadata: {},
        status: 'needs_response',
        created: api.now,
        _respondBy: api.now + TIME_TO_RESPOND,
        _submitted: false,
      })
      post(api, {
        type: 'adjustment',
        amount: -amount,
        fee: FEE,
        source: dispute.id,
        description: `Chargeback of ${id}`,
      })
      return api.show(Disputes, dispute)
    },
  }),
  decide_dispute: endpoint({
    description: 'The bank decides a dispute',
    input: { id: arg.id, status: z.enum(['won', 'lost']) },
    handler: (api, { id, status }) => api.show(Disputes, decide(api, api.get(Disputes, id), status)),
  }),
}
