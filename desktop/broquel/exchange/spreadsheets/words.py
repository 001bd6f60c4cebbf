"""What GMs write in spreadsheets, in English, Portuguese, Galician and Spanish.

Words are listed by the key of a field or an option, so they serve any game that has that key. Each
field's key and label are known without being listed. Case, accents and punctuation do not count.
"""

import re
from functools import lru_cache

from broquel.core.names import fold
from broquel.exchange.grammar.speed import MODES, WALK

Phrase = tuple[str, ...]

_LINKS = frozenset(("de", "do", "da", "dos", "das", "del", "la", "of", "the"))
_TOKEN = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=8192)
def phrase(text: str) -> Phrase:
    """The form in which headers are compared."""
    tokens = _TOKEN.findall(fold(text))
    return tuple(token for token in tokens if token not in _LINKS) or tuple(tokens)


def _phrases(listed: str) -> tuple[Phrase, ...]:
    return tuple(map(phrase, listed.split(",")))


_PLAYERS = "player, player name, jogador, xogador, jugador"
_HEADERS = {
    "system": "game, rules, jogo, xogo, juego, sistema",
    "name": "nome, nombre, character, personagem, personaxe, personaje, npc, pnj, pdm, pnx, "
    "monster, monstro, monstruo, creature, criatura, item, obxecto, objeto, character name, "
    "nome personagem, nome personaxe, nombre personaje, monster name, creature name, npc name, "
    "item name, nome item, full name, nome completo",
    "category": "categoria, item type, tipo item, tipo obxecto, tipo objeto, type, tipo",
    "side": "lado, bando, jogado por, xogado por, pc npc, pj pnj, px dx, type, tipo, " + _PLAYERS,
    "tags": "tag, etiquetas, etiqueta, marcadores",
    "notes": "note, notas, nota, description, descricao, descricion, descripcion, desc, obs, "
    "observacoes, observacions, observaciones, comments, comentarios, anotacoes",
    "hp": "hitpoints, health, life, max hp, hp max, pv, pvs, pdv, pg, vida, pontos vida, "
    "puntos vida, puntos golpe, saude, salud, pv max, vida maxima, maximum hp, hp maximum, "
    "max hit points, hit points max, maximum hit points, hit point maximum, average hp, avg hp, "
    "hp avg, max health, pv maximo, pv maximos, pg max, pg maximos, max pv, max pg",
    "hp_dice": "hd, hit die, dv, dg, dados vida, dado vida, dados golpe",
    "ac": "armor class, armour class, ca, classe armadura, clase armadura, defence, defense, "
    "defesa, defensa, armor, armour, armadura",
    "proficiency": "prof, pb, proficiency bonus, prof bonus, proficiencia, bonus proficiencia, "
    "competencia, bonificador competencia, bonus competencia",
    "challenge": "cr, nd, vd, challenge level, desafio, nivel desafio, valor desafio",
    "creature": "type, tipo, creature type, tipo criatura, race, raca, raza, species, especie",
    "size": "tam, tamanho, tamano, porte",
    "speed": "spd, speeds, move, movement, walk, deslocamento, desl, desloc, despl, veloc, "
    "velocidade, velocidad, "
    "movimento, movemento, movimiento, desprazamento, desplazamiento, vel, mov, walking, "
    "move speed, movement speed, caminhada, caminar",
    "initiative": "init, ini, inic, iniciativa, init bonus, init mod, initiative bonus, "
    "initiative mod, initiative modifier, bonus iniciativa, mod iniciativa, "
    "bonificador iniciativa, modificador iniciativa",
    "multiattacks": "multiattack, multi attack, multiataque, ataque multiplo, ataques multiplos, "
    "number at, number att, number atk, number atks, "
    "n attacks, no attacks, num attacks, n ataques, no ataques, num ataques, qtd ataques, "
    "ataques por turno, ataques por rodada, ataques por asalto, "
    "ataque multiple, number attacks, attacks per round, attacks per turn, numero ataques",
    "attributes": "abilities, ability scores, stats, atributos, caracteristicas, attribute, attr",
    "skills": "skill, pericias, pericia, habilidades, habilidade, habilidad",
    "saves": "saving throws, sav throws, salvaguardas, testes resistencia, salvacions, "
    "salvaciones, tiradas salvacion, salv, salvs, salvaguarda, salvacion, save, saving throw, "
    "teste resistencia, tr, ts, saving throw proficiencies, save proficiencies, save bonuses",
    "skin": "pele, pel, piel, natural armour, natural armor, armadura natural, ip, ip natural",
    "ip": "protecao, proteccion, indice protecao, indice proteccion",
    "resistant": "resistances, resistance, damage resistances, resistencias, resistencias a dano, "
    "resist, resists, res, damage resistance, dmg resistances, resistencia dano, resistente, "
    "resistencias dano",
    "immune": "immunities, damage immunities, imunidades, inmunidades, imunidades a dano, "
    "immunity, damage immunity, imm, imun, inmun, imunidade, inmunidad, inmunidades dano, imune, "
    "imunidades dano",
    "immune_conditions": "condition immunities, condition immunity, cond immunities, "
    "imunidade condicao, imunidades condicao, imunidades condicoes, inmunidad estados, "
    "inmunidades estados, inmunidades condiciones, inmunidades condicions, "
    "cond imm, cond immune, inmun cond, imun cond",
    "vulnerable": "vulnerabilities, damage vulnerabilities, vulnerabilidades, vulnerability, "
    "damage vulnerability, vuln, vulns, weakness, weaknesses, weak, fraqueza, fraquezas, "
    "debilidad, debilidades, vulnerabilidade, vulnerabilidad, vulnerabilidades dano",
    "weapons": "weapon, attack, attacks, atk, action, actions, full attack, arma, armas, ataque, "
    "ataques, atq, acao, acoes, accion, accions, acciones, ataque total, ataque completo, "
    "melee, ranged, melee attack, melee attacks, ranged attack, ranged attacks",
    "shields": "shield, escudo, escudos",
    "armour": "armor, armors, armours, armadura, armaduras",
    "effects": "effect, spell, spells, jutsu, efeito, efeitos, efecto, efectos, magia, magias, "
    "feitico, feiticos, feitizo, feitizos, hechizo, hechizos, conjuro, conjuros",
    "traits": "trait, traco, tracos, trazo, trazos, rasgo, rasgos",
    "gear": "equipment, items, equipamento, equipamentos, equipo, itens, obxectos, objetos",
    "characters": "npcs, monsters, creatures, personagens, personaxes, personajes, monstros",
    "equipped": "equipado, equipada",
    "kind": "type, tipo, classe, clase, attack type, tipo ataque",
    "damage": "dmg, damage dice, dano, danos, dados dano",
    "type": "tipo, damage type, dmg type, tipo dano",
    "to_hit": "hit, bonus, attack, atk, attack bonus, hit bonus, acerto, para atingir, ataque, "
    "bonus ataque, bonificador, bonificador ataque, para acertar, al ataque, bonif ataque, bonif, "
    "bono ataque, atk bonus, attack mod, attack modifier, atk mod, hit mod, mod ataque",
    "skill": "pericia, habilidade, habilidad",
    "ability": "atributo, caracteristica, habilidade",
    "range": "alcance, distancia, rango",
    "reach": "alcance corpo a corpo, alcance cuerpo a cuerpo",
    "intensity": "intensidade, intensidad",
    "duration": "duracao, duracion",
    "bonus": "bonificador, ac, ca, bonus ca, armor class, armour class, classe armadura",
    "base": "ac, ca, ca base, armor class, armour class, classe armadura, clase armadura",
    "max_dex": "dex max, max dex bonus, des max, max des, des maxima, destreza maxima",
    "properties": "propriedades, propiedades",
    "save": "saving throw, salvaguarda, salvacion, teste resistencia",
    "dc": "cd, save dc",
    "half": "metade, mitad",
    "heal": "healing, cura, curacion",
    "condition": "condicao, condicion",
    "burst": "radius, raio, radio",
    "recharge": "recarga",
    "uses": "usos",
}
_OPTIONS = {
    "FR": "forca, forza, fuerza, strength, for, str, fue",
    "DES": "destreza, dexterity, dex",
    "AGI": "agilidade, axilidade, agilidad, agility, axi",
    "PER": "percepcao, percepcion, perception",
    "FOV": "forca vontade, forza vontade, fuerza voluntad, vontade, voluntad, willpower, will",
    "VL": "valor loita, valor luta, valor lucha, loita, luta, lucha, fight",
    "VE": "valor escape, valor fuga, escape, fuga",
    "nA": "nivel ataque, attack level",
    "nR": "nivel resistencia, resistencia, resistance",
    "P": "piercing, perfuracao, perfurante, perforacion, perforante",
    "C": "cutting, slashing, corte, cortante",
    "E": "crushing, bludgeoning, esmagamento, aplastamiento, contundente",
    "M": "magical, magic, magico, maxico, magia, maxia",
    "Esp": "special, especial",
    "player": "pc, pj, px, jogador, jogadora, xogador, xogadora, jugador, jugadora, party",
    "enemy": "npc, pnj, pnx, pdm, dx, gm, mestre, inimigo, inimiga, enemigo, enemiga, monster",
    "melee": "corpo a corpo, cuerpo a cuerpo, cac, simple melee, martial melee",
    "ranged": "a distancia, distancia, missile, simple ranged, martial ranged",
    "magic": "magical, spell, magia, maxia, magico, maxico",
    "weapons": "weapon, arma, armas",
    "shields": "shield, escudo, escudos",
    "armour": "armor, armadura, armaduras",
    "effects": "effect, spell, jutsu, efeito, efecto, feitico, feitizo, hechizo",
    "traits": "trait, traco, trazo, rasgo",
}
HEADERS = {key: _phrases(listed) for key, listed in _HEADERS.items()}
OPTIONS = {key: _phrases(listed) for key, listed in _OPTIONS.items()}

PLAYERS = _phrases(_PLAYERS)
VAGUE = _phrases("type, tipo, kind, class, classe, clase, bonus, skill, pericia, habilidade, id")
"""These mean a field of an item only beside that item's other columns."""
NO_SKILLS = frozenset(
    word
    for (word,) in _phrases(
        "id, no, n, num, number, numero, index, unnamed, mod, level, lvl, nivel, xp, exp, "
        "experience, experiencia, age, idade, edad, initiative, init, iniciativa, inic, defence, "
        "defense, defesa, defensa, def, ac, ca, cr, nd, page, pagina, paxina, gold, ouro, oro, "
        "weight, peso, height, altura, total, count, quantity, qty, quantidade, cantidade, cantidad"
    )
)
"""A column of numbers whose header starts so is no skill."""
MODIFIERS = _phrases("mod, modifier, modificador, bonus")
SAVES = _phrases(
    "save, saves, sav, saving throw, save bonus, save mod, st, salv, salvaguarda, salvacion, "
    "tr, ts, tirada salvacion, teste resistencia, resistencia, resist"
)
"""With an ability's name, these head its modifier and its save."""
QUALIFIERS = frozenset(
    (
        *("mod", "modifier", "modificador", "save", "space", "current", "atual", "actual", "temp"),
        *("touch", "toque", "flat", "passive", "passiva", "pasiva"),
        *(word for word, mode in MODES.items() if mode != WALK),
    )
)
"""With one of these, a part of a header does not speak for the whole: "STR (mod)" is no score."""
TOTALS = _phrases("total, totals, totais, totales, sum, soma, suma, average, grand total, subtotal")
NOTHING = frozenset(
    ("-", "--", "---", "–", "—", "−", "n/a", "none", "null", "nenhum", "nenhuma", "ningun")
)
YES = frozenset(("true", "yes", "y", "x", "1", "sim", "si", "s", "verdadeiro", "verdadero", "✓"))
NO = frozenset(("false", "no", "n", "0", "nao", "non", "falso"))

MODIFIER = "mod"
"""In place of a unit: the cells are modifiers, and no scores."""
PADDING = frozenset(
    (
        *("score", "scores", "value", "valor", "total", "base", "stat", "ability", "normal"),
        *("puntuacion", "pontuacao", "atributo", "a", "al", "ao", "to", "list", "type", "types"),
        *("damage", "dano", "danos", "tirada", "tiradas"),
        *(word for word, mode in MODES.items() if mode == WALK),
    )
)
"""Words that add nothing to the header of a character's field, as in "Dex score"."""
NAMES = frozenset(("name", "nome", "nombre"))
