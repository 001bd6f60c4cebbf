"""What can be done to the records that are selected."""

from collections.abc import Iterator
from functools import partial

from broquel.core import sheet
from broquel.core.messages import Message, counted, msg
from broquel.ui import lazy_dialogs
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.notices import Toast
from broquel.ui.main import on_demand, page
from broquel.ui.main.selection_page import SelectionPage
from broquel.ui.main.undoing import announce_edit


def offers(on: SelectionPage) -> Iterator[tuple[page.PageCommand, Callback]]:
    is_any, is_one = bool(on.ids), len(on.ids) == 1
    are_characters = is_any and on.kind == "characters"
    for command, applies, run in (
        (page.DUPLICATE, is_any, _duplicate),
        (page.TAG, is_any and on.kind != "conditions", _tag),
        (page.CHANGE, is_any and not is_one, _change),
        (page.TEMPLATE, are_characters, _apply_template),
        (page.REFRESH, are_characters and on.store.game.has_compendium, _refresh),
        (page.GENERATE, are_characters and is_one, _generate),
        (page.JOIN_PARTY, are_characters, _join_party),
        (page.LEAVE_PARTY, are_characters, _leave_party),
        (page.SHORT_REST, are_characters, _rest_short),
        (page.LONG_REST, are_characters, _rest_long),
        (page.PRINT, are_characters or (is_one and on.kind == "encounters"), _print),
        (page.EXPORT, is_any, _export),
        (page.DELETE, is_any, _delete),
    ):
        if applies:
            yield command, partial(run, on)


def _duplicate(on: SelectionPage) -> None:
    copies = on_demand.bulk.duplicate(on.store, on.kind, on.ids)
    on.reveal(copies)


def _delete(on: SelectionPage) -> None:
    count = len(on.ids)
    label = counted("Delete {n} entry", "Delete {n} entries", count)
    news: Message = counted("{n} entry was deleted.", "{n} entries were deleted.", count)
    if count == 1 and (record := on.store.get(on.kind, on.ids[0])):
        label = msg("Delete {name}", name=sheet.NAME.of(record))
        news = msg("Deleted: {name}", name=sheet.NAME.of(record))
    on.store.delete(on.kind, on.ids, label)
    announce_edit(on, on.store.workspace, news)


def _join_party(on: SelectionPage) -> None:
    _set_membership(on, True)


def _leave_party(on: SelectionPage) -> None:
    _set_membership(on, False)


def _set_membership(on: SelectionPage, belongs: bool) -> None:
    on_demand.party.set_membership(on.store, on.ids, belongs)
    size = len(on_demand.party.standing_party(on.store))
    Toast(on, counted("The party has {n} member.", "The party has {n} members.", size))


def _rest_short(on: SelectionPage) -> None:
    lazy_dialogs.rests.take_short_rest(
        on, on.store, partial(announce_edit, on, on.store.workspace), on.ids
    )


def _rest_long(on: SelectionPage) -> None:
    lazy_dialogs.rests.take_long_rest(
        on, on.store, partial(announce_edit, on, on.store.workspace), on.ids
    )


def _tag(on: SelectionPage) -> None:
    on_demand.bulk_dialogs.TagDialog(on, on.store, on.kind, on.ids).open()


def _change(on: SelectionPage) -> None:
    on_demand.bulk_dialogs.FieldDialog(on, on.store, on.kind, on.ids).open()


def _apply_template(on: SelectionPage) -> None:
    on_demand.bulk_dialogs.TemplateDialog(on, on.store, on.ids).open()


def _refresh(on: SelectionPage) -> None:
    on_demand.refresh_dialog.RefreshDialog(on, on.store, on.ids).open()


def _generate(on: SelectionPage) -> None:
    if base := on.store.get("characters", on.ids[0]):
        on_demand.generator.GeneratorDialog(on, on.store, base, on.reveal).open()


def _print(on: SelectionPage) -> None:
    if on.kind == "encounters":
        lazy_dialogs.printing.print_encounter(on, on.store, on.ids[0])
    else:
        lazy_dialogs.printing.print_characters(on, on.store, on.ids)


def _export(on: SelectionPage) -> None:
    lazy_dialogs.transfer.export_records(on, on.store, on.kind, on.ids)
