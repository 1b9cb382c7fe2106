// Runs in a rendered page. Its value is a function that makes the helper by
// which more.go goes through a list.

/** @param {string[]} phrases what a "more" button says */
(phrases) => {
  /** Fewer alike elements are no list, and more alike buttons belong to its rows. */
  const few = 3;
  const apart = "nav, aside, dialog, [role=navigation], [role=dialog], [role=menu], [role=banner], [aria-haspopup]:not([aria-haspopup=false])";

  /** @param {string} text */
  const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/\P{L}+/gu, " ").trim();
  const wanted = phrases.map(plain);

  /**
   * @param {ParentNode} root
   * @returns {Element[]} its elements, with those of shadow roots
   */
  const within = (root) => [...root.querySelectorAll("*")].flatMap((element) => (element.shadowRoot ? [element, ...within(element.shadowRoot)] : [element]));

  /** @param {Element} element */
  const area = (element) => element.getBoundingClientRect().width * element.getBoundingClientRect().height;

  /** @param {Element} list its children of the commonest name, if they are enough */
  function rowsOf(list) {
    if (list.childElementCount < few) return [];
    /** @type {Map<string, Element[]>} */
    const byName = new Map();
    for (const child of list.children) {
      if (!byName.has(child.localName)) byName.set(child.localName, []);
      if (area(child) > 0 && (child.shadowRoot || child.textContent?.trim())) byName.get(child.localName)?.push(child);
    }
    const rows = [...byName.values()].reduce((most, next) => (next.length > most.length ? next : most), []);
    return rows.length < few || rows[0].matches("span, b, i, em, strong") ? [] : rows;
  }

  /** @param {Element[]} rows many large rows weigh most */
  const weight = (rows) => Math.sqrt(rows.length) * rows.reduce((sum, row) => sum + area(row), 0);

  /** @param {Element} button the weight of the list that it stands under, or 0 */
  function listAbove(button) {
    const top = button.getBoundingClientRect().top;
    let around = button.parentElement;
    for (let level = 0; around && level < 6; level++, around = around.parentElement) {
      const above = [around, ...within(around)].map((list) => rowsOf(list).filter((row) => !row.contains(button) && row.getBoundingClientRect().top <= top));
      const best = above.reduce((most, rows) => (rows.length < few ? most : Math.max(most, weight(rows))), 0);
      if (best > 0) return best;
    }
    return 0;
  }

  /** @param {Element} element */
  const labelOf = (element) => plain(element instanceof HTMLInputElement ? element.value : element.textContent?.trim() || element.ariaLabel || "");

  /** @param {string} label a phrase of several words may have a noun after or before it */
  const meansMore = (label) =>
    label.length <= 50 && wanted.some((phrase) => label === phrase || (phrase.includes(" ") && ` ${label} `.includes(` ${phrase} `)));

  /** @param {Element} element */
  const isControl = (element) =>
    element.matches("button, a, input[type=button], input[type=submit], [role=button], [onclick]") ||
    (element.childElementCount === 0 && !element.closest("button, a, [role=button], [onclick]") && getComputedStyle(element).cursor === "pointer");

  /** Buttons that were pressed to no effect. */
  const idle = new WeakSet();
  /** @type {HTMLElement | undefined} */
  let pressed;

  function findButton() {
    const buttons = within(document).filter(
      (element) => element.childElementCount < 5 && isControl(element) && meansMore(labelOf(element)) && area(element) > 0 && !element.closest(apart),
    );
    const labels = buttons.map(labelOf);
    const best = buttons
      .filter((_, i) => labels.filter((label) => label === labels[i]).length < few)
      .filter((button) => !idle.has(button) && !button.matches(":disabled, [aria-disabled=true]") && getComputedStyle(button).visibility === "visible")
      .map((button) => ({ button, weight: listAbove(button) }))
      .sort((a, b) => b.weight - a.weight)[0];
    return best?.weight > 0 && best.button instanceof HTMLElement ? best.button : undefined;
  }

  /** @param {Element} row what tells it from the others; beside a link, digits may be a running clock */
  function identity(row) {
    const links = [row, ...row.querySelectorAll("a")].map((link) => link.getAttribute("href")?.replace(/^(#|javascript:.*)$/, "") ?? "").join("");
    return links ? links + plain(row.textContent ?? "") : (row.textContent ?? "");
  }

  /** @type {Map<string, Node>} copies of the main list's rows, in the order met */
  const met = new Map();
  let listName = "";
  /** @param {Element} list */
  const nameOf = (list) => `${list.localName}#${list.id}.${list.classList[0]}`;

  /** The heaviest list, and from then on the one that is like it. */
  function mainList() {
    const lists = within(document).filter((list) => (listName ? nameOf(list) === listName : list.childElementCount >= few && !list.closest(apart)));
    return lists.map((list) => ({ list, weight: weight(rowsOf(list)) })).sort((a, b) => b.weight - a.weight)[0]?.list;
  }

  /** A list may drop the rows that scroll out of sight, or swap them for the next ones. */
  function keepRows() {
    const list = mainList();
    if (!list) return;
    listName = nameOf(list);
    for (const row of list.children) {
      if (row.textContent?.trim() && !met.has(identity(row)) && !row.contains(pressed ?? null) && !meansMore(labelOf(row))) met.set(identity(row), row.cloneNode(true));
    }
  }

  const texts = new Set();
  let size = 0;
  let rows = 0;

  return {
    hasButton: () => findButton() !== undefined,

    press() {
      pressed = findButton();
      pressed?.scrollIntoView({ block: "center", behavior: "instant" });
      pressed?.click();
      return pressed !== undefined;
    },

    /** Goes down a screen at a time, so that no trigger is jumped over. */
    async scroll() {
      pressed = undefined;
      /** @type {Element | null} */
      let pane = mainList() ?? null;
      while (pane && !(pane.scrollHeight > pane.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(pane).overflowY))) pane = pane.parentElement;
      pane ??= document.scrollingElement;
      if (!pane) return;
      const bottom = pane.scrollHeight - pane.clientHeight;
      // Starting a little back makes a scroll event even at the bottom.
      let top = pane.scrollTop - 50;
      for (let screens = 0; screens < 100; screens++) {
        pane.scrollTo({ top, behavior: "instant" });
        if (bottom <= 0) dispatchEvent(new Event("scroll"));
        await new Promise((done) => setTimeout(done, 20));
        await new Promise((done) => {
          requestAnimationFrame(done);
          setTimeout(done, 200);
        });
        keepRows();
        if (top >= bottom) return;
        top = Math.min(bottom, top + 0.8 * pane.clientHeight);
      }
    },

    /** Reports whether rows have come since the last call. A clock or a note that the list has ended is none. */
    grew() {
      const [rowsBefore, textsBefore, sizeBefore] = [rows, texts.size, size];
      keepRows();
      const shown = within(document).filter((element) => area(element) > 0);
      for (const element of shown) {
        if (element.childElementCount === 0) texts.add(element.textContent);
      }
      [rows, size] = [met.size, shown.length];
      return rows > rowsBefore || (size >= sizeBefore + few && (texts.size > textsBefore || pressed !== undefined));
    },

    giveUpButton() {
      if (pressed) idle.add(pressed);
    },

    /** Puts back the rows that the list has dropped. */
    restoreRows() {
      const list = mainList();
      const present = new Set([...(list?.children ?? [])].map(identity));
      const dropped = [...met].filter(([key]) => !present.has(key)).map(([, row]) => row);
      if (dropped.length >= few) list?.prepend(...dropped);
    },
  };
};
