// A cribbage bot. Standard output is for the referee; debug with the log package.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const ranks, suits, jack = "A23456789TJQK", "CDHS", 11

// Card is a number from 0 (AC) to 51 (KS).
type Card int

func (c Card) Rank() int      { return int(c)/4 + 1 }
func (c Card) Suit() int      { return int(c) % 4 }
func (c Card) String() string { return string([]byte{ranks[c/4], suits[c%4]}) }
func (c Card) Value() int {
	if c.Rank() > 10 {
		return 10
	}
	return c.Rank()
}

// Request holds a line's fields by name.
type Request map[string]string

func (r Request) Int(name string) int {
	number, _ := strconv.Atoi(r[name])
	return number
}

func (r Request) Cards(name string) (cards []Card) {
	for _, text := range strings.FieldsFunc(r[name], func(c rune) bool { return c == ',' }) {
		cards = append(cards, Card(4*strings.IndexByte(ranks, text[0])+strings.IndexByte(suits, text[1])))
	}
	return cards
}

func without(cards, unwanted []Card) (rest []Card) {
	var skip [52]bool
	for _, card := range unwanted {
		skip[card] = true
	}
	for _, card := range cards {
		if !skip[card] {
			rest = append(rest, card)
		}
	}
	return rest
}

// showPoints counts four cards and the starter.
func showPoints(hand []Card, starter Card, isCrib bool) (points int) {
	var held [15]int
	ways := [16]int{1} // to make each total
	for _, card := range [5]Card{hand[0], hand[1], hand[2], hand[3], starter} {
		points += 2 * held[card.Rank()] // a pair with each earlier card of its rank
		held[card.Rank()]++
		for total := 15; total >= card.Value(); total-- {
			ways[total] += ways[total-card.Value()]
		}
	}
	points += 2 * ways[15]
	length, runs := 0, 1
	for _, copies := range held {
		if copies > 0 {
			length, runs = length+1, runs*copies
			continue
		}
		if length >= 3 {
			points += length * runs
		}
		length, runs = 0, 1
	}
	flush := true
	for _, card := range hand {
		flush = flush && card.Suit() == hand[0].Suit()
		if card.Rank() == jack && card.Suit() == starter.Suit() {
			points++
		}
	}
	if flush && starter.Suit() == hand[0].Suit() {
		points += 5
	} else if flush && !isCrib {
		points += 4
	}
	return points
}

// peggingPoints is what a card pegs on the pile, without any go.
func peggingPoints(pile []Card, card Card) (points int) {
	count, same := card.Value(), 1
	for _, played := range pile {
		count += played.Value()
	}
	if count == 15 || count == 31 {
		points = 2
	}
	for same <= len(pile) && pile[len(pile)-same].Rank() == card.Rank() {
		same++
	}
	run, seen := 0, 1<<card.Rank()
	for length := 2; length <= len(pile)+1; length++ {
		seen |= 1 << pile[len(pile)+1-length].Rank()
		if length >= 3 && seen/(seen&-seen) == 1<<length-1 { // that many ranks in a row
			run = length
		}
	}
	return points + same*(same-1) + run
}

// IMPROVE ME: keeps the best hand on average, and ignores the crib.
// Fields: hand, throw, seat, dealer, scores, random.
func chooseDiscard(request Request) (best []Card) {
	hand := request.Cards("hand")
	var throws [][]Card
	for at, first := range hand {
		if request.Int("throw") == 1 {
			throws = append(throws, []Card{first})
			continue
		}
		for _, second := range hand[at+1:] {
			throws = append(throws, []Card{first, second})
		}
	}
	deck := make([]Card, 52)
	for at := range deck {
		deck[at] = Card(at)
	}
	starters, most := without(deck, hand), -1
	for _, thrown := range throws {
		kept, total := without(hand, thrown), 0
		for _, starter := range starters {
			total += showPoints(kept, starter, false)
		}
		if total > most {
			best, most = thrown, total
		}
	}
	return best
}

// IMPROVE ME: pegs the most at once, the highest rank on a tie, and ignores the reply.
// Fields: legal, pile, count, hand, thrown, starter, history, seat, dealer, scores, random.
func choosePlay(request Request) (best Card) {
	pile, most := request.Cards("pile"), -1
	for _, card := range request.Cards("legal") {
		if worth := 100*peggingPoints(pile, card) + card.Rank(); worth > most {
			best, most = card, worth
		}
	}
	return best
}

func main() {
	in, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	for in.Scan() {
		words, request := strings.Split(strings.TrimSpace(in.Text()), " "), Request{}
		for _, field := range words[1:] {
			name, text, _ := strings.Cut(field, "=")
			request[name] = text
		}
		switch words[0] {
		case "hello":
			fmt.Fprintln(out, "ready tables=256")
		case "discard":
			cards := strings.Trim(fmt.Sprint(chooseDiscard(request)), "[]")
			fmt.Fprintf(out, "discard %s game=%s\n", cards, request["game"])
		case "play":
			fmt.Fprintf(out, "play %s game=%s\n", choosePlay(request), request["game"])
		case "quit":
			return
		}
		// At the end of a batch, and on the way so that the first reply is never late.
		if request.Int("more")%16 == 0 {
			out.Flush()
		}
	}
}
