export { Body, Contacts, Kinematic, Stepper, Velocity } from './components.ts'
export { physics } from './physics.ts'
export { Entered, Left, Sensor, sensed, sensing } from './sensing.ts'
export { stepping } from './stepping.ts'
