//! A cribbage bot. Standard output is for the referee; debug with `eprintln!`.
use std::collections::HashMap;
use std::fmt;
use std::io::{self, BufRead, BufWriter, Write};

const RANKS: &str = "A23456789TJQK";
const SUITS: &str = "CDHS";
const JACK: usize = 11;

/// From 0 (AC) to 51 (KS).
#[derive(Clone, Copy, PartialEq)]
struct Card(usize);

impl Card {
    fn parse(text: &str) -> Option<Card> {
        Some(Card(4 * RANKS.find(text.get(..1)?)? + SUITS.find(text.get(1..2)?)?))
    }
    fn rank(self) -> usize {
        self.0 / 4 + 1
    }
    fn suit(self) -> usize {
        self.0 % 4
    }
    fn value(self) -> usize {
        self.rank().min(10)
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", &RANKS[self.rank() - 1..][..1], &SUITS[self.suit()..][..1])
    }
}

/// A line's fields, by name.
struct Request<'a>(HashMap<&'a str, &'a str>);

impl Request<'_> {
    fn text(&self, name: &str) -> &str {
        self.0.get(name).copied().unwrap_or("")
    }
    fn number(&self, name: &str) -> usize {
        self.text(name).parse().unwrap_or(0)
    }
    fn cards(&self, name: &str) -> Vec<Card> {
        self.text(name).split(',').filter_map(Card::parse).collect()
    }
}

/// The first item of the greatest worth.
fn best<T>(items: Vec<T>, worth: impl Fn(&T) -> usize) -> T {
    items.into_iter().rev().max_by_key(worth).expect("there is always a legal move")
}

/// The show of four cards and the starter.
fn show_points(hand: &[Card], starter: Card, is_crib: bool) -> usize {
    let (mut held, mut ways, mut points) = ([0; 15], [0; 16], 0);
    ways[0] = 1; // to make each total
    for card in hand.iter().chain([&starter]) {
        points += 2 * held[card.rank()]; // a pair with each earlier card of its rank
        held[card.rank()] += 1;
        for total in (card.value()..=15).rev() {
            ways[total] += ways[total - card.value()];
        }
    }
    points += 2 * ways[15];
    for run in held.split(|&copies| copies == 0).filter(|run| run.len() >= 3) {
        points += run.len() * run.iter().product::<usize>();
    }
    if hand.iter().all(|card| card.suit() == hand[0].suit()) {
        points += match (starter.suit() == hand[0].suit(), is_crib) {
            (true, _) => 5,
            (false, false) => 4,
            (false, true) => 0,
        };
    }
    points + hand.iter().filter(|c| c.rank() == JACK && c.suit() == starter.suit()).count()
}

/// What a card pegs on the pile, without any go.
fn pegging_points(pile: &[Card], card: Card) -> usize {
    let count = card.value() + pile.iter().map(|c| c.value()).sum::<usize>();
    let ranks: Vec<usize> = pile.iter().chain([&card]).rev().map(|c| c.rank()).collect();
    let same = ranks.iter().take_while(|&&rank| rank == ranks[0]).count();
    let is_run = |&length: &usize| {
        let mut tail = ranks[..length].to_vec();
        tail.sort_unstable();
        tail.windows(2).all(|pair| pair[1] == pair[0] + 1)
    };
    let run = (3..=ranks.len()).rev().find(is_run).unwrap_or(0);
    2 * usize::from(count == 15 || count == 31) + same * (same - 1) + run
}

/// IMPROVE ME: keeps the best hand on average, and ignores the crib.
/// Fields: hand, throw, seat, dealer, scores, random.
fn choose_discard(request: &Request) -> Vec<Card> {
    let hand = request.cards("hand");
    let mut throws = Vec::new();
    for (at, &first) in hand.iter().enumerate() {
        match request.number("throw") {
            1 => throws.push(vec![first]),
            _ => throws.extend(hand[at + 1..].iter().map(|&second| vec![first, second])),
        }
    }
    best(throws, |thrown| {
        let kept: Vec<Card> = hand.iter().copied().filter(|c| !thrown.contains(c)).collect();
        let starters = (0..52).map(Card).filter(|card| !hand.contains(card));
        starters.map(|starter| show_points(&kept, starter, false)).sum()
    })
}

/// IMPROVE ME: pegs the most at once, the highest rank on a tie, and ignores the reply.
/// Fields: legal, pile, count, hand, thrown, starter, history, seat, dealer, scores, random.
fn choose_play(request: &Request) -> Card {
    let pile = request.cards("pile");
    best(request.cards("legal"), |&card| 100 * pegging_points(&pile, card) + card.rank())
}

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    for line in io::stdin().lock().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let verb = words.next().unwrap_or("");
        let request = Request(words.filter_map(|field| field.split_once('=')).collect());
        let game = request.text("game");
        match verb {
            "hello" => writeln!(out, "ready tables=256")?,
            "discard" => {
                let cards: Vec<_> = choose_discard(&request).iter().map(Card::to_string).collect();
                writeln!(out, "discard {} game={game}", cards.join(" "))?
            }
            "play" => writeln!(out, "play {} game={game}", choose_play(&request))?,
            "quit" => break,
            _ => {}
        }
        // At the end of a batch, and on the way so that the first reply is never late.
        if request.number("more") % 16 == 0 {
            out.flush()?;
        }
    }
    Ok(())
}
