// Building the page. Every string becomes a text node, so markup in one stays text.

/** An element. `name` may carry classes ("p.muted"); an attribute named "on…" is a listener. */
export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const checkbox = (id, label, checked, set) =>
  h("label.choice", {},
    h("input", { id, type: "checkbox", checked, onchange: (event) => set(event.target.checked) }),
    label);

/** A labelled list to choose from; `choices` are pairs of a value and its name. */
export const select = (id, label, choices, chosen, set) =>
  h("label.field", {}, h("span", {}, label),
    h("select", { id, onchange: (event) => set(event.target.value) },
      choices.map(([value, name]) => h("option", { value, selected: value === chosen }, name))));

/**
 * An element whose `show(state, draw)` redraws it only when `state` has changed. Whatever has an
 * id stays open and keeps the focus, which otherwise stays near, on the element itself.
 */
export function slot(name = "div", attributes = {}) {
  const element = h(name, attributes);
  let shown;
  element.show = (state, draw) => {
    const signature = JSON.stringify([state]);
    if (signature === shown) return;
    shown = signature;
    const focused = element.contains(document.activeElement) && document.activeElement;
    const open = [...element.querySelectorAll("details[open]")].map((details) => details.id);
    element.replaceChildren(...nodes([draw()]));
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    if (!focused || focused.isConnected) return;
    const heir = document.getElementById(focused.id) ?? Object.assign(element, { tabIndex: -1 });
    heir.focus({ preventScroll: true });
  };
  return element;
}

export const announcer = h("div.unseen", { role: "log" });

/** Have a screen reader say `text`. */
export function announce(text, lang) {
  announcer.append(h("p", { lang }, text));
  if (announcer.childElementCount > 3) announcer.firstChild.remove();
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
