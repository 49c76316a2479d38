// Every question that the page can ask. The page takes its types from here.

import { agentsHandlers } from './agents/handlers.ts'
import { controls } from './controls.ts'
import { ledgerHandlers } from './ledger/handlers.ts'
import { sceneHandlers } from './scene/handlers.ts'
import { servicesHandlers } from './services/handlers.ts'

export const handlers = { ...controls, ...sceneHandlers, ...agentsHandlers, ...ledgerHandlers, ...servicesHandlers }
export type Handlers = typeof handlers
