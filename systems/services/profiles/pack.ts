// A profile becomes a pack like any other, and so has the law, reality's faults and every protocol.

import * as z from 'zod'
import { MachineError } from '../../behaviour/machine-error.ts'
import { failure, type Operation, operation, type Pack, pack, type Route } from '../kit/index.ts'
import { inputOf } from './arguments.ts'
import { checkRules, checkShape } from './check.ts'
import { columnsOf } from './fields.ts'
import { Handler } from './handlers.ts'
import { capacityOf, checkHistory, enrol, populate } from './history.ts'
import { listParameters, siftsOf, USUAL_PAGING } from './listing.ts'
import { plansOf } from './plans.ts'
import { Routes } from './routes.ts'
import type { Profile } from './schema.ts'
import { Store } from './store.ts'
import { contextOf, tablesOf } from './tables.ts'

/** An operation, once its route is known. */
type Unrouted = (at: string | undefined) => Operation

function refusing(name: string, reason: string, description = name): Unrouted {
  return at =>
    operation({
      description: `Not supported, so every call is refused: ${description}`,
      input: z.looseObject({}),
      http: at,
      handler(): never {
        throw failure('unsupported', `${name} is not supported by this simulation: ${reason}`, { status: 501 })
      },
    })
}

function build(profile: Profile): Pack {
  const { service, description = `The ${service} service`, fidelity = 'profiled', idempotent } = profile
  const context = contextOf(profile)
  const tables = tablesOf(profile, context)
  const [store, routes] = [new Store(tables), new Routes(profile)]
  const unrouted = new Map<string, Unrouted>()

  for (const written of plansOf(profile, tables)) {
    checkShape(written)
    const isList = written.verb === 'list'
    const plan = isList ? { ...written, paging: written.paging ?? profile.paging ?? USUAL_PAGING } : written
    const extras = columnsOf(plan.input, context, [...plan.path, 'input'])
    const input = inputOf(plan, extras, isList ? listParameters(plan) : [])
    checkRules(plan, Object.keys(input.shape), tables)
    routes.add(plan.name, plan.http, plan.path, Object.keys(input.shape))
    const handler = new Handler(service, store, plan, extras)
    unrouted.set(plan.name, at =>
      operation({
        description: plan.description,
        input,
        access: isList || plan.verb === 'get' ? 'read' : 'write',
        http: at === undefined ? at : ({ at, ...Routes.settingsOf(plan) } satisfies Route),
        backstage: plan.backstage,
        sifts: isList ? siftsOf(plan) : undefined,
        dollars:
          (plan.dollars ?? plan.cents) === undefined ? undefined : (world, given) => handler.dollars(world, given),
        handler: (api, given) => handler.handle(api, given),
      }),
    )
  }
  for (const [name, { unsupported, http, description }] of Object.entries(profile.operations ?? {})) {
    if (unsupported === undefined) continue
    routes.add(name, http, ['operations', name])
    unrouted.set(name, refusing(name, unsupported, description))
  }

  const operations = Object.fromEntries(routes.all().map(([name, at]) => [name, (unrouted.get(name) as Unrouted)(at)]))
  if (Object.values(operations).every(({ backstage }) => backstage))
    throw new MachineError(['entities'], 'expected at least one entity, with an operation that actors can call')
  checkHistory(profile, tables, operations)
  return pack({
    name: service,
    description,
    fidelity,
    idempotent,
    records: Array.from(tables.values(), ({ kind }) => kind),
    operations,
    http: routes.dialect(),
    enrol: (api, person) => enrol(api, store, person),
    capacity: people => capacityOf(profile, people),
    populate: api => populate(api, profile),
  })
}

/** The service that a profile describes. `parseProfile` reads one from text, and checks its shape. */
export function packOf(profile: Profile): Pack {
  try {
    return build(profile)
  } catch (error) {
    throw error instanceof MachineError
      ? new MachineError(error.path, error.fault, `the profile of ${profile.service}`)
      : error
  }
}
