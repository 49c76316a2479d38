export { navigation } from './navigation.ts'
export { destinationOf, stopTravelling, travel, travelTo } from './travel.ts'
export { Arrivals, routeOf, Stranded, stopWalking, Walker, type WalkStatus, walkStatus, walkTo } from './walker.ts'
