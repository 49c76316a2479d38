export { Purchases, Shopped, shoppingMetrics } from './purchases.ts'
