// The public surface as lists of facts, one a line, so that whatever goes takes a line with it.

import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Hono } from 'hono'
import * as z from 'zod'
import { declareCommands } from '../../src/cli/declare/commands.ts'
import { Command, Hello, Request } from '../../src/client/protocol.ts'
import { builtInWorlds } from '../../src/node/load/world-source.ts'
import type { Desk } from '../../src/server/http/desk.ts'
import { mountAll } from '../../src/server/http/endpoint.ts'
import { ACTION, API, ROUTES } from '../../src/server/http/routes.ts'
import { catalogue } from '../../systems/services/catalogue.ts'
import { ROOT } from '../cli/support.ts'
import { type Declarations, type Export, SPECIFIERS } from './declared.ts'

/** A line for the subject, and one for each of its parts. */
const withParts = (subject: string, parts: readonly string[]): string[] => [
  subject,
  ...parts.map(part => `${subject} ${part}`),
]
const keysOf = (schema: unknown): string[] => (schema instanceof z.ZodObject ? Object.keys(schema.shape) : [])
const labelled = (label: string, names: readonly string[]): string[] => names.map(name => `${label} ${name}`)

export function exportLines(declared: readonly Export[]): string[] {
  return [
    ...SPECIFIERS,
    ...declared.flatMap(({ entry, name, isValue, isType }) => [
      ...(isValue ? [`${entry} value ${name}`] : []),
      ...(isType ? [`${entry} type ${name}`] : []),
    ]),
    ...Array.from(
      readFileSync(join(ROOT, 'assembly/index.ts'), 'utf8').matchAll(/\w+(?=[\w\s,]*\} from)/g),
      ([name]) => `tickworld/assembly value ${name}`,
    ),
  ]
}

export function commandLines(): string[] {
  const program = declareCommands()
  return [program, ...program.commands].flatMap(command =>
    withParts(command === program ? 'tickworld' : `tickworld ${command.name()}`, [
      ...command.registeredArguments.flatMap(({ argChoices }, at) => withParts(`argument ${at + 1}`, argChoices ?? [])),
      ...command.options.flatMap(({ short, long, argChoices }) =>
        [short, long].flatMap(flag => (flag ? withParts(flag, argChoices ?? []) : [])),
      ),
    ]),
  )
}

export function routeLines(): string[] {
  const app = new Hono()
  mountAll(app, { gateway: {}, handler: () => () => {} } as unknown as Desk)
  return [
    ...app.routes.flatMap(({ method, path }) => (method === 'ALL' ? [] : `${path} ${method}`)),
    ...[...ROUTES, ACTION].flatMap(({ path, query, body }) =>
      labelled(`${API}${path} ${body ? 'POST' : 'GET'}`, [
        ...labelled('query', keysOf(query)),
        ...labelled('body', keysOf(body)),
      ]),
    ),
  ]
}

export function messageLines({ serverMessages, errorCodes }: Declarations): string[] {
  const lines = (label: string, tag: string, schemas: readonly z.ZodObject[]): string[] =>
    schemas.flatMap(schema =>
      withParts(
        `${label} ${schema.shape[tag].value}`,
        keysOf(schema).filter(key => key !== tag),
      ),
    )
  return [
    ...lines('client', 'type', [Hello, ...Request.options]),
    ...lines('command', 'command', Command.options),
    ...serverMessages.flatMap(({ type, fields }) => withParts(`server ${type}`, fields)),
    ...labelled('error', errorCodes),
  ]
}

export async function worldLines(): Promise<string[]> {
  return (await builtInWorlds()).flatMap(({ name, params, assets = {}, metrics = {} }) =>
    withParts(name, [
      ...labelled('parameter', keysOf(params)),
      ...labelled('asset', Object.keys(assets)),
      ...labelled('metric', Object.keys(metrics)),
    ]),
  )
}

export function serviceLines(): string[] {
  return catalogue.flatMap(({ name, operations }) =>
    Object.entries(operations).flatMap(([key, { http, input }]) =>
      withParts(`${name}_${key}`, [...(http?.at ?? []), ...labelled('argument', keysOf(input))]),
    ),
  )
}

/** The keys and fixed words of world files and profiles, by their paths. */
export function fileLines(): string[] {
  return ['world', 'profile'].flatMap(kind => {
    const root = JSON.parse(readFileSync(join(ROOT, `schema/${kind}.schema.json`), 'utf8'))
    const walk = (schema, path: string, within: readonly string[]): string[] => {
      if (typeof schema !== 'object' || within.includes(schema.$ref)) return []
      const { $ref, properties = {}, items, additionalProperties, anyOf = [], oneOf = [], allOf = [] } = schema
      const words = [schema.const, ...(schema.enum ?? [])].filter(word => typeof word === 'string')
      const target = $ref
        ?.split('/')
        .slice(1)
        .reduce((at, key) => at[key], root)
      return [
        ...labelled(path, words),
        ...walk(target, path, [...within, $ref]),
        ...Object.entries(properties).flatMap(([key, of]) => [`${path}.${key}`, ...walk(of, `${path}.${key}`, within)]),
        ...[items, additionalProperties].flatMap(of => walk(of, `${path}[]`, within)),
        ...[...anyOf, ...oneOf, ...allOf].flatMap(of => walk(of, path, within)),
      ]
    }
    return walk(root, kind, [])
  })
}

/** Read as text, so that the test needs no Python. */
export function pythonLines(): string[] {
  const folder = join(ROOT, 'python/src/tickworld')
  const all = (text: string, pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, found]) => found)
  const modules = readdirSync(folder).filter(file => /^([a-z]\w*|__init__)\.py$/.test(file))
  const sources = modules.map(file => readFileSync(join(folder, file), 'utf8'))
  const classes = sources.flatMap(source => all(source, /^class (.*?)(?=^\S|$(?!\n))/gms))
  return modules.flatMap((file, index) => {
    const module = file === '__init__.py' ? 'tickworld' : `tickworld.${file.slice(0, -3)}`
    const [listed = ''] = all(sources[index], /^__all__ = \[(.*?)\]/gms)
    return all(listed, /"(\w+)"/g).flatMap(name => {
      const body = classes.find(text => text.match(/^\w+/)?.[0] === name) ?? ''
      const methods = Array.from(body.matchAll(/^ {4}def ([a-z]\w*|__init__)\((.*?)\) ->/gms))
      return [
        `${module}.${name}`,
        ...all(body, /^ {4}([a-z]\w*): /gm).map(field => `${module}.${name}.${field}`),
        ...methods.flatMap(([, method, given]) => withParts(`${module}.${name}.${method}`, all(given, /(\w+): /g))),
      ]
    })
  })
}
