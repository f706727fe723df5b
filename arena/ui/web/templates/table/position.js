// A position is chosen card by card, and lives in the address.
const DECK = [..."CDHS"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const PLACES = {
  throw: { hand: ["Your six cards", 6] },
  play: { hand: ["The four that you kept", 4], starter: ["The starter", 1], played: ["Played by both, in order", 7], thrown: ["Your throw, if you like", 2] },
  deal: { hand: ["Your six cards", 6], thrown: ["The two that you threw", 2], starter: ["The starter", 1], played: ["Played by both, in order", 8] },
};
const NEEDED = { throw: ["hand"], play: ["hand", "starter"], deal: ["hand", "thrown"] };
const FIELDS = ["decision", "crib", "mine", "theirs", "target"];
// A place keeps any cards that this kind of decision has no room for, in case it is changed back.
const chosen = Object.fromEntries(Object.keys(PLACES.deal).map((place) => [place, []]));
const kind = () => part("decision").value;
const places = () => PLACES[kind()];
const cardsIn = (place) => chosen[place].slice(0, places()[place]?.[1] ?? 0);
const hasRoom = (place) => cardsIn(place).length < places()[place]?.[1];
let filling = "hand";
let latest; // the question whose answer is awaited

// A card of your hand may also have been played, or in a whole deal thrown. No other is in two places.
const mayShare = (a, b) => ["hand,played", kind() === "deal" && "hand,thrown"].includes([a, b].sort().join());
const isElsewhere = (card) => Object.keys(places()).some((place) => place !== filling && !mayShare(place, filling) && cardsIn(place).includes(card));
const isNotHeld = (card) => kind() === "deal" && filling === "thrown" && !cardsIn("hand").includes(card) && !cardsIn("thrown").includes(card);
const isBarred = (card) => !cardsIn(filling).includes(card) && (isElsewhere(card) || isNotHeld(card));

const firstUnfilled = () => [...NEEDED[kind()], "starter", "played"].find(hasRoom);

function choose(card) {
  const [, size] = places()[filling];
  const cards = cardsIn(filling);
  if (cards.includes(card)) chosen[filling] = cards.filter((each) => each !== card);
  else if (!isBarred(card)) chosen[filling] = [...cards.slice(0, size - 1), card];
  if (!hasRoom(filling)) filling = firstUnfilled() ?? filling;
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

function drawDecision({ verb, move, position, fault, why }) {
  const title = html("h3", {}, html("span", {}, ...withCards(`You ${verb} ${cardNames(move)}`)), html("span", {}, fault ? "A mistake" : "Right"));
  return html("li", {}, title, paragraph(position, { class: "note" }), paragraph(fault, { class: "lead wrong" }), paragraph(why));
}

// Each gives the headline, any notes, and the items of the list.
async function adviceOn(question) {
  const { moves, notes, count } = await ask("advice", question);
  const headline = `${question.starter ? `The count is ${count}. ` : ""}${cardNames(moves[0].cards)} is best against a good opponent.`;
  return [headline, notes, moves.map((move) => drawMove(move, moves[0], question.dealing))];
}

async function reviewOf(question) {
  const { decisions, notes } = await ask("deal-review", question);
  const mistakes = decisions.filter((each) => each.fault).length;
  return [`You made ${mistakes || "no"} mistake${mistakes === 1 ? "" : "s"}.`, notes, decisions.map(drawDecision)];
}

async function advise() {
  const question = { dealing: part("crib").value === "mine", scores: [part("mine").valueAsNumber, part("theirs").valueAsNumber], target: part("target").valueAsNumber };
  for (const place in places()) question[place] = cardsIn(place);
  latest = question;
  const say = (headline, notes = [], items = []) => {
    if (latest !== question) return;
    part("status").replaceChildren(...withCards([headline, ...notes].join(" ")));
    part("brief").firstChild.replaceChildren(...withCards(headline));
    part("why").hidden = !items.length;
    part("moves").replaceChildren(...items);
    part("adding").hidden = !(kind() === "deal" && items.length);
    part("add").disabled = false;
    part("added").replaceChildren();
  };
  const missing = NEEDED[kind()].find(hasRoom);
  if (missing) return say(`Choose ${places()[missing][0].toLowerCase()} from the deck.`);
  if (!part("target").checkValidity()) return say("A game is to a whole number from 1 to 1,000.");
  if (!part("setup").checkValidity()) return say(`A score is a whole number from 0 to ${question.target - 1}.`);
  if (question.thrown?.length === 1) return say("Choose the other card of your throw.");
  say("Playing it out…");
  try {
    say(...(await (kind() === "deal" ? reviewOf : adviceOn)(question)));
  } catch (error) {
    say(error.message);
  }
}

async function listSheets(selected = "") {
  const sheets = await ask("sheets").catch(() => []);
  part("sheet").replaceChildren(html("option", { value: "" }, "A new game"), ...sheets.map((sheet) => html("option", { value: sheet }, sheet)));
  part("sheet").value = sheets.includes(selected) ? selected : "";
}

async function addDeal() {
  part("add").disabled = true;
  try {
    const { sheet, deal, review } = await ask("add-deal", { ...latest, sheet: part("sheet").value });
    const drills = html("a", { href: "drill" }, "drills");
    part("added").replaceChildren(`It is deal ${deal} of that game, and its costly mistakes are now `, drills, ". To review the whole game, run ", html("code", {}, review));
    await listSheets((settings.sheet = sheet));
  } catch (error) {
    part("added").replaceChildren(error.message);
    part("add").disabled = false;
  }
}

function update() {
  if (!places()[filling]) filling = "hand";
  part("mine").max = part("theirs").max = part("target").valueAsNumber - 1;
  for (const group of part("places").children) {
    const { place } = group.dataset;
    group.hidden = !places()[place];
    Object.assign(group.firstChild, { textContent: places()[place]?.[0], ariaPressed: place === filling });
    group.lastChild.replaceChildren(...cardsIn(place).map((card) => drawCard(card)));
  }
  for (const control of part("deck").querySelectorAll("button")) {
    control.setAttribute("aria-pressed", cardsIn(filling).includes(control.dataset.card));
    control.setAttribute("aria-disabled", isBarred(control.dataset.card));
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
  for (const place in chosen) chosen[place] = [];
  chosen.hand = Array.from({ length: 6 }, () => left.splice(Math.floor(Math.random() * left.length), 1)[0]);
  update();
};
part("why").onclick = () => part("answer").scrollIntoView();
onPress(part("add"), addDeal);
window.onhashchange = readAddress;
listSheets(settings.sheet);
readAddress();
