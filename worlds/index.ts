// Every export here is a built-in world of the command line, as is each folder that holds a world.yaml.

import 'tickworld'

export { default as ants } from './ants/index.ts'
export { default as chat } from './chat/index.ts'
export { default as city } from './city/index.ts'
export { default as discs } from './discs/index.ts'
export { default as epidemic } from './epidemic/index.ts'
export { default as evacuation } from './evacuation/index.ts'
export { default as flocking } from './flocking/index.ts'
export { default as forage } from './forage/index.ts'
export { default as heatbugs } from './heatbugs/index.ts'
export { default as schelling } from './schelling/index.ts'
export { default as snake } from './snake/index.ts'
export { default as town } from './town/index.ts'
export { default as wolfSheep } from './wolf-sheep/index.ts'
export { default as workshop } from './workshop/index.ts'
