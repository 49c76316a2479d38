// A run's own stop condition, in CEL, which is loaded only if there is one.

import type { WorldDefinition } from '../sim/definition.ts'
import { InputError, messageOf } from '../sim/errors.ts'
import type { Facts, Scope, Subject } from '../sim/law/conditions.ts'
import { Params } from '../sim/params.ts'

type Condition = (facts: Pick<Facts, 'params' | 'clock' | 'state'>) => unknown

async function compile({ params, metrics = {} }: WorldDefinition, condition: string): Promise<Condition> {
  const { cel } = await import('../policy/cel.ts')
  const scope = { params: Object.keys(params?.shape ?? {}), state: Object.keys(metrics), stats: [], subject: 'nobody' }
  try {
    const evaluate = cel.compile(condition, scope as Scope)
    return facts => evaluate({} as Subject, facts as Facts)
  } catch (error) {
    const [metric = 'NAME'] = scope.state
    throw new InputError(`stop: ${messageOf(error)}. A condition reads state.${metric}, params.NAME and clock.tick`)
  }
}

function verdictOf(answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer
  throw new InputError(`stop: it gives a ${typeof answer}; expected true or false, as from a comparison`)
}

/** Refuses a condition before any run. The types of metrics and parameters show only when it is tried. */
export async function checkStop(
  world: WorldDefinition,
  condition: string | undefined,
  given: Readonly<Record<string, unknown>>,
): Promise<void> {
  if (condition === undefined) return
  const holds = await compile(world, condition)
  let answer: unknown
  try {
    answer = holds({ params: new Params(world, given).current, clock: () => 1, state: () => 1 })
  } catch {
    // It may do better with real values.
    return
  }
  verdictOf(answer)
}

/** The world, which from tick `from` also stops when the condition holds. That changes no state, and so no hash. */
export async function withStop(
  world: WorldDefinition,
  condition: string | undefined,
  from = 0,
): Promise<WorldDefinition> {
  if (condition === undefined) return world
  const { metrics = {} } = world
  const holds = await compile(world, condition)
  return {
    ...world,
    stop: (view, params) =>
      world.stop?.(view, params) ||
      (view.tick >= from &&
        verdictOf(
          holds({
            params,
            clock: field => (field === 'tick' ? view.tick : view.time[field as 'hour']),
            state: name => metrics[name](view, params),
          }),
        )),
  }
}
