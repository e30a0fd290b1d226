// The editor's boxes. Each changes the value at its `place` in the form: the keys that lead to it.

import { button, h } from "../dom.js";
import { t } from "../wording.js";

export const idOf = (place) => `form-${place.join("-")}`;

/**
 * `onInput(place)` is told of each change of a value. `onChange(place, undo)` is told when a list has
 * changed, with the place to go on at; and after a removal, with a function that takes it back.
 */
export function fields(form, { onInput, onChange }) {
  const at = (place) => place.reduce((holder, key) => holder[key], form);

  function set(place, value) {
    at(place.slice(0, -1))[place.at(-1)] = value;
    onInput(place);
  }

  function labelled(place, name, control, help) {
    const id = (control.id = idOf(place));
    control.setAttribute("aria-describedby", `${id}-help ${id}-fault`);
    return h("div.box", {},
      h("label", { for: id }, t(`editor.${name}`)),
      help && h("small", { id: `${id}-help` }, t(`editor.${name}.help`)),
      control,
      h("p.fault", { id: `${id}-fault` }));
  }

  // A browser's spelling check may send the text to its maker.
  const box = (value, oninput) =>
    Object.assign(h("textarea", { rows: 1, lang: form.language, spellcheck: "false", oninput }), { value });

  const text = (place, name, help) =>
    labelled(place, name, box(at(place), ({ target }) => set(place, target.value)), help);

  /** A list of texts, one on each line. */
  const lines = (place, name) =>
    labelled(place, name, box(at(place).join("\n"), ({ target }) =>
      set(place, target.value.split("\n").filter((line) => line.trim()))), true);

  /** `choices` are pairs of a value and its name. */
  const choice = (place, name, choices) =>
    labelled(place, name, h("select", { onchange: ({ target }) => set(place, choices[target.selectedIndex][0]) },
      choices.map(([value, label]) => h("option", { selected: value === at(place) }, label))));

  /** Adds `blank()` to a list, and goes on at its `first` box. */
  const add = (place, name, blank, first) =>
    button(`+ ${t(`editor.${name}.add`)}`, () => onChange([...place, at(place).push(blank()) - 1, first]), {
      id: idOf(place), class: "add",
    });

  function remove(place, name) {
    const [list, index] = [place.slice(0, -1), place.at(-1)];
    function onclick() {
      const items = at(list);
      const [item] = items.splice(index, 1);
      onChange(list, () => {
        items.splice(index, 0, item);
        return place;
      });
    }
    return button(t("editor.remove"), onclick, { class: "quiet", "aria-label": `${t("editor.remove")}: ${name}` });
  }

  function move(place, step) {
    const [list, index] = [place.slice(0, -1), place.at(-1)];
    function onclick() {
      at(list).splice(index + step, 0, ...at(list).splice(index, 1));
      onChange([...list, index + step, "ask"]);
    }
    return at(list)[index + step] && button(t(step < 0 ? "editor.up" : "editor.down"), onclick, { class: "quiet" });
  }

  return { form, text, lines, choice, add, remove, move };
}
