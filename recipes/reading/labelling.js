// Paint each paragraph and each table cell of a web page in a colour of its own, and say what each is.
// The colours survive printing, so the PDF's words can be matched with their blocks.
() => {
  const blocks = [null, null], tables = new Map(), painted = [];
  const isInline = (element) => /^(inline|contents|ruby|math)/.test(getComputedStyle(element).display);
  const placeOf = (cell) => {
    const table = cell.closest("table");
    if (!tables.has(table)) {
      const places = new Map(), taken = new Set();
      [...table.rows].forEach((row, y) => {
        let x = 0;
        for (const own of row.cells) {
          while (taken.has(`${y} ${x}`)) x++;
          const down = Math.max(own.rowSpan, 1);
          for (let i = 0; i < down; i++) for (let j = 0; j < own.colSpan; j++) taken.add(`${y + i} ${x + j}`);
          places.set(own, { rows: [y, y + down - 1], columns: [x, x + own.colSpan - 1] });
          x += own.colSpan;
        }
      });
      tables.set(table, { number: tables.size + 1, places, isNested: Boolean(table.querySelector("table")) });
    }
    const { number, places, isNested } = tables.get(table);
    return isNested ? {} : { table: number, ...places.get(cell), is_head: Boolean(cell.closest("thead")) };
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  let last = null, breaks = 0;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.nodeName === "BR") breaks++;
    if (node.nodeType !== Node.TEXT_NODE || !node.data.trim() || node.parentElement.closest("style, script")) continue;
    const parent = node.parentElement, style = getComputedStyle(parent), cell = parent.closest("td, th");
    const place = cell ? placeOf(cell) : {}, formula = parent.closest("math");
    let owner = formula ? formula.closest(".formula") ?? formula.parentElement : parent;
    while (isInline(owner) && owner !== document.body) owner = owner.parentElement;
    owner = place.table ? cell : parent.closest("pre, .formula") ?? owner;
    const item = parent.closest("li"), opensItem = item && !item.dataset.block;
    if (owner !== last || (breaks > 1 && !place.table && owner.nodeName !== "PRE")) {
      const kind = parent.closest("h1, h2, h3, h4, h5, h6") ? "heading" : parent.closest("pre") ? "code"
        : parent.closest(".formula") ? "formula" : parent.closest("dt") ? "term"
        : opensItem && getComputedStyle(item).listStyleType !== "none" ? "item" : "text";
      blocks.push({ kind, text: "", stressed: 0, colour: style.color, ...place });
    }
    const block = blocks.at(-1), number = blocks.length - 1;
    const isStressed = style.fontWeight > 500 || style.fontStyle !== "normal" || parent.closest("u")
      || style.textDecorationLine === "underline";
    block.text += node.data.replace(/\s+/g, " ");
    block.stressed += isStressed && !parent.closest("a[href]") ? node.data.trim().length : 0;
    if (opensItem) painted.push([item, (item.dataset.block = number)]);
    painted.push([formula ? parent : node, number]);
    [last, breaks] = [owner, 0];
  }
  for (const [node, number] of painted) {
    let element = node;
    if (node.nodeType === Node.TEXT_NODE) {
      node.replaceWith((element = document.createElement("font")));
      element.append(node);
    }
    element.style.setProperty("color", `#${number.toString(16).padStart(6, "0")}`, "important");
  }
  return JSON.stringify(blocks);
}
