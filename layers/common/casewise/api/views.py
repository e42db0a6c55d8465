"""Tables as the analyst gets them."""

from casewise.db.parties import parties_in
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.handles import Party


class TableView(Table):
    parties: dict[str, Party]


def view(case: CaseScope, table: Table, action: str) -> TableView:
    """Adds what the table's handles stand for, and records that it was read."""
    case.audit(action)
    return TableView.model_construct(**vars(table), parties=parties_in(case, [table]))
