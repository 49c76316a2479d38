// A line being typed, with a live panel above it, and above that whatever has been printed.

import {
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  type Interface,
  type Key,
  moveCursor,
} from 'node:readline'
import { PassThrough } from 'node:stream'
import { printable } from '../../formats/problems.ts'
import { print } from '../output.ts'

interface Typist {
  /** The ways in which the last word of a line could go on, and that word. */
  complete(line: string): [choices: string[], word: string]
  line(text: string): void
  /** A key pressed on an empty line. True if it was put to use. */
  key(name: string): boolean
  quit(): void
}

export class Terminal {
  readonly #editor: Interface
  #panel: readonly string[] = []
  #prompt = '> '
  #open = true

  constructor(typist: Typist) {
    const { stdin, stdout } = process
    // Keys reach the editor through here, since it would take the arrows for its history.
    const input = Object.assign(new PassThrough(), { setRawMode: (raw: boolean) => stdin.setRawMode(raw) })
    const editor = createInterface({ input, output: stdout, terminal: true })
    const pressed = (text: string | undefined, key: Key): void => {
      if (editor.line === '' && key.name && typist.key(key.name)) return
      // The panel would otherwise be left behind among what has been printed.
      if (key.name === 'return' || key.name === 'enter') this.#draw([])
      if (key.name === 'tab') this.#complete(...typist.complete(editor.line.slice(0, editor.cursor)))
      else editor.write(text, key)
    }
    this.#editor = editor
    emitKeypressEvents(stdin)
    stdin.on('keypress', pressed).on('end', typist.quit).resume()
    editor.on('line', text => {
      this.#draw()
      typist.line(text)
    })
    editor.on('SIGCONT', () => this.#draw())
    editor.on('SIGINT', typist.quit)
    editor.on('close', () => {
      this.#erase()
      this.#open = false
      stdin.off('keypress', pressed).destroy()
      typist.quit()
    })
  }

  /** The lines that a panel may take, leaving some for messages. */
  get room(): number {
    return Math.max(3, (process.stdout.rows || 24) - 6)
  }

  print(lines: readonly string[]): void {
    const rows = this.#erase()
    print(lines)
    // The editor goes up by as many rows as it last drew.
    process.stdout.write('\n'.repeat(rows))
    this.#draw()
  }

  show(panel: readonly string[], prompt: string): void {
    const before = this.#text(this.#panel)
    this.#panel = panel
    this.#prompt = prompt
    if (this.#text(panel) !== before) this.#draw()
  }

  close(): void {
    if (this.#open) this.#editor.close()
  }

  /** The editor's own completion draws a prompt of several rows over its list. */
  #complete(choices: readonly string[], word: string): void {
    if (choices.length === 0) return
    let shared = choices[0]
    while (!choices.every(choice => choice.startsWith(shared))) shared = shared.slice(0, -1)
    if (shared.length > word.length) this.#editor.write(shared.slice(word.length))
    else this.print([choices.map(choice => choice.trim()).join('  ')])
  }

  #text(panel: readonly string[]): string {
    return [...panel, this.#prompt].map(printable).join('\n')
  }

  /** The panel is drawn as part of the prompt. */
  #draw(panel = this.#panel): void {
    if (!this.#open) return
    this.#editor.setPrompt(this.#text(panel))
    this.#editor.prompt(true)
  }

  #erase(): number {
    if (!this.#open) return 0
    const { rows } = this.#editor.getCursorPos()
    moveCursor(process.stdout, 0, -rows)
    cursorTo(process.stdout, 0)
    clearScreenDown(process.stdout)
    return rows
  }
}
