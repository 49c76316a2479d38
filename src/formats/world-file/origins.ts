// For files of other tools, which are translated into ours.

import type { Path } from './issues.ts'

/** Names key a snapshot, so they are plainer than another tool's may be. */
export function nameFrom(text: string, otherwise: string): string {
  const plain = text
    .normalize('NFKD')
    .replace(/['’\p{M}]/gu, '')
    .replace(/[^\w.-]+/g, '-')
  return plain.replace(/^[^A-Za-z]+|-+$/g, '') || otherwise
}

/** Where in a scenario each part of its world came from. */
export class Origins {
  readonly #paths = new Map<string, Path>()

  note(inWorld: Path, inScenario: Path): void {
    this.#paths.set(JSON.stringify(inWorld), inScenario)
  }

  /** That of the nearest part around it that has one. */
  of(path: Path): Path {
    for (let length = path.length; length > 0; length--) {
      const origin = this.#paths.get(JSON.stringify(path.slice(0, length)))
      if (origin) return path.at(-1) === 'value' && length === path.length - 1 ? [...origin, 'value'] : origin
    }
    return []
  }
}
