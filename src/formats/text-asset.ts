import type { Asset } from '../sim/assets.ts'

/** JSON data whose file has a format of its own. A host reads the text, and the asset makes the data from it. */
export interface TextAsset extends Asset {
  readonly maxBytes: number
  /** Advice for when there is no such file. */
  readonly ifMissing: string
  parse(text: string, options: { readonly name: string; onWarning(message: string): void }): unknown
}

export function isTextAsset(asset: Asset): asset is TextAsset {
  return 'parse' in asset
}
