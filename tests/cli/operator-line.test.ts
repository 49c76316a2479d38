import { expect, test } from 'vitest'
import { commandFrom } from '../../src/cli/serve/operator-line.ts'

test.each([
  [' pause ', { command: 'pause' }],
  ['resume', { command: 'resume' }],
  ['step', { command: 'step', ticks: 1 }],
  ['step  30', { command: 'step', ticks: 30 }],
  ['speed 0.5', { command: 'speed', ticksPerSecond: 0.5 }],
  ['invite', { command: 'invite' }],
  ['invite ann mechanic', { command: 'invite', name: 'ann', role: 'mechanic' }],
  ['master bea', { command: 'invite', name: 'bea', master: true }],
  ['spectator', { command: 'invite', rights: 'spectator' }],
  ['revoke tw_a-b', { command: 'revoke', token: 'tw_a-b' }],
  ['input {"type": "join", "name": "a  b"}', { command: 'input', input: { type: 'join', name: 'a  b' } }],
  ['inspect', { command: 'inspect' }],
  ['reset', { command: 'reset' }],
])('the operator can type %j', (line, command) => {
  expect(commandFrom(line)).toEqual(command)
})

test.each([
  ['puase', 'did you mean "pause"'],
  ['pause 10', 'expected: pause'],
  ['step ticks=2', 'expected: step [TICKS]'],
  ['speed', 'expected: speed TICKS_A_SECOND'],
  ['invite role=mechanic', 'expected: invite [NAME [ROLE]]'],
  ['invite ann mechanic master', 'expected: invite [NAME [ROLE]]'],
  ['input {type}', 'the input is not JSON'],
])('%j is refused, and not half obeyed', (line, message) => {
  expect(() => commandFrom(line)).toThrow(message)
})
