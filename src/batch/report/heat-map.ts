import { type Html, html } from '../../reports/html.ts'
import { numberText, shortText } from '../../reports/numbers.ts'
import type { Estimate } from './estimate.ts'
import type { Factor } from './factor.ts'

/** Its lightness falls steadily, so it reads in grey and with any colour vision. */
const RAMP = [
  [250, 243, 200],
  [160, 214, 170],
  [60, 165, 185],
  [38, 96, 170],
  [34, 36, 100],
]
/** With more columns or rows than this there is no room for numbers. */
const ROOMY = 12
const MAX_LABELS = 9

function colourAt(share: number): string {
  const place = share * (RAMP.length - 1)
  const stop = Math.min(RAMP.length - 2, Math.floor(place))
  return `rgb(${RAMP[stop].map((low, channel) => Math.round(low + (RAMP[stop + 1][channel] - low) * (place - stop)))})`
}

/** A table, so that it can be read aloud and copied. `y` rises upwards. */
export function heatMap(x: Factor, y: Factor, cellAt: (column: number, row: number) => Estimate | undefined): Html {
  const grid = y.levels.map((_, row) => x.levels.map((_, column) => cellAt(column, row)))
  const means = grid.flat().flatMap(cell => (cell && Number.isFinite(cell.mean) ? cell.mean : []))
  const [low, high] = [Math.min(...means), Math.max(...means)]
  const isRoomy = Math.max(x.levels.length, y.levels.length) <= ROOMY
  const labelOf = ({ levels }: Factor, index: number, most: number): string =>
    index % Math.ceil(levels.length / most) === 0 ? levels[index].label : ''

  const rows = grid.map((cells, row) => {
    const drawn = cells.map((cell, column) => {
      if (!cell || !Number.isFinite(cell.mean)) return html`<td></td>`
      const share = (cell.mean - low) / (high - low) || 0
      const tip = `${x.name} ${x.levels[column].label}, ${y.name} ${y.levels[row].label}: ${cell.text}`
      const style = `background: ${colourAt(share)}; color: ${share > 0.58 ? '#fff' : '#14171b'}`
      return html`<td style="${style}" title="${tip}">${isRoomy && shortText(Math.abs(cell.mean) < 100 ? Number(cell.mean.toPrecision(3)) : Math.round(cell.mean))}</td>`
    })
    return html`<tr><th scope="row">${labelOf(y, row, ROOMY)}</th>${drawn}</tr>`
  })
  const feet = x.levels.map(
    (_, column) =>
      html`<th scope="col" class="${x.axis.isNominal ? 'name' : ''}">${labelOf(x, column, MAX_LABELS)}</th>`,
  )
  const gradient = `background: linear-gradient(90deg, ${RAMP.map(stop => `rgb(${stop})`)})`
  return html`<table class="heat ${isRoomy ? '' : 'dense'}"><caption>${y.name}</caption>${rows.reverse()}<tr><td></td>${feet}</tr></table>
    <p class="axis">${x.name}</p><div class="scale">${numberText(low)}<i style="${gradient}"></i>${numberText(high)}</div>`
}
