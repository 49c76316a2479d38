// Reads what people type and paste.

/** Takes `1,000`, `1 000`, `1_000`, `1e3` and `0,5`. */
export function numberIn(text: string): number | undefined {
  const bare = text.replace(/[\s_]/g, '').replace('−', '-')
  const isGrouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare)
  const plain = isGrouped ? bare.replaceAll(',', '') : bare.replace(',', '.')
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) && Number.isFinite(+plain) ? +plain : undefined
}

/** The token alone, or the whole address or header that holds it. */
export function tokenIn(text: string): string {
  const [, fragment] = text.trim().split('#')
  return new URLSearchParams(fragment).get('token') ?? text.trim().replace(/^(Authorization:\s*)?Bearer\s+|^"|"$/gi, '')
}
