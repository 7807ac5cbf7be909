"""A table as a finder has rebuilt it, before it is held against its page."""

from dataclasses import dataclass
from functools import cached_property

from refapp.importers.geometry import Box
from refapp.importers.rulebooks.page_layout.model import Fragment, Page
from refapp.importers.rulebooks.page_layout.sidebars import type_size
from refapp.importers.rulebooks.paragraphs import Paragraph, table

PrintedCell = list[Fragment]


@dataclass
class PageTable:
    box: Box
    rows: list[list[str]]
    cells: list[list[PrintedCell]]  # of the rows under the headings; a merged one is in each of its places
    fragments: list[Fragment]  # all that it takes off the page
    is_ruled: bool  # lines or shading part its columns
    is_clear: bool = True  # its finder had no doubt

    @cached_property
    def size(self) -> float:
        return type_size(self.fragments)

    @cached_property
    def filled_cells(self) -> list[PrintedCell]:
        return list({id(cell): cell for row in self.cells for cell in row if cell}.values())

    @cached_property
    def values(self) -> list[PrintedCell]:
        """The filled cells but for the labels of the rows."""
        labels = {id(row[0]) for row in self.cells}
        return [cell for cell in self.filled_cells if id(cell) not in labels]

    @cached_property
    def columns(self) -> list[list[PrintedCell]]:
        """The filled cells that lie in each alone."""
        found: list[list[PrintedCell]] = [[] for _ in self.rows[0]]
        for row in self.cells:
            for column, cell in zip(found, row, strict=True):
                if cell and sum(other is cell for other in row) == 1:
                    column.append(cell)
        return found

    def paragraphs(self, page: Page) -> list[Paragraph]:
        return table(self.rows, page.label, [page.sheet.area(self.box)] if page.sheet else [])

    def others(self, page: Page) -> list[Fragment]:
        """The page's other fragments. Its own may have been cut or joined, so their order tells them."""
        own = {one.order for one in self.fragments}
        own |= {word.index for one in self.fragments for word in one.words}
        return [one for one in page.fragments if one.order not in own]
