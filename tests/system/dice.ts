import seedrandom from 'seedrandom'

function die(seed: string) {
  const random = seedrandom(seed)
  const int = (least: number, most: number) => least + Math.floor(random() * (most - least + 1))
  return {
    int,
    chance: (share: number) => random() < share,
    share: (most = 1) => Math.round(random() * most * 100) / 100,
    pick: <const Item>(items: readonly Item[]) => items[int(0, items.length - 1)],
    text: () => String(random.int32()),
  }
}

/**
 * Each who draws has dice of its own, so that its choices do not hang on who was answered first. `aside` draws what
 * should change no result, such as a protocol or a number of threads, and leaves the story's other draws as they are.
 */
export const dice = (seed: string) => ({ ...die(seed), aside: die(`${seed} aside`) })
export type Dice = ReturnType<typeof dice>
