"""Finds the move in a reply, however it is dressed up. A reply that could mean two moves means none."""

import functools
import itertools
import re
from collections.abc import Iterator

from bee_envs.engine import IllegalActionError, State
from bee_envs.support.folding import fold

#: The parts of a move's name that count: words, signed numbers and `+`. All other marks are ignored.
Words = tuple[str, ...]

_WORD = re.compile(r"[^\W\d_]+|(?<!\w)-\d+|\d+|\+")
_DASHES = str.maketrans("−–‐‑", "----")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
#: `Move:` and its like, at the start of a line or a sentence or as a key of JSON; or else a box or a tag.
_LABEL = re.compile(
    r"""(?:^|[.!?]\s|[{,]\s*["'])[^\w\n]{0,8}_{0,2}(?:(?:my|final|best|chosen)\ ){0,2}(?:move|answer|action)
        [ *_`"']{0,4}[:=]
    | \\boxed(?:\{\\text)? | <(?:move|answer|action)>""",
    re.MULTILINE | re.VERBOSE,
)


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text))


def _is_number(word: str) -> bool:
    return word[-1].isdigit()


def _goes_on(rest: Words) -> bool:
    """Whether the words after a name make it part of something else, as in `take 0 and 5`."""
    first, second = (*rest, "end", "end")[:2]
    return first in ("+", "or") or _is_number(first) or (first == "and" and _is_number(second))


class _Names:
    """The names of all of a game's actions, legal or not, so that `take 4+5` is never read as `take 4`."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.exact = {fold(name): action for action, name in enumerate(names)}
        self.words = [_words(fold(name)) for name in names]
        self.actions: dict[Words, set[int]] = {}
        for action, words in enumerate(self.words):
            if words:
                self.actions.setdefault(words, set()).add(action)
        self._longest = max(map(len, self.words))

    def at(self, words: Words, start: int) -> Words:
        """The longest name that begins at this place, or nothing."""
        names = (words[start : start + length] for length in range(self._longest, 0, -1))
        return next((name for name in names if name in self.actions), ())

    def within(self, words: Words) -> Iterator[tuple[int, set[int]]]:
        """Each name that stands complete in a sentence: where it begins, and the actions that have it."""
        start = 0
        while start < len(words):
            name = self.at(words, start)
            end = start + len(name)
            if name and not _goes_on(words[end : end + 2]) and words[start - 1 : start] != ("or",):
                yield start, self.actions[name]
            start = max(end, start + 1)


_names_of = functools.lru_cache(maxsize=16)(_Names)


class _Reader:
    """Each method gives the actions that some text may mean, and none if it finds no move."""

    def __init__(self, state: State) -> None:
        self._names = _names_of(tuple(action.name for action in state.game.actions))
        self.legal = set(state.legal_actions())
        columns = zip(*(self._names.words[action] for action in self.legal), strict=False)
        shared = itertools.takewhile(lambda words: len(set(words)) == 1 and words[0].isalpha(), columns)
        #: The words that every legal move begins with. A reply may leave them out.
        self._lead: Words = tuple(words[0] for words in shared)

    def whole(self, line: str) -> set[int]:
        """A line that holds a move and nothing else."""
        words = _words(line)
        for length in range(len(self._lead) + 1) if words else ():
            found = self._names.actions.get(self._lead[:length] + words, set())
            if found & self.legal:
                break
        else:
            found = self._names.actions.get(words, set())
        exact = self._names.exact.get(line.strip())
        return {exact} if exact in self.legal else found

    def anywhere(self, text: str) -> set[int]:
        """The legal moves that are named in running text, or else the illegal ones."""
        sentences = map(_words, _SENTENCE_END.split(text))
        named = {action for words in sentences for _, found in self._names.within(words) for action in found}
        return named & self.legal or named

    def without_verb(self, sentence: str) -> set[int]:
        """The legal moves of three words or more whose name this is, but for the first word."""
        words = _words(sentence)
        return {action for action in self.legal if words[1:] and self._names.words[action][1:] == words}

    def after_label(self, text: str) -> set[int]:
        """The move in the first sentence. If that begins with a move, the rest is taken for a comment."""
        sentence = next((each for each in _SENTENCE_END.split(text) if re.search(r"[^\s*_`]", each)), "")
        opening = next((found for start, found in self._names.within(_words(sentence)) if start == 0), None)
        return self.whole(sentence) or opening or self.anywhere(sentence) or self.without_verb(sentence)

    def read(self, reply: str) -> set[int]:
        lines = [fold(line).translate(_DASHES) for line in reply.splitlines()]
        text = "\n".join(lines).rpartition("</think>")[2].partition("<think>")[0]
        if labels := list(_LABEL.finditer(text)):
            return self.after_label(text[labels[-1].end() :])
        return set().union(*map(self.whole, text.splitlines())) or self.anywhere(text)


def read_move(reply: str, state: State) -> int:
    """The legal action that a reply in words names. `docs/language-models.md` lists the accepted forms.

    Raises:
        IllegalActionError: The reply names no legal move, or several. The message is fit to show its writer.

    Example:
        >>> import bee_envs
        >>> state = bee_envs.load("queenz").new_state(seed=7)
        >>> state.game.action_name(read_move("I will **Start gardener at 3**, I think.", state))
        'start gardener at 3'
    """
    reader = _Reader(state)
    found = reader.read(reply)
    if not found:
        raise IllegalActionError("it does not name one move")
    if len(found) > 1:
        raise IllegalActionError("it names several moves")
    (action,) = found
    if action not in reader.legal:
        raise IllegalActionError(f"the move {state.game.action_name(action)!r} is not legal now")
    return action
