export { type Asked, type Asker, asker } from './ask.ts'
export { driveMinds } from './driver.ts'
export { Halt } from './halt.ts'
export {
  type Embedder,
  type Model,
  type ModelCall,
  ModelError,
  type ModelReply,
  type ModelSettings,
  type Route as ModelRoute,
} from './model.ts'
export { sdkEmbedder, sdkModel } from './providers/sdk.ts'
