// Shapes: cards, the board and the chart. Text only ever enters the page as a text node.
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SIDE_SIGNS = ["●", "■", "▲"];
const PEG_SHAPES = ["M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0", "M-5.5-5.5h11v11h-11z", "M0-7l7 12h-14z"];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const rankName = (card) => card[0].replace("T", "10");
const suitSign = (card) => SUIT_SIGNS[card[1]] + "\ufe0e";
const cardNames = (cards) => cards.map((card) => rankName(card) + suitSign(card)).join(" ");

function drawCard(card) {
  if (!card) return html("div", { class: "card down", role: "img", "aria-label": "face down" });
  const colour = "DH".includes(card[1]) ? "card red" : "card";
  return html("div", { class: colour, "data-card": card }, rankName(card), html("br", {}), suitSign(card));
}

// Draws a winding track with a lane a side. Gives a function that moves the pegs.
function drawBoard(board, game) {
  const sides = game.steps[0].scores.length;
  const narrow = board.clientWidth < 560;
  const width = narrow ? 440 : 900;
  const rows = Math.max(1, Math.round(game.target / (narrow ? 24 : 40)));
  const band = 14 * sides + 4;
  const pitch = band + 24;
  const top = band / 2 + 24;
  const inset = pitch / 2 + band / 2 + 14;
  const height = top + (rows - 1) * pitch + band / 2 + 18;
  let route = `M30 ${top}`;
  for (let row = 0; row < rows; row++) {
    const edge = row === rows - 1 ? 34 : inset;
    route += `H${row % 2 ? edge : width - edge}`;
    if (row < rows - 1) route += `a${pitch / 2} ${pitch / 2} 0 0 ${row % 2 ? 0 : 1} 0 ${pitch}`;
  }
  const track = svg("path", { class: "track", d: route, "stroke-width": band });
  board.setAttribute("viewBox", `0 0 ${width} ${height}`);
  board.replaceChildren(svg("rect", { class: "wood", x: 2, y: 2, width: width - 4, height: height - 4, rx: 18 }), track);

  // Holes come in fives. Hole 0 and hole -1 are where the pegs start.
  const along = (hole) => hole + 1 + 0.6 * Math.ceil(Math.max(hole, 0) / 5);
  const unit = track.getTotalLength() / along(game.target);
  function place(distance, across) {
    const [at, from, to] = [0, -1, 1].map((d) => track.getPointAtLength(Math.max(distance * unit + d, 0)));
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    return { x: at.x - across * Math.sin(angle), y: at.y + across * Math.cos(angle), angle };
  }
  const hole = (number, side) => place(along(number), 14 * (side - (sides - 1) / 2));
  function label(distance, text) {
    const { x, y, angle } = place(distance, 0);
    if (Math.abs(Math.sin(angle)) < 0.05) board.append(svg("text", { x, y: y - band / 2 - 4 }, text));
  }
  for (let number = -1; number <= game.target; number++) {
    for (let side = 0; side < sides; side++) {
      const { x, y } = hole(number, side);
      board.append(svg("circle", { class: "hole", cx: x, cy: y, r: number === game.target ? 4 : 2.4 }));
    }
    const marked = game.lines.some(([, last]) => last === number);
    if (number === game.target || (number > 0 && number % 10 === 0 && !marked && number < game.target - 2)) {
      label(along(number), number);
    }
  }
  for (const [name, last] of game.lines) {
    const between = (along(last) + along(last + 1)) / 2;
    const [a, b] = [-1, 1].map((way) => place(between, (way * band) / 2));
    board.append(svg("line", { class: "line", x1: a.x, y1: a.y, x2: b.x, y2: b.y }));
    label(between, name === "double" ? "double skunk" : name);
  }

  const pegs = game.steps[0].scores.map((_, side) => [0, 1].map(() => svg("path", { d: PEG_SHAPES[side] })));
  return (step, moves) =>
    pegs.forEach((pair, side) =>
      pair.forEach((peg, which) => {
        const front = which === moves[side] % 2; // so only the back peg moves, over the front one
        const { x, y } = hole(front ? step.scores[side] : moves[side] ? step.behind[side] : -1, side);
        peg.setAttribute("class", `peg peg${side}${front ? "" : " behind"}`);
        peg.style.transform = `translate(${x}px, ${y}px)`;
        if (!peg.isConnected) board.append(peg); // only now, or it would slide in from the corner
      }),
    );
}

function drawChart(chart, game, at, seats, go) {
  const width = chart.clientWidth;
  const x = (step) => 36 + ((width - 42) * step) / (game.steps.length - 1);
  const y = (chance) => 130 - 104 * chance;
  chart.setAttribute("height", 136);
  chart.replaceChildren();
  for (const chance of [0, 0.5, 1]) {
    chart.append(svg("line", { class: "grid", x1: x(0), x2: width, y1: y(chance), y2: y(chance) }));
    chart.append(svg("text", { x: 15, y: y(chance) + 4 }, `${100 * chance}%`));
  }
  chart.append(svg("line", { class: "now", x1: x(at), x2: x(at), y1: y(0), y2: y(1) }));
  for (const seat of seats) {
    const own = game.judged.filter((each) => each.seat === seat);
    const name = `${seat ? "╍╍" : "━━"} ${game.names[seat].slice(0, 18)}`;
    chart.append(svg("text", { class: `name side${seat}`, x: x(0) + 150 * seat, y: 10 }, name));
    chart.append(svg("polyline", { class: `side${seat}`, points: own.map((each) => `${x(each.step)},${y(each.chance)}`).join(" ") }));
    for (const each of own.filter((one) => one.blunder)) {
      const mark = svg("text", { class: `blunder side${seat}`, x: x(each.step), y: y(each.chance) - 4 }, "▼");
      mark.onclick = () => go(each.step);
      chart.append(mark);
    }
  }
}
