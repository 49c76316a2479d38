// How X speaks HTTP: dotted names for fields, and errors as problems.

import {
  type Arguments,
  type Dialect,
  type Failure,
  type HttpReply,
  type Shown,
  statusTitle,
  without,
} from '../kit/index.ts'

const PROBLEMS = 'https://api.twitter.com/2/problems'
/** They choose the fields of media, polls and places, of which no tweet here has any. */
const IDLE = ['media.fields', 'poll.fields', 'place.fields']

export function notFoundProblem({ message, code, param }: Omit<Failure, 'kind'>): Shown {
  const value = message.slice(message.indexOf('[') + 1, message.lastIndexOf(']'))
  return {
    value,
    detail: message,
    title: 'Not Found Error',
    resource_type: code,
    parameter: param,
    resource_id: value,
    type: `${PROBLEMS}/resource-not-found`,
  }
}

export const dialect: Dialect = {
  prefixes: ['/2/'],

  /** Some vendors of models allow no dot in the name of a tool's argument. */
  input(given): Arguments {
    const kept = Object.entries(without(given, IDLE))
    return Object.fromEntries(kept.map(([key, value]) => [key.replace(/\.fields$/, '_fields'), value]))
  },

  failure(failure, { method, query, body }): HttpReply {
    const { kind, message, param, status } = failure
    // X answers a look-up of what does not exist with 200.
    if (kind === 'not-found' && method === 'GET') return { status: 200, body: { errors: [notFoundProblem(failure)] } }
    if (kind === 'not-found' || (kind === 'invalid' && status === 400)) {
      const name = param?.replace(/_fields$/, '.fields')
      const sent = { ...query, ...(typeof body === 'object' && body) } as Arguments
      const values =
        name !== undefined && Object.hasOwn(sent, name) ? [sent[name]].filter(value => typeof value === 'string') : []
      const errors = [{ parameters: name === undefined ? {} : { [name]: values }, message }]
      const detail = 'One or more parameters to your request was invalid.'
      return { status: 400, body: { errors, title: 'Invalid Request', detail, type: `${PROBLEMS}/invalid-request` } }
    }
    const title = statusTitle(status)
    return {
      status,
      headers: { 'Content-Type': 'application/problem+json' },
      body: { title, type: 'about:blank', status, detail: kind === 'unauthorized' ? title : message },
    }
  },
}
