"""The words that open a stat block's lines and sections, in English, Portuguese and Spanish."""

import re

from broquel.exchange.dnd5e.block import Section
from broquel.exchange.grammar.text import any_of, flat, spellings

_LABELS = spellings(
    {
        "ac": "armor class|armour class|ac|classe de armadura|clase de armadura|ca",
        "hp": "hit points|hitpoints|hp|pontos de vida|puntos de golpe|puntos de vida|pv|pg",
        "speed": "speed|spd|movement|deslocamento|velocidade|velocidad|movimento|movimiento"
        "|desplazamiento|desl|desloc|vel",
        "initiative": "initiative|init|iniciativa|inic",
        "saves": "saving throws|saving throw|saves|testes de resistencia|teste de resistencia"
        "|salvaguardas|salvaguarda|tiradas de salvacion|salvaciones|salv",
        "skills": "skills|pericias|habilidades",
        "vulnerable": "damage vulnerabilities|damage vulnerability|vulnerabilities|vulnerability"
        "|vulnerable to|weaknesses|vulnerabilidades|vulnerabilidade|vulnerabilidad"
        "|fraquezas|debilidades|vulnerable|vulneravel|weakness|weak to",
        "resistant": "damage resistances|damage resistance|resistances|resistant to|resistencias"
        "|resistencia|resistance|resistant|resists|resist|resistente",
        "immune": "damage immunities|damage immunity|immunities|imunidades|imunidade"
        "|immune to|inmunidades|inmunidad|immunity|immune|imune|inmune",
        "conditions": "condition immunities|condition immunity",
        "senses": "senses|sentidos",
        "languages": "languages|idiomas|linguas|lenguajes|lenguas",
        "challenge": "challenge rating|challenge|cr|nivel de desafio|valor de desafio|desafio"
        "|nd|vd",
        "proficiency": "proficiency bonus|bonus de proficiencia|bonificador por competencia"
        "|bonificador de competencia|bono de competencia|bono por competencia",
        "gear": "gear|equipamento|equipo",
        "kind": "size|type|creature type|alignment|tamanho|tamano|tipo|tendencia|alinhamento"
        "|alineamiento",
        "attacks": "attack|attacks|full attack|melee|ranged|ataque|ataques|ataque total"
        "|ataque completo|corpo a corpo|cuerpo a cuerpo",
    }
)
LABEL = re.compile(
    rf"({any_of(_LABELS)})"
    r"(?: (?:a|ao|aos|as|al|de|contra) (?:(danos?)|(condic\w{2,5}|estados?)))?"
    r"(?:\.?: ?|\. ?| |$|(?=[\d+]))"
)
NUMBERED = ("ac", "hp", "speed", "initiative", "challenge", "proficiency")
"""Those whose value has a number."""
_LISTS_ATTACKS = re.compile(r"(?:\+\d |\d{1,2}[x×]? )?[a-z][^.:]{0,60}? [+-]\d{1,2}[^.:]{0,40}\(")
_SECTIONS: dict[Section, str] = {
    "trait": r"(?:special )?(?:traits|features)|special abilities|tracos(?: especiais)?|atributos"
    r"|(?:habilidades|caracteristicas|rasgos|atributos) especia(?:is|les)|caracteristicas|rasgos",
    "bonus action": r"bonus actions?|ac(?:oes|ao) (?:bonus|adicionais)"
    r"|accion(?:es)? (?:adicional(?:es)?|bonus|de bonificacion)",
    "legendary": r"(?:legendary|villain) actions?|ac(?:oes|ao) lendarias?"
    r"|accion(?:es)? legendarias?",
    "mythic": r"mythic actions?|ac(?:oes|ao) miticas?|accion(?:es)? miticas?",
    "lair": r"lair actions|regional effects|acoes d[eo] covil|acciones (?:de|en) (?:la )?guarida",
    "reaction": r"reactions?|reacoes|reacao|reacciones|reaccions?",
    "action": r"actions?|acoes|acao|acciones|accions?",
}
SECTION = re.compile("|".join(f"({pattern})" for pattern in _SECTIONS.values()))

_UNSPACED_SECTION = re.compile(SECTION.pattern.replace(" ", ""))
_LETTER_SPACED = re.compile(r"(?:\w ){4,30}\w")


def key_of(match: re.Match[str]) -> str:
    """From a match of `LABEL`."""
    return "conditions" if match[3] else _LABELS[match[1]]


def label_of(text: str) -> tuple[str, str]:
    """The key of the statistic that `text` opens with, or "", and the rest of it."""
    match = LABEL.match(flat(text[:60]))
    if not match:
        return "", text
    key, value = key_of(match), text[match.end() :].strip()
    if key == "attacks":
        is_list = lists_attacks(value)
        says_how = re.match(r"melee|ranged|c", match[1])
        return (key, text if says_how else value) if is_list and text[0].isupper() else ("", text)
    if key == "kind":
        is_short = 0 < len(value.split()) < 6 and not value.endswith(".")
        return (key, value) if is_short and text[0].isupper() else ("", text)
    # "Resistência à Magia. O…" and "Speed Burst. The…" are traits.
    if re.match(r"[^\d,;.:]{1,40}(?:\([^()]{1,40}\))?\. [A-ZÀ-Ý]", value) and key != "speed":
        return "", text
    if key in ("ac", "hp", "speed", "initiative") and re.match(r"[^\d]{1,40}\. ", value):
        return "", text
    return key, value


def lists_attacks(text: str) -> bool:
    """Whether it is like "Club +4 (1d6+2)"."""
    low = flat(text)
    return bool(_LISTS_ATTACKS.match(low)) and not re.search(r"to hit|hit:", low)


def section_of(text: str) -> Section | None:
    """The section that a line heads."""
    if flat(text[:9]).rstrip(":") in ("attacks", "ataques") and text[0].isupper():
        return "action"
    match = SECTION.fullmatch(flat(text[:40]).rstrip(":"))
    if _LETTER_SPACED.fullmatch(text):  # As a PDF gives a heading in small capitals.
        match = _UNSPACED_SECTION.fullmatch(flat(text).replace(" ", ""))
    return list(_SECTIONS)[(match.lastindex or 1) - 1] if match else None
