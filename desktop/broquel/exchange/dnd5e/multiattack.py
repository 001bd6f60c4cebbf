"""Multiattacks in prose: "two with its claws and one with its bite, or two with its sling".

A text is sentences, a sentence is phrases that each have a verb, and a phrase is terms such as
"two claw attacks". At each level "and" adds attacks up, and "or" gives alternatives.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, product

from msgspec import Struct

from broquel.core import sheet
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e.multiattack_words import Kind, Token, Vocabulary
from broquel.exchange.dnd5e.words import COUNTS, bare, sentences
from broquel.exchange.grammar.text import Parsed, any_of, flat

Multiattack = tuple[tuple[str, int], ...]
"""The name of each attack or effect, and how many times it is made."""

MAX_OPTIONS = 12
MAX_LENGTH = 1_000
"""A longer account is no list of attacks, and stays as text."""

_UNCOUNTABLE = re.compile(r"\dd\d|as many|tant[oa]s|equal to|igual a|number of|per head|for each")
_CONDITION = re.compile(
    r"\b(?:if|when|while|unless|provided|as long as|se|si|quando|cuando|enquanto|mientras|caso)\b"
    r"[^,.;:]*,?"
    r"|\bin \w{1,20}(?: or \w{1,20})? form\b,?"
    r"|\b(?:na|em|en) (?:sua |su )?forma[^,.]*,?"
    r"|\bto cast [\w' ]{1,40}?(?= or |[.,]| \(|$)"
    r"|\b(?:can )?attacks? like an? \w{1,20}(?: or an? \w{1,20})?"
    r"|\((?![a-z]\)|x? ?\d{1,2} ?x?\)|[^()]*\b(?:one|two|or|uma?|un[oa]|ou)\b)[^()]*\)"
)
_AFTER_HITS = r"(?:if|se|si) (?:both|two|all|ambos|os dois|los dos)\b"
_NOT_COUNTED = re.compile(
    rf"(?:^|,? (?:and|e|y),? ){_AFTER_HITS}"
    r"|(?:^|[,;] (?:and |e |y )?| (?:and|e|y) (?=can|may|pode|puede))[^,;]{0,80}"
    r"\b(?:bonus action|acao bonus|accion adicional)"
)
"""From here on, a sentence is about attacks that follow from hits or take a bonus action."""
_REWORDINGS = (
    (re.compile(rf"\b({any_of(COUNTS)}) \(\d{{1,2}}\)"), r"\1"),
    (re.compile(rf"\bonce with each of \w{{3,5}} ({any_of(COUNTS)})\b"), r"\1 times with"),
    (re.compile(r"^([a-z ]{3,30})/\1/([a-z ]{3,30})\.?$"), r"two \1 and one \2"),
    (re.compile(r"^([a-z ]{3,30})/([a-z ]{3,30})/\2\.?$"), r"one \1 and two \2"),
)
_AFTER_A_HIT = re.compile(r"(?:if|when|se|si) [^,]{0,60}(?:hits|acert|impact|aciert|ating)")
_FORBIDS = re.compile(r"can't|cannot|can not|may not|nao pode|no puede|non pode")
_WHICH = re.compile(
    r"[,;]? ?\(?(?:(?:but|and) )?(?:(?:only|apenas|solo|up to|no more than) )?"
    r"(?<! of )\b(?:one|two|each|any|either|uma?|un[oa]) (?:of (?:which|them|these|those)"
    r"|d[oa]s quais|de l[oa]s cuales)\b(?! (?:is|are|must)\b.* and )"
    r"|,? (?:of which|d[oa]s quais|de l[oa]s cuales) (?:only |apenas |so |somente |solo )?"
    r"(?=(?:one|two|uma?|dois|un[oa]|dos) (?:can|may|pode|puede))"
    r"|[,;]? (?:and |but |though |e |mas |y |pero )?(?:it |he |she )?(?:can |may |pode |puede )?"
    r"(?=replac|substitu|sustitu|swap|podendo|pudiendo)"
)
"""Where a sentence that counts attacks goes on to say how one may be exchanged."""
_LINKS = ("and", "or", "pause", "instead")


class _Unclear(Exception):
    """The text counts attacks that it does not name, or its numbers do not add up."""


class _Term(Struct):
    """Such as "two claw attacks", "one with its sword or its axe" or "three attacks"."""

    link: Kind
    count: int | None = None
    names: list[str] = []
    kinds: set[Kind] = set()
    """Those of its other words."""
    is_listed: bool = False
    """Its names are joined by "and", as in "two attacks with its bite and claws"."""
    after_pause: bool = False
    after_and: bool = False
    before_choice: bool = False
    """The next term opens with "either", so that this one goes with every alternative."""
    is_limit: bool = False
    """Its count is the most that may be exchanged, each for one attack."""


class MultiattackReader:
    """Reads the multiattacks of a creature that has these weapons and effects."""

    def __init__(self, weapons: Sequence[Record], effects: Sequence[Record]) -> None:
        self.words = Vocabulary(weapons, effects)
        self._left: list[str] = []
        self._doubts: list[Words] = []
        self._reserved: set[str] = set()

    def read(self, text: str) -> Parsed[list[Multiattack]]:
        """The routines that `text` allows; none, if it cannot be followed to the end."""
        if len(text) > MAX_LENGTH or self._is_uncountable(text):
            return Parsed([], text)
        self._left, self._doubts = [], []
        counted, swaps = self._sorted(text)
        # A weapon that may take another's place is not among those of "two attacks".
        self._reserved = {name for _, new in swaps for term in new for name in term.names}
        try:
            routines = self._whole(counted)
        except _Unclear:
            routines = []
        if not routines:
            return Parsed([], text, (msg("its attacks cannot be counted: it stays as text"),))
        swapped = [new for swap in swaps for old in routines for new in self._swapped(old, *swap)]
        found = distinct([*routines, *swapped])
        if all(sum(count for _, count in routine) == 1 for routine in found):
            self._doubts.append(msg("it comes to only one attack"))
        if len(found) > MAX_OPTIONS:
            self._left.append(text)
        left = " ".join(dict.fromkeys(self._left))
        return Parsed(found[:MAX_OPTIONS], left, tuple(self._doubts))

    def _is_uncountable(self, text: str) -> bool:
        """A later sentence may be so, once an earlier one has counted attacks."""
        if not (found := _UNCOUNTABLE.search(flat(text))):
            return False
        earlier = (text[start:end] for start, end in sentences(text) if end <= found.start())
        tokens = self.words.tokens(flat(" ".join(earlier)))
        return not (_has(tokens, "make") and _has(tokens, "number"))

    def _sorted(self, text: str) -> tuple[list[list[Token]], list[tuple[_Term, list[_Term]]]]:
        """The sentences that count attacks, and what the others give up and get for it."""
        counted, swaps = [], []
        for start, end in sentences(text):
            sentence = text[start:end]
            low = flat(sentence)
            for old, new in _REWORDINGS:
                low = old.sub(new, low)
            if _UNCOUNTABLE.search(low) or _FORBIDS.search(re.split(r"[,;] | but ", low)[0]):
                self._left.append(sentence)
                continue
            if rest := _NOT_COUNTED.search(low):
                self._left.append(sentence)
                low = low[: rest.start()]
            if _CONDITION.search(low) or _FORBIDS.search(low):
                self._left.append(sentence)
                follows = "then " if _AFTER_A_HIT.match(low) else ""
                low = follows + _CONDITION.sub(" ", _FORBIDS.split(low)[0])
            before, tokens, is_relative = self._halves(low)
            if _has([*before, *tokens], "unknown"):
                self._left.append(sentence)
            counted.append(before)
            if swap := self._swap(tokens, is_relative):
                swaps.append(swap)
            else:
                counted.append(tokens)
        return list(filter(None, counted)), swaps

    def _halves(self, low: str) -> tuple[list[Token], list[Token], bool]:
        """Any count that comes before an exchange; the rest; and whether that is "one of…"."""
        if which := _WHICH.search(low):
            before = self.words.tokens(low[: which.start()])
            is_count = _has(before, "number", "name") and _has(before, "make", "use", "attack")
            if is_count or not low[: which.start()].strip():
                return before, self.words.tokens(low[which.start() :]), True
        tokens = self.words.tokens(low)
        kinds = [token.kind for token in tokens]
        end = next((n for n, kind in enumerate(kinds) if kind in ("in place of", "replace")), 0)
        verbs = [n for n, kind in enumerate(kinds[: end + 1]) if kind in ("make", "use", "replace")]
        if len(verbs) > 1 and _has(tokens[: verbs[-1]], "number", "name"):
            return tokens[: verbs[-1]], tokens[verbs[-1] :], False
        return [], tokens, False

    def _whole(self, counted: Sequence[list[Token]]) -> list[Multiattack]:
        """A sentence that attacks again is an alternative, unless it says "then" or "also"."""
        done: list[Multiattack] = []
        routines: list[Multiattack] = []
        opening: list[Multiattack] = [()]
        for tokens in counted:
            more = self._sentence(tokens)
            if not more:
                continue
            is_other = tokens[0].kind == "or" or _has(tokens, "instead")
            is_again = self._attacks(routines) and self._attacks(more) and not _has(tokens, "also")
            if routines and (is_other or is_again):
                done, routines = done + routines, together(opening, more)
            else:
                routines = together(routines or [()], more)
                opening = opening if self._attacks(routines) else routines
        return done + routines

    def _attacks(self, routines: Iterable[Multiattack]) -> bool:
        return any(self.words.is_weapon(name) for routine in routines for name, _ in routine)

    def _sentence(self, tokens: list[Token]) -> list[Multiattack]:
        done: list[Multiattack] = []
        routines: list[Multiattack] = []
        for link, phrase in _phrases(tokens):
            more = self._phrase(phrase)
            if link == "or" and more:
                done, routines = done + routines, more
            elif more:
                routines = together(routines or [()], more)
        return done + routines

    def _phrase(self, tokens: list[Token]) -> list[Multiattack]:
        terms = _terms(tokens)
        if tokens[0].kind == "use":  # It may use a spell or a trait, which no routine can hold.
            terms = [term for term in terms if term.names or "attack" in term.kinds]
        options: list[list[_Term]] = []
        for term in terms:
            if term.link == "or" or not options:
                options.append([])
            options[-1].append(term)
        total = None
        routines: list[Multiattack] = []
        for number, option in enumerate(options):
            if len(option) > 1 and not option[0].names and option[0].count:
                total = _total(option)
            chosen = self._completed(option, options[:number], options[number + 1 :], total)
            found: list[Multiattack] = [()]
            for term in chosen:
                found = together(found, self._choices(term))
            routines += filter(None, found)
        return routines

    def _completed(
        self,
        option: list[_Term],
        earlier: Sequence[list[_Term]],
        later: Sequence[list[_Term]],
        total: int | None,
    ) -> list[_Term]:
        """In "three: one bite and two claws or two swords", the swords go with the bite."""
        first = earlier[0] if earlier else []
        if shared := [n for n, term in enumerate(first[:-1], 1) if term.before_choice]:
            return [*first[: shared[0]], *option]
        if total is None or total in (_size(option), _size(option, self.words)):
            follows_list = bool(earlier) and len(earlier[-1]) > 1
            has_tail = bool(earlier) and len(option) == 2 and option[1].after_pause
            if total is None and (follows_list or has_tail) and not option[0].after_pause:
                self._doubts.append(msg("it is unclear how much its “or” covers"))
            return option
        if earlier and not option[0].after_pause and _size([*earlier[0][:-1], *option]) == total:
            return [*earlier[0][:-1], *option]
        if later and _size([*option, *later[-1][1:]]) == total:
            return [*option, *later[-1][1:]]
        if not earlier:
            raise _Unclear
        return option

    def _choices(self, term: _Term) -> list[Multiattack]:
        count = term.count or 1
        names = term.names or self._any_weapon(term)
        if "ranged" in term.kinds:
            names = [self.words.thrown(name) or name for name in names]
        if term.is_listed and "mixed" not in term.kinds:
            if count == len(names):
                return [tuple((name, 1) for name in names)]
            self._doubts.append(msg("it does not say how many attacks each weapon makes"))
        if "different" in term.kinds:
            return [_routine(each) for each in islice(combinations(names, count), MAX_OPTIONS)]
        alike: list[Multiattack] = [((name, count),) for name in names]
        if "mixed" in term.kinds or term.is_listed:
            return distinct([*alike, *mixtures(alike, count, each=1)])
        return alike

    def _any_weapon(self, term: _Term) -> list[str]:
        """For "two melee attacks"."""
        if "unknown" in term.kinds or term.kinds.isdisjoint(("attack", "melee", "ranged", "times")):
            raise _Unclear
        names = self.words.weapons_of(term.kinds)
        if not (names := [name for name in names if name not in self._reserved] or names):
            raise _Unclear
        return names

    def _swap(self, tokens: list[Token], is_relative: bool) -> tuple[_Term, list[_Term]] | None:
        """What is given up, and the alternatives for it."""
        kinds = [token.kind for token in tokens]
        if "in place of" in kinds:
            cut = kinds.index("in place of")
            new, old = tokens[:cut], tokens[cut + 1 :]
            if not _has(new, "name") and _has(old, "make", "use"):  # "Instead of X, it can use Y".
                cut = next(n for n, token in enumerate(old) if token.kind in ("make", "use"))
                old, new = old[:cut], old[cut:]
        elif "replace" in kinds:
            verb = kinds.index("replace")
            links = ("with", "make", "use")
            cut = next((n for n in range(verb, len(kinds)) if kinds[n] in links), len(kinds))
            old, new = tokens[0 if is_relative else verb : cut], tokens[cut:]
            if new and (tokens[verb].text, new[0].text) == ("substitute", "for"):
                old, new = new, old
        elif is_relative:  # "One of which can be a bite".
            cut = next((n + 1 for n, kind in enumerate(kinds) if kind in ("number", "any")), 0)
            old, new = tokens[:cut], tokens[cut:]
        else:
            return None
        given = _terms(old)
        names = [name for term in given for name in term.names]
        count = next((term.count for term in given if term.count), 1)
        out = _Term("and", count, names, {token.kind for token in old})
        out.is_limit = is_relative and not _has(tokens, "in place of", "replace")
        is_of_both = any(token.text == "both" for token in old) and not _has(old, "number", "or")
        if is_of_both and "in place of" in kinds:
            out = _Term("and", 2, names)
        return out, [term for term in _terms(new) if term.names]

    def _swapped(self, routine: Multiattack, old: _Term, new: list[_Term]) -> Iterator[Multiattack]:
        made, count = Counter(dict(routine)), old.count or 1
        limit, count = (count, 1) if old.is_limit else (1, count)
        for term in new:
            for name, out in product(term.names, old.names or filter(self.words.is_weapon, made)):
                most = made[out] // count if "any" in old.kinds else min(limit, made[out] // count)
                for times in range(1, most + 1 if name != out else 0):
                    gained = Counter({name: (term.count or 1) * times})
                    yield tuple((made - Counter({out: count * times}) + gained).items())


def _has(tokens: Iterable[Token], *kinds: Kind) -> bool:
    return any(token.kind in kinds for token in tokens)


def _phrases(tokens: list[Token]) -> Iterator[tuple[Kind, list[Token]]]:
    """Each verb with what follows it, and the word that links it to the last."""
    verbs = [n for n, token in enumerate(tokens) if token.kind in ("make", "use")]
    link: Kind = "and"
    start = 0
    for verb in verbs[1:]:
        links = [n for n in range(start + 1, verb) if tokens[n].kind in _LINKS]
        if not links or _has(tokens[links[-1] : verb], "number", "name", "attack"):
            continue
        cut = links[-1]
        while cut - 1 in links:
            cut -= 1
        yield link, tokens[start:cut]
        link, start = "or" if _has(tokens[cut:verb], "or", "instead") else "and", verb
    if tokens[start:]:
        yield link, tokens[start:]


def _terms(tokens: Sequence[Token]) -> list[_Term]:
    terms = [_Term("and")]
    pending: list[Kind] = []
    for number, token in enumerate(tokens):
        term = terms[-1]
        if token.kind in ("and", "or", "pause", "instead"):
            pending.append("or" if token.kind == "instead" else token.kind)
        elif token.kind in ("number", "name"):
            link: Kind = "or" if "or" in pending else "and"
            after = [each.kind for each in tokens[number + 1 :]]
            if not _joins(term, token, pending, after):
                term = _Term(link, after_pause="pause" in pending, after_and="and" in pending)
                terms.append(term)
            elif token.kind == "name" and term.names and "and" in pending:
                term.is_listed = True
            if token.kind == "number":
                term.count = token.count
            elif token.text not in term.names:
                term.names.append(token.text)
            pending = []
        elif token.kind != "attack" or not term.names:
            term.kinds.add(token.kind)
            term.before_choice |= token.text == "either" and "and" in pending
    return [term for term in terms if term.count or term.names]


def _joins(term: _Term, token: Token, pending: Sequence[Kind], after: Sequence[Kind]) -> bool:
    """Whether a number or a name is part of `term`. `pending` has the links since its last word."""
    if token.kind == "number":
        is_times = after[:1] == ["times"] and not pending  # "Uses its Sling twice".
        return term.count is None and (not term.names or is_times)
    if not term.names:
        return "or" not in pending or term.count is None
    ahead = after[: after.index("number")] if "number" in after else after
    if after[:2] == ["number", "times"]:
        return False
    if (
        "or" in pending
        or not pending
        or "mixed" in ahead
        or ("and" not in pending and "or" in ahead)
    ):
        return True
    return "attack" in term.kinds and len(term.names) < (term.count or 1)


def _total(option: list[_Term]) -> int | None:
    """Take "three attacks" off the front of "three attacks: one with…", if it is a total."""
    head, rest = option[0], option[1:]
    if rest[0].after_and:
        return None
    if "unknown" in head.kinds and "attack" not in head.kinds:
        raise _Unclear
    for term in rest:
        term.kinds |= head.kinds & {"ranged"}
    return option.pop(0).count


def _size(terms: Iterable[_Term], words: Vocabulary | None = None) -> int:
    """With `words`, only weapons count."""
    return sum(
        term.count or 1
        for term in terms
        if not words or not term.names or words.is_weapon(term.names[0])
    )


def _routine(names: Iterable[str]) -> Multiattack:
    return tuple(Counter(names).items())


def _joined(routines: Iterable[Multiattack]) -> Multiattack:
    made: Counter[str] = Counter()
    for routine in routines:
        made.update(dict(routine))
    return tuple(made.items())


def together(first: Sequence[Multiattack], second: Sequence[Multiattack]) -> list[Multiattack]:
    """Each of the first followed by each of the second."""
    return [_joined(pair) for pair in islice(product(first, second), 2 * MAX_OPTIONS)]


def mixtures(options: Sequence[Multiattack], count: int, each: int = 0) -> list[Multiattack]:
    """The ways to choose `count` of the options. With `each`, an option makes so many attacks."""
    units = [tuple((name, each or n) for name, n in option) for option in options]
    return list(map(_joined, islice(combinations_with_replacement(units, count), MAX_OPTIONS)))


def distinct(routines: Iterable[Multiattack]) -> list[Multiattack]:
    found: dict[frozenset[tuple[str, int]], Multiattack] = {}
    for routine in filter(None, routines):
        found.setdefault(frozenset(routine), routine)
    return list(found.values())


def as_records(title: str, routines: Sequence[Multiattack], notes: str) -> list[Record]:
    """The sheet's multiattacks. Several are told apart by their attacks."""
    records: list[Record] = []
    for routine in routines:
        parts = ", ".join(f"{count} × {name}" if count > 1 else name for name, count in routine)
        name = f"{bare(title)}: {parts}"[:MAX_NAME] if len(routines) > 1 else title
        attacks = [{sheet.WITH.key: name, sheet.COUNT.key: count} for name, count in routine]
        records.append({"name": name, "attacks": attacks, "notes": notes or None})
    return records
