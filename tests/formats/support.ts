import { fileURLToPath } from 'node:url'
import type { GridMap } from '../../src/sim/space/map.ts'

export const SEEDED = { seed: 20_240_611, numRuns: 150 }

export function fixture(name: string): string {
  return fileURLToPath(new URL(`../fixtures/maps/${name}`, import.meta.url))
}

export function wallRows({ width, height, walls }: GridMap): string[] {
  return Array.from({ length: height }, (_, y) =>
    Array.from(walls.subarray(y * width, (y + 1) * width), wall => (wall ? '#' : '.')).join(''),
  )
}

/** A Tiled JSON map of 10-pixel tiles. */
export function tiledMap(width: number, height: number, layers: object[], rest: object = {}): object {
  return { orientation: 'orthogonal', width, height, tilewidth: 10, tileheight: 10, layers, ...rest }
}

export function tileLayer(name: string, data: unknown, rest: object = {}): object {
  return { type: 'tilelayer', name, data, ...rest }
}

export function objectLayer(name: string, objects: object[], rest: object = {}): object {
  return { type: 'objectgroup', name, objects, ...rest }
}
