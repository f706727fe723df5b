// Draws the narrator's steps. There are no rules here, and nothing is hidden here.
const games = JSON.parse(document.getElementById("games").textContent);
const inReport = Boolean(games[0].about);
let game, at, movePegs;

// One seat's view leaves out what is still to come, too.
const seated = () => part("view").value !== "all";
const known = () => game.judged.filter((each) => !seated() || each.step <= at);

function takeView() {
  const { changes, judged } = game.views[part("view").value];
  let step = {};
  game.steps = changes.map((changed) => (step = { ...step, ...changed }));
  game.judged = judged;
  for (const about of part("tabs").querySelectorAll(".why")) about.hidden = seated();
}

function group(label, cards, classes) {
  return html("div", { class: `group ${classes}` }, html("div", { class: "label" }, label), html("div", { class: "cards" }, ...cards.map((card) => drawCard(card))));
}

function drawTable(step) {
  part("seats").replaceChildren(
    ...game.names.map((name, seat) => {
      const label = `${SIDE_SIGNS[seat % step.scores.length]} ${name}${seat === step.dealer ? " · dealer" : ""}`;
      const active = seat === step.seat && step.kind !== "reset" ? "active" : "";
      return group(label, step.hands[seat], active);
    }),
  );
  part("middle").replaceChildren(
    group("Starter", [step.starter], ""),
    group("Crib", step.crib, step.kind === "crib" ? "active" : ""),
    group(step.pile.length ? `Count ${step.count}` : "", step.pile, "pile"),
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
  if (judged && judged.why) {
    verdict += ` ${judged.blunder ? "▼ A blunder: " : ""}${cardNames(judged.better)} was better by ${percent(judged.cost)}. ${judged.why}`;
  }
  part("verdict").textContent = verdict;
}

function drawChances() {
  const seats = [...new Set(game.judged.map((each) => each.seat))].sort();
  const sideOf = (seat) => seat % game.steps[0].scores.length;
  part("legend").replaceChildren(
    ...seats.map((seat) => html("span", { class: `side${sideOf(seat)}` }, `${LINE_SIGNS[seat]} ${game.names[seat]}`)),
  );
  drawChart(part("chart"), known(), seated() ? Math.max(at, 40) : game.steps.length - 1, at, sideOf, step);
  const blunders = known().filter((each) => each.blunder);
  const shown = `${games.indexOf(game)} ${blunders.map((each) => each.step)}`;
  if (part("blunders").dataset.shown === shown) return; // or a focused button would be lost
  part("blunders").dataset.shown = shown;
  part("blunders").replaceChildren(
    ...blunders.map((each) => {
      const { deal, text } = game.steps[each.step];
      const button = html("button", {}, html("b", {}, `▼ ${percent(each.cost)}`), ` Deal ${deal}: ${text}`);
      button.onclick = () => step(each.step);
      return html("li", {}, button);
    }),
  );
}

function nextBlunder() {
  const steps = game.judged.filter((each) => each.blunder).map((each) => each.step);
  const next = steps.find((each) => each > at) ?? steps[0];
  if (next === undefined) part("verdict").textContent = "There is no blunder to go to.";
  else step(next);
}

// A move that the reader asks for also brings the board and its caption into sight.
function step(number) {
  go(number);
  part("table").scrollIntoView({ block: "nearest" });
}

function go(number) {
  at = Math.min(Math.max(number, 0), game.steps.length - 1);
  const step = game.steps[at];
  part("slider").value = at;
  drawScores(part("scores"), game, step);
  movePegs(step);
  drawTable(step);
  drawWords(step);
  drawChances();
}

// The seat of the same bot, if it is in this game too. It never falls back to showing all cards.
function viewFor(next) {
  if (!game) return [new URLSearchParams(location.hash.slice(1)).get("seat"), "all", ...Object.keys(next.views)].find((view) => next.views[view]);
  return seated() ? Math.max(next.bots.indexOf(game.bots[part("view").value]), 0) : "all";
}

function choose(index) {
  const view = viewFor(games[index]);
  game = games[index];
  [...part("tabs").children].forEach((tab, each) => tab.setAttribute("aria-pressed", each === index));
  const options = [["all", "All cards"], ...game.names.map((name, seat) => [seat, `As ${name}`])];
  part("view").replaceChildren(...options.filter(([value]) => game.views[value]).map(([value, words]) => html("option", { value }, words)));
  part("view").value = view;
  takeView();
  part("slider").max = game.steps.length - 1;
  movePegs = drawBoard(part("board"), game);
  go(game.start);
}

const isDeal = (each) => each.kind === "deal";
const earlierDeal = () => game.steps.findLastIndex((each, n) => n < at && isDeal(each));
const laterDeal = () => game.steps.findIndex((each, n) => n > at && (isDeal(each) || each.kind === "end")) >>> 0;
const KEYS = { ArrowLeft: () => at - 1, ArrowRight: () => at + 1, "[": earlierDeal, "]": laterDeal };
const SCROLLING_KEYS = { Home: () => 0, End: () => Infinity, PageUp: earlierDeal, PageDown: laterDeal };
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  part(id).onclick = () => step((KEYS[key] ?? SCROLLING_KEYS[key])());
}
part("blunder").onclick = nextBlunder;
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  // In a report the keys that scroll go on scrolling. On the list of views they would change it.
  const ours = !inReport || event.target === part("view") || event.target === part("slider");
  const inSight = part("viewer").getBoundingClientRect().top < innerHeight || part("viewer").contains(event.target);
  const move = KEYS[event.key] ?? (ours ? SCROLLING_KEYS[event.key] : null);
  if (!inSight || !(move || event.key.toLowerCase() === "b")) return;
  event.preventDefault();
  if (move) step(move());
  else nextBlunder();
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
part("tabs").hidden = !inReport;
games.forEach((each, index) => {
  const lines = [html("b", {}, each.title), html("small", { class: "why" }, each.why), html("small", {}, each.about)];
  part("tabs").appendChild(html("button", {}, ...lines)).onclick = () => choose(index);
});
choose(0);
