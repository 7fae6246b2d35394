// Makes and finds elements. Text goes in as text nodes, never as markup.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function find(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element \`${id}\``);
  return found;
}

/** Shows a message or an error. With neither, it takes the last one away. */
export function tell(message?: unknown): void {
  const text = message instanceof Error ? message.message : typeof message === "string" ? message : "";
  find("message").hidden = text === "";
  find("message-text").textContent = text;
}
