// All that the map works out once for a simulation, and not for each frame. None of it is the simulation's state.

import { Contents } from '../../../formats/look/contents.ts'
import { vetLook } from '../../../formats/look/vet.ts'
import type { WorldDefinition } from '../../../sim/definition.ts'
import type { Look } from '../../../sim/look.ts'
import type { Simulation } from '../../../sim/simulation.ts'
import { type Arrangement, arrangementOf } from './arrangement.ts'
import { withDefaults } from './default-look.ts'
import { TerrainPainter } from './terrain.ts'

type FullLook = Look & ReturnType<typeof withDefaults>

/** So that a default look stays the same when a seek replaces the simulation. */
const looks = new WeakMap<WorldDefinition, { readonly basis: string; readonly look: FullLook }>()
const scenes = new WeakMap<Simulation, Scene>()

export class Scene {
  readonly arrangement: Arrangement
  readonly terrain: TerrainPainter | undefined
  readonly warnings: readonly string[]
  readonly #definition: WorldDefinition
  readonly #simulation: Simulation
  readonly #declared: Look

  constructor(definition: WorldDefinition, simulation: Simulation) {
    const { world } = simulation
    const { look, problems } = vetLook(definition, simulation)
    this.#definition = definition
    this.#simulation = simulation
    this.#declared = look
    this.warnings = problems
    this.arrangement = arrangementOf(world)
    this.terrain = world.space === 'grid' ? new TerrainPainter(world.grid, look) : undefined
  }

  /** A default look grows as the world comes to use more components. */
  now(): { readonly contents: Contents; readonly look: FullLook } {
    const { stores, layers } = this.#simulation.contents
    const used = [...stores.flatMap(({ definition }) => definition ?? []), ...layers]
    const contents = new Contents(this.#definition, this.#simulation, used)
    const basis = JSON.stringify([
      contents.items.map(({ name }) => name).sort(),
      this.#simulation.params,
      this.warnings,
    ])
    let known = looks.get(this.#definition)
    if (known?.basis !== basis) {
      known = { basis, look: { ...this.#declared, ...withDefaults(this.#declared, contents) } }
      // With nobody in the world yet, there was nothing to judge by.
      if (contents.world.query().length > 0) looks.set(this.#definition, known)
    }
    return { contents, look: known.look }
  }
}

export function sceneOf(definition: WorldDefinition, simulation: Simulation): Scene {
  const scene = scenes.get(simulation) ?? new Scene(definition, simulation)
  scenes.set(simulation, scene)
  return scene
}
