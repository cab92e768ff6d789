// Small helpers for elements. Text always goes in as text.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

// Most frames change little, and an unchanged text should cost no layout.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text
}
