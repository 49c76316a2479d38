import { type Actor, checkKeys, InputError, Position, type WorldView } from 'tickworld'

export interface WindowSettings {
  /** Cells each way from the actor. */
  readonly radius: number
  /** What each symbol means. A symbol is one printable ASCII character, and `#` is always a wall. */
  readonly legend: Readonly<Record<string, string>>
  /** Gives the symbol of a cell that is no wall, from its index in a layer. Nothing is hidden unless this hides it. */
  painter(world: WorldView, actor: Actor): (cell: number) => string
}

export const WALL = '#'
const MAX_RADIUS = 64

/** The symbols of the window that `observe` draws by itself. */
export const SIGHT_LEGEND = {
  '#': 'wall',
  '.': 'open',
  '=': 'glass',
  '~': 'smoke',
  '?': 'hidden',
  '*': 'something',
  '@': 'you',
}

export function checkWindow(window: WindowSettings): void {
  checkKeys("learning's window", window, 'radius legend painter')
  const { radius, legend, painter } = window
  if (!legend || typeof painter !== 'function')
    throw new InputError("learning's window needs a `legend`, and a `painter` that is a function")
  if (!Number.isInteger(radius) || radius < 1 || radius > MAX_RADIUS)
    throw new InputError(`the window's radius is ${radius}; expected a whole number from 1 to ${MAX_RADIUS}`)
  const bad = Object.keys(legend).find(symbol => !/^[ -~]$/.test(symbol))
  if (bad !== undefined)
    throw new InputError(`the legend has ${JSON.stringify(bad)}; expected one printable ASCII character`)
}

/** In the shape of the usual window, but naming nobody. A cell is a byte, which people, models and arrays all read. */
export function drawWindow(
  world: WorldView,
  actor: Actor,
  { radius, painter }: WindowSettings,
): { radius: number; rows: string[]; things: never[] } | undefined {
  if (!world.has(actor.id, Position)) return undefined
  const { grid } = world
  const position = world.columns(Position)
  const [left, top] = [Math.floor(position.x[actor.id]) - radius, Math.floor(position.y[actor.id]) - radius]
  const size = 2 * radius + 1
  const paint = painter(world, actor)
  const codes: number[] = new Array(size).fill(0)
  const rows: string[] = []
  for (let y = top; y < top + size; y++) {
    for (let x = left; x < left + size; x++)
      codes[x - left] = (grid.isWall(x, y) ? WALL : paint(grid.indexOf(x, y))).charCodeAt(0)
    rows.push(String.fromCharCode(...codes))
  }
  return { radius, rows, things: [] }
}
