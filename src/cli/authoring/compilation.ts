// A world file on its way from English to rules: one sentence at a time, each tried in the whole before it is kept.

import type { Document } from 'yaml'
import { printable } from '../../formats/problems.ts'
import { type EnglishPolicy, Uncompiled } from '../../formats/world-file/uncompiled.ts'
import type { Asker } from '../../mind/ask.ts'
import { draft } from '../../mind/draft.ts'
import { InputError } from '../../sim/errors.ts'
import { commentOf, listAt, textOf } from './editing.ts'
import { policyQuestion, type Question, seedQuestion } from './sentences.ts'
import { type Conditions, type Tried, trial } from './trial.ts'

export interface Verdict {
  readonly kind: 'policy' | 'seed'
  readonly sentence: string
  readonly compiled: boolean
  readonly tries: number
  /** The model's caveat, or why it was not compiled. */
  readonly note: string
}

const KEYS = { policy: 'policies', seed: 'seeds' } as const
const LONGEST_DRAFT = 4000

function withoutSentence(document: Document, kind: Verdict['kind'], index: number): Document {
  const copy = document.clone()
  const { items } = listAt(copy, ['uncompiled', KEYS[kind]])
  items.splice(index, 1)
  if (items.length === 0) copy.deleteIn(['uncompiled', KEYS[kind]])
  if (Object.values(copy.toJS().uncompiled).flat().length === 0) copy.delete('uncompiled')
  return copy
}

export class Compilation {
  readonly verdicts: Verdict[] = []
  /** Why the model could be asked no more. */
  halt: string | undefined
  #document: Document
  #tried: Tried
  readonly #conditions: Conditions

  /** `tried` is of the document as it is. */
  constructor(document: Document, tried: Tried, conditions: Conditions) {
    this.#document = document
    this.#tried = tried
    this.#conditions = { ...conditions, before: tried.capacity }
  }

  get text(): string {
    return textOf(this.#document)
  }

  /** Seeds go first, since a policy may speak of what they make. */
  async run(asker: Asker, tries: number | undefined, onVerdict: (verdict: Verdict) => void): Promise<void> {
    const { policies = [], seeds = [] } = Uncompiled.parse(this.#document.toJS().uncompiled ?? {})
    for (const item of [...seeds, ...policies]) {
      const verdict = await this.#compile(item, asker, tries)
      this.verdicts.push(verdict)
      onVerdict(verdict)
    }
  }

  #questionOf(item: string | EnglishPolicy): Question {
    const { platform, roles } = this.#tried
    const { services, joiners, roles: own = {} } = this.#document.toJS()
    const isStatic = services.behaviour === 'static'
    const takesRoles = Boolean(joiners?.roles) && Object.values(own).some(role => Object(role).write !== undefined)
    const shown = this.#document.clone()
    shown.delete('uncompiled')
    shown.commentBefore = null
    const setting = { packs: platform?.packs ?? [], roles, text: textOf(shown), isStatic, takesRoles }
    return typeof item === 'string' ? seedQuestion(item, setting) : policyQuestion(item, setting)
  }

  async #compile(item: string | EnglishPolicy, asker: Asker, most: number | undefined): Promise<Verdict> {
    const [kind, sentence] = typeof item === 'string' ? (['seed', item] as const) : (['policy', item.trigger] as const)
    if (this.halt !== undefined) return { kind, sentence, compiled: false, tries: 0, note: 'the model was not asked' }
    // Those that failed are still ahead of it in the list.
    const index = this.verdicts.filter(other => other.kind === kind && !other.compiled).length
    const { prompt, reply, add } = this.#questionOf(item)
    const drafted = await draft(asker, {
      ...{ task: 'compile', prompt, reply, tries: most },
      accept: async answer => {
        const document = withoutSentence(this.#document, kind, index)
        const added = add(document, answer)
        return added && { document, tried: await this.#try(document, added.ticks) }
      },
    })
    const { tries } = drafted
    if (drafted.ok && drafted.result) {
      this.#document = drafted.result.document
      this.#tried = drafted.result.tried
      return { kind, sentence, compiled: true, tries, note: drafted.reply.caveat }
    }
    if (!drafted.ok && drafted.halted) this.halt = drafted.problem
    const note = drafted.ok ? drafted.reply.caveat || 'the model found no way to express it' : drafted.problem
    const last =
      !drafted.ok && drafted.reply ? `The last draft: ${JSON.stringify(drafted.reply).slice(0, LONGEST_DRAFT)}` : ''
    const list = listAt(this.#document, ['uncompiled', KEYS[kind]])
    // The parser gives a comment above the first item to its list.
    if (index === 0) list.commentBefore = null
    list.items[index].commentBefore = commentOf(`Not compiled: ${note}`, last)
    return { kind, sentence, compiled: false, tries, note }
  }

  /** The model never sees this text, so its lines would mean nothing. */
  async #try(document: Document, ticks: number | undefined): Promise<Tried> {
    try {
      return await trial(textOf(document), { ...this.#conditions, ticks })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      throw new InputError(
        error.message.replace(`${printable(this.#conditions.name)}: `, '').replace(/\bline \d+: /, ''),
      )
    }
  }
}
