import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A cribbage bot. Cards are strings such as "5H". Debug on System.err, not System.out. */
public class Bot {
    static final String RANKS = "A23456789TJQK";

    static int rank(String card) {
        return RANKS.indexOf(card.charAt(0)) + 1;
    }

    static char suit(String card) {
        return card.charAt(1);
    }

    static int value(String card) {
        return Math.min(rank(card), 10);
    }

    static List<String> list(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(","));
    }

    static List<String> deckWithout(List<String> seen) {
        List<String> deck = new ArrayList<>();
        for (char rank : RANKS.toCharArray()) {
            for (char suit : "CDHS".toCharArray()) deck.add("" + rank + suit);
        }
        deck.removeAll(seen);
        return deck;
    }

    /** The first item of the greatest worth. */
    static <T> T best(List<T> items, ToDoubleFunction<T> worth) {
        T best = null;
        double most = Double.NEGATIVE_INFINITY;
        for (T item : items) {
            double itsWorth = worth.applyAsDouble(item);
            if (itsWorth > most) {
                best = item;
                most = itsWorth;
            }
        }
        return best;
    }

    /** The show of four cards and the starter. */
    static int showPoints(List<String> hand, String starter, boolean isCrib) {
        int[] held = new int[15];
        int[] ways = new int[16]; // to make each total
        ways[0] = 1;
        int points = 0;
        for (int at = 0; at < 5; at++) {
            String card = at < 4 ? hand.get(at) : starter;
            points += 2 * held[rank(card)]++; // a pair with each earlier card of its rank
            int pips = value(card);
            for (int total = 15; total >= pips; total--) ways[total] += ways[total - pips];
        }
        points += 2 * ways[15];
        int length = 0;
        int runs = 1;
        for (int copies : held) {
            if (copies == 0 && length >= 3) points += length * runs;
            length = copies > 0 ? length + 1 : 0;
            runs = copies > 0 ? runs * copies : 1;
        }
        boolean flush = true;
        for (String card : hand) {
            flush &= suit(card) == suit(hand.get(0));
            if (card.charAt(0) == 'J' && suit(card) == suit(starter)) points++;
        }
        if (flush) points += suit(starter) == suit(hand.get(0)) ? 5 : isCrib ? 0 : 4;
        return points;
    }

    /** What a card pegs on the pile, without any go. */
    static int peggingPoints(List<String> pile, String card) {
        int count = value(card) + pile.stream().mapToInt(Bot::value).sum();
        int same = 1;
        while (same <= pile.size() && rank(pile.get(pile.size() - same)) == rank(card)) same++;
        int run = 0;
        int seen = 1 << rank(card);
        for (int length = 2; length <= pile.size() + 1; length++) {
            seen |= 1 << rank(pile.get(pile.size() + 1 - length));
            boolean inARow = seen / Integer.lowestOneBit(seen) == (1 << length) - 1;
            if (length >= 3 && inARow) run = length;
        }
        return (count == 15 || count == 31 ? 2 : 0) + same * (same - 1) + run;
    }

    // IMPROVE ME: keeps the best hand on average, and ignores the crib.
    // Fields: hand, throw, seat, dealer, scores, random.
    static List<String> chooseDiscard(Map<String, String> request) {
        List<String> hand = list(request.get("hand"));
        List<String> starters = deckWithout(hand);
        List<List<String>> choices = new ArrayList<>();
        for (int at = 0; at < hand.size(); at++) {
            if (request.get("throw").equals("1")) {
                choices.add(List.of(hand.get(at)));
                continue;
            }
            for (String second : hand.subList(at + 1, hand.size())) {
                choices.add(List.of(hand.get(at), second));
            }
        }
        return best(choices, thrown -> {
            List<String> kept = new ArrayList<>(hand);
            kept.removeAll(thrown);
            double total = 0;
            for (String starter : starters) total += showPoints(kept, starter, false);
            return total / starters.size();
        });
    }

    // IMPROVE ME: pegs the most at once, the highest rank on a tie, and ignores the reply.
    // Fields: legal, pile, count, hand, thrown, starter, history, seat, dealer, scores, random.
    static String choosePlay(Map<String, String> request) {
        List<String> pile = list(request.get("pile"));
        return best(list(request.get("legal")), c -> peggingPoints(pile, c) + rank(c) / 100.0);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(System.out);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.trim().split(" ");
            Map<String, String> request = new HashMap<>();
            for (String word : words) {
                String[] field = word.split("=", 2);
                if (field.length == 2) request.put(field[0], field[1]);
            }
            String game = " game=" + request.get("game");
            switch (words[0]) {
                case "hello":
                    out.println("ready tables=256");
                    break;
                case "discard":
                    out.println("discard " + String.join(" ", chooseDiscard(request)) + game);
                    break;
                case "play":
                    out.println("play " + choosePlay(request) + game);
                    break;
                case "quit":
                    return;
                default:
                    break;
            }
            // At the end of a batch, and on the way so that the first reply is never late.
            if (Integer.parseInt(request.getOrDefault("more", "0")) % 16 == 0) out.flush();
        }
    }
}
