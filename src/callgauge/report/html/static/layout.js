
// A table that is wider than its card is stacked: each row becomes a block of labelled cells.
function fitTables() {
  const cards = [...document.querySelectorAll(".table")];
  for (const card of cards) card.classList.remove("stacked");
  for (const card of cards.filter((card) => card.scrollWidth > card.clientWidth)) {
    card.classList.add("stacked");
  }
}

function labelCells(table) {
  const headings = [...table.tHead.rows[0].cells];
  for (const row of table.tBodies[0].rows) {
    let column = 0;
    for (const cell of row.cells) {
      const spanned = headings.slice(column, (column += cell.colSpan));
      const labels = spanned.map((heading) => heading.textContent).filter(Boolean);
      const isWholeRow = cell.colSpan > 1 && row.cells.length === 2;
      if (labels.length && cell.textContent.trim() && !isWholeRow) cell.dataset.label = labels.join(", ");
    }
  }
}

// Paper has no folds, and a width of its own.
let unfolded = [];
function setPrinting(printing) {
  if (printing) unfolded.push(...document.querySelectorAll("details:not([open])"));
  for (const fold of unfolded) fold.open = printing;
  if (!printing) unfolded = [];
  document.body.classList.toggle("printing", printing);
  fitTables();
}

function unfoldTarget() {
  const fold = document.querySelector(":target")?.closest("details");
  if (fold) fold.open = true;
}

document.querySelectorAll(".table table").forEach(labelCells);
unfoldTarget();
fitTables();
addEventListener("hashchange", unfoldTarget);
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, { capture: true });
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", (media) => setPrinting(media.matches));
