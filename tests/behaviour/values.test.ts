import { expect, test } from 'vitest'
import { evaluate, holds, Missing } from '../../systems/behaviour/values.ts'

const known: Record<string, unknown> = {
  name: 'ann',
  trap: '$name',
  none: [],
  zero: 0,
  blank: '',
  jobs: [{ size: 1 }, { size: 5 }, { size: 9 }],
}
const scope = { read: (root: string) => known[root], random: () => 0.5 }

test.each([
  ['$jobs.1', { size: 5 }],
  ['$jobs.length', 3],
  ['$blank.length', 0],
  ['Hello, $name.', 'Hello, ann.'],
  ['$name has $jobs.0', 'ann has {"size":1}'],
  ['$5, or $$name', '$5, or $name'],
  ['She said $trap', 'She said $name'],
  [{ list: ['$zero', null] }, { list: [0, null] }],
  [{ $first: '$jobs', where: { '$item.size': { above: 1 } } }, { size: 5 }],
  [{ $pick: '$jobs', where: { '$item.size': { above: 1 } } }, { size: 9 }],
  [{ $pick: ['a', '$name', 'c'] }, 'ann'],
])('%j gives %j', (value, expected) => {
  expect(evaluate(value, scope)).toEqual(expected)
})

test.each(['$jobs.3', 'Hi $name.first', '$jobs.constructor', { a: ['$nobody'] }, { $pick: '$none' }])(
  '%j is missing',
  value => {
    expect(evaluate(value, scope)).toBeInstanceOf(Missing)
  },
)

test.each([
  ['$jobs', '$none'],
  ['$name', '$zero'],
  [{ not: '$nobody' }, '$nobody'],
  [{ $name: 'ann' }, { $name: 'ann', $zero: 1 }],
  [{ '$jobs.0': { is: { size: 1 } } }, { '$jobs.0': { is: { size: 1, more: 2 } } }],
  [{ $name: { isNot: 'bob' } }, { $nobody: { isNot: 'bob' } }],
  [{ $zero: { atLeast: 0, atMost: 0 } }, { $zero: { above: 0 } }],
  [{ $zero: { below: '$jobs.length' } }, { $none: { below: 1 } }],
  [{ $name: { oneOf: ['ann'] } }, { $name: { oneOf: ['bob'] } }],
  [{ $name: { contains: 'nn', startsWith: 'a' } }, { $name: { startsWith: 'nn' } }],
  [{ $jobs: { contains: { size: 9 } } }, { $jobs: { contains: 9 } }],
  [{ any: ['$zero', '$name'] }, { all: ['$zero', '$name'] }],
  [{ chance: 0.6 }, { chance: 0.4 }],
])('the guard %j holds, and %j does not', (yes, no) => {
  expect([holds(yes, scope), holds(no, scope)]).toEqual([true, false])
})
