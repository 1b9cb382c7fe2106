// Runs in a rendered page. Its value is a function that spells the document as
// a reader sees it, or gives "" if that is longer than the limit.

/** @param {number} limit */
(limit) => {
  // Nothing loads or runs in this document, so copies can be made in it freely.
  const inert = document.implementation.createHTMLDocument();

  /** @param {Element} element */
  // eslint-disable-next-line no-restricted-properties -- it is only read
  const markup = (element) => element.outerHTML;

  /** The elements that are, or hold, the host of an open shadow root. */
  const aroundHosts = new Set();
  for (const element of document.querySelectorAll("*")) {
    /** @type {Element | null} */
    let around = element.shadowRoot ? element : null;
    for (; around && !aroundHosts.has(around); around = around.parentElement) aroundHosts.add(around);
  }

  /**
   * @param {Iterable<Node>} nodes
   * @returns {string}
   */
  const spellAll = (nodes) => Array.from(nodes, spell).join("");

  /**
   * Spells a node of the flat tree: a host holds its shadow root, and a slot
   * gives way to what was put in it.
   * @param {Node} node
   * @returns {string}
   */
  function spell(node) {
    if (!(node instanceof Element)) {
      const holder = inert.createElement("p");
      holder.append(inert.importNode(node));
      return markup(holder).slice("<p>".length, -"</p>".length);
    }
    const inShadow = node.getRootNode() !== document;
    if (inShadow && node instanceof HTMLSlotElement) return spellAll(node.assignedNodes({ flatten: true }));
    // A shadow root's rules would apply to the whole page. What they decide goes into the tags instead.
    if (inShadow && node.matches("style, link")) return "";
    if (inShadow ? node.matches("script, noscript, template") : !aroundHosts.has(node)) return markup(node);

    const copy = inert.importNode(node);
    const style = getComputedStyle(node);
    if (inShadow && style.display === "none") copy.setAttribute("hidden", "");
    if (inShadow && style.textDecorationLine.includes("line-through") && copy instanceof HTMLElement) {
      copy.style.textDecoration = "line-through";
    }
    const tags = markup(copy);
    const end = tags.endsWith(`</${node.localName}>`) ? `</${node.localName}>` : "";
    const unslottedData = node.shadowRoot ? [...node.children].filter((child) => !child.assignedSlot && child.matches("script, meta")) : [];
    return tags.slice(0, tags.length - end.length) + spellAll((node.shadowRoot ?? node).childNodes) + spellAll(unslottedData) + end;
  }

  const html = (document.doctype ? "<!DOCTYPE html>\n" : "") + (document.documentElement ? spell(document.documentElement) : "<html></html>");
  return html.length > limit ? "" : html.replace(/\p{Surrogate}/gu, "\ufffd");
};
