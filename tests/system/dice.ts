import seedrandom from 'seedrandom'

/** Each who draws has dice of its own, so that its choices do not hang on who was answered first. */
export function dice(seed: string) {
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
export type Dice = ReturnType<typeof dice>
