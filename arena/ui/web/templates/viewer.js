// Draws the narrator's steps. There are no rules here, and nothing is hidden here.
const games = JSON.parse(document.getElementById("games").textContent);
const part = (id) => document.getElementById(id);
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
let game, at, movePegs;

function takeView() {
  const { changes, judged } = game.views[part("view").value];
  let step = {};
  game.steps = changes.map((changed) => (step = { ...step, ...changed }));
  game.judged = judged;
}

function group(label, cards, classes) {
  return html("div", { class: `group ${classes}` }, html("div", { class: "label" }, label), html("div", { class: "cards" }, ...cards.map(drawCard)));
}

function drawTable(step) {
  part("seats").replaceChildren(
    ...game.names.map((name, seat) => {
      const label = `${SIDE_SIGNS[seat % step.scores.length]} ${name}${seat === step.dealer ? " · dealer" : ""}`;
      const active = seat === step.seat && step.kind !== "reset" ? "active" : "";
      return group(label, step.hands[seat], `whole ${active}`);
    }),
  );
  part("middle").replaceChildren(
    group("Starter", [step.starter], ""),
    group("Crib", step.crib, step.kind === "crib" ? "active" : ""),
    group(step.pile.length ? `Count ${step.count}` : "", step.pile, "whole"),
  );
}

function light(cards, button) {
  for (const card of document.querySelectorAll(".card")) card.classList.toggle("lit", cards.includes(card.dataset.card));
  for (const each of part("combinations").children) each.setAttribute("aria-pressed", each === button);
}

function drawWords(step) {
  part("caption").textContent = step.text;
  part("comment").textContent = step.comment ? `“${step.comment}”` : "";
  part("combinations").replaceChildren(
    ...step.combinations.map(({ kind, cards, points }) => {
      const button = html("button", {}, `${kind} ${cardNames(cards)} `, html("b", {}, `+${points}`));
      button.onpointerenter = button.onfocus = button.onclick = () => light(cards, button);
      return button;
    }),
  );
  light(step.combinations.length ? step.combinations.flatMap((each) => each.cards) : step.points ? step.cards : []);
  const judged = game.judged.find((each) => each.step === at);
  let verdict = judged ? `Winning chance ${percent(judged.chance)}.` : "";
  if (judged && judged.cost >= 0.001) {
    verdict += ` ${judged.blunder ? "▼ A blunder: " : ""}${cardNames(judged.better)} was better by ${percent(judged.cost)}.`;
  }
  part("verdict").textContent = verdict;
}

function go(number) {
  at = Math.min(Math.max(number, 0), game.steps.length - 1);
  const step = game.steps[at];
  part("slider").value = at;
  part("scores").replaceChildren(
    ...step.scores.map((score, side) => {
      const names = game.names.filter((_, seat) => seat % step.scores.length === side).join(" and ");
      return html("span", {}, html("span", { class: `side${side}` }, SIDE_SIGNS[side]), ` ${names}`, html("b", {}, score));
    }),
  );
  const past = game.steps.slice(0, at + 1);
  movePegs(step, step.scores.map((_, side) => new Set(past.map((each) => each.scores[side])).size - 1));
  drawTable(step);
  drawWords(step);
  part("chances").hidden = !game.judged.length;
  if (game.judged.length) drawChart(part("chart"), game, at, new Set(game.judged.map((each) => each.seat)), go);
}

function choose(index) {
  game = games[index];
  [...part("tabs").children].forEach((tab, each) => tab.setAttribute("aria-pressed", each === index));
  part("view").replaceChildren(
    html("option", { value: "all" }, "All cards"),
    ...game.names.map((name, seat) => html("option", { value: seat }, `As ${name}`)),
  );
  takeView();
  part("slider").max = game.steps.length - 1;
  movePegs = drawBoard(part("board"), game);
  go(0);
}

const isDeal = (step) => step.kind === "deal";
const KEYS = {
  ArrowLeft: () => at - 1,
  ArrowRight: () => at + 1,
  Home: () => 0,
  End: () => Infinity,
  PageUp: () => game.steps.findLastIndex((step, n) => n < at && isDeal(step)),
  PageDown: () => game.steps.findIndex((step, n) => n > at && (isDeal(step) || step.kind === "end")) >>> 0,
};
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  part(id).onclick = () => go(KEYS[key]());
}
document.onkeydown = (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey || event.target === part("view")) return;
  // In a long report, the keys that scroll go on scrolling until the viewer is in sight.
  if (!event.key.startsWith("Arrow") && part("viewer").getBoundingClientRect().top > innerHeight) return;
  event.preventDefault();
  go(KEYS[event.key]());
};
part("slider").oninput = (event) => go(Number(event.target.value));
part("view").onchange = () => {
  takeView();
  go(at);
};
window.onresize = () => {
  movePegs = drawBoard(part("board"), game);
  go(at);
};
part("tabs").hidden = !games[0].about;
games.forEach((each, index) => {
  const tab = part("tabs").appendChild(html("button", {}, html("b", {}, each.title), html("small", {}, each.about)));
  tab.onclick = () => choose(index);
});
choose(0);
