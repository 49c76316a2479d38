import type { GridMap } from '../../sim/space/map.ts'
import { CUT_OFF, type Reach, WALL } from './reach.ts'

/** The letters that stand for the first places. */
export const PLACE_LETTERS = 'abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ'
const MAX_ROWS = 100
/** By the share of walls among the cells that a character stands for. */
const SHADES = ' ░▒▓█'
const FRAME_COLUMNS = 2

/** The cells that one character stands for. A character is about twice as tall as it is wide. */
interface Scale {
  readonly across: number
  readonly down: number
  /** 2 when there is room to draw each cell as a square. */
  readonly repeat: number
}

/** A framed picture at most `columns` wide, and a key to it. */
export function drawMap(map: GridMap, reach: Reach, columns: number): string[] {
  const scale = scaleFor(map, Math.max(1, columns - FRAME_COLUMNS))
  const width = Math.ceil(map.width / scale.across)
  const rows = Array.from({ length: Math.ceil(map.height / scale.down) }, (_, y) =>
    Array.from({ length: width }, (_, x) => terrainAt(map, reach, scale, x, y)),
  )
  // An inner place sorts after its outer one, and so is drawn over it.
  map.places.slice(0, PLACE_LETTERS.length).forEach(({ areas }, index) => {
    for (const area of areas) {
      for (let y = Math.floor(area.y / scale.down); y * scale.down < area.y + area.height; y++) {
        for (let x = Math.floor(area.x / scale.across); x * scale.across < area.x + area.width; x++) {
          if (!'▒▓█='.includes(rows[y][x])) rows[y][x] = PLACE_LETTERS[index]
        }
      }
    }
  })
  for (const { x, y } of map.spawns) rows[Math.floor(y / scale.down)][Math.floor(x / scale.across)] = '@'

  const body = rows.map(row => row.map(mark => mark.repeat(scale.repeat)).join(''))
  const rule = '─'.repeat(width * scale.repeat)
  return [`┌${rule}┐`, ...body.map(row => `│${row}│`), `└${rule}┘`, ...keyTo(body.join(''), scale)]
}

function scaleFor({ width, height }: GridMap, columns: number): Scale {
  if (height <= MAX_ROWS && width <= columns) return { across: 1, down: 1, repeat: width * 2 <= columns ? 2 : 1 }
  const across = Math.ceil(Math.max(width / columns, height / MAX_ROWS / 2))
  return { across, down: across * 2, repeat: 1 }
}

function terrainAt(map: GridMap, reach: Reach, { across, down }: Scale, column: number, row: number): string {
  let cells = 0
  let walls = 0
  let cutOff = 0
  for (let y = row * down; y < Math.min(map.height, (row + 1) * down); y++) {
    for (let x = column * across; x < Math.min(map.width, (column + 1) * across); x++) {
      const state = reach.cells[y * map.width + x]
      cells++
      if (state === WALL) walls++
      else if (state === CUT_OFF) cutOff++
    }
  }
  if (across * down === 1) {
    const cell = row * map.width + column
    if (map.opaque && map.opaque[cell] !== walls) return walls ? '=' : '*'
    if (map.costs && map.costs[cell] > 1 && !walls && !cutOff) return String(Math.min(9, map.costs[cell]))
  }
  if (walls === cells) return '█'
  if (walls === 0) return cutOff * 2 > cells ? 'x' : ' '
  // Any wall shows, or scaling down would hide thin ones.
  return SHADES[Math.max(1, Math.round((walls / cells) * 4 - 0.01))]
}

function keyTo(picture: string, { across, down }: Scale): string[] {
  const meanings: [RegExp, string][] = [
    [/█/, '█ wall'],
    [/[░▒▓]/, '░▒▓ partly wall'],
    [/=/, '= see-through wall'],
    [/\*/, '* opaque floor'],
    [/\d/, '2-9 cost'],
    [/x/, 'x cut off'],
    [/@/, '@ spawn point'],
    [/[a-wyzA-Z]/, 'a-z place'],
  ]
  const key = meanings.filter(([mark]) => mark.test(picture)).map(([, meaning]) => meaning)
  return [key.join('   '), across * down > 1 ? `A character is ${across}x${down} cells.` : ''].filter(Boolean)
}
