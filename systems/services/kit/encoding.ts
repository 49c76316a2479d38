// Text as base64, as mail, file contents and cursors carry it.

export function toBase64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), byte => String.fromCharCode(byte)).join(''))
}

export function toBase64Url(text: string): string {
  return toBase64(text).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

/** Takes either alphabet, and gives a character for each byte. Undefined if it is not base64. */
export function bytesOfBase64(encoded: string): string | undefined {
  try {
    return atob(encoded.replaceAll('-', '+').replaceAll('_', '/'))
  } catch {
    return undefined
  }
}

/** Undefined unless it is base64 of UTF-8. A byte-order mark is kept. */
export function fromBase64(encoded: string): string | undefined {
  const bytes = bytesOfBase64(encoded)
  if (bytes === undefined) return undefined
  try {
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
    return decoder.decode(Uint8Array.from(bytes, byte => byte.charCodeAt(0)))
  } catch {
    return undefined
  }
}
