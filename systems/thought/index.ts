export { thoughtInputs, thoughtMetrics } from './inputs.ts'
export { ByRule, isThinking, ThoughtEvents, think } from './requests.ts'
export { type ThinkingSystem, thinking } from './thinking.ts'
export { type Thought, thought } from './thought.ts'
