import pytest

from refapp.app import create_app


@pytest.fixture(scope="session")
def app(library):
    return create_app(library)


@pytest.fixture
def client(app):
    return app.test_client()
