"""The lines of a text, each with what its markup and its first words say about it."""

import re

from msgspec import Struct

from broquel.exchange.dnd5e.block import Section
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.words import any_of, flat, spellings

_LABELS = spellings(
    {
        "ac": "armor class|armour class|ac|classe de armadura|clase de armadura|ca",
        "hp": "hit points|hp|pontos de vida|puntos de golpe|puntos de vida|pv|pg",
        "speed": "speed|deslocamento|velocidade|velocidad",
        "initiative": "initiative|iniciativa",
        "saves": "saving throws|saves|testes de resistencia|teste de resistencia|salvaguardas"
        "|tiradas de salvacion",
        "skills": "skills|pericias|habilidades",
        "vulnerable": "damage vulnerabilities|damage vulnerability|vulnerabilities"
        "|vulnerabilidades|vulnerabilidade",
        "resistant": "damage resistances|damage resistance|resistances|resistencias|resistencia",
        "immune": "damage immunities|damage immunity|immunities|imunidades|imunidade"
        "|inmunidades|inmunidad",
        "conditions": "condition immunities|condition immunity",
        "senses": "senses|sentidos",
        "languages": "languages|idiomas|linguas",
        "challenge": "challenge rating|challenge|cr|nivel de desafio|desafio|nd|vd",
        "proficiency": "proficiency bonus|bonus de proficiencia|bonificador por competencia",
        "gear": "gear|equipamento|equipo",
    }
)
_LABEL = re.compile(
    rf"({any_of(_LABELS)})(?: (?:a|ao|al|de|contra) (?:(danos?)|(condic\w{{2,5}}|estados?)))?"
    r"(?:[:.] ?| |$|(?=\d))"
)
_RUN_ON = re.compile(
    r"(?<=[\d).,;|]) (?=(?:Hit Points|HP|Speed|Initiative"
    r"|Pontos de Vida|PV|Deslocamento|Iniciativa):? [+−–\d-])"
)
_BULLET = re.compile(r" [·•] (?=\S)")
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "trait": re.compile(r"(?:special )?traits|tracos|caracteristicas|atributos|rasgos"),
    "action": re.compile(r"actions?|acoes|acciones"),
    "bonus action": re.compile(r"bonus actions?|acoes bonus|acciones adicionales"),
    "reaction": re.compile(r"reactions?|reacoes|reacciones"),
    "legendary": re.compile(
        r"(?:legendary|mythic|villain) actions|acoes (?:lendarias|miticas)|acciones legendarias"
    ),
    "lair": re.compile(r"lair actions|regional effects|acoes de covil|acciones (?:de|en) guarida"),
}
_MARGIN = re.compile(r"[\s>]*+(?:(#{1,6})\s*+|[-*+•]\s++(?=\D)|\[![\w-]{1,20}\][+-]?)?")
_STYLE = re.compile(r"\{\{[^\s{}]{0,200}|\}\}|\{[^\s{}]{1,200}\}|::++|\|(?![^\[\]]{0,200}\]\])")
"""Homebrewery's frames and styles, and the bars of a table."""
_BOLD = re.compile(r"(?:[*_]{2,3}|<(?:b|strong)>(?:<(?:i|em)>)?)([^*_<]{1,150})[*_<]")
_NO_WORDS = re.compile(r"[\s|:=_~{}\\-]*+|\\(?:page|column)\w*+")


class Line(Struct, frozen=True):
    number: int
    text: str
    heading: int = 0
    """Its level as a Markdown heading."""
    bold: str = ""
    """The words in bold that open it."""
    is_apart: bool = False
    """A blank line or a break comes before it."""
    label: str = ""
    """The key of the statistic that it opens with."""


def lines_of(text: str) -> list[Line]:
    """The lines that have words in them."""
    lines: list[Line] = []
    is_apart = True
    for number, raw in enumerate(text.split("\n"), 1):
        margin = _MARGIN.match(raw)
        heading, raw = (len(margin[1] or ""), raw[margin.end() :]) if margin else (0, raw)
        shown = plain(_STYLE.sub(" ", raw))
        if raw.startswith("```") or (shown != "-" and _NO_WORDS.fullmatch(shown)):
            is_apart = True
            continue
        bold = plain(match[1]) if (match := _BOLD.match(raw)) else ""
        if label_of(shown)[0] in ("ac", "hp", "initiative"):
            shown = _RUN_ON.sub("\n", shown)
        if label_of(shown)[0]:
            shown = _BULLET.sub("\n", shown)
        for piece in shown.split("\n"):
            piece = piece.rstrip("# ") or piece if heading else piece
            lines.append(Line(number, piece, heading, bold, is_apart, label_of(piece)[0]))
            bold, is_apart = "", True
        is_apart = raw.rstrip().endswith(("<br>", "</p>")) or bool(heading)
    return lines


def label_of(text: str) -> tuple[str, str]:
    """The key of the statistic that `text` opens with, or "", and the rest of it."""
    match = _LABEL.match(flat(text[:60]))
    if not match:
        return "", text
    key, value = _LABELS[match[1]], text[match.end() :].strip()
    # "Resistência à Magia. O…" and "Speed Burst. The…" are traits.
    if re.match(r"[^\d,;.:]{1,40}(?:\([^()]{1,40}\))?\. [A-ZÀ-Ý]", value) and key != "speed":
        return "", text
    if key in ("ac", "hp", "speed", "initiative") and re.match(r"[^\d]{1,40}\. ", value):
        return "", text
    return "conditions" if match[3] else key, value


def section_of(line: Line) -> Section | None:
    if line.text in ("Attacks:", "Ataques:"):  # In any other form, it may end a wrapped line.
        return "action"
    low = flat(line.text[:40]).rstrip(":")
    return next((key for key, pattern in _SECTIONS.items() if pattern.fullmatch(low)), None)
