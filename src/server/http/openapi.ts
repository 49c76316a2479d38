// The OpenAPI 3.1 document, from the routes and from the actions' own schemas.

import * as z from 'zod'
import type { Rights, Status, Tool } from '../../client/protocol.ts'
import { manifest } from '../../installation.ts'
import { LONGEST_KEY } from './idempotency.ts'
import { ACTION, API, ROUTES, type Route } from './routes.ts'
import { RESULTS } from './schemas.ts'

type Schema = Readonly<Record<string, unknown>>

const SCHEMAS = '#/components/schemas/'
const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A request that is sent again with its key is answered again, and applied once',
  schema: { type: 'string', minLength: 1, maxLength: LONGEST_KEY },
}

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): Schema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io })
  return described
}

function named(name: string): Schema {
  return { $ref: SCHEMAS + name }
}

function content(schema: Schema): object {
  return { 'application/json': { schema } }
}

/** A recursive schema refers to its own root, which in the document is a component. */
function component(name: string, schema: Schema): [string, Schema] {
  const moved = (key: string, value: unknown): unknown =>
    key === '$ref' && typeof value === 'string' && value.startsWith('#') ? SCHEMAS + name + value.slice(1) : value
  return [name, JSON.parse(JSON.stringify(schema), moved)]
}

function responsesOf({ result }: Route, success: Schema = named(result)): object {
  const failed = { description: 'It did not reach the world', content: content(named('Error')) }
  if (result === 'text')
    return { 200: { description: 'Done', content: { 'text/plain': { schema: { type: 'string' } } } }, default: failed }
  if (result !== 'Outcome') return { 200: { description: 'Done', content: content(success) }, default: failed }
  return {
    200: { description: 'It is done, or with `wait`, it has ended', content: content(success) },
    202: { description: 'It has started, or it is held for approval', content: content(named('Outcome')) },
    '4XX': {
      description: 'The world refused it, or it did not reach the world',
      content: content({ oneOf: [named('Outcome'), named('Error')] }),
    },
    default: failed,
  }
}

function parametersOf({ query, body }: Route): object[] {
  const fields = Object.entries(jsonSchema(query, 'output').properties as Record<string, Schema>)
  const parameters = fields.map(([name, { description, ...schema }]) => ({ name, in: 'query', description, schema }))
  return body ? [...parameters, IDEMPOTENCY_KEY] : parameters
}

function requestBody(schema: Schema, shown = schema): object {
  return { required: 'required' in schema, content: content(shown) }
}

function routePath(route: Route): [string, object] {
  const { path, summary, body } = route
  const operation = {
    // No action's name has a dot, so these can clash with none.
    operationId: `api${path.replaceAll('/', '.')}`,
    summary,
    tags: [path.startsWith('/operator') ? 'operator' : 'session'],
    parameters: parametersOf(route),
    requestBody: body && requestBody(jsonSchema(body, 'input')),
    responses: responsesOf(route),
  }
  return [API + path, { [body ? 'post' : 'get']: operation }]
}

function actionPath({ name, description, service = 'actions', input, output }: Tool): [string, object] {
  const typed = { allOf: [named('Outcome'), { properties: { result: named(`${name}.output`) } }] }
  const post = {
    operationId: name,
    description,
    tags: [service],
    parameters: parametersOf(ACTION),
    requestBody: requestBody(input, named(`${name}.input`)),
    responses: responsesOf(ACTION, output && typed),
  }
  return [API + ACTION.path.replace(':action', name), { post }]
}

export function openApiDocument({ world, description }: Status, rights: Rights, tools: readonly Tool[]): object {
  const routes = ROUTES.filter(({ shownTo }) => shownTo.includes(rights))
  const schemas = [
    ...Object.entries(RESULTS).map(([name, schema]) => component(name, jsonSchema(schema, 'input'))),
    ...tools.map(({ name, input }) => component(`${name}.input`, input)),
    ...tools.flatMap(({ name, output }) => (output ? [component(`${name}.output`, output)] : [])),
  ]
  return {
    openapi: '3.1.0',
    info: { title: world, description, version: manifest.version },
    servers: [{ url: '/' }],
    security: [{ token: [] }],
    paths: Object.fromEntries([...routes.map(routePath), ...tools.map(actionPath)]),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries(schemas),
    },
  }
}
