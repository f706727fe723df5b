// Follows the server's state, and lets its steps land one at a time.
let game, movePegs, timer;
let drawn = { line: "", step: -1, at: 0, prompt: null };
const pace = () => Number(part("pace").value);

function announce(text) {
  if (text) part("said").append(html("p", {}, spoken(text)));
  while (part("said").children.length > 30) part("said").firstChild.remove();
}

function teach(step) {
  const stage = isShow(step) ? step.kind : step.starter ? "play" : "throw";
  part("lesson").hidden = !part("teaching").checked || step.kind === "end";
  for (const text of part("lesson").querySelectorAll("p")) text.hidden = text.dataset.stage !== stage;
  for (const each of part("stages").children) each.setAttribute("aria-current", each.dataset.stage === stage && "step");
}

function drawStep(place) {
  const step = game.steps[place];
  drawScores(part("scores"), game, step);
  movePegs(step);
  drawFelt(game, step, pace());
  teach(step);
  coachSays(...(step.comment ? [paragraph(step.comment, { class: "lead" })] : []));
  part("log").replaceChildren(...game.steps.slice(0, place + 1).map((each) => html("li", { class: each.points ? "scored" : "" }, ...withCards(each.text))));
  part("log").scrollTop = part("log").scrollHeight;
  const scores = step.scores.map((score, side) => `${game.sides[side]} ${score}`).join(", ");
  announce(step.points ? `${step.text} ${scores}.` : step.text);
  if (step.kind === "end" && settings.teaching === undefined) settings.teaching = "";
}

function clearPrompt() {
  if (drawn.prompt) drawn.prompt.answered = true;
  drawn.prompt = null;
  part("game").dataset.prompt = "";
  part("actions").replaceChildren(html("p", { class: "turn waiting" }, game.steps.length === 1 ? "The others are sitting down…" : "…"));
  for (const card of part("hand").querySelectorAll("button")) card.disabled = true;
}

// A card that pegs stays on the table for longer, since its caption says why.
const timeToRead = (step) => (step?.points && !isShow(step) ? 3.5 : 1) * pace();

function advance() {
  clearTimeout(timer);
  const last = game.first + game.steps.length - 1;
  if (drawn.prompt?.name !== game.prompt?.name || !game.prompt || drawn.step < last) clearPrompt();
  while (drawn.step < last) {
    const wait = drawn.at + timeToRead(game.steps[drawn.step - game.first]) - Date.now();
    if (wait > 0) return void (timer = setTimeout(advance, wait));
    drawn.step = Math.max(drawn.step + 1, game.first);
    drawn.at = Date.now();
    drawStep(drawn.step - game.first);
  }
  if (game.prompt && !drawn.prompt) drawPrompt(game, (drawn.prompt = game.prompt));
}

function receive(state) {
  game = state;
  const last = game.first + game.steps.length - 1;
  if (game.line !== drawn.line || last < drawn.step) {
    drawn = { line: game.line, step: last - 1, at: 0, prompt: null };
    part("felt").hidden = false;
    part("ending").hidden = true;
    part("target").textContent = game.target;
    part("teaching").checked = settings.teaching !== "";
    movePegs = drawBoard(part("board"), game);
  }
  part("coaching").checked = game.coach;
  part("counting").checked = game.counts;
  part("game").classList.toggle("uncoached", !game.coach);
  part("practice").hidden = !game.taken_back;
  part("abandon").hidden = game.prompt?.kind === "over";
  advance();
}

async function follow() {
  for (;;) {
    const state = await ask(`state?seen=${game?.version ?? ""}`).catch(() => null);
    part("offline").hidden = Boolean(state);
    if (state) receive(state);
    else {
      drawn.line = ""; // so that all is drawn afresh
      await new Promise((wake) => setTimeout(wake, 1000));
    }
  }
}

part("coaching").onchange = part("counting").onchange = () => ask("options", { coach: part("coaching").checked, counts: part("counting").checked });
part("teaching").onchange = () => {
  settings.teaching = part("teaching").checked ? "yes" : "";
  teach(game.steps[Math.max(drawn.step - game.first, 0)]);
};
part("pace").value = settings.pace ?? part("pace").value;
part("pace").onchange = () => (settings.pace = pace());
part("abandon").onclick = () => drawn.prompt && confirm("Give up this game? It counts as no loss, but its moves are still rated.") && answer(drawn.prompt, "new game");
document.onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, select")) return;
  const control = part({ h: "hint", u: "undo" }[event.key.toLowerCase()]) ?? (/^[1-6]$/.test(event.key) && part("hand").children[event.key - 1]);
  if (control?.offsetParent) control.click();
};
let width = innerWidth;
window.onresize = () => {
  if (!game || width === (width = innerWidth)) return; // a phone's height changes as it scrolls
  (movePegs = drawBoard(part("board"), game))(game.steps[Math.max(drawn.step - game.first, 0)]);
  if (drawn.prompt?.kind === "over") drawCourse(drawn.prompt.ending);
};
follow();
