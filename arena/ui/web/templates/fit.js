// A table that is too wide is folded, with a label on each figure, since scrolling would cut one.
function fitTables() {
  const boxes = [...document.querySelectorAll(".fit")];
  for (const box of boxes) box.classList.remove("folded");
  for (const box of boxes.filter((each) => each.scrollWidth > each.clientWidth)) {
    const labels = [...box.querySelectorAll("thead tr > *")].map((head) => head.dataset.label ?? head.textContent);
    for (const cell of box.querySelectorAll("tbody td")) cell.dataset.label = labels[cell.cellIndex] ?? "";
    box.classList.add("folded");
  }
}
addEventListener("resize", fitTables);
fitTables();
