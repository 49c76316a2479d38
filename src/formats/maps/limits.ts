import { InputError } from '../../sim/errors.ts'

export const MAX_FILE_BYTES = 256 * 1024 * 1024
/** Of a drawn map: its rows, and any blank lines around them. */
export const MAX_LINES = 100_000
/** Apart from those of tile data. Each takes some hundreds of bytes to parse. */
export const MAX_XML_ELEMENTS = 1_000_000
/** Groups within groups, and places within places. */
export const MAX_NESTING = 32

/** Each is a total over one map, so that a small file cannot ask for unbounded time or memory. */
const LIMITS = {
  layers: 1000,
  /** 1 GiB once inflated: four layers of the largest grid. */
  'cells in tile layers': 2 ** 28,
  'different tiles': 1_000_000,
  objects: 100_000,
  /** Counted for each heir of a group, tile or template. */
  'layer properties': 1_000_000,
  'object properties and corners': 2_000_000,
  'spawn points': 1_000_000,
  'cells under objects': 2 ** 30,
  'cells along outlines': 2_000_000,
  'comparisons of overlapping places': 100_000_000,
} as const

/** Counts one map's use of something limited. Spend before doing the work. */
export class Budget {
  private spent = 0

  constructor(private readonly what: keyof typeof LIMITS) {}

  spend(amount: number): void {
    this.spent += amount
    if (this.spent <= LIMITS[this.what]) return
    throw new InputError(`too many ${this.what}; expected at most ${LIMITS[this.what].toLocaleString('en-US')} a map`)
  }
}
