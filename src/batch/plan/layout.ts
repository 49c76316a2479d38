// Lays an experiment's parameters out against a world's, and refuses any point that the world would.

import * as z from 'zod'
import { valueText } from '../../../systems/common/data.ts'
import { located, within } from '../../formats/problems.ts'
import { plural } from '../../formats/words.ts'
import { parameter } from '../../node/load/world-options.ts'
import type { WorldDefinition } from '../../sim/definition.ts'
import { InputError } from '../../sim/errors.ts'
import { Params } from '../../sim/params.ts'
import { unknownName } from '../../sim/validation.ts'
import { Design, type Layout, type Side } from './design.ts'
import { type Experiment, type Interval, MAX_POINTS, MAX_TRIALS } from './experiment.ts'
import { checkDistinct, intervalIn, rangeValues, valuesIn } from './values.ts'

export function takesWholeNumbers({ params }: WorldDefinition, name: string): boolean {
  const schema = params?.shape[name]
  return schema !== undefined && z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }).type === 'integer'
}

function axisOf(world: WorldDefinition, name: string, given: Required<Experiment>['vary'][string]): Layout['vary'][0] {
  const listed = typeof given === 'string' ? valuesIn(given, text => parameter(world, name, text)) : given
  const values = Array.isArray(listed) ? listed : rangeValues(listed)
  checkDistinct(values)
  return { name, values }
}

function sideOf(world: WorldDefinition, name: string, given: string | Interval | unknown[]): Side {
  const side = typeof given === 'string' ? intervalIn(given, text => parameter(world, name, text)) : given
  if (Array.isArray(side)) return { name, values: side }
  const { from, to, log = false } = side
  const whole = takesWholeNumbers(world, name)
  if (!(from < to && Number.isFinite(to - from)))
    throw new InputError(`the interval is from ${from} to ${to}; expected the lower first`)
  if (log && from <= 0) throw new InputError(`a logarithmic interval starts at ${from}; expected more than 0`)
  if (whole && !(Number.isInteger(from) && Number.isInteger(to)))
    throw new InputError(`the interval is from ${from} to ${to}; expected whole numbers`)
  // No sample need fall on an end, so a larger one could fail where this one passed.
  for (const end of [from, to]) parameter(world, name, String(end))
  return { name, from, to, log, whole }
}

function checkNames(world: WorldDefinition, { set = {}, vary = {}, sample = {} }: Experiment): void {
  const known = Object.keys(world.params?.shape ?? {})
  const roles = new Map<string, string>()
  for (const [role, given] of Object.entries({ set, varied: vary, sampled: sample }))
    for (const name of Object.keys(given)) {
      if (!known.includes(name)) throw unknownName(`parameter of ${world.name}`, name, known)
      if (roles.has(name)) throw new InputError(`${name} is both ${roles.get(name)} and ${role}; expected one`)
      roles.set(name, role)
    }
}

function checkSize({ points, trials }: Design): void {
  if (points > MAX_POINTS)
    throw new InputError(`the batch has ${plural(points, 'point')}; expected at most ${plural(MAX_POINTS, 'point')}`)
  if (trials > MAX_TRIALS)
    throw new InputError(`the batch has ${plural(trials, 'trial')}; expected at most ${plural(MAX_TRIALS, 'trial')}`)
}

/** `density=0.5, radius=2`. */
function pointText(params: Readonly<Record<string, unknown>>): string {
  return Object.entries(params)
    .map(([name, value]) => `${name}=${valueText(value)}`)
    .join(', ')
}

export function designOf(world: WorldDefinition, experiment: Experiment): Design {
  const { set = {}, vary = {}, sample = {}, samples, seed = 1, seeds = 1 } = experiment
  checkNames(world, experiment)
  if (Object.keys(sample).length > 0 && samples === undefined)
    throw new InputError('a sample needs a size; give it as --samples N, or as samples in the file')
  if (Object.keys(sample).length === 0 && samples !== undefined)
    throw new InputError('samples is the size of a sample, but no parameter is sampled; for replicates, give seeds')
  if (Array.isArray(seeds)) within('seeds', () => checkDistinct(seeds, String))
  const design = new Design({
    set,
    vary: Object.entries(vary).map(([name, given]) => within(`vary ${name}`, () => axisOf(world, name, given))),
    sample: Object.entries(sample).map(([name, given]) => within(`sample ${name}`, () => sideOf(world, name, given))),
    samples: samples ?? 1,
    seed,
    seeds,
  })
  checkSize(design)
  for (let point = 0; point < design.points; point++) {
    try {
      new Params(world, design.paramsAt(point))
    } catch (error) {
      throw design.factors.length > 0 ? located(`at ${pointText(design.factorsAt(point))}`, error) : error
    }
  }
  return design
}
