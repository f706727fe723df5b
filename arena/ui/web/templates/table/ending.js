// After the game: its course, its luck, and the costliest moves to try again.

function drawCourse(ending) {
  const points = [{ deal: 1, chance: ending.start }, ...ending.chances, { chance: Number(ending.won) }];
  const judged = points.map((each, step) => ({ ...each, step, seat: 0 }));
  const chart = part("chart");
  const x = drawChart(chart, judged, judged.length - 1, null, () => 0, () => part("mistakes").scrollIntoView());
  chart.setAttribute("height", 142);
  const opening = judged.filter((each, step) => step && each.deal && (step === 1 || each.deal !== judged[step - 1].deal));
  for (const each of opening) chart.append(svg("text", { x: x(each.step), y: 138 }, each.deal));
  const byDeal = opening.map((each) => `deal ${each.deal}, ${Math.round(100 * each.chance)}%`);
  chart.setAttribute("aria-label", `Your winning chance after each throw: ${byDeal.join("; ")}`);
}

function drawShares(ending) {
  const row = (words, figure, bar = "") => html("tr", {}, html("th", { scope: "row" }, words), html("td", { class: "figure" }, figure), html("td", { class: "bar" }, bar));
  const widest = Math.max(...ending.shares.map(([, share]) => Math.abs(share)), 0.01);
  part("luck").hidden = !ending.shares.length;
  part("shares").replaceChildren(
    row("Your chance at the start", percent(ending.start)),
    ...ending.shares.map(([words, share]) => {
      const bar = html("span", { class: share < 0 ? "down" : "up", style: `width: ${(50 * Math.abs(share)) / widest}%` });
      return row(words, `${share < -0.0005 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`, bar);
    }),
    row("The result", ending.won ? "100.0%" : "0.0%"),
  );
}

function drawMistake(game, mistake, place) {
  const verb = mistake.starter ? "play" : "throw";
  const outcome = html("div", { role: "status" });
  const say = (...texts) => outcome.replaceChildren(...texts.map((text) => paragraph(text)));
  const answer = `${cardNames(mistake.best)} was best. ${mistake.why}`;
  async function judge(cards) {
    if (cards.length < mistake.move.length) return say();
    const { cost, right, message } = await ask("retry", { prompt: game.prompt.name, mistake: place, cards }).catch((error) => error);
    if (message) say(message);
    else if (right) say(`Yes: nothing is better than ${cardNames(cards)}.`, mistake.why);
    else say(`${cardNames(cards)} gives away ${cost ? percent(cost) : "the chance of a skunk"}. Try another.`);
  }
  const scores = mistake.scores.map((score, side) => `${game.sides[side]} ${score}`).join(", ");
  return html(
    "li",
    {},
    html("h3", {}, ...withCards(`Deal ${mistake.deal}: ${verb}ing ${cardNames(mistake.move)} cost ${mistake.cost ? percent(mistake.cost) : "the chance of a skunk"}`)),
    paragraph(`${scores}. ${whose(game, mistake.dealer)} crib.${cardsSoFar(mistake)} What would you ${verb} now?`, { class: "note" }),
    positionToTry(mistake, judge, () => say("That would pass 31.")),
    outcome,
    button("Show the answer", () => say(answer)),
  );
}

function drawEnding(game, ending) {
  part("result").textContent = game.steps.at(-1).text;
  const remarks = [ending.fault && `${ending.fault} That forfeits the game.`, ending.counting, game.taken_back && part("practice").textContent];
  const log = html("p", { class: "note" }, ending.fault ? "For what went wrong, run " : "To go through it again, run ", html("code", {}, ending.replay));
  part("remarks").replaceChildren(...remarks.filter(Boolean).map((text) => html("p", {}, text)), log);
  drawCourse(ending);
  drawShares(ending);
  const mistakes = ending.mistakes.map((each, place) => drawMistake(game, each, place));
  part("mistakes").replaceChildren(...(mistakes.length ? mistakes : [html("li", {}, "None of your moves gave away as much as 1.5% of winning chance.")]));
}
