import { warn } from '../../node/terminal.ts'

export function warnIfExposed(host: string): void {
  if (!/^(localhost|127\.[\d.]+|::1)$/.test(host))
    warn(`other machines can reach ${host}, and tokens travel unencrypted; put it behind a proxy with TLS`)
}
