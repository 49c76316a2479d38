// Puts a studio on the network.

import type * as z from 'zod'
import { Credentials } from '../../server/gateway/credentials.ts'
import type { App } from '../../server/http/desk.ts'
import { listenerFor } from '../../server/http/listener.ts'
import { mountPage } from '../../server/http/page.ts'
import { plainText, responseOf } from '../../server/http/replies.ts'
import { Limits } from '../../server/limits.ts'
import { Network, openPort } from '../../server/port.ts'
import { acceptSockets } from '../../server/socket/endpoint.ts'
import { validate } from '../../sim/validation.ts'
import { viewerLink } from '../protocol.ts'
import { type Admission, Page } from './page.ts'
import { Studio, type StudioOptions } from './studio.ts'

const USUAL = { ticksPerSecond: 10, workMs: 1200, snapshotBytes: 512 * 2 ** 20, diskBytes: 2048 * 2 ** 20 }

export interface ViewOptions
  extends Pick<StudioOptions, 'library'>,
    Partial<Pick<StudioOptions, keyof typeof USUAL>>,
    Pick<z.input<typeof Network>, 'host' | 'port' | 'allowHosts' | 'token'> {
  readonly limits?: z.input<typeof Limits>
  /** Hears of a fault of the viewer's own. */
  onError(error: unknown): void
}

interface Viewer {
  readonly url: string
  readonly token: string
  /** The page, with the token. */
  readonly link: string
  readonly studio: Studio
  close(): Promise<void>
}

function mount(app: App): void {
  mountPage(app)
  app.get('/', () => responseOf(plainText('This is a Tickworld viewer. Open the link that it printed in a browser.')))
}

/** It starts with nothing on show. */
export async function view(options: ViewOptions): Promise<Viewer> {
  const { library, onError: report, ticksPerSecond = USUAL.ticksPerSecond } = options
  const network = validate(Network, options, 'bad option')
  const limits = validate(Limits, options.limits ?? {}, 'bad limit')
  const credentials = new Credentials(limits.requestsPerSecond)
  const token = credentials.issue({ rights: 'operator' }, network.token)
  const studio = new Studio({ ...USUAL, ...options, library, limits, ticksPerSecond })
  const admit = (given: string): Admission => {
    credentials.check(given)
    return { deck: studio, rights: 'operator' }
  }
  const port = await openPort(network)
  port.offer({
    requests: listenerFor(mount, port.allowed, report),
    sockets: { view: acceptSockets(limits, socket => new Page(socket, { admit, limits, report })) },
    limits,
    report,
  })
  let closing: Promise<void> | undefined
  return {
    url: port.url,
    token,
    link: viewerLink(port.url, token),
    studio,
    // The pages go first, so that none can open a world behind it.
    close: () => (closing ??= port.close().finally(() => studio.close())),
  }
}
