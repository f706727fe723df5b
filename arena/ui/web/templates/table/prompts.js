// What the person is asked, with the controls that answer it.
const coachSays = (...nodes) => part("coach").replaceChildren(...nodes);
const primary = (words, act) => button(words, act, { id: "primary", class: "primary" });
const pastLimit = (card) => coachSays(paragraph(`${cardNames([card])} would take the count past 31.`));

function showFailure(error) {
  coachSays(paragraph(error.message));
  part("coach").scrollIntoView({ block: "nearest" });
}

async function answer(prompt, action, more = {}) {
  if (prompt.answered) return;
  prompt.answered = true;
  part("game").dataset.prompt = "";
  try {
    await ask("answer", { prompt: prompt.name, action, ...more });
  } catch (error) {
    if (error.status === 409) return; // another tab was first, and the news is on its way
    prompt.answered = false;
    part("game").dataset.prompt = prompt.kind;
    showFailure(error);
  }
}

async function giveHint(prompt) {
  const hint = await ask(`hint?prompt=${prompt.name}`).catch((error) => void (error.status === 409 || showFailure(error)));
  if (!hint || prompt.answered) return;
  const [[best]] = hint.moves;
  const chances = hint.moves.map(([cards, chance]) => `${cardNames(cards)} ${percent(chance)}`).join(", ");
  const verb = prompt.kind === "throw" ? "Throw" : "Play";
  coachSays(paragraph(`${verb} ${cardNames(best)}. ${hint.why}`), paragraph(`Winning chances: ${chances}.`, { class: "note" }));
  light(best);
}

// Each draws its part of the table, and gives the words to say and the main controls.
const PROMPTS = {
  throw(game, prompt, step) {
    const words = `Choose ${prompt.size === 2 ? "two cards" : "a card"} for ${step.dealer ? whose(game, step.dealer) : "your"} crib`;
    let cards = [];
    const confirm = primary(words, () => cards.length === prompt.size && answer(prompt, "move", { cards }));
    confirm.setAttribute("aria-disabled", true);
    const changed = (chosen) => {
      const isWhole = (cards = chosen).length === prompt.size;
      confirm.replaceChildren(...withCards(isWhole ? `Throw ${cardNames(cards)}` : words));
      confirm.setAttribute("aria-disabled", !isWhole);
      if (isWhole) confirm.focus({ preventScroll: true });
    };
    part("hand").replaceChildren(...cardChoice(step.hands[0], prompt.legal, prompt.size, changed));
    return [`You hold ${cardNames(step.hands[0])}. ${words}.`, confirm];
  },
  play(game, prompt, step) {
    const cards = cardChoice(step.hands[0], prompt.legal, 1, (cards) => answer(prompt, "move", { cards }), pastLimit);
    for (const card of cards) card.removeAttribute("aria-pressed");
    part("hand").replaceChildren(...cards);
    const words = step.count ? `Your turn. The count is ${step.count}.` : "Your lead. Play any card.";
    return [words, html("p", { class: "turn" }, words)];
  },
  costly(game, prompt) {
    const { move, why } = prompt.verdict;
    for (const card of part("hand").children) card.classList.toggle("raised", move.includes(card.dataset.card));
    coachSays(paragraph(prompt.words, { class: "lead" }), paragraph(why));
    return ["", primary("Take it back", () => answer(prompt, "take back")), button("Let it stand", () => answer(prompt, "go on"), { id: "stand" })];
  },
  count(game, prompt) {
    drawFelt(game, prompt.step, 0);
    teach(prompt.step);
    const points = html("input", { id: "points", type: "number", inputmode: "numeric", min: 0, max: 29, required: "" });
    const form = html("form", {}, html("label", {}, "Your points ", points), html("button", { id: "primary", class: "primary" }, "Count"));
    form.onsubmit = (event) => {
      event.preventDefault();
      answer(prompt, "count", { points: points.valueAsNumber });
    };
    return [prompt.step.text, form];
  },
  "before show": (game, prompt) => ["", primary("Count the hands", () => answer(prompt, "go on"))],
  shown: (game, prompt, step) => ["", primary(step.kind === "crib" && !step.scores.includes(game.target) ? "Next deal" : "Go on", () => answer(prompt, "go on"))],
  trouble(game, prompt) {
    coachSays(html("p", { class: "lead" }, "The game cannot go on."), html("pre", {}, prompt.words));
    return ["", primary("Try again", () => answer(prompt, "go on"))];
  },
  over(game, prompt) {
    drawEnding(game, prompt.ending);
    return [prompt.ending.fault ?? "", primary("Play another game", () => answer(prompt, "new game"))];
  },
};

function drawPrompt(game, prompt) {
  part("felt").hidden = prompt.kind === "over";
  part("ending").hidden = prompt.kind !== "over";
  const [words, ...controls] = PROMPTS[prompt.kind](game, prompt, game.steps.at(-1));
  if (prompt.actions.includes("move")) controls.push(button("Hint", () => giveHint(prompt), { id: "hint" }));
  if (prompt.actions.includes("undo")) controls.push(button("Undo", () => answer(prompt, "undo"), { id: "undo" }));
  part("actions").replaceChildren(...controls);
  part("game").dataset.prompt = prompt.kind;
  announce(words);
  if (document.activeElement.closest("aside, header")) return;
  // At the end the focus is on the result, so that one Enter too many does not deal again.
  const first = prompt.kind === "over" ? "#result" : "#hand :enabled:not([aria-disabled]), #points, #primary";
  part("game").querySelector(first).focus({ preventScroll: true });
}
