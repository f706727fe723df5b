"""Read the fields of a line. A `key` includes what surrounds its name, as in " hand="."""

from referee.cribbage.cards import Card
from referee.fast import bits


class Cursor:
    """Reads a field's value item by item. The item that it is at is `line[start:end]`."""

    def __init__(self, line: str) -> None:
        self.line = line
        self._ascii = self.line if bits.is_ascii(line) else line.encode("ascii", "replace").decode()
        self._letters = bits.letters(self._ascii)
        self._size = len(self.line)
        self.start = self.end = 0

    def find(self, key: str) -> bool:
        """Go to just before a field's first item, if there is such a field.

        That is quickest if it follows the item that was read last.
        """
        found = self.end
        wanted = bits.letters(key)
        for place in range(len(key)):
            if found + place == self._size or self._letters[found + place] != wanted[place]:
                found = self.line.find(key)
                break
        if found < 0:
            return False
        self.key = key
        self.start = self.end = found + len(key)
        self._is_first = True
        return True

    def require(self, key: str) -> None:
        if not self.find(key):
            raise ValueError(f"the request has no `{key.strip(' =')}` field")

    def next_item(self) -> bool:
        """Go to the next of the items that commas separate, if there is one."""
        letters = self._letters
        end = self.end
        if end == self._size or letters[end] == ord(" "):
            return False
        if not self._is_first:
            end += 1
        self._is_first = False
        self.start = end
        while end < self._size and letters[end] != ord(" ") and letters[end] != ord(","):
            end += 1
        self.end = end
        return True

    def whole_value(self) -> None:
        """Take all that is left of the value as the item."""
        letters = self._letters
        end = self.end
        while end < self._size and letters[end] != ord(" "):
            end += 1
        self.end = end

    def text(self) -> str:
        return self.line[self.start : self.end]

    def value_of(self, key: str) -> str | None:
        if not self.find(key):
            return None
        self.whole_value()
        return self.text()

    def card(self, offset: int) -> int:
        """Return the card that the item is from some letter on, or else `bits.NO_CARD`."""
        is_short = self.end - self.start == offset + 2
        return bits.card_at(self._letters, self.start + offset) if is_short else bits.NO_CARD

    def number(self) -> int:
        number = 0
        is_whole = 0 < self.end - self.start <= 18
        for place in range(self.start, self.end if is_whole else 0):
            digit = self._letters[place] - ord("0")
            is_whole = is_whole and 0 <= digit <= 9
            number = 10 * number + digit
        if not is_whole:
            name = self.key.strip(" =")
            raise ValueError(f"`{name}` must be a whole number, not {self.text()[:20]!r}")
        return number

    def number_of(self, key: str) -> int:
        self.require(key)
        self.whole_value()
        return self.number()

    def seat(self) -> int:
        """Return the seat of an item of a history that begins SEAT:, or else -1."""
        if self.end - self.start < 2 or self._letters[self.start + 1] != ord(":"):
            return -1
        seat = self._letters[self.start] - ord("0")
        return seat if 0 <= seat <= 9 else -1

    def is_go(self) -> bool:
        return self.end - self.start == 4 and self.line.startswith("go", self.start + 2)


def all_fields(line: str) -> dict[str, str]:
    return dict([word.partition("=")[::2] for word in line.split()[1:]])


def optional_field(line: str, key: str) -> str:
    return Cursor(line).value_of(key) or ""


def text_field(line: str, key: str) -> str:
    cursor = Cursor(line)
    cursor.require(key)
    cursor.whole_value()
    return cursor.text()


def number_field(line: str, key: str) -> int:
    return Cursor(line).number_of(key)


def list_field(line: str, key: str) -> list[str]:
    """Return a field's items. Cards are the strings of `DECK` itself, which compare at once."""
    cursor = Cursor(line)
    cursor.require(key)
    items = []
    while cursor.next_item():
        card = cursor.card(0)
        items.append(cursor.text() if card == bits.NO_CARD else bits.name_of(card))
    return items


def played_field(line: str, key: str) -> list[tuple[int, Card]]:
    """Return each card of a history, with its seat."""
    cursor = Cursor(line)
    cursor.require(key)
    played = []
    while cursor.next_item():
        if cursor.seat() >= 0 and not cursor.is_go():
            card = cursor.card(2)
            name = cursor.text()[2:] if card == bits.NO_CARD else bits.name_of(card)
            played.append((cursor.seat(), name))
    return played
