// A game master with no model. It takes an intent at its word: a verb names the action, and the rest its arguments.

import type { Form, Order } from '../deciders/menu.ts'
import type { Field } from '../deciders/shapes.ts'
import { spaced, wordsOf } from '../memory/words.ts'

/** By action: the words that mean it. */
export type Verbs = Readonly<Record<string, readonly string[]>>

const QUOTED = /"([^"]*)"|“([^”]*)”/
/** A clause runs to `;`, `then` or a full stop, but not to one inside quotes. */
const PIECES = /"[^"]*"|“[^”]*”|(;|\.(?=\s)|\bthen\b)|[\s\S]/gi
const NUMBER = /(?:(?<!\p{L})(\p{L}+) #?)?(?<![\w-])(-?\d+(?:,\d{3})*(?:\.\d+)?)/gu
const NEGATION = /\b(?:not|never)\b|n['’]t\b/i

function clausesOf(intent: string): string[] {
  const clauses = ['']
  for (const [piece, parting] of intent.matchAll(PIECES))
    if (parting) clauses.push('')
    else clauses[clauses.length - 1] += piece
  return clauses
}

/** What is left of a clause once earlier arguments have taken their share. */
interface Clause {
  readonly prose: string
  readonly names: readonly string[]
  /** Each with the word before it. */
  readonly numbers: { readonly value: number; readonly after: string }[]
  quoted: string | undefined
}

/** The number that follows the argument's name, or else the first that follows no other argument's. */
function takeNumber({ name }: Field, { numbers, names }: Clause): number | undefined {
  const found = numbers.find(({ after }) => after === name) ?? numbers.find(({ after }) => !names.includes(after))
  return found && numbers.splice(numbers.indexOf(found), 1)[0].value
}

function valueFor(field: Field, clause: Clause): unknown {
  const { shape } = field
  if (shape.kind === 'choice' && typeof shape.values[0] === 'number') {
    const number = takeNumber(field, clause)
    return shape.values.includes(number as number) ? String(number) : undefined
  }
  if (shape.kind === 'choice') {
    // A place's address ends with its name.
    const nameIn = (value: string): string => spaced(value.slice(value.lastIndexOf(':') + 1).toLowerCase())
    const named = shape.values.map(String).filter(value => clause.prose.includes(nameIn(value)))
    return named.sort((a, b) => b.length - a.length)[0]
  }
  if (shape.kind === 'number' || shape.kind === 'integer') return takeNumber(field, clause)
  if (shape.kind !== 'text') return undefined
  const { quoted } = clause
  clause.quoted = undefined
  return quoted
}

/** Undefined if the clause lacks an argument that the form needs. */
function filled({ action, input }: Form, text: string): Order | undefined {
  if (!input) return { action }
  if (input.kind !== 'record') return undefined
  const [prose, quoted] = [text.replace(QUOTED, ' '), QUOTED.exec(text)]
  const numbers = Array.from(prose.matchAll(NUMBER), ([, word = '', digits]) => ({
    value: Number(digits.replaceAll(',', '')),
    after: word.toLowerCase(),
  }))
  const clause = {
    prose: spaced(prose.toLowerCase()),
    names: input.fields.map(({ name }) => name),
    numbers: numbers.filter(({ value }) => Number.isFinite(value)),
    quoted: quoted?.[1] ?? quoted?.[2],
  }
  const entries = input.fields.map(field => [field.name, valueFor(field, clause) ?? (field.blank && null)] as const)
  return entries.some(([, value]) => value === undefined) ? undefined : { action, input: Object.fromEntries(entries) }
}

function orderFor(text: string, forms: readonly Form[], verbs: Verbs): Order | undefined {
  const prose = text.replace(QUOTED, ' ')
  if (NEGATION.test(prose)) return undefined
  const words = wordsOf(prose)
  const hits = (known: readonly string[]): number => known.filter(word => words.includes(word)).length
  const candidates = forms.flatMap(form => {
    const order = hits(verbs[form.action]) > 0 && filled(form, text)
    if (!order) return []
    const given = Object.values(order.input ?? {}).filter(value => value !== null)
    return { order, score: hits(wordsOf(form.action)) + given.length }
  })
  return candidates.sort((a, b) => b.score - a.score)[0]?.order
}

/** An action's verbs are the first words of its name and of its description, and any others that the world gives. */
export function verbsOf(name: string, description: string, others: readonly string[] = []): string[] {
  return wordsOf([name.split(/[_-]/)[0], description.split(' ')[0], ...others].join(' '))
}

export function readIntent(intent: string, forms: readonly Form[], verbs: Verbs): Order[] {
  return clausesOf(intent).flatMap(clause => orderFor(clause, forms, verbs) ?? [])
}
