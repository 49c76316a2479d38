// Drags, pinches, the wheel and taps, in CSS pixels from an element's top left.

import type { Point } from '../../../sim/space/map.ts'

interface Gestures {
  pan(by: Point): void
  zoom(factor: number, at: Point): void
  /** `slack` is how far it may have missed. */
  tap(at: Point, slack: number): void
}

/** A press that moves less than this is a tap. */
const DRAG = 5
const PIXELS_A_LINE = 32

export function listenForGestures(element: HTMLElement, gestures: Gestures, signal: AbortSignal): void {
  const pointers = new Map<number, Point>()
  /** Where the press began, while it may still be a tap. */
  let pressed: Point | undefined

  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = element.getBoundingClientRect()
    return { x: clientX - left, y: clientY - top }
  }
  const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y)
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void => element.addEventListener(type, listener, { signal, passive: false })

  on('pointerdown', event => {
    if (event.button > 1) return
    element.setPointerCapture(event.pointerId)
    pointers.set(event.pointerId, pointOf(event))
    pressed = pointers.size === 1 && event.button === 0 ? pointOf(event) : undefined
  })
  on('pointermove', event => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)]
    if (!before || (pressed && apart(pressed, now) < DRAG)) return
    pressed = undefined
    pointers.set(event.pointerId, now)
    gestures.pan({ x: (now.x - before.x) / pointers.size, y: (now.y - before.y) / pointers.size })
    const other = [...pointers.values()].find(point => point !== now)
    if (other && apart(before, other) > 0)
      gestures.zoom(apart(now, other) / apart(before, other), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 })
  })
  on('pointerup', event => {
    if (pointers.delete(event.pointerId) && pressed) gestures.tap(pressed, event.pointerType === 'touch' ? 16 : 6)
  })
  on('pointercancel', event => pointers.delete(event.pointerId))
  on('wheel', event => {
    event.preventDefault()
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE)
    // A pinch on a touchpad arrives as a wheel with Control held, in small steps.
    gestures.zoom(Math.exp(Math.max(-1, Math.min(1, -pixels * (event.ctrlKey ? 0.01 : 0.002)))), pointOf(event))
  })
}
