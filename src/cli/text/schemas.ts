import * as z from 'zod'

export type Schema = z.core.JSONSchema.JSONSchema

/** What a caller may give. */
export function inputSchema(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
}

/** `integer from 1 up to 32`. */
export function accepted(schema: Schema): string {
  if (schema.enum) return schema.enum.join(' | ')
  const { type = 'value', minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema
  // zod bounds every integer by the safe range, which tells a reader nothing.
  const bounds = Object.entries({ from: minimum, over: exclusiveMinimum, 'up to': maximum, under: exclusiveMaximum })
    .filter(([, bound]) => typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER)
    .flat()
  return [type, ...bounds].join(' ')
}

/** A row for each field of an object: its name, what it takes, and what it means. */
export function fieldRows({ properties = {}, required = [] }: Schema): string[][] {
  return Object.entries(properties as Record<string, Schema>).map(([name, field]) => {
    const need =
      'default' in field ? `${JSON.stringify(field.default)} by default` : !required.includes(name) && 'optional'
    return [name, [accepted(field), need].filter(Boolean).join(', '), field.description ?? '']
  })
}
