import type * as z from 'zod'
import { jsonSchemaOf } from '../../../systems/actions/json-schema.ts'
import { Heading, WorldFile } from './schema.ts'
import { ServicesSection } from './services.ts'

type Node = z.core.JSONSchema.JSONSchema

const PARAMETER = { type: 'string', pattern: '^\\$params\\.\\w+$' }

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null
}

/** Lets a reference stand wherever a number, a boolean or a text of some form may. */
function allowingParameters(node: Node): Node {
  const { description, ...rule } = node
  if (['number', 'integer', 'boolean'].includes(String(node.type)) || node.enum || node.pattern || 'const' in node)
    return { ...(description && { description }), anyOf: [rule, { $ref: '#/definitions/parameter' }] }
  const { properties, items, additionalProperties, anyOf } = node
  return {
    ...node,
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, child]) => [key, allowingParameters(child as Node)]),
      ),
    }),
    ...(isNode(items) && { items: allowingParameters(items) }),
    ...(isNode(additionalProperties) && { additionalProperties: allowingParameters(additionalProperties) }),
    ...(anyOf && { anyOf: anyOf.map(allowingParameters) }),
  }
}

/** In draft 7, which editors know best. It gives a file's shape; what its names and expressions mean is checked at load. */
export function worldFileSchema(): Node {
  const services = ServicesSection.optional().describe(WorldFile.shape.services.description as string)
  const { properties = {}, ...whole } = jsonSchemaOf(WorldFile.extend({ services }), {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema }): void {
      // A function, which TypeScript may give in place of a condition, would let anything pass.
      if (jsonSchema.anyOf) jsonSchema.anyOf = jsonSchema.anyOf.filter(option => Object.keys(option).length > 0)
      // It speaks of TypeScript's types, and an editor would take it for a ban.
      delete jsonSchema.readOnly
      // Not every validator knows Unicode's classes, and one that does not would refuse good names.
      if (jsonSchema.pattern) jsonSchema.pattern = jsonSchema.pattern.replaceAll('\\p{Cc}', '\\x00-\\x1F\\x7F-\\x9F')
    },
  })
  const sections = Object.entries(properties).map(([key, node]) => [
    key,
    key in Heading.shape ? node : allowingParameters(node as Node),
  ])
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...whole,
    title: 'Tickworld world file',
    properties: Object.fromEntries(sections),
    definitions: { parameter: PARAMETER },
  }
}
