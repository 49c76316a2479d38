const MAX_PAGE = 512

/** The first index at which `reached` holds, given that it holds from there on. */
export function firstWhere<Item>(items: readonly Item[], reached: (item: Item) => boolean): number {
  let low = 0
  let high = items.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (reached(items[middle])) high = middle
    else low = middle + 1
  }
  return low
}

/** A run of items in a sorted list. Each test holds from some item on, and it is empty if `passed` holds first. */
export interface Span<Item> {
  reached(item: Item): boolean
  passed(item: Item): boolean
}

/** Distinct items in order, kept in pages so that a change moves few of them. No page is empty. */
export class SortedList<Item> {
  readonly #pages: Item[][] = []
  readonly #compare: (a: Item, b: Item) => number

  constructor(compare: (a: Item, b: Item) => number) {
    this.#compare = compare
  }

  first(): Item | undefined {
    return this.#pages[0]?.[0]
  }

  has(item: Item): boolean {
    const [page, index] = this.#seek(other => this.#compare(other, item) >= 0)
    return page < this.#pages.length && this.#compare(this.#pages[page][index], item) === 0
  }

  /** `item` must be absent. */
  add(item: Item): void {
    const pages = this.#pages
    if (pages.length === 0) {
      pages.push([item])
      return
    }
    let [page, index] = this.#seek(other => this.#compare(other, item) >= 0)
    if (page === pages.length) index = pages[--page].length
    pages[page].splice(index, 0, item)
    if (pages[page].length > MAX_PAGE) pages.splice(page + 1, 0, pages[page].splice(MAX_PAGE / 2))
  }

  /** `item` must be present. */
  delete(item: Item): void {
    const [page, index] = this.#seek(other => this.#compare(other, item) >= 0)
    this.#pages[page].splice(index, 1)
    if (this.#pages[page].length === 0) this.#pages.splice(page, 1)
  }

  range({ reached, passed }: Span<Item>, reverse = false, limit = Number.POSITIVE_INFINITY): Item[] {
    const pages = this.#pages
    const found: Item[] = []
    let [page, index] = this.#seek(reverse ? passed : reached)
    while (found.length < limit) {
      if (reverse && --index < 0) index = (pages[--page]?.length ?? 0) - 1
      if (page < 0 || page >= pages.length) break
      const item = pages[page][index]
      if (reverse ? !reached(item) : passed(item)) break
      found.push(item)
      if (!reverse && ++index === pages[page].length) [page, index] = [page + 1, 0]
    }
    return found
  }

  /** How many items `range` would give with no limit. It visits pages, and not items. */
  count({ reached, passed }: Span<Item>): number {
    const [firstPage, first] = this.#seek(reached)
    const [lastPage, last] = this.#seek(passed)
    if (lastPage < firstPage) return 0
    let count = last - first
    for (let page = firstPage; page < lastPage; page++) count += this.#pages[page].length
    return Math.max(0, count)
  }

  #seek(reached: (item: Item) => boolean): [page: number, index: number] {
    const page = firstWhere(this.#pages, items => reached(items[items.length - 1]))
    return [page, page < this.#pages.length ? firstWhere(this.#pages[page], reached) : 0]
  }
}
