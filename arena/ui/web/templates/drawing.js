// Shapes: cards, the board and the chart. Text only ever enters the page as a text node.
const SUIT_SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SIDE_SIGNS = ["●", "■", "▲"];
const LINE_SIGNS = ["━━", "╍╍", "┅┅", "┈┈"];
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

const part = (id) => document.getElementById(id);
const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

// A text with its cards in words, for a screen reader.
function spoken(text) {
  const ranks = { A: "ace", J: "jack", Q: "queen", K: "king" };
  const suits = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
  return text.replace(/(10|[2-9AJQK])([♣♦♥♠])\ufe0e/g, (_, rank, suit) => `${ranks[rank] ?? rank} of ${suits[suit]}`);
}

function drawCard(card, tag = "div") {
  if (!card) return html("div", { class: "card down", role: "img", "aria-label": "face down" });
  const attributes = { class: "DH".includes(card[1]) ? "card red" : "card", "data-card": card, "data-suit": suitSign(card) };
  const face = { role: "img", "aria-label": spoken(cardNames([card])) };
  return html(tag, attributes, html("span", face, rankName(card), html("br", {}), suitSign(card)));
}

function drawScores(scores, game, step) {
  scores.replaceChildren(
    ...step.scores.map((score, side) => {
      const sign = html("span", { class: `side${side}`, "aria-hidden": true }, SIDE_SIGNS[side]);
      return html("span", {}, html("b", {}, score), sign, html("span", {}, game.sides[side]));
    }),
  );
}

// Draws a winding track with a lane a side. Gives a function that moves the pegs.
function drawBoard(board, game) {
  const sides = game.sides.length;
  const narrow = board.clientWidth < 560;
  const width = narrow ? 520 : 1000;
  const perRow = narrow || game.target <= 61 ? 30 : 40;
  const rows = Math.max(1, Math.ceil((game.target - 1) / perRow));
  const band = 13 * sides + 4;
  const pitch = band + (narrow ? 20 : 18);
  const top = band / 2 + 24;
  const inset = pitch / 2 + band / 2 + 10;
  const height = top + (rows - 1) * pitch + band / 2 + 12;

  // Holes come in fives, on the straights. The pegs start in holes 0 and -1.
  const along = (number) => number + 0.6 * Math.floor((number - 1) / 5);
  const unit = (width - 2 * inset) / (along(Math.min(perRow, Math.max(game.target, 15))) - 1);
  function hole(number, side = (sides - 1) / 2) {
    const row = Math.min(Math.max(Math.floor((number - 1) / perRow), 0), rows - 1);
    const way = row % 2 ? -1 : 1;
    const beyond = number < 1 ? 14 * (number - 1) : number > (row + 1) * perRow ? 18 : 0;
    const x = inset + unit * (along(Math.min(Math.max(number - row * perRow, 1), perRow)) - 1) + beyond;
    return { x: way > 0 ? x : width - x, y: top + row * pitch + 13 * way * (side - (sides - 1) / 2), way };
  }
  let route = `M${hole(-1).x} ${top}`;
  for (let row = 1; row < rows; row++) {
    route += `H${hole(row * perRow).x}a${pitch / 2} ${pitch / 2} 0 0 ${row % 2} 0 ${pitch}`;
  }
  board.setAttribute("viewBox", `0 0 ${width} ${height}`);
  board.replaceChildren(
    svg("rect", { class: "wood", x: 2, y: 2, width: width - 4, height: height - 4, rx: 18 }),
    svg("path", { class: "track", d: `${route}H${hole(game.target).x}`, "stroke-width": band }),
  );
  for (let number = -1; number <= game.target; number++) {
    for (let side = 0; side < sides; side++) {
      const { x, y } = hole(number, side);
      board.append(svg("circle", { class: "hole", cx: x, cy: y, r: number === game.target ? 4 : 2.4 }));
    }
  }

  const labelled = [];
  function label({ x, y }, text) {
    const half = (narrow ? 4.4 : 3.4) * String(text).length + 3;
    x = Math.min(Math.max(x, half + 12), width - half - 12);
    if (labelled.some((other) => other.y === y && Math.abs(other.x - x) < other.half + half)) return;
    labelled.push({ x, y, half });
    board.append(svg("text", { x, y: y - band / 2 - 4 }, text));
  }
  label(hole(game.target), game.target);
  for (const [name, last] of game.lines) {
    const { x, y, way } = hole(last);
    const between = x + way * Math.min(unit / 2, 7);
    board.append(svg("line", { class: "line", x1: between, x2: between, y1: y - band / 2, y2: y + band / 2 }));
    label({ x: between, y }, name === "double" ? "double skunk" : name);
  }
  for (let number = 10; number < game.target; number += 10) label(hole(number), number);

  const pegs = game.sides.map((_, side) => [0, 1].map(() => svg("path", { d: PEG_SHAPES[side] })));
  return (step) =>
    pegs.forEach((pair, side) =>
      pair.forEach((peg, which) => {
        const front = which === step.hops[side] % 2; // so only the back peg moves, over the front one
        const { x, y } = hole(front ? step.scores[side] : step.hops[side] ? step.behind[side] : -1, side);
        peg.setAttribute("class", `peg peg${side}${front ? "" : " behind"}`);
        peg.style.transform = `translate(${x}px, ${y}px)`;
        if (!peg.isConnected) board.append(peg); // only now, or it would slide in from the corner
      }),
    );
}

// Gives a function from a step to its place along the chart.
function drawChart(chart, judged, steps, at, sideOf, go) {
  const width = chart.clientWidth;
  const x = (step) => 36 + ((width - 42) * step) / steps;
  const y = (chance) => 120 - 104 * chance;
  chart.setAttribute("height", 126);
  chart.replaceChildren();
  for (const chance of [0, 0.5, 1]) {
    chart.append(svg("line", { class: "grid", x1: x(0), x2: width, y1: y(chance), y2: y(chance) }));
    chart.append(svg("text", { x: 15, y: y(chance) + 4 }, `${100 * chance}%`));
  }
  if (at !== null) chart.append(svg("line", { class: "now", x1: x(at), x2: x(at), y1: y(0), y2: y(1) }));
  for (const seat of new Set(judged.map((each) => each.seat))) {
    const own = judged.filter((each) => each.seat === seat);
    const points = own.map((each) => `${x(each.step)},${y(each.chance)}`).join(" ");
    chart.append(svg("polyline", { class: `side${sideOf(seat)} seat${seat}`, points }));
    for (const each of own.filter((one) => one.blunder)) {
      const mark = svg("text", { class: `blunder side${sideOf(seat)}`, x: x(each.step), y: y(each.chance) - 4 }, "▼");
      mark.onclick = () => go(each.step);
      chart.append(mark);
    }
  }
  return x;
}
