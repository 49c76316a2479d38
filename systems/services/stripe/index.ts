import { type Pack, pack } from '../kit/index.ts'
import { Disputes, Payouts } from './account-records.ts'
import { balanceOperations, landPayouts } from './balance.ts'
import { InvoiceItems, Invoices, Prices, Products, Subscriptions } from './billing-records.ts'
import { chargeOperations } from './charges.ts'
import { customerOperations, enrol } from './customers.ts'
import { dialect } from './dialect.ts'
import { disputeOperations, forfeitDisputes } from './disputes.ts'
import { invoiceItemOperations } from './invoice-items.ts'
import { invoiceOperations } from './invoices.ts'
import { clearFunds, openAccount } from './ledger.ts'
import { paymentIntentOperations } from './payment-intents.ts'
import { lapseAuthorisations } from './payments.ts'
import { populate } from './populate.ts'
import { productOperations } from './products.ts'
import { Balances, BalanceTransactions, Charges, Customers, PaymentIntents, Refunds } from './records.ts'
import { refundOperations } from './refunds.ts'
import { renewSubscriptions } from './renewals.ts'
import { subscriptionOperations } from './subscriptions.ts'

export const stripe: Pack = pack({
  name: 'stripe',
  description: 'Payments: customers, charges, refunds, disputes, invoices, subscriptions and payouts',
  fidelity: 'verified',
  records: [
    Customers,
    PaymentIntents,
    Charges,
    Refunds,
    Disputes,
    Payouts,
    Balances,
    BalanceTransactions,
    Products,
    Prices,
    InvoiceItems,
    Invoices,
    Subscriptions,
  ],
  operations: {
    ...customerOperations,
    ...chargeOperations,
    ...paymentIntentOperations,
    ...refundOperations,
    ...disputeOperations,
    ...balanceOperations,
    ...productOperations,
    ...invoiceOperations,
    ...invoiceItemOperations,
    ...subscriptionOperations,
  },
  http: dialect,
  idempotent: true,
  setup: openAccount,
  enrol,
  populate,
  upkeep(api) {
    clearFunds(api)
    lapseAuthorisations(api)
    forfeitDisputes(api)
    landPayouts(api)
    renewSubscriptions(api)
  },
})
