// Runs in a rendered page. Its value is a function that counts the changes to
// the document and its shadow roots, and looks for a selector in them.

/** @param {string} selector */
(selector) => {
  const key = Symbol.for("websift.progress");
  if (!Reflect.has(document, key)) {
    const fresh = { changes: 0, watched: new WeakSet(), observer: new MutationObserver(() => fresh.changes++) };
    Reflect.set(document, key, fresh);
  }
  /** @type {{changes: number, watched: WeakSet<Node>, observer: MutationObserver}} */
  const state = Reflect.get(document, key);

  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
    if (state.watched.has(root)) continue;
    state.watched.add(root);
    state.observer.observe(root, { subtree: true, childList: true, characterData: true });
    state.changes++;
  }
  return {
    changes: state.changes,
    ready: document.readyState === "complete" && (!selector || roots.some((root) => root.querySelector(selector))),
  };
};
