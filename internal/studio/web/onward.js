// Whether a list goes on to its next pages, and its rows to their own.

import { button, el, get, refill } from "./dom.js";
import { act, data, onChange, redraw } from "./store.js";

const foot = el("div", { id: "onward" });
get("fields").append(foot);

/**
 * @param {string} op
 * @param {boolean} checked
 * @param {string} label
 * @param {string} title
 */
const toggle = (op, checked, label, title) => el("label", { class: "switch", title },
  el("input", { id: op, type: "checkbox", role: "switch", checked, change: () => act({ op, as: checked ? "off" : "" }).then(() => redraw()) }), label);

onChange(() => {
  const { possible, paginate, details, isOpen } = data.state.onward;
  foot.hidden = !possible;
  refill(foot,
    toggle("paginate", paginate, "Next pages", "Go on through the list's next pages"),
    toggle("details", details !== "", "Detail pages", "Open each row's link, and add that page's fields to the row"),
    details !== "" && (isOpen ? el("a", { href: "details/", target: "_blank", title: `Edit ${details} in a tab of its own` }, "Edit")
      : button("Load", () => act({ op: "details" }), { class: "link", title: "Fetch some of them, to edit their fields" })));
});
