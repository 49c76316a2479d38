/** A seed as it is typed. Only a number's own spelling is that number, so `007` and `7` are two seeds. */
export function readSeed(text = '1'): number | string {
  return String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text
}
