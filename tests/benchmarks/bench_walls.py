"""Thin walls, fog and a large picture. It needs red-tower.dd2vtt from the outside data.

A move is an arrow key in a stored d20 fight of 4 heroes and 20 foes: resolve, commit, the cover and
the chance to hit of the 20, the players' view, and a repaint of the GM's board and of the players'.
Before each one, what the rules have worked out is forgotten, but for the index of the walls, which
is built once for a board. What the three who do not move can see is kept, as it is in use.

Ours is the imported map, with its fog. Of the file's 482 segments, 91 lie on its picture. The
baseline is a board of that size with 15% painted obstacles, with fog and also without. The larger
board is the map's walls laid 7 across and 8 down, which is 5,096 segments, drawn at the same scale.

Pans and zooms are on a picture of 6,000 × 4,500 pixels, with a grid and 1,092 segments. The
baseline is a QGraphicsView of the picture alone. It keeps its default mode, and so pans by
scrolling what it has drawn. A pan is the mean frame of a drag of 300 pixels there and back,
from rest.

Medians of 31, taken in turns.
"""

import io
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import fmean, median

from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from broquel.app.library.campaign_store import new_campaign
from broquel.app.library.workspace import Workspace
from broquel.app.table.fights import begin_fight
from broquel.core.board import paths, vision
from broquel.core.board.files import read_board, write_board
from broquel.core.fight.actions import Start
from broquel.core.fight.players_view import PlayersView
from broquel.core.messages import msg
from broquel.core.rolling import RandomDice
from broquel.exchange.reading import read_map
from broquel.systems import game_named
from broquel.ui.board.panel import BoardPanel
from broquel.ui.kit.theme import Theme, apply_theme
from tests.benchmarks.bench_board import BOW, RUNS, SIZE
from tests.benchmarks.measuring import Ratio, milliseconds
from tests.conftest import SHARED

TOWER = SHARED / "data" / "maps" / "red-tower.dd2vtt"
HOME = ((4, 5), (5, 5))
DRAG = (20,) * 15 + (-20,) * 15
REST_MILLISECONDS = 150
HEROES, FOES = 4, 20


def tiled(grid, across, down):
    walls = [
        replace(w, start=(w.start[0] + x, w.start[1] + y), end=(w.end[0] + x, w.end[1] + y))
        for x in range(0, across * grid.width, grid.width)
        for y in range(0, down * grid.height, grid.height)
        for w in grid.walls
    ]
    return replace(grid, width=across * grid.width, height=down * grid.height, walls=tuple(walls))


def painted(grid, places):
    random = Random(3)
    marks = [["."] * grid.width for _ in range(grid.height)]
    free = [(x, y) for x in range(grid.width) for y in range(grid.height)]
    free = [cell for cell in free if cell not in (*places, *HOME)]
    for x, y in random.sample(free, round(0.15 * grid.width * grid.height)):
        marks[y][x] = random.choice("hq#")
    return read_board({"rows": ["".join(row) for row in marks]})


def forget(fight):
    for name, module in list(sys.modules.items()):
        if name.startswith(("broquel.core", "broquel.systems")) and module is not vision:
            for value in vars(module).values():
                if callable(getattr(value, "cache_clear", None)):
                    value.cache_clear()
    index = fight.grid.wall_index
    for known in (index.corners, index.centres, index.steps):
        known.clear()
    for fighter in fight.combatants.values():
        fighter.__dict__.clear()


def fight_on(path, grid, picture, places):
    store = new_campaign(Workspace(path, True), "Bench", game_named("d20"))
    label = msg("New campaign")
    for side in ("player", "enemy"):
        archer = {"id": side, "name": side, "side": side, "hp": 20, "ac": 15, "weapons": [BOW]}
        store.put("characters", archer, label)
    if picture:
        grid = replace(grid, picture=store.workspace.keep_picture(picture))
    cast = [
        {"character": "player" if n < HEROES else "enemy", "at": at} for n, at in enumerate(places)
    ]
    record = {"name": "Bench", "board": write_board(grid), "combatants": cast}
    live = begin_fight(store, store.put("encounters", record, label))
    live.do([Start()], RandomDice(1))
    return live


def shown(live, for_players=False):
    panel = BoardPanel(live.game, live.store.workspace, for_players)
    panel.resize(*SIZE)
    panel.show()
    panel.show_fight(live.fight)
    QApplication.processEvents()
    return panel


def mover(live):
    """A function that moves the token there or back, and gives the milliseconds that it took."""
    own, theirs = shown(live), shown(live, for_players=True)
    own.acted.connect(lambda actions: live.do(actions, RandomDice(1)))
    live.watchers.add(own.show_fight)
    live.watchers.add(lambda _: theirs.show_view(PlayersView(live.game, live.history)))
    own.set_attack("c1", "bow", None)
    own.view.selected = "c1"
    for view in (own.view, theirs.view):
        view.fixed_scale = 50
        view.fit()
        view.pan_by(QPointF(150, 10) - view.origin)

    def move():
        before = live.fight.combatants["c1"].at
        key = Qt.Key.Key_Right if before == HOME[0] else Qt.Key.Key_Left
        QApplication.processEvents()
        forget(live.fight)
        taken = milliseconds(
            lambda: (QTest.keyClick(own.view, key), own.repaint(), theirs.repaint())
        )
        assert live.fight.combatants["c1"].at != before
        assert len(own.view.board_odds._marks.keys() & live.fight.combatants) == FOES
        return taken

    return move


def in_turns(works):
    times = [[work() for work in works] for _ in range(RUNS)]
    return map(median, zip(*times, strict=True))


def moves(folder, tower):
    grid, random = tower.grid(), Random(3)
    hall = sorted(set(paths.room(grid, HOME[0])) - set(HOME))
    places = [HOME[0], *random.sample(hall, HEROES + FOES - 5), (3, 1), (6, 1), (1, 3), (8, 3)]
    plain = painted(grid, places)
    boards = (
        (grid, tower.picture),
        (tiled(grid, 7, 8), tower.picture),
        (replace(plain, fog=True), None),
        (plain, None),
    )
    works = [mover(fight_on(folder / f"{n}.broquel", *b, places)) for n, b in enumerate(boards)]
    ours, larger, foggy, clear = in_turns(works)
    return [
        Ratio("Moving a token on red-tower, with 20 covers and the fog", ours, foggy, 2),
        Ratio("The same, against a painted board with no fog", ours, clear, 2),
        Ratio("The same among 5,096 segments", larger, ours, 3),
    ]


def pans_and_zooms(folder, tower):
    written = io.BytesIO()
    Image.open(io.BytesIO(tower.picture)).convert("RGB").resize((6000, 4500)).save(written, "JPEG")
    grid = tiled(tower.grid(), 4, 3)
    panel = shown(fight_on(folder / "large.broquel", grid, written.getvalue(), [HOME[0]]))
    view, bare, picture = panel.view, QGraphicsView(), QPixmap()
    picture.loadFromData(written.getvalue())
    scene = QGraphicsScene(bare)
    scene.addPixmap(picture)
    bare.setScene(scene)
    bare.resize(view.size())
    bare.show()
    view.zoom_by(3)
    bare.scale(*[view.scale * grid.width / 6000] * 2)

    def timed(change, amounts):
        def work():
            QTest.qWait(REST_MILLISECONDS)
            frames = (
                milliseconds(lambda n=n: (change(n), QApplication.processEvents())) for n in amounts
            )
            return fmean(frames)

        return work

    bar = bare.horizontalScrollBar()
    pan, bare_pan = in_turns(
        [
            timed(lambda n: view.pan_by(QPointF(n, 0)), DRAG),
            timed(lambda n: bar.setValue(bar.value() + n), DRAG),
        ]
    )
    zoom, bare_zoom = in_turns(
        [timed(view.zoom_by, (1.25, 0.8)), timed(lambda n: bare.scale(n, n), (1.25, 0.8))]
    )
    return [
        Ratio("Panning a 6,000-pixel picture", pan, bare_pan, 2),
        Ratio("Zooming it", zoom, bare_zoom, 2),
    ]


def measure():
    if not TOWER.is_file():
        print("The benchmarks of walls are skipped: ../shared/data is absent.", file=sys.stderr)
        return []
    application = QApplication.instance() or QApplication([])
    apply_theme(application, Theme.LIGHT)
    with tempfile.TemporaryDirectory() as name:
        ratios = []
        for part in (moves, pans_and_zooms):
            ratios += part(Path(name), read_map(TOWER))
            application.closeAllWindows()
    return ratios
