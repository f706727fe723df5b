// A position is chosen card by card, and lives in the address.
const DECK = [..."CDHS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const PLACES = {
  throw: { hand: ["Your six cards", 6] },
  play: { hand: ["The four that you kept", 4], starter: ["The starter", 1], played: ["Played by both, in order", 7], thrown: ["Your throw, if you like", 2] },
};
const FIELDS = ["decision", "crib", "mine", "theirs"];
const chosen = Object.fromEntries(Object.keys(PLACES.play).map((place) => [place, []]));
const places = () => PLACES[part("decision").value];
let filling = "hand";
let latest; // the question whose answer is awaited

// A card that you kept may also have been played. No other is in two places.
const mayShare = (a, b) => [a, b].sort().join() === "hand,played";
const isElsewhere = (card) => Object.keys(places()).some((place) => place !== filling && !mayShare(place, filling) && chosen[place].includes(card));

const firstUnfilled = () => ["hand", "starter", "played"].find((place) => chosen[place].length < places()[place]?.[1]);

function choose(card) {
  const [, size] = places()[filling];
  if (chosen[filling].includes(card)) chosen[filling] = chosen[filling].filter((each) => each !== card);
  else if (!isElsewhere(card)) chosen[filling] = [...chosen[filling].slice(0, size - 1), card];
  if (chosen[filling].length === size) filling = firstUnfilled() ?? filling;
  update();
}

function drawMove(move, best, dealing) {
  const signed = (points) => `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(2)}`;
  const figures = move.keep
    ? `Hand ${move.hand_mean.toFixed(2)} (${move.hand_least} to ${move.hand_best}), ${dealing ? "your" : "their"} crib ${move.crib_mean.toFixed(2)}, together ${move.net_mean.toFixed(2)}. Pegging ${signed(move.pegging)}.`
    : `It pegs ${move.points}.`;
  const skunks = `You skunk ${Math.round(100 * move.skunk_chance)}%, and are skunked ${Math.round(100 * move.skunked_chance)}%.`;
  const title = html("h3", {}, html("span", {}, ...withCards(`${move.keep ? "Throw" : "Play"} ${cardNames(move.cards)}`)), html("span", {}, `wins ${percent(move.win_chance)}`));
  return html("li", { class: move === best ? "best" : "" }, title, paragraph(`${figures} ${skunks}`, { class: "note" }), paragraph(move !== best && move.why === best.why ? "" : move.why));
}

async function advise() {
  const question = { dealing: part("crib").value === "mine", scores: [part("mine").valueAsNumber, part("theirs").valueAsNumber] };
  for (const place in places()) question[place] = chosen[place];
  latest = question;
  const say = (words, moves = []) => {
    if (latest !== question) return;
    part("status").replaceChildren(...withCards(words));
    part("moves").replaceChildren(...moves.map((move) => drawMove(move, moves[0], question.dealing)));
  };
  const missing = ["hand", "starter"].find((place) => chosen[place].length < places()[place]?.[1]);
  if (missing) return say(`Choose ${places()[missing][0].toLowerCase()} from the deck.`);
  if (!part("setup").checkValidity()) return say("A score is a whole number from 0 to 120.");
  if (question.thrown?.length === 1) return say("Choose the other card of your throw.");
  say("Playing it out…");
  try {
    const { moves, notes, count } = await ask("advice", question);
    say([question.starter ? `The count is ${count}.` : "", `${cardNames(moves[0].cards)} is best against a strong opponent.`, ...notes].join(" "), moves);
  } catch (error) {
    say(error.status ? error.message : "The table is closed. Run the same command again.");
  }
}

function update() {
  for (const place in chosen) chosen[place] = chosen[place].slice(0, places()[place]?.[1] ?? 0);
  if (!places()[filling]) filling = "hand";
  for (const group of part("places").children) {
    const { place } = group.dataset;
    group.hidden = !places()[place];
    Object.assign(group.firstChild, { textContent: places()[place]?.[0], ariaPressed: place === filling });
    group.lastChild.replaceChildren(...chosen[place].map((card) => drawCard(card)));
  }
  for (const control of part("deck").querySelectorAll("button")) {
    control.setAttribute("aria-pressed", chosen[filling].includes(control.dataset.card));
    control.setAttribute("aria-disabled", isElsewhere(control.dataset.card));
  }
  const cards = Object.entries(chosen).filter(([, some]) => some.length).map(([place, some]) => [place, some.join("-")]);
  history.replaceState(null, "", `#${new URLSearchParams([...FIELDS.map((id) => [id, part(id).value]), ...cards])}`);
  advise();
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const id of FIELDS) {
    part(id).value = address.get(id) ?? part(id).defaultValue ?? "";
    if (part(id).selectedIndex < 0) part(id).selectedIndex = 0;
  }
  for (const place in chosen) chosen[place] = (address.get(place) ?? "").split("-").filter((card) => DECK.includes(card));
  filling = firstUnfilled() ?? "hand";
  update();
}

for (const place in chosen) {
  const fillIt = button("", () => update((filling = place)));
  part("places").append(html("div", { "data-place": place }, fillIt, html("div", { class: "cards" })));
}
for (const suit of "CDHS") {
  const cards = DECK.filter((card) => card[1] === suit).map((card) => onPress(drawCard(card, "button"), () => choose(card)));
  part("deck").append(html("div", {}, ...cards));
}
part("setup").oninput = (event) => {
  if (event.target === part("decision")) filling = firstUnfilled() ?? "hand";
  update();
};
part("setup").onsubmit = (event) => event.preventDefault();
part("clear").onclick = () => {
  for (const place in chosen) chosen[place] = [];
  filling = "hand";
  update();
};
part("shuffle").onclick = () => {
  const left = [...DECK];
  part("decision").value = "throw";
  chosen.hand = Array.from({ length: 6 }, () => left.splice(Math.floor(Math.random() * left.length), 1)[0]);
  update();
};
window.onhashchange = readAddress;
readAddress();
