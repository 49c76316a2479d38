import * as z from 'zod'

const Name = z.string().trim().min(1).max(100)
const Share = z.number().min(0).max(1)

const Shop = z.strictObject({
  place: z.string().min(1).max(400).describe('A place of the map. If it is a venue, it sells only while it is open'),
  goods: z
    .array(z.strictObject({ name: Name, dollars: z.number().min(1).max(999_999) }))
    .min(1)
    .max(100)
    .readonly(),
})
export type Shop = z.output<typeof Shop>

const Shopping = z.strictObject({
  shops: z.array(Shop).min(1).max(100).readonly(),
  appetite: Share.optional().describe(
    "A rule-based mind's chance of buying on a visit, at a mood of 0: 0.5 by default",
  ),
  faulty: Share.optional().describe('The share of purchases that turn out faulty: 0.1 by default'),
  praise: Name.optional().describe("A piece of the town's news, which starts with whoever is refunded"),
  grievance: Name.optional().describe("A piece of the town's news, which starts with whoever gives up"),
})
export type Shopping = z.output<typeof Shopping>

export const ShoppingSettings = z.object({
  shopping: Shopping.optional().describe("Where a town's residents buy, and what comes of it"),
})
