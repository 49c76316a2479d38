export function inCents(dollars: number): number {
  return Math.round(dollars * 100)
}

/** Such as `$1,249.00`. */
export function inDollars(cents: number): string {
  return `$${(cents / 100).toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')}`
}
