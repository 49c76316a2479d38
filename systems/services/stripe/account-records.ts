// Money that leaves the balance other than by a refund.

import type { Records } from '../kit/index.ts'
import { type Metadata, objects, type StripeObject } from './objects.ts'
import { BalanceTransactions, MONEY } from './records.ts'

export interface Dispute extends StripeObject {
  readonly amount: number
  readonly status: 'needs_response' | 'under_review' | 'won' | 'lost'
  readonly charge: string
  readonly payment_intent: string | null
  readonly reason: string
  readonly evidence: Readonly<Record<string, string>>
  readonly metadata: Metadata
  readonly _respondBy: number
  readonly _submitted: boolean
}

export const Disputes: Records<Dispute> = objects<Dispute>('Dispute', {
  object: 'dispute',
  prefix: 'du_',
  by: ['charge', 'payment_intent'],
  indexes: { due: ({ status, _respondBy }) => (status === 'needs_response' ? _respondBy : null) },
  states: {
    field: 'status',
    moves: { needs_response: ['under_review', 'won', 'lost'], under_review: ['won', 'lost'], won: [], lost: [] },
  },
  adds: ({ id, status, evidence, _respondBy, _submitted }, world) => ({
    ...MONEY,
    is_charge_refundable: status === 'won',
    evidence_details: {
      due_by: _respondBy,
      has_evidence: Object.keys(evidence).length > 0,
      past_due: false,
      submission_count: Number(_submitted),
    },
    balance_transactions: BalanceTransactions.list(world, { index: 'source', equals: id }).map(entry =>
      BalanceTransactions.present(world, entry),
    ),
  }),
})

interface Payout extends StripeObject {
  readonly amount: number
  readonly status: 'pending' | 'paid' | 'canceled'
  readonly arrival_date: number
  readonly description: string | null
  readonly balance_transaction: string
  readonly failure_balance_transaction: string | null
  readonly metadata: Metadata
}

export const Payouts: Records<Payout> = objects<Payout>('Payout', {
  object: 'payout',
  prefix: 'po_',
  by: ['status'],
  indexes: { due: ({ status, arrival_date }) => (status === 'pending' ? arrival_date : null) },
  states: { field: 'status', moves: { pending: ['paid', 'canceled'], paid: [], canceled: [] } },
  blank: 'destination failure_code failure_message statement_descriptor',
  adds: () => ({ ...MONEY, automatic: false, method: 'standard', source_type: 'card', type: 'bank_account' }),
})
