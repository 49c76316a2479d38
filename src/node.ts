export { type BatchOptions, type BatchResult, runBatch } from './batch/batch.ts'
export { listRuns, openStore } from './node/stores/open.ts'
export { workerThreads } from './node/threads.ts'
export { type ServeOptions, type Server, serve } from './serve/serve.ts'
