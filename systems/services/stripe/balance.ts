// The account's own money, and payouts of it to the bank.

import * as z from 'zod'
import { type Api, DAY, failure, type Operation } from '../kit/index.ts'
import { Payouts } from './account-records.ts'
import * as arg from './arguments.ts'
import { endpoint, getter, lister } from './endpoints.ts'
import { dueNow, post } from './ledger.ts'
import { CURRENCY } from './objects.ts'
import { Balances, BalanceTransactions } from './records.ts'

const [TRANSACTIONS, PAYOUTS] = ['/v1/balance_transactions', '/v1/payouts']
const IN_TRANSIT = DAY

export function landPayouts(api: Api): void {
  for (const { id } of dueNow(api, Payouts)) api.update(Payouts, id, { status: 'paid' })
}

export const balanceOperations: Record<string, Operation> = {
  get_balance: endpoint({
    description: "Gets the account's balance in cents: what is available, and what is still pending",
    http: 'GET /v1/balance',
    input: {},
    handler: api => api.show(Balances, api.get(Balances, CURRENCY)),
  }),
  get_balance_transaction: getter(BalanceTransactions, TRANSACTIONS, 'Gets one movement of money, with its fee'),
  list_balance_transactions: lister(BalanceTransactions, TRANSACTIONS, {
    description: 'Lists the movements of money that make up the balance',
    filters: {
      source: arg.id.optional().describe('A charge, refund, dispute or payout'),
      type: arg.id.optional().describe('Such as charge, refund, adjustment or payout'),
    },
  }),
  create_payout: endpoint({
    description: "Sends available funds to the organisation's own bank account",
    http: `POST ${PAYOUTS}`,
    input: { amount: arg.cents, currency: arg.currency, description: arg.description, metadata: arg.metadata },
    handler(api, { amount, currency, description = null, metadata }) {
      arg.checkCurrency(currency)
      if (amount > Balances.get(api.world, CURRENCY).available)
        throw arg.refused('Your available balance is too low for this payout.', 'balance_insufficient', 'amount')
      const payout = api.create(Payouts, source => ({
        amount,
        description,
        metadata: arg.merged(metadata),
        created: api.now,
        status: 'pending',
        arrival_date: api.now + IN_TRANSIT,
        balance_transaction: post(api, { type: 'payout', amount: -amount, source, description }),
        failure_balance_transaction: null,
      }))
      return api.show(Payouts, payout)
    },
  }),
  get_payout: getter(Payouts, PAYOUTS, 'Gets a payout by id'),
  list_payouts: lister(Payouts, PAYOUTS, {
    description: 'Lists payouts',
    filters: { status: z.enum(['pending', 'paid', 'failed', 'canceled']).optional() },
  }),
  cancel_payout: endpoint({
    description: 'Cancels a pending payout, and returns its funds to the balance',
    http: `POST ${PAYOUTS}/:id/cancel`,
    input: { id: arg.id },
    handler(api, { id }) {
      const { status, amount } = api.get(Payouts, id)
      if (status !== 'pending') throw failure('conflict', `Payout ${id} is ${status}, and cannot be canceled.`)
      const failure_balance_transaction = post(api, { type: 'payout_cancel', amount, source: id })
      return api.show(Payouts, api.update(Payouts, id, { status: 'canceled', failure_balance_transaction }))
    },
  }),
}
