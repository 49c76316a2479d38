import {
  component,
  derived,
  IdBuffer,
  InputError,
  type NumericComponent,
  Position,
  type Resource,
  resource,
  type Struct,
  type WorldView,
} from 'tickworld'
import {
  type Calls,
  CELLS_A_WORD,
  HEADER_BYTES,
  kernel,
  Windows as Layout,
  MAX_RADIUS,
  NEAR,
  SHADOW_TABLES_BYTES,
} from '../../assembly/generated/sight.ts'
import { countTallies, talliesOf } from '../common/work.ts'
import { checkHas } from '../spatial/checks.ts'

/** Gives an entity a window. A `radius` shortens its sight; 0, the default, is as far as `perception` goes, and more is an error. */
export const Sight: NumericComponent<{ readonly radius: 'u8' }> = component(
  'Sight',
  { radius: 'u8' },
  { requires: [Position] },
)

/** Narrows `Sight` to `arc` degrees about the direction (x, y). `turning` swings it by up to `turn` degrees a tick. */
export const ViewCone = component(
  'ViewCone',
  { x: 'f32', y: 'f32', arc: 'f32', turn: 'f32' },
  { defaults: { x: 1, arc: 90, turn: 180 }, requires: [Sight] },
)

export const DEFAULT_RADIUS = 8

/** The system's radius, kept as state so that a restored world can be read before the system next runs. */
export const SightRange: Resource<{ radius: number }> = resource('perception.SightRange', { radius: DEFAULT_RADIUS })

/** The sizes that `assembly/sight/window.ts` describes. Rows of a far window are written as whole 32-bit words. */
function windowLayout(radius: number): Pick<Layout, 'radius' | 'reach' | 'rowBytes' | 'windowBytes'> {
  const reach = Math.max(radius, NEAR)
  const rowBytes = Math.ceil(reach / 8)
  return { radius, reach, rowBytes, windowBytes: HEADER_BYTES + 4 * reach * rowBytes + (reach > NEAR ? 4 : 0) }
}

/** The windows, and two bits a cell that tell where near ones need casting. */
export function windowsBytes(radius: number, { capacity, cells }: { capacity: number; cells: number }): number {
  return windowLayout(radius).windowBytes * (capacity + 1) + cells / 4
}

/** Every entity's window. It is a cache: the kernel computes a window again when a read finds it stale. */
class Windows {
  readonly calls: Calls
  readonly #world: WorldView
  readonly #job: Struct<'Windows', Layout>
  readonly #ids: IdBuffer
  readonly #ownRadius: ArrayLike<number>
  #radius = 0

  constructor(world: WorldView) {
    const { memory, grid } = world
    this.calls = memory.load(kernel)
    this.#world = world
    this.#ids = new IdBuffer(world)
    this.#ownRadius = world.columns(Sight).radius
    const cone = world.columns(ViewCone)
    const job = memory.struct(Layout, {
      ...world.columns(Position),
      ownRadius: world.columns(Sight).radius,
      facingX: cone.x,
      facingY: cone.y,
      arc: cone.arc,
      opaque: grid.bits('opaque'),
      walls: grid.bits('walls'),
      epoch: 1,
      tallies: talliesOf(world),
    })
    grid.onChange(() => job.set({ epoch: (job.get('epoch') + 1) | 0 || 1 }))
    this.#job = job
  }

  /** The kernel's view of the windows, laid out for the world's present radius. */
  get job(): Struct<'Windows', Layout> {
    const { radius } = this.#world.resource(SightRange)
    if (radius !== this.#radius) this.#layOut(radius)
    return this.#job
  }

  /** Passes for one who has `Sight` that a window can hold. */
  checkViewer(id: number): void {
    checkHas(this.#world, id, Sight)
    const own = this.#ownRadius[id]
    if (own === 0) return
    const { radius } = this.#world.resource(SightRange)
    if (own <= radius) return
    throw new InputError(
      `entity ${id} has a Sight radius of ${own}, but perception's is ${radius}; list perception({ radius }) with the longest, up to ${MAX_RADIUS}`,
    )
  }

  checkAllViewers(): void {
    const id = this.calls.firstOverreaching(this.job, this.#world.query(Sight).at(-1) ?? 0)
    if (id !== 0) this.checkViewer(id)
  }

  /** Returns how many there were. */
  computeAll(): number {
    this.checkAllViewers()
    const viewers = this.#world.query(Sight)
    const job = this.job.set({ ids: this.#ids.load(viewers) })
    this.#world.memory.runSliced(kernel, 'computeWindows', job, viewers.length)
    countTallies(this.#world, 'shadows', viewers.length)
    return viewers.length
  }

  #layOut(radius: number): void {
    const { memory, capacity, grid } = this.#world
    const layout = windowLayout(radius)
    this.#job.set({ ...layout, store: memory.array('u8', layout.windowBytes * (capacity + 1)) })
    this.#radius = radius
    if (layout.reach > NEAR) return
    const shadows = memory.array('u8', SHADOW_TABLES_BYTES)
    this.calls.buildShadowTables(shadows)
    const clutterWords = Math.ceil(grid.width / CELLS_A_WORD)
    const job = this.#job.set({ shadows, clutterWords, clutter: memory.array('u8', 8 * clutterWords * grid.height) })
    this.calls.surveyGrid(job)
    grid.onChange((x, y) => this.calls.surveyAround(job, x, y))
  }
}

export const windowsOf: (world: WorldView) => Windows = derived(world => new Windows(world))
