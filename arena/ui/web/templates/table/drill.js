// Sets one drill after another. The server knows which is due, and judges the answer.
const sayOutcome = (...nodes) => part("outcome").replaceChildren(...nodes);

function showFailure(error, again = nextDrill) {
  sayOutcome(paragraph(error.message));
  part("actions").replaceChildren(button("Try again", again, { id: "next", class: "primary" }));
  part("actions").scrollIntoView({ block: "nearest" });
}

async function answerDrill(drill, cards) {
  for (const card of part("position").querySelectorAll("button")) card.disabled = true;
  part("actions").replaceChildren();
  try {
    const { right, result, why, tally } = await ask("drill-answer", { name: drill.name, drill: drill.drill, cards });
    sayOutcome(paragraph(result, { class: right ? "lead right" : "lead wrong" }), paragraph(why), paragraph(tally, { class: "note" }));
    part("actions").replaceChildren(button("Next drill", nextDrill, { id: "next", class: "primary" }));
    part("next").focus();
  } catch (error) {
    showFailure(error, error.status ? nextDrill : () => answerDrill(drill, cards));
  }
}

function drawDrill(drill) {
  const verb = drill.starter ? "Play" : "Throw";
  const question = drill.starter ? "Choose a card to play" : `Choose ${drill.size === 2 ? "two cards" : "a card"} to throw`;
  let cards = [];
  const confirm = button(question, () => cards.length === drill.size && answerDrill(drill, cards), { id: "primary", class: "primary", "aria-disabled": true });
  function changed(chosen) {
    cards = chosen;
    const isWhole = cards.length === drill.size;
    confirm.replaceChildren(...withCards(isWhole ? `${verb} ${cardNames(cards)}` : question));
    confirm.setAttribute("aria-disabled", !isWhole);
    sayOutcome();
  }
  part("introduction").textContent = drill.introduction;
  part("notes").replaceChildren(...drill.notes.map((note) => html("p", { class: "warning" }, note)));
  part("position").replaceChildren(paragraph(`${drill.standing}${cardsSoFar(drill)}`), positionToTry(drill, changed, () => sayOutcome(paragraph("That would pass 31."))));
  part("actions").replaceChildren(confirm);
  sayOutcome();
}

function nextDrill() {
  part("actions").replaceChildren();
  ask("next-drill").then(drawDrill, showFailure);
}
nextDrill();
