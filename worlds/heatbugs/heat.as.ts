// AssemblyScript. Heat spreads by the five-point stencil, and each bug steps towards the heat that it likes.

import { CellBits, Span } from 'tickworld/assembly'

/** An exported class is laid out for TypeScript too, which fills it in with `memory.struct(Room, { ... })`. */
@unmanaged
export class Room {
  walls: CellBits
  /** By cell, row after row. */
  heat: Span<f32>
  nextHeat: Span<f32>
  /** A cell's next heat is `own` times its heat, plus `beside` times each of its four neighbours'. */
  own: f32
  beside: f32
  /** The bugs, and then their columns, by id. */
  ids: Span<i32>
  x: Span<f32>
  y: Span<f32>
  ideal: Span<f32>
  output: Span<f32>
  discomfort: Span<f32>

  /** An input can spawn a bug anywhere, and a span has no check of bounds. */
  @inline
  holds(id: i32): bool {
    const x = this.x[id]
    const y = this.y[id]
    return x >= 0 && y >= 0 && x < <f32>this.walls.width && y < <f32>this.walls.height
  }
}

/** Not sliced, since two bugs may warm one cell. */
export function warm(room: Room, count: i32): void {
  for (let index = 0; index < count; index++) {
    const id = room.ids[index]
    if (room.holds(id)) room.heat[<i32>room.y[id] * room.walls.width + <i32>room.x[id]] += room.output[id]
  }
}

/** Fills rows of `nextHeat`. No heat crosses the edge: a cell there is its own neighbour. */
export function diffuse(room: Room, from: i32, to: i32): void {
  const width = room.walls.width
  const own = f32x4.splat(room.own)
  const beside = f32x4.splat(room.beside)
  for (let y = from; y < to; y++) {
    const row = room.heat.from(y * width)
    const above = y > 0 ? row.from(-width) : row
    const below = y < room.walls.height - 1 ? row.from(width) : row
    const next = room.nextHeat.from(y * width)
    for (let x = 0; x < width; ) {
      if (x > 0 && x + 4 < width) {
        const across = f32x4.add(row.vector(x - 1), row.vector(x + 1))
        const around = f32x4.add(across, f32x4.add(above.vector(x), below.vector(x)))
        next.setVector(x, f32x4.add(f32x4.mul(own, row.vector(x)), f32x4.mul(beside, around)))
        x += 4
      } else {
        const around = row[max(x - 1, 0)] + row[min(x + 1, width - 1)] + (above[x] + below[x])
        next[x] = room.own * row[x] + room.beside * around
        x += 1
      }
    }
  }
}

/** Moves each bug to the best of the nine cells around it. It stays unless another is strictly better. */
export function seek(room: Room, from: i32, to: i32): void {
  const width = room.walls.width
  for (let index = from; index < to; index++) {
    const id = room.ids[index]
    if (!room.holds(id)) continue
    const startX = <i32>room.x[id]
    const startY = <i32>room.y[id]
    let least = abs(room.heat[startY * width + startX] - room.ideal[id])
    for (let y = startY - 1; y <= startY + 1; y++) {
      for (let x = startX - 1; x <= startX + 1; x++) {
        // Beyond the edge, all is wall.
        if (room.walls.at(x, y)) continue
        const discomfort = abs(room.heat[y * width + x] - room.ideal[id])
        if (discomfort >= least) continue
        least = discomfort
        room.x[id] = <f32>x + 0.5
        room.y[id] = <f32>y + 0.5
      }
    }
    room.discomfort[id] = least
  }
}
