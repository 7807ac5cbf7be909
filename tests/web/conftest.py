"""A visitor with scripts off, who follows links and presses buttons as a browser would."""

from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

from refapp.app import create_app
from refapp.library import Library


def words(element):
    return " ".join(element.get_text(" ").split())


class Visitor:
    def __init__(self, library):
        self.library = library
        self.client = create_app(library).test_client()
        self.url = "/"

    def open(self, url, data=None):
        self.url = urljoin(self.url, url)
        self.response = self.client.open(self.url, method="POST" if data else "GET", data=data)
        if self.response.location:
            return self.open(self.response.location, data)
        self.status, self.page = self.response.status_code, BeautifulSoup(self.response.data, "lxml")
        return self

    @property
    def query(self):
        return urlsplit(self.url).query

    def text(self, selector="main"):
        return words(self.page.select_one(selector))

    def texts(self, selector):
        return [words(each) for each in self.page.select(selector)]

    def follow(self, label):
        return self.open(next(a["href"] for a in self.page.select("main a") if label in words(a)))

    def press(self, action, **typed):
        """Sends the form of the button with this action, after typing over some of its fields."""
        form = self.page.select_one(f'button[value="{action}"]').find_parent("form")
        fields = [
            (each["name"], each.get("value", ""))
            for each in form.select("input[name]")
            if each["name"] not in typed
            and (each["type"] not in ("checkbox", "radio") or each.has_attr("checked"))
        ]
        return self.open(f"{form['action']}?{urlencode([*fields, *typed.items(), ('_do', action)])}")

    def tap(self, *numbers):
        for number in numbers:
            if self.page.select_one("[name=_number]"):
                self.press("throw", _number=number)
            else:
                self.press(f"throw:{number}")
        return self

    @property
    def result(self):
        return self.text(".dock .result")


@pytest.fixture
def visitor(library):
    return Visitor(library)


@pytest.fixture
def visit_packs(home):
    """visit_packs(folder, prefix) is a visitor to the bundled games and those of a folder."""
    return lambda *folders, prefix="": Visitor(Library(folders, prefix))
