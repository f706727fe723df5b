// A cribbage bot. Standard output is for the referee; debug with console.error.
// Cards are strings such as "5H" and "TD".
"use strict";

const RANKS = "A23456789TJQK";
const DECK = [...RANKS].flatMap((r) => [..."CDHS"].map((s) => r + s));
const rank = (card) => RANKS.indexOf(card[0]) + 1;
const value = (card) => Math.min(rank(card), 10);
const list = (text) => (text ? text.split(",") : []);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** The first item of the greatest worth. */
function best(items, worth) {
  const worths = items.map(worth);
  return items[worths.indexOf(Math.max(...worths))];
}

/** The show of four cards and the starter. */
function showPoints(hand, starter, isCrib = false) {
  const held = new Array(15).fill(0);
  const ways = new Array(16).fill(0); // to make each total
  ways[0] = 1;
  let points = 0;
  for (const card of [...hand, starter]) {
    points += 2 * held[rank(card)]++; // a pair with each earlier card of its rank
    const pips = value(card);
    for (let total = 15; total >= pips; total--) ways[total] += ways[total - pips];
  }
  points += 2 * ways[15];
  let length = 0;
  let runs = 1;
  for (const copies of held) {
    if (!copies && length >= 3) points += length * runs;
    length = copies ? length + 1 : 0;
    runs = copies ? runs * copies : 1;
  }
  if (hand.every((card) => card[1] === hand[0][1])) {
    points += starter[1] === hand[0][1] ? 5 : isCrib ? 0 : 4;
  }
  return points + (hand.includes("J" + starter[1]) ? 1 : 0);
}

/** What a card pegs on the pile, without any go. */
function peggingPoints(pile, card) {
  const count = sum([...pile, card].map(value));
  const ranks = [...pile, card].map(rank).reverse();
  let same = 1;
  while (ranks[same] === ranks[0]) same++;
  let run = 0;
  for (let length = 3; length <= ranks.length; length++) {
    const tail = ranks.slice(0, length);
    const span = Math.max(...tail) - Math.min(...tail) + 1;
    if (span === length && new Set(tail).size === length) run = length;
  }
  return (count === 15 || count === 31 ? 2 : 0) + same * (same - 1) + run;
}

// IMPROVE ME: keeps the best hand on average, and ignores the crib.
// Fields, all strings: hand, throw, seat, dealer, scores, random.
function chooseDiscard(request) {
  const hand = list(request.hand);
  const starters = DECK.filter((card) => !hand.includes(card));
  const throws = hand.flatMap((first, at) =>
    request.throw === "1" ? [[first]] : hand.slice(at + 1).map((second) => [first, second]),
  );
  return best(throws, (thrown) => {
    const kept = hand.filter((card) => !thrown.includes(card));
    return sum(starters.map((starter) => showPoints(kept, starter))) / starters.length;
  });
}

// IMPROVE ME: pegs the most at once, the highest rank on a tie, and ignores the reply.
// Fields: legal, pile, count, hand, thrown, starter, history, seat, dealer, scores, random.
function choosePlay(request) {
  const pile = list(request.pile);
  return best(list(request.legal), (card) => peggingPoints(pile, card) + rank(card) / 100);
}

let unread = "";
let replies = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop();
  for (const line of lines) {
    const [verb, ...fields] = line.trim().split(" ");
    const request = Object.fromEntries(fields.map((field) => field.split("=")));
    const game = `game=${request.game}\n`;
    if (verb === "hello") replies += "ready tables=256\n";
    if (verb === "discard") replies += `discard ${chooseDiscard(request).join(" ")} ${game}`;
    if (verb === "play") replies += `play ${choosePlay(request)} ${game}`;
    if (verb === "quit") process.exit();
    // At the end of a batch, and on the way so that the first reply is never late.
    if ((request.more || 0) % 16 === 0) {
      process.stdout.write(replies);
      replies = "";
    }
  }
});
