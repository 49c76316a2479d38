export { compare, figure, geometricMean } from './compare.ts'
export { corpusFile, program, python } from './needs.ts'
