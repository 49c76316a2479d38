// Rays, the obvious way: every wall cell as a box, and every disc in every nearby copy of a torus.

import type { Point } from 'tickworld'

interface Disc extends Point {
  id: number
  radius: number
}

interface Arena {
  width: number
  height: number
  wrap: boolean
  isWall(x: number, y: number): boolean
}

/** `direction` is a unit vector with no zero part. `entity` is 0 for a wall, and -1 for nothing. */
export function bruteForce(arena: Arena, discs: Disc[], from: Point, direction: Point, range: number) {
  let best = { entity: -1, distance: range, normal: { x: 0, y: 0 } }
  const headOn = { x: -direction.x, y: -direction.y }
  const reach = Math.ceil(Math.min(range, arena.width + arena.height)) + 1
  for (let y = Math.floor(from.y) - reach; y <= from.y + reach; y++) {
    for (let x = Math.floor(from.x) - reach; x <= from.x + reach; x++) {
      if (!arena.isWall(x, y)) continue
      const across = [(x - from.x) / direction.x, (x + 1 - from.x) / direction.x]
      const down = [(y - from.y) / direction.y, (y + 1 - from.y) / direction.y]
      const enters = Math.max(Math.min(...across), Math.min(...down), 0)
      if (enters > Math.min(Math.max(...across), Math.max(...down)) || enters >= best.distance) continue
      const face = enters === Math.min(...across) ? { x: Math.sign(headOn.x), y: 0 } : { x: 0, y: Math.sign(headOn.y) }
      best = { entity: 0, distance: enters, normal: enters === 0 ? headOn : face }
    }
  }
  const copies = arena.wrap ? [-3, -2, -1, 0, 1, 2, 3] : [0]
  for (const { id, radius, ...centre } of discs) {
    for (const x of copies.map(copy => centre.x + copy * arena.width - from.x)) {
      for (const y of copies.map(copy => centre.y + copy * arena.height - from.y)) {
        const along = x * direction.x + y * direction.y
        const half = Math.sqrt(radius * radius - (x * x + y * y - along * along))
        const distance = Math.max(0, along - half)
        if (!(along + half >= 0 && distance < best.distance)) continue
        const outward = { x: (direction.x * distance - x) / radius, y: (direction.y * distance - y) / radius }
        best = { entity: id, distance, normal: distance === 0 ? headOn : outward }
      }
    }
  }
  return best
}
