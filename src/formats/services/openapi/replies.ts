// What a call gives back, as a template in the document's shape.

import type { Value } from '../../../../systems/behaviour/machine.ts'
import type { Shape } from './document.ts'
import { isVerdict, type Meaning, type Part, pageMeaning, recordIn, templateOf } from './envelopes.ts'
import { takesCursor } from './lists.ts'
import type { Subject } from './subjects.ts'

function sameKeys(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((key, at) => key === b[at])
}

function filled({ document, call, note }: Subject, meaning: Meaning): Value | undefined {
  const blanks: string[] = []
  const template = templateOf(
    document,
    call.reply as Shape,
    (keys, shape) => meaning(keys, shape) ?? (isVerdict(keys, shape) || undefined),
    blanks,
  )
  if (blanks.length > 0) note(`its reply's ${blanks.join(', ')} will be empty`)
  return template
}

/** Undefined is the record itself. */
export function replyOf(subject: Subject): Value | undefined {
  const { document, call, sketch } = subject
  const has = (name: string): boolean =>
    name === sketch.id.field || (sketch.fields.has(name) && !sketch.fields.get(name)?.hidden)
  const part = recordIn(document, call.reply, sketch.resource.noun)
  if (!part) return call.reply?.type === 'boolean' ? true : undefined
  const isRecord =
    [...part.shape.required].every(has) &&
    [...part.shape.properties.keys()].filter(has).length >=
      Math.max(part.shape.properties.size, sketch.resource.record.properties.size) / 2
  return filled(subject, keys => {
    if (isRecord) return sameKeys(keys, part.keys) ? '$record' : undefined
    const name = keys.at(-1) ?? ''
    return sameKeys(keys.slice(0, -1), part.keys) && has(name) && /^\w+$/.test(name) ? `$record.${name}` : undefined
  })
}

export function pageOf(subject: Subject, list: Part): Value | undefined {
  const { sketch, call } = subject
  return filled(subject, (keys, shape) =>
    sameKeys(keys, list.keys) ? '$items' : pageMeaning(keys, shape, sketch.resource.noun, takesCursor(call.query)),
  )
}
