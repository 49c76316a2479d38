// The names that a profile need not spell out.

/** `SalesOrder` and `sales-order` give `sales_order`. */
export function snake(name: string): string {
  const parted = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')
  return (parted.toLowerCase().match(/[a-z\d]+/g) ?? []).join('_')
}

export function pluralOf(noun: string): string {
  if (noun.endsWith('person')) return `${noun.slice(0, -6)}people`
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`
  return /(s|x|z|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`
}

/** `sales_order` gives `a sales order`. */
export function one(noun: string): string {
  return `${/^([aeio]|u(?!s|ni))/.test(noun) ? 'an' : 'a'} ${spaced(noun)}`
}

export function spaced(noun: string): string {
  return noun.replaceAll('_', ' ')
}
