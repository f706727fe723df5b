// Draws one step of the game on the felt. The server has already hidden what the seat may not see.
const isShow = (step) => step.kind === "hand" || step.kind === "crib";
const whose = (game, seat) => (seat ? `${game.names[seat]}'s` : "Your");
let lighting; // the timer that goes through a show's combinations

function light(cards, chip) {
  for (const card of part("felt").querySelectorAll(".card")) card.classList.toggle("lit", cards.includes(card.dataset.card));
  for (const each of part("combinations").children) each.setAttribute("aria-pressed", each === chip);
}

function drawCombinations(step, pace) {
  clearInterval(lighting);
  let total = 0;
  const found = isShow(step) ? step.combinations : [];
  const chips = found.map(({ kind, cards, points }) => {
    const chip = html("button", {}, `${kind} `, ...withCards(cardNames(cards)), html("span", { class: "sum" }, `${(total += points)}`));
    chip.onpointerenter = chip.onfocus = chip.onclick = () => {
      clearInterval(lighting);
      light(cards, chip);
    };
    return chip;
  });
  part("combinations").replaceChildren(...chips);
  const all = step.combinations.flatMap((each) => each.cards);
  let next = 0;
  const lightNext = () => {
    if (next === found.length) clearInterval(lighting);
    light(found[next]?.cards ?? all, chips[next++]);
  };
  if (!pace || found.length < 2) return light(all);
  lightNext();
  lighting = setInterval(lightNext, 1.3 * pace);
}

function drawOthers(game, step, held) {
  const seats = game.names.slice(1).map((name, place) => {
    const seat = place + 1;
    const roles = [seat === step.dealer && "dealer", seat === 2 && game.names.length === 4 && "partner"];
    const group = cardGroup([name, ...roles].filter(Boolean).join(" · "), held(seat));
    group.firstChild.prepend(html("span", { class: `sign${seat % game.sides.length}` }, `${SIDE_SIGNS[seat % game.sides.length]} `));
    group.append(html("span", { id: `call${seat}`, class: "call", hidden: "" }));
    return group;
  });
  part("others").replaceChildren(...seats);
}

function drawFelt(game, step, pace) {
  part("felt").classList.toggle("showing", isShow(step));
  const held = (seat) => (step.kind === "hand" && step.seat === seat ? [] : step.hands[seat]);
  drawOthers(game, step, held);
  const pile = isShow(step)
    ? cardGroup(`${whose(game, step.seat)} ${step.kind}`, step.cards, "shown")
    : cardGroup(step.starter ? `Count ${step.count}` : "", step.pile, "pile");
  const crib = cardGroup(`${whose(game, step.dealer)} crib`, step.kind === "crib" ? [] : step.crib, "crib");
  part("middle").replaceChildren(cardGroup("Starter", [step.starter], "starter"), pile, ...(isShow(step) ? [] : [crib]));
  part("hand").replaceChildren(...held(0).map((card) => drawCard(card)));
  part("caption").replaceChildren(...withCards(step.text));
  part("call0").hidden = true;
  if (step.call) Object.assign(part(`call${step.seat}`), { hidden: false, textContent: step.call });
  drawCombinations(step, pace);
}
