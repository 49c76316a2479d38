export { lineOfSight, linesOfSight } from './line-of-sight.ts'
export { Hits, Projectile, projectiles } from './projectiles.ts'
export { type RayHit, type Rays, raySearch, rays } from './rays.ts'
