import {
  createSimulation,
  defineWorld,
  restoreSimulation,
  type Simulation,
  system,
  type TickReport,
  type World,
  type WorldDefinition,
} from 'tickworld'

type Settings = Partial<WorldDefinition>

/** Runs `body` as the set-up of a small world, and returns what it returns. */
export async function inWorld<Result>(settings: Settings, body: (world: World) => Result): Promise<Result> {
  let result: Result | undefined
  await createSimulation(
    defineWorld({
      name: 'test',
      ...settings,
      setup: world => {
        result = body(world)
      },
    }),
  )
  return result as Result
}

/** A simulation that a test can change: `act` runs one tick, with `change` as its first system. */
export async function sandbox(settings: Settings = {}, seed = 1) {
  let pending: ((world: World) => void) | undefined
  const hand = system('hand', world => {
    const change = pending
    pending = undefined
    change?.(world)
  })
  const systems = [hand, ...((settings.systems ?? []) as ReturnType<typeof system>[])]
  const definition: WorldDefinition = defineWorld({ name: 'test', ...settings, systems })
  const control = (sim: Awaited<ReturnType<typeof createSimulation>>) => ({
    sim,
    world: sim.world,
    act<Result>(change: (world: World) => Result): Result {
      let result: Result | undefined
      pending = world => {
        result = change(world)
      }
      sim.step()
      return result as Result
    },
    /** The same sandbox, restored from a snapshot taken now. */
    restored: async (options = {}) => control(await restoreSimulation(definition, sim.snapshot(), options)),
  })
  return control(await createSimulation(definition, { seed }))
}

/** Applies one input in a tick of its own, and gives that tick's report. */
export function sendTo(sim: Simulation, input: { type: string } & Record<string, unknown>) {
  const reports: TickReport[] = []
  const stop = sim.onTick(report => reports.push(report))
  sim.input(input)
  sim.step()
  stop()
  return reports[0]
}
