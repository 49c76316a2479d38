export { Resident, type Roll, residentOf, withMemories } from './roll.ts'
export { MemoryRow, ResidentRow } from './rows.ts'
export { type Township, TownshipSettings, township, townshipInputs } from './township.ts'
