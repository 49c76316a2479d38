import * as z from 'zod'
import { checkGridSize } from '../../sim/limits.ts'
import type { GridMap, SpawnPoint } from '../../sim/space/map.ts'
import { quote, validate, within } from '../problems.ts'
import { type GrowingArea, stackRuns } from './areas.ts'
import { Budget, MAX_NESTING } from './limits.ts'

/** What one cell is. `{}` is open floor. */
export interface Cell {
  readonly wall?: boolean
  /** Whether it stops sight. By default a wall does and nothing else does. */
  readonly opaque?: boolean
  /** Of entering it, from 1 (the default) to 255. */
  readonly cost?: number
  /** Marks a spawn point of this name. */
  readonly spawn?: string
  /** The spawn point's kind. */
  readonly kind?: string
  /** The address of the place it lies in. A cell of `house:kitchen` is also a cell of `house`. */
  readonly place?: string
}

/** What each character of a drawing, or each value of an array, stands for. */
export type Legend = Readonly<Record<string, Cell>>

export const OPEN: Cell = {}
export const WALL: Cell = { wall: true }

/** Each name of an address stands for a place of its own, which holds the same cells. */
export const PlaceName = z
  .string()
  .min(1)
  .regex(new RegExp(`^[^:]*(:[^:]*){0,${MAX_NESTING - 1}}$`), `expected places at most ${MAX_NESTING} deep`)

export const cellSchema: z.ZodType<Cell> = z.strictObject({
  wall: z.boolean().optional(),
  opaque: z.boolean().optional(),
  cost: z.int().min(1).max(255).optional(),
  spawn: z.string().optional(),
  kind: z.string().optional(),
  place: PlaceName.regex(/^[^:]+(:[^:]+)*$/, 'expected names joined by colons').optional(),
})

export function checkCell(cell: unknown): Cell {
  return validate(cellSchema, cell)
}

export function checkLegend(legend: Legend): Map<string, Cell> {
  return new Map(
    Object.entries(legend).map(([key, cell]) => [key, within(`legend ${quote(key)}`, () => checkCell(cell))]),
  )
}

/** Builds a map from cells set in reading order. Sight and cost arrays are made only if some cell needs them. */
export class MapBuilder {
  private readonly walls: Uint8Array
  private opaque?: Uint8Array
  private costs?: Uint8Array
  private readonly spawns: SpawnPoint[] = []
  private readonly spawnBudget = new Budget('spawn points')
  private readonly runsByAddress = new Map<string, GrowingArea[]>()

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    checkGridSize(width, height)
    this.walls = new Uint8Array(width * height)
  }

  set(x: number, y: number, cell: Cell): void {
    const { wall = false, opaque = wall, cost = 1, spawn, kind = '', place } = cell
    const index = y * this.width + x
    if (wall) this.walls[index] = 1
    if (opaque !== wall) this.opaque ??= this.walls.slice()
    if (this.opaque) this.opaque[index] = Number(opaque)
    if (cost !== 1) {
      this.costs ??= new Uint8Array(this.walls.length).fill(1)
      this.costs[index] = cost
    }
    if (spawn !== undefined) {
      this.spawnBudget.spend(1)
      this.spawns.push({ x, y, name: spawn, kind, properties: {} })
    }
    if (place !== undefined) this.addToPlace(x, y, place)
  }

  build(): GridMap {
    const { width, height, walls, opaque, costs, spawns } = this
    const places = Array.from(this.runsByAddress, ([address, runs]) => ({ address, areas: stackRuns(runs) }))
    return { width, height, walls, ...(opaque && { opaque }), ...(costs && { costs }), places, spawns }
  }

  private addToPlace(x: number, y: number, address: string): void {
    const lastColon = address.lastIndexOf(':')
    if (lastColon > 0) this.addToPlace(x, y, address.slice(0, lastColon))
    const runs = this.runsByAddress.get(address) ?? []
    const last = runs.at(-1)
    if (last?.y === y && last.x + last.width === x) last.width++
    else runs.push({ x, y, width: 1, height: 1 })
    this.runsByAddress.set(address, runs)
  }
}
