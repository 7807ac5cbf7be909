"""Holds a rebuilt table against its page, whichever finder made it. One that fails is shown as a picture."""

from refapp.importers.rulebooks.page_layout.model import Page
from refapp.importers.rulebooks.page_layout.tables.model import PageTable
from refapp.importers.rulebooks.page_layout.tables.verify.drawn import keeps_to_drawings
from refapp.importers.rulebooks.page_layout.tables.verify.spacing import keeps_to_spacing
from refapp.importers.rulebooks.page_layout.tables.verify.whole import is_whole
from refapp.importers.rulebooks.page_layout.tables.verify.wording import is_sound


def is_verified(table: PageTable, page: Page) -> bool:
    is_scan = page.sheet is not None and page.sheet.is_scan  # OCR may misread any figure
    return (
        table.is_clear
        and not is_scan
        and is_sound(table.rows, table.is_ruled)
        and is_whole(table, page)
        and keeps_to_spacing(table)
        and keeps_to_drawings(table, page)
    )
