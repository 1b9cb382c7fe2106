import { startChangesPage } from "./changes.js";
import { byId } from "./dom.js";
import { startSearchPage } from "./search.js";
import { startStatusPage } from "./status.js";

const page = /\/(status|changes)$/.exec(location.pathname)?.[1] ?? "search";
byId(`${page}-page`, HTMLElement).hidden = false;
byId(`to-${page}`, HTMLElement).ariaCurrent = "page";

const queryBox = byId("q", HTMLInputElement);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  queryBox.focus();
  queryBox.select();
});

if (page !== "search") {
  document.querySelector(".skip")?.remove();
  // The filters belong to the search box's form, and would be sent empty.
  byId("search-page", HTMLElement).remove();
  if (page === "status") startStatusPage();
  else startChangesPage();
} else {
  if (!location.search) queryBox.focus();
  startSearchPage();
}
