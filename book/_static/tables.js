// Mark each table whose sentences cannot stand side by side on a phone. There, book.css
// stacks each row's cells, under the names of their columns.
addEventListener("DOMContentLoaded", () => {
  const PHRASE = 25; // characters: a longer cell has to wrap
  const LINE = 60; // characters: a longer row does not fit a phone

  for (const table of document.querySelectorAll("article table.table")) {
    const names = [...(table.tHead?.rows[0].cells ?? [])].map((c) => c.textContent.trim());
    const rows = [...table.tBodies[0].rows].map((row) => [...row.cells]);
    const widths = rows[0].map((_, n) => Math.max(...rows.map((r) => r[n].textContent.length)));
    if (Math.max(...widths) <= PHRASE || widths.reduce((a, b) => a + b) <= LINE) continue;
    if (table.querySelector(".text-right")) continue; // numbers are read down their columns
    table.classList.add("wordy");
    for (const cell of rows.flat()) {
      cell.dataset.column = names[cell.cellIndex] ?? "";
      cell.classList.toggle("blank", !cell.textContent.trim());
    }
  }
});
