// Makes residents acquainted with the actors whom their relationships name.

import type { Actor, Transaction } from 'tickworld'
import { spaced } from '../memory/words.ts'
import { Acquaintances, Persona } from './persona.ts'

interface Sought {
  readonly actor: Actor
  /** What names it, as `spaced` gives it: its first name, or its whole name if that begins with a title such as "Dr." */
  readonly words: string
  readonly lastWord: string
}

/** None for a name that has no word in it. */
function soughtAs(actor: Actor): Sought | [] {
  const [first] = actor.name.split(' ', 1)
  const words = spaced(/[\p{P}\p{S}]$/u.test(first) ? actor.name : first)
  const lastWord = words.slice(words.lastIndexOf(' ', words.length - 2) + 1, -1)
  return lastWord === '' ? [] : { actor, words, lastWord }
}

function meetNamed(world: Transaction, id: number, candidates: readonly Sought[]): void {
  const text = world.get(id, Persona).relationships
  const named = candidates
    // The second test is quick, and spares the third for most.
    .filter(({ actor, words, lastWord }) => actor.id !== id && text.includes(lastWord) && spaced(text).includes(words))
    .map(({ actor }) => actor.name)
  if (named.length > 0) world.set(id, Acquaintances([...new Set([...world.get(id, Acquaintances), ...named])]))
}

/** Goes both ways: for those who have just been given minds, and for the residents who name them. A call reads every actor once. */
export function introduce(world: Transaction, newcomers: readonly Actor[]): void {
  const actors = world.law.actors()
  const byWord = new Map<string, Sought[]>()
  for (const sought of actors.flatMap(soughtAs))
    if (!byWord.get(sought.lastWord)?.push(sought)) byWord.set(sought.lastWord, [sought])
  for (const { id } of newcomers) {
    const words = new Set(spaced(world.get(id, Persona).relationships).split(' '))
    const candidates = [...words].flatMap(word => byWord.get(word) ?? []).sort((a, b) => a.actor.id - b.actor.id)
    meetNamed(world, id, candidates)
  }
  const [fresh, sought] = [new Set(newcomers.map(({ id }) => id)), newcomers.flatMap(soughtAs)]
  for (const { id } of actors) if (!fresh.has(id) && world.has(id, Persona)) meetNamed(world, id, sought)
}
