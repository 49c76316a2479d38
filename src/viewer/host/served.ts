// The viewer of a served world. Its pages share one track, and each has a playhead of its own.

import { GatewayError } from '../../client/protocol.ts'
import type { Gateway, Restart } from '../../server/gateway/gateway.ts'
import { acceptSockets } from '../../server/socket/endpoint.ts'
import type { SocketEndpoint } from '../../server/socket/upgrade.ts'
import { Deck } from './deck.ts'
import { type Admission, Page } from './page.ts'
import { Playhead } from './playhead.ts'
import { Track } from './track.ts'

class Gallery extends Deck {
  readonly mode = 'served'
  readonly canRestart: boolean
  readonly #gateway: Gateway

  constructor(gateway: Gateway, track: Track) {
    super()
    const { ticksPerSecond } = gateway.status
    this.#gateway = gateway
    this.canRestart = !track.isRecorded
    this.tracks = [track]
    this.playhead = new Playhead(track, { isShared: true, ticksPerSecond, onChange: this.announce })
  }

  async restart(changes: Restart): Promise<void> {
    const { track } = this.shown
    await track.operate({ command: 'reset', ...track.restarted(this.#gateway.changes, changes) })
  }
}

/** While no page is open there is no track, and so nothing that listens to the world. */
export function servedEndpoint(gateway: Gateway, report: (error: unknown) => void): SocketEndpoint {
  const { world, recording, limits } = gateway
  let track: Track | undefined
  let pages = 0
  const admit = (token: string, onRevoked: () => void): Admission => {
    const credential = gateway.credentials.check(token)
    const { rights, allowance } = credential
    if (rights === 'agent')
      throw new GatewayError(
        'forbidden',
        "an agent knows only its observation; the viewer needs the operator's or a spectator's token",
      )
    allowance?.spend(1)
    track ??= new Track({ id: 1, name: world.name, subject: { world }, gateway, store: recording?.store })
    pages++
    const deck = new Gallery(gateway, track)
    // Revoking a token closes its sessions.
    const presence = gateway.open(credential)
    presence.onClose = onRevoked
    const leave = async (): Promise<void> => {
      presence.onClose = undefined
      presence.close()
      if (--pages === 0) {
        track?.detach()
        track = undefined
      }
      await deck.shown.close()
    }
    return { deck, rights, allowance, leave }
  }
  return acceptSockets(limits, socket => new Page(socket, { admit, limits, report }))
}
