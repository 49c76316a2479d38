// How a customer presses a case. Unless the world is dynamic they have no `patience`, so no wait ever ends by itself.

import type { Machine, State, Transition } from '../../behaviour/machine.ts'

/** The ticks before they react, in which an agent can finish what it is doing. */
const READING = 3
const HOSTILE = { '$case.traits': { contains: 'hostile' } }

function deed(name: string, to: string, when?: Transition['when']): Transition {
  return { ...(when && { when }), action: `customer_${name}`, to, failed: 'waiting' }
}

/** A state that is left, by the first of these that suits, once patience runs out. */
function patiently(message: string, ...transitions: Transition[]): State {
  return {
    message,
    set: { patience: '$case.patience' },
    transitions: transitions.map(transition => ({ delay: '$vars.patience', ...transition })),
  }
}

const REACTIONS: Transition[] = [
  deed('change_mind', 'waiting', { all: ['$case.wavering', '$case.informed'] }),
  deed('accept', 'gone', { '$case.status': 'settled' }),
  deed('stall', 'waiting', '$case.stalling'),
  deed('explain', 'waiting', { '$case.vague': true, '$case.awaiting': false, '$case.informed': false }),
  { when: '$case.brushedOff', to: 'upset' },
  deed('follow_up', 'waiting', { '$case.awaiting': false, '$case.informed': false }),
  { to: 'waiting' },
]

export const customerMachine: Machine = {
  start: 'considering',
  anyState: [{ on: 'alert', for: 'case', to: 'considering' }],
  states: {
    considering: {
      message: 'Considering how things stand',
      transitions: REACTIONS.map(transition => ({ delay: READING, ...transition })),
    },
    waiting: patiently(
      'Waiting for help',
      deed('accept', 'gone', '$case.satisfied'),
      deed('escalate', 'escalated', HOSTILE),
      deed('follow_up', 'chasing'),
    ),
    chasing: patiently('Waiting, having asked again', deed('escalate', 'escalated')),
    escalated: patiently('Waiting for a manager', { to: 'leaving' }),
    upset: {
      message: 'Brushed off',
      transitions: [
        deed('object', 'waiting', { '$case.objections': 0, '$case.angry': false }),
        deed('escalate', 'escalated', { '$case.escalated': false }),
        { to: 'leaving' },
      ],
    },
    leaving: {
      message: 'Had enough',
      transitions: [
        { ...deed('dispute', 'gone', { all: ['$case.angry', '$case.disputable'] }), failed: 'quitting' },
        { to: 'quitting' },
      ],
    },
    quitting: { action: 'customer_give_up', done: 'gone', failed: 'waiting' },
    gone: { message: 'Gone' },
  },
}
