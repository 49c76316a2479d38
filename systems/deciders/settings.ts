import * as z from 'zod'

const TRIGGERS = ['message', 'alert', 'request', 'hold', 'sample', 'ending', 'refusal'] as const
export type Trigger = (typeof TRIGGERS)[number]

const Names = z.array(z.string().max(200)).max(1000).readonly()

/** How a model drives one actor. It is JSON data, so that a world file can hold it and a gateway can send it. */
export const Decider = z
  .strictObject({
    goal: z.string().max(8000).describe("Its goal or persona, beside its role's welcome"),
    on: z.array(z.enum(TRIGGERS)).readonly().describe('What sets it thinking. By default, all of these'),
    every: z.int().min(1).describe('It also thinks once this many ticks have passed with no thought'),
    rest: z.int().min(0).describe('The fewest ticks from one thought to the next'),
    actions: Names.describe('The actions and services that it is offered. By default, all that its role may do'),
    steps: z.int().min(1).max(20).describe('The most actions in one decision: 4 by default'),
    hand: z.int().min(2).max(200).describe('The most actions described in one prompt: 16 by default'),
    always: Names.describe('Actions that are described in every prompt, before any others'),
    omit: Names.describe('Parts of the observation to leave out of prompts'),
    memories: z.int().min(0).max(100).describe('How many are brought to each thought: 8 by default'),
  })
  .partial()
export type Decider = z.output<typeof Decider>

export const USUAL = { steps: 4, hand: 16, memories: 8 } as const

export const Deciders = z
  .strictObject({
    roles: z.record(z.string(), Decider).describe('By role'),
    actors: z
      .record(z.string(), z.union([Decider, z.literal(false)]))
      .describe("By name, over its role's settings. False leaves it to its script"),
  })
  .partial()
export type Deciders = z.output<typeof Deciders>
