import pytest

from tests.catalog.calculator import Calculator
from tests.catalog.desk import Catalog


@pytest.fixture
def admin(sign_in):
    return Catalog(sign_in("root", admin=True))


@pytest.fixture
def mine(ann):
    return Catalog(ann)


@pytest.fixture
def calculator():
    with Calculator() as server:
        yield server


@pytest.fixture
def calc(admin, calculator):
    """The calculator, registered."""
    return admin.post("/mcp-servers", code="calc", url=calculator.url)
