const ACTIONS = 'button, [role=switch], .n-dropdown-option'
/** Controls that step, and are meant to be pressed in quick succession. */
const STEPPERS = '[data-repeatable], .n-input-number, .n-date-panel'

function drop(event: Event) {
  const target = event.target as Element
  if (!target.closest(ACTIONS) || target.closest(STEPPERS)) return
  event.preventDefault()
  event.stopPropagation()
}

/**
 * A double click, or Enter held down, presses once. By the time of the second press the first may have finished, and
 * another row or another question may lie under the pointer.
 */
export function ignoreRepeats() {
  addEventListener('click', (event) => event.detail > 1 && drop(event), { capture: true })
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && drop(event), { capture: true })
}
