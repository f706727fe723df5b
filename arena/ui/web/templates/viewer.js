// Draws the narrator's steps. There are no rules here, and nothing is hidden here.
const games = JSON.parse(document.getElementById("games").textContent);
const inReport = Boolean(games[0].about);
let game, at, movePegs;
const LOOK_AHEAD = 30; // steps that the slider offers in one seat's view, whenever the game may end
let furthest = 0; // the last step that has been reached in this game

// One seat's view leaves out what is still to come, too.
const seated = () => part("view").value !== "all";
const hasView = () => Object.hasOwn(game.views, part("view").value);
const known = () => game.judged.filter((each) => !seated() || each.step <= at);

function takeView() {
  part("shown").hidden = !hasView();
  part("nobody").hidden = hasView();
  // What a game was chosen for would tell its ending, and so would the usual order of the tabs.
  for (const tab of part("tabs").children) {
    for (const reason of tab.querySelectorAll(".why")) reason.hidden = seated();
    tab.style.order = seated() ? tab.dataset.number : "";
  }
  part("viewer").style.minHeight = "";
  if (!hasView()) {
    for (const id of ["seats", "middle"]) part(id).replaceChildren();
    return;
  }
  const { changes, judged } = game.views[part("view").value];
  let step = {};
  game.steps = changes.map((changed) => (step = { ...step, ...changed }));
  game.judged = judged;
  movePegs = drawBoard(part("board"), game);
}

function group(label, cards, classes) {
  const slots = cards.map((card) => html("div", { class: "slot" }, drawCard(card)));
  return html("div", { class: `group ${classes}` }, html("div", { class: "label" }, ...label), html("div", { class: "cards" }, ...slots));
}

function drawTable(step) {
  part("seats").replaceChildren(
    ...game.names.map((name, seat) => {
      const role = html("span", { class: seat === step.dealer ? "" : "unsaid" }, " · dealer");
      const label = [`${SIDE_SIGNS[seat % step.scores.length]} ${name}`, role];
      const active = seat === step.seat && step.kind !== "reset" ? "active" : "";
      return group(label, step.hands[seat], active);
    }),
  );
  part("middle").replaceChildren(
    group(["Starter"], [step.starter], ""),
    group(["Crib"], step.crib, step.kind === "crib" ? "active" : ""),
    group(step.pile.length ? [`Count ${step.count}`] : [], step.pile, "pile"),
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
  if (judged?.why) {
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
  drawChart(part("chart"), known(), seated() ? Math.max(at, 40) : game.steps.length - 1, at, sideOf, showMove);
  const blunders = known().filter((each) => each.blunder);
  const shown = `${games.indexOf(game)} ${blunders.map((each) => each.step)}`;
  if (part("blunders").dataset.shown === shown) return; // or a focused button would be lost
  part("blunders").dataset.shown = shown;
  part("blunders").replaceChildren(
    ...blunders.map((each) => {
      const { deal, text } = game.steps[each.step];
      const button = html("button", {}, html("b", {}, `▼ ${percent(each.cost)}`), ` Deal ${deal}: ${text}`);
      button.onclick = () => showMove(each.step);
      return html("li", {}, button);
    }),
  );
}

function nextBlunder() {
  const steps = game.judged.filter((each) => each.blunder).map((each) => each.step);
  const next = steps.find((each) => each > at) ?? steps[0];
  if (next === undefined) part("verdict").textContent = "There is no blunder to go to.";
  else showMove(next);
}

// A step that is asked for from afar also brings the board and its caption into sight.
function step(number) {
  go(number);
  part("table").scrollIntoView({ block: "nearest" });
}

function showMove(number) {
  step(number);
  part("verdict").scrollIntoView({ block: "nearest" });
}

function go(number) {
  at = Math.max(Math.floor(number) || 0, 0);
  if (!hasView()) return;
  at = Math.min(at, game.steps.length - 1);
  furthest = Math.max(furthest, at);
  const step = game.steps[at];
  part("slider").max = seated() ? furthest + LOOK_AHEAD : game.steps.length - 1;
  part("slider").value = at;
  drawScores(part("scores"), game, step);
  movePegs(step);
  drawTable(step);
  drawWords(step);
  drawChances();
  // A page that grew shorter could move the controls from under a finger.
  if (!step.comment) part("viewer").style.minHeight = `${part("viewer").offsetHeight}px`;
}

// A view follows its bot into another game. In a partnership it stays with the same one of the two.
function viewIn(next) {
  const view = part("view").value;
  const seat = next.bots.indexOf(game.bots[view]);
  return seat < 0 ? view : String(seat + (next.bots.length === 4 && view >= 2 ? 2 : 0));
}

// A view that the game lacks shows no cards. With no `number`, the game opens at its moment.
function choose(index, view, number) {
  game = games[index];
  furthest = 0;
  [...part("tabs").children].forEach((tab, each) => tab.setAttribute("aria-pressed", each === index));
  const options = [["all", "All cards"], ...game.names.map((name, seat) => [seat, `As ${name}`])].filter(([value]) => game.views[value]);
  if (!Object.hasOwn(game.views, view)) options.unshift([view, "Choose a view"]);
  part("view").replaceChildren(...options.map(([value, words]) => html("option", { value }, words)));
  part("view").value = view;
  takeView();
  go(number ?? (inReport && seated() ? 0 : game.start));
}

function place() {
  const pairs = { game: inReport && games.indexOf(game) + 1, seat: seated() && part("view").value, step: at };
  return `#${new URLSearchParams(Object.entries(pairs).filter(([, value]) => value !== false))}`;
}

let placeKept;
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const index = games[asked.get("game") - 1] ? asked.get("game") - 1 : 0;
  choose(index, asked.get("seat") ?? (games[index].views.all ? "all" : Object.keys(games[index].views)[0]), asked.get("step"));
  placeKept = place();
}

// Browsers limit how often this may be done, so it waits until a key or the slider is let go.
function writeAddress() {
  if (place() !== placeKept) history.replaceState(null, "", (placeKept = place()));
}

const isDeal = (each) => each.kind === "deal";
const earlierDeal = () => game.steps.findLastIndex((each, n) => n < at && isDeal(each));
const laterDeal = () => game.steps.findIndex((each, n) => n > at && (isDeal(each) || each.kind === "end")) >>> 0;
const KEYS = { ArrowLeft: () => at - 1, ArrowRight: () => at + 1, "[": earlierDeal, "]": laterDeal };
const SCROLLING_KEYS = { Home: () => 0, End: () => Infinity, PageUp: earlierDeal, PageDown: laterDeal };
for (const [id, key] of Object.entries({ first: "Home", back: "ArrowLeft", next: "ArrowRight", last: "End" })) {
  part(id).onclick = () => go((KEYS[key] ?? SCROLLING_KEYS[key])());
}
part("blunder").onclick = nextBlunder;
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target === part("view") && ["ArrowUp", "ArrowDown"].includes(event.key)) {
    event.preventDefault(); // or a key that is meant to scroll would show another seat's cards
    scrollBy(0, event.key === "ArrowUp" ? -40 : 40);
  }
  // In a report, or over a long comment, the keys that scroll go on scrolling. On the list of views they would change it.
  const isReading = part("comment").offsetHeight > innerHeight / 4;
  const ours = !(inReport || isReading) || event.target === part("view") || event.target === part("slider");
  const inSight = part("viewer").getBoundingClientRect().top < innerHeight || part("viewer").contains(event.target);
  const move = KEYS[event.key] ?? (ours ? SCROLLING_KEYS[event.key] : null);
  if (!inSight || !(move || event.key.toLowerCase() === "b")) return;
  event.preventDefault();
  if (!hasView()) return;
  if (move) step(move());
  else nextBlunder();
};
part("slider").oninput = (event) => go(Number(event.target.value));
part("view").onchange = () => choose(games.indexOf(game), part("view").value, at);
let width = innerWidth;
window.onresize = () => {
  if (width === (width = innerWidth)) return; // a phone's height changes as it scrolls
  takeView();
  go(at);
};
window.onhashchange = () => {
  readAddress();
  if (inReport) showMove(at); // a link from further up the page has been followed
};
for (const kind of ["click", "keyup", "change"]) document.addEventListener(kind, writeAddress);
part("tabs").hidden = !inReport;
games.forEach((each, index) => {
  const lines = [html("b", { class: "why" }, each.title), html("small", { class: "why" }, each.why), html("small", {}, each.about)];
  part("tabs").appendChild(html("button", { "data-number": each.number }, ...lines)).onclick = () => choose(index, viewIn(each));
});
readAddress();
