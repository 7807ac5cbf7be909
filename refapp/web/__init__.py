"""The pages. A view is a plain function of the site and the query, so its reply can be kept."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from refapp.library import Library


def register(app: "Flask", library: "Library") -> None:
    # Imported here so that `refapp export` does without Flask.
    from refapp.web import routes

    routes.register(app, library)
