// Talking to the server, and the controls that both pages have.

// Gives the reply's JSON. A failure throws an error whose words are for the person.
async function ask(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(path, body ? post : {}).catch(() => {
    throw new Error("The table is closed. Run the same command again.");
  });
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return reply.json();
}

// The second click of a double click does nothing, or it would answer whatever came next.
function onPress(control, act) {
  control.onclick = (event) => event.detail > 1 || act();
  return control;
}

const button = (words, act, attributes = {}) => onPress(html("button", attributes, words), act);

// A text in which each card has its suit's colour, and is read out in words.
function withCards(text) {
  return text.split(/((?:10|[2-9AJQK])[♣♦♥♠]\ufe0e)/).map((piece, place) => {
    if (place % 2 === 0) return piece;
    return html("b", { class: /[♦♥]/.test(piece) ? "named red" : "named", role: "img", "aria-label": spoken(piece) }, piece);
  });
}

const paragraph = (text, attributes = {}) => html("p", attributes, ...withCards(text));

function cardGroup(label, cards, classes = "") {
  const row = html("div", { class: "cards" }, ...cards.map((card) => html("div", { class: "slot" }, drawCard(card))));
  return html("div", { class: `group ${classes}`, role: "group", "aria-label": label || "The pile" }, html("div", { class: "label", "aria-hidden": true }, label), row);
}

// Cards to choose `size` from. `changed` is given those chosen, and `refused` one that is not legal.
function cardChoice(hand, legal, size, changed, refused) {
  let chosen = [];
  const buttons = hand.map((card) => {
    const control = drawCard(card, "button");
    if (!legal.includes(card)) return onPress(fill(control, { "aria-disabled": true }, []), () => refused(card));
    return onPress(control, () => {
      chosen = chosen.includes(card) ? chosen.filter((each) => each !== card) : [...chosen, card].slice(-size);
      mark();
      changed(chosen);
    });
  });
  const mark = () => buttons.forEach((each) => each.setAttribute("aria-pressed", chosen.includes(each.dataset.card)));
  mark();
  return buttons;
}

// What a seat knows of the deal so far, beyond the cards that are drawn.
function cardsSoFar(position) {
  const earlier = position.played.slice(0, position.played.length - position.pile.length);
  const thrown = position.thrown.length ? ` You threw ${cardNames(position.thrown)}.` : "";
  return `${thrown}${earlier.length ? ` Played earlier: ${cardNames(earlier)}.` : ""}`;
}

// The felt of a position in which a move is to be chosen.
function positionToTry(position, changed, refused) {
  const cards = cardChoice(position.hand, position.legal, position.size, changed, refused);
  const pile = position.pile.length ? `Count ${position.count}` : "Your lead";
  const middle = position.starter ? [cardGroup("Starter", [position.starter], "starter"), cardGroup(pile, position.pile, "pile")] : [];
  const label = html("div", { class: "label", "aria-hidden": true }, "Your hand");
  const hand = html("div", { class: "group choice", role: "group", "aria-label": "Your hand" }, label, html("div", { class: "cards" }, ...cards));
  return html("div", { class: "felt to-try" }, ...middle, hand);
}

// The person's settings. Where the browser keeps no site data, they last as long as the page.
const settings = (() => {
  try {
    localStorage.setItem("kept", "yes");
    return localStorage;
  } catch {
    return {};
  }
})();
