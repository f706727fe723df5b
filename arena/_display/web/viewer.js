// Steps through what the referee recorded. There are no rules here.
const games = JSON.parse(document.getElementById("games").textContent);
const part = (id) => document.getElementById(id);
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;
let game, at, movePegs;

const sees = (seat) => part("view").value === "all" || Number(part("view").value) === seat;

function caption(step) {
  const name = game.names[step.seat];
  const cards = cardNames(step.cards);
  const forfeit = game.fault ? ` ${game.names[game.fault.seat]}: ${game.fault.detail}.` : "";
  return {
    deal: `Deal ${step.deal}: ${name} deals.`,
    throw: `${name} throws ${sees(step.seat) ? cards : ""} to the crib.`,
    starter: `The starter is ${cards}${step.points ? `: ${name} pegs ${step.said}` : ""}.`,
    play: `${name} plays ${cards} for ${step.count}${step.points ? `, and pegs ${step.said}` : ""}.`,
    pass: `${name} says go.`,
    go: `${name} pegs ${step.said}.`,
    last: `${name} pegs ${step.said}.`,
    reset: "The count starts again.",
    hand: `${name} shows ${step.points}: ${step.said}.`,
    crib: `${name} has ${step.points} in the crib: ${step.said}.`,
    end: `${name} wins ${step.said}.${forfeit}`,
  }[step.kind];
}

function group(label, cards, faceUp, classes) {
  const drawn = cards.map((card) => drawCard(card, faceUp(card)));
  return html("div", { class: `group ${classes}` }, html("div", { class: "label" }, label), html("div", { class: "cards" }, ...drawn));
}

function drawTable(step) {
  const sofar = game.steps.slice(0, at + 1).filter((each) => each.deal === step.deal);
  const shown = (kind, seat) => sofar.find((each) => each.kind === kind && each.seat === seat);
  const showing = sofar.some((each) => each.kind === "hand");
  part("seats").replaceChildren(
    ...game.names.map((name, seat) => {
      const played = sofar.filter((each) => each.kind === "play" && each.seat === seat).map((each) => each.cards[0]);
      const held = shown("hand", seat)?.cards ?? (step.hands[seat].length || !showing ? step.hands[seat] : played);
      const label = `${SIDE_SIGNS[seat % step.scores.length]} ${name}${seat === step.dealer ? " · dealer" : ""}`;
      const active = seat === step.seat && step.kind !== "reset" ? "active" : "";
      return group(label, held, (card) => played.includes(card) || sees(seat), `whole ${active}`);
    }),
  );
  // Face-down cards go last, or their places in the order would give their ranks away.
  const known = (card) => shown("crib", step.dealer) || sees(step.thrown.findIndex((cards) => cards.includes(card)));
  const crib = [...step.crib.filter(known), ...step.crib.filter((card) => !known(card))];
  part("middle").replaceChildren(
    group("Starter", [step.starter], Boolean, ""),
    group("Crib", crib, known, step.kind === "crib" ? "active" : ""),
    group(showing ? "" : `Count ${step.count}`, step.pile, Boolean, "whole"),
  );
}

function light(cards, button) {
  for (const card of document.querySelectorAll(".card")) card.classList.toggle("lit", cards.includes(card.dataset.card));
  for (const each of part("combinations").children) each.setAttribute("aria-pressed", each === button);
}

function drawWords(step) {
  part("caption").textContent = caption(step);
  part("comment").textContent = step.comment && sees(step.seat) ? `“${step.comment}”` : "";
  part("combinations").replaceChildren(
    ...step.combinations.map(({ kind, cards, points }) => {
      const button = html("button", {}, `${kind} ${cardNames(cards)} `, html("b", {}, `+${points}`));
      button.onpointerenter = button.onfocus = button.onclick = () => light(cards, button);
      return button;
    }),
  );
  light(step.combinations.length ? step.combinations.flatMap((each) => each.cards) : step.points ? step.cards : []);
  const judged = game.judged.find((each) => each.step === at && sees(each.seat));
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
  if (game.judged.length) drawChart(part("chart"), game, at, [0, 1].filter(sees), go);
}

function choose(index) {
  game = games[index];
  [...part("tabs").children].forEach((tab, each) => tab.setAttribute("aria-pressed", each === index));
  part("slider").max = game.steps.length - 1;
  part("view").replaceChildren(
    html("option", { value: "all" }, "All cards"),
    ...game.names.map((name, seat) => html("option", { value: seat }, `As ${name}`)),
  );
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
part("view").onchange = () => go(at);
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
