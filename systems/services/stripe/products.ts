import * as z from 'zod'
import type { Api, Operation } from '../kit/index.ts'
import * as arg from './arguments.ts'
import { Prices, type Product, Products } from './billing-records.ts'
import { endpoint, getter, lister } from './endpoints.ts'

const [PRODUCTS, PRICES] = ['/v1/products', '/v1/prices']
/** Three years. */
const MOST_INTERVALS = { day: 1095, week: 156, month: 36, year: 3 }

const name = z.string().trim().min(1).max(250)
const active = z.boolean().optional()
const nickname = z.string().max(250).optional()

function addProduct(api: Api, given: Pick<Product, 'name'> & Partial<Product>): Product {
  const { name, description = null, active = true, metadata = {} } = given
  return api.create(Products, { name, description, active, metadata, created: api.now, updated: api.now })
}

export const productOperations: Record<string, Operation> = {
  create_product: endpoint({
    description: 'Creates a product, which prices are then given for',
    http: `POST ${PRODUCTS}`,
    input: { name, description: arg.description, active, metadata: arg.metadata },
    handler: (api, given) => api.show(Products, addProduct(api, { ...given, metadata: arg.merged(given.metadata) })),
  }),
  get_product: getter(Products, PRODUCTS, 'Gets a product by id'),
  list_products: lister(Products, PRODUCTS, { description: 'Lists products', filters: { active } }),
  create_price: endpoint({
    description: 'Creates a price for a product, paid once or at an interval',
    http: `POST ${PRICES}`,
    input: {
      product: arg.id.optional(),
      product_data: z.strictObject({ name }).optional().describe('A new product, in place of product'),
      unit_amount: z.int().min(0).max(arg.MOST_CENTS).describe('In cents'),
      currency: arg.currency,
      recurring: z
        .strictObject({ interval: z.enum(['day', 'week', 'month', 'year']), interval_count: z.int().min(1).default(1) })
        .optional(),
      nickname,
      active,
      metadata: arg.metadata,
    },
    handler(api, { product, product_data, unit_amount, currency, recurring = null, nickname = null, ...given }) {
      arg.checkCurrency(currency)
      if (!product === !product_data) throw arg.refused('Give exactly one of product and product_data.')
      if (recurring && recurring.interval_count > MOST_INTERVALS[recurring.interval])
        throw arg.refused('An interval can be at most three years.', undefined, 'recurring[interval_count]')
      const { id } = product_data
        ? addProduct(api, product_data)
        : arg.referred(api, Products, product ?? '', 'product')
      const price = api.create(Prices, {
        product: id,
        unit_amount,
        type: recurring ? 'recurring' : 'one_time',
        recurring,
        nickname,
        active: given.active ?? true,
        metadata: arg.merged(given.metadata),
        created: api.now,
      })
      return api.show(Prices, price)
    },
  }),
  get_price: getter(Prices, PRICES, 'Gets a price by id'),
  list_prices: lister(Prices, PRICES, {
    description: "Lists prices, such as one product's",
    filters: { product: arg.id.optional(), type: z.enum(['one_time', 'recurring']).optional(), active },
  }),
}
