// A random walk that can be read at any step without taking those before it. This is Lévy's construction of Brownian
// motion: the middle of a span is the mean of its ends, plus noise that depends only on where it is.

import { scramble } from '../kit/hash.ts'

/** Gives a draw of mean 0 and variance 1 for each step. */
export type Noise = (step: number) => number

/** The walk is 0 at this many steps either side of step 0, which is further than any clock reaches. */
const REACH = 2_147_483_648
/** Of the sum of four random bytes. */
const [MEAN, DEVIATION] = [510, 147.8]

/** 32 bits that are fixed by a key and a step. */
export function bitsAt(key: number, step: number): number {
  return scramble(scramble(step) + key)
}

/** Close to a normal draw. */
export function normalAt(key: number, step: number): number {
  const bits = bitsAt(key, step)
  return ((bits & 255) + ((bits >>> 8) & 255) + ((bits >>> 16) & 255) + (bits >>> 24) - MEAN) / DEVIATION
}

function middleOf(noise: Noise, step: number, half: number, before: number, after: number): number {
  return (before + after) / 2 + Math.sqrt(half / 2) * noise(step)
}

/** Each step adds a variance of 1. */
export function walkAt(noise: Noise, step: number): number {
  let [before, after] = [0, 0]
  for (let middle = 0, half = REACH; ; ) {
    const value = middleOf(noise, middle, half, before, after)
    if (middle === step || half === 1) return value
    half /= 2
    if (step < middle) after = value
    else before = value
    middle += step < middle ? -half : half
  }
}

/** Just what `walkAt` gives from `first` to `first + count`. `count` is a power of two that divides `first`. */
export function walkFrom(noise: Noise, first: number, count: number): Float64Array {
  const values = new Float64Array(count + 1)
  values[0] = walkAt(noise, first)
  values[count] = walkAt(noise, first + count)
  for (let half = count / 2; half >= 1; half /= 2)
    for (let at = half; at < count; at += 2 * half)
      values[at] = middleOf(noise, first + at, half, values[at - half], values[at + half])
  return values
}
