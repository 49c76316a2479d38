// Fields that a real service works out for itself, or acts on, in ways that its document does not say.

import type { FieldSettings } from '../../../../systems/services/profiles/schema.ts'
import type { Document, Shape } from './document.ts'
import type { Sketch } from './entities.ts'
import { emptyOf, listIn, recordIn } from './envelopes.ts'
import { allows, typeOf } from './fields.ts'
import { withMethod } from './resources.ts'

type Properties = ReadonlyMap<string, Shape>

/** A field that replies must have, and that nobody gives, still needs a value. */
function fillerOf(document: Document, field: FieldSettings, shapes: readonly Shape[]): FieldSettings['default'] {
  if (field.type === 'datetime' || field.type === 'date') return field.type === 'date' ? '$today' : '$now'
  const fillers = [...shapes.map(shape => emptyOf(document, shape)), field.min, 'about:blank', 'nobody@mail.example']
  return fillers.find(filler => allows(field, filler))
}

export function fillBlanks(
  document: Document,
  sketch: Sketch,
  shown: Properties,
  sent: Properties,
  note: (text: string) => void,
): void {
  const { name, fields, within, key } = sketch
  const { noun, record, onAll } = sketch.resource
  const listed = listIn(document, withMethod(onAll, 'GET')?.reply, noun)?.shape
  const demanded = recordIn(document, withMethod(onAll, 'POST')?.body, noun)?.shape.required
  const blanks: string[] = []
  for (const [field, settings] of fields) {
    const shape = shown.get(field)
    if (!shape || settings.hidden || within.includes(field) || field === key) continue
    const other = settings.readonly ? undefined : sent.get(field)
    const [a, b] = [shape, other ?? shape].map(one => (one.type === 'array' ? 'list' : typeOf(one)))
    if (a !== b && [a, b].some(type => type === 'object' || type === 'list') && a !== 'json')
      note(`${name}.${field} is given back as it was sent, though replies describe it otherwise`)
    if (
      !(record.required.has(field) || listed?.required.has(field)) ||
      settings.nullable ||
      settings.stamp ||
      settings.default !== undefined
    )
      continue
    if (demanded?.has(field) && !settings.readonly) settings.required = true
    else settings.default = fillerOf(document, settings, [shape, other ?? shape])
    if (settings.readonly && shape.values?.length !== 1) blanks.push(field)
  }
  if (blanks.length > 0 && sent.size > 0)
    note(`nothing says how ${name} gets its ${blanks.join(', ')}, which will be empty, or the first value allowed`)
  const unseen = [...fields].flatMap(([field, { hidden }]) =>
    hidden && sent.has(field) && !shown.has(field) && !within.includes(field) ? field : [],
  )
  if (unseen.length > 0)
    note(`${name} keeps ${unseen.join(', ')} with no effect, since no reply has ${unseen.length > 1 ? 'them' : 'it'}`)
}
