// Playing at a terminal: the prompt never waits, the window keeps up with the world, and keys move.

import type { Agent, Client } from '../../client/index.ts'
import type { Schema } from '../text/schemas.ts'
import { fieldsOf } from './arguments.ts'
import { complete } from './completion.ts'
import { type Order, voiceOf } from './orders.ts'
import { Player } from './player.ts'
import { linesOf, type Report } from './reports.ts'
import { placeLines, type Sight, windowLines } from './sight.ts'
import { Terminal } from './terminal.ts'

/** As on a number pad. */
const DIRECTIONS: Readonly<Record<string, string>> = {
  up: 'north',
  down: 'south',
  left: 'west',
  right: 'east',
  home: 'northwest',
  pageup: 'northeast',
  end: 'southwest',
  pagedown: 'southeast',
}
const REDRAW_MS = 100

function canMove({ actions }: Agent, direction: string): boolean {
  const move = actions.find(({ name }) => name === 'move')
  const schema = fieldsOf(move?.input as Schema | undefined).get('direction')
  return schema?.enum?.includes(direction) ?? false
}

function hints({ status }: Client, agent: Agent): string[] {
  const ways = [
    voiceOf(agent.actions) && 'Type to speak.',
    canMove(agent, 'north') && 'The arrow keys move.',
    '/help lists the rest. Tab completes.',
  ]
  const pace = {
    'real-time': [],
    lockstep: ['Each tick waits for you. /pass lets one go by.'],
    'on-demand': ['Time passes only when someone acts. /pass 20 lets 20 ticks go by.'],
  }[status.pace]
  return [ways.filter(Boolean).join(' '), ...pace, ...(status.paused ? ['The world is paused.'] : [])]
}

export class Live {
  readonly #player: Player
  readonly #terminal: Terminal
  #sight: Sight | undefined
  #unanswered = 0
  #stepping = false
  /** The key pressed last during a step. Only that is kept, so that letting go of a key stops the walk. */
  #nextStep: string | undefined
  #refreshing = false
  #stale = false

  constructor(client: Client, agent: Agent, quit: () => void) {
    this.#player = new Player(client, agent, report => this.#report(report), quit)
    this.#terminal = new Terminal({
      complete: line => complete(line, agent.actions, this.#sight),
      line: text => void this.#obey(text),
      key: name => this.#press(name),
      quit,
    })
    this.#terminal.print(hints(client, agent))
    this.#show()
    client.on('tick', () => void this.#refresh())
    void this.#refresh()
  }

  close(): void {
    this.#terminal.close()
  }

  #report(report: Report): void {
    const went = (report.type === 'outcome' || report.type === 'ending') && report.status === 'done'
    // The window shows a step, and what was said is still on the screen.
    if (went && (report.action === 'move' || report.action === voiceOf(this.#player.agent.actions)?.name))
      if (report.type === 'ending' || report.result === null || report.result === undefined) return
    this.#terminal.print(linesOf(report))
  }

  async #obey(order: string | Order): Promise<void> {
    this.#unanswered++
    this.#show()
    await this.#player.obey(order)
    this.#unanswered--
    this.#show()
  }

  #press(key: string): boolean {
    const direction = DIRECTIONS[key]
    if (!canMove(this.#player.agent, direction)) return false
    this.#nextStep = direction
    if (!this.#stepping) void this.#walk()
    return true
  }

  async #walk(): Promise<void> {
    this.#stepping = true
    for (let direction = this.#nextStep; direction; direction = this.#nextStep) {
      this.#nextStep = undefined
      await this.#obey({ type: 'act', action: 'move', input: { direction } })
    }
    this.#stepping = false
  }

  /** However fast ticks come, it looks only so often, and always after the last. */
  async #refresh(): Promise<void> {
    this.#stale = true
    if (this.#refreshing) return
    this.#refreshing = true
    while (this.#stale) {
      this.#stale = false
      const [before, sight] = [this.#sight, await this.#player.glance()]
      this.#sight = sight ?? before
      if (sight?.place?.exits && sight.place.name !== before?.place?.name) this.#terminal.print(placeLines(sight))
      this.#show()
      await new Promise(resolve => setTimeout(resolve, REDRAW_MS).unref())
    }
    this.#refreshing = false
  }

  #show(): void {
    const sight = this.#sight
    const window = sight ? windowLines(sight, this.#terminal.room) : []
    const panel = sight && window.length > 0 ? [...window, ...placeLines(sight)] : []
    const doing = sight?.status.doing?.action ?? (this.#unanswered > 0 ? '...' : undefined)
    const place = sight?.place?.exits ? `@${sight.place.name}` : ''
    this.#terminal.show(panel, `${this.#player.agent.name}${place}${doing && !this.#stepping ? ` (${doing})` : ''}> `)
  }
}
