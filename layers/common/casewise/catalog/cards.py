"""Model cards: where a model lives, its key and its provider's settings."""

from typing import Annotated, Any

from psycopg.types.json import Jsonb
from pydantic import Field

from casewise.catalog import keys, rows
from casewise.catalog.addresses import Address
from casewise.catalog.keys import Key
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.errors import CallerError, Conflict
from casewise.domain.extra_body import ExtraBody
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Model, Name, User
from casewise.model.endpoint import TokensField

MOST_NAMED = 20
TAKEN = Phrase("catalog.card_name_taken")
Window = Annotated[int, Field(ge=2048, le=10_000_000)]
OutputTokens = Annotated[int, Field(ge=16, le=1_000_000)]
IdleSeconds = Annotated[float, Field(gt=0, le=600)]


class ModelCard(Model):
    id: Id
    name: str
    base_url: str | None = Field(description="For administrators only")
    has_key: bool
    model: str
    window: int
    max_output_tokens: int
    max_tokens_field: TokensField
    replay_reasoning: bool
    reads_text: bool = Field(description="It gets memos, relation labels and passages, with known names replaced")
    idle_seconds: float
    extra_body: dict[str, Any] | None = Field(description="Added to the body of each request. For administrators only")
    enabled: bool
    is_default: bool


class NewModelCard(Input):
    name: Name
    base_url: Address
    api_key: Key | None = None
    model: Name
    window: Window = 32768
    max_output_tokens: OutputTokens | None = Field(default=None, description="4,096, or a quarter of a small window")
    max_tokens_field: TokensField = "max_tokens"
    replay_reasoning: bool = False
    reads_text: bool = False
    idle_seconds: IdleSeconds = 120
    extra_body: ExtraBody = Field(default={})
    enabled: bool = True
    is_default: bool = False


class ModelCardChange(Edit):
    name: Name | None = None
    base_url: Address | None = None
    api_key: Key | None = None
    model: Name | None = None
    window: Window | None = None
    max_output_tokens: OutputTokens | None = None
    max_tokens_field: TokensField | None = None
    replay_reasoning: bool | None = None
    reads_text: bool | None = None
    idle_seconds: IdleSeconds | None = None
    extra_body: ExtraBody | None = None
    enabled: bool | None = None
    is_default: bool | None = None


def listed(db: Db, user: User, card_id: int | None = None) -> list[ModelCard]:
    found = db.rows("select * from model_card where id = coalesce(%(id)s, id) order by name", id=card_id)
    hidden = {} if user.admin else {"base_url": None, "extra_body": None}
    return [ModelCard.model_validate(row | hidden | {"has_key": bool(row["key_name"])}) for row in found]


def one(db: Db, user: User, card_id: int) -> ModelCard:
    return rows.only(listed(db, user, card_id), "model card")


def _prepare(tx: Db, card: dict[str, Any]) -> None:
    if card["max_output_tokens"] > card["window"] // 2:
        raise CallerError(Phrase("models.output_over_half"))
    if card["is_default"]:
        tx.rows("update model_card set is_default = false where is_default and id <> %(id)s", id=card.get("id", 0))


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    return {name: Jsonb(value) if isinstance(value, dict) else value for name, value in values.items()}


def _queue(tx: Db) -> None:
    """Writers take turns, so that two cards made the default at once do not collide. Readers do not wait."""
    tx.rows("lock table model_card in share row exclusive mode")


def create(db: Db, new: NewModelCard) -> int:
    card: dict[str, Any] = dict(new) | {"max_output_tokens": new.max_output_tokens or min(4096, new.window // 4)}
    with keys.stored(card.pop("api_key")) as key, rows.unique(TAKEN), db.transaction() as tx:
        _queue(tx)
        _prepare(tx, card)
        return rows.insert(tx, "model_card", _stored(card) | key)


def change(db: Db, admin: User, card_id: int, edit: ModelCardChange) -> None:
    values = rows.given(edit)
    with keys.stored(values.pop("api_key", None)) as key, rows.unique(TAKEN), db.transaction() as tx:
        _queue(tx)
        old = rows.locked(tx, "model_card", card_id, "model card")
        edit.require_current(one(tx, admin, card_id))
        keys.require_for_move(old["base_url"], edit.base_url or old["base_url"], old["key_name"], edit.api_key)
        _prepare(tx, old | values)
        rows.update(tx, "model_card", card_id, _stored(values) | key)
    if key:
        keys.discard(old["key_name"])


def delete(db: Db, card_id: int) -> None:
    """Agents with no card of their own rely on the default one, and would move to the server's own model."""
    with db.transaction() as tx:
        _queue(tx)
        card = rows.locked(tx, "model_card", card_id, "model card")
        names = tx.values(
            "select name from agent where model_card_id = %(id)s or model_card_id is null and %(default)s"
            " order by owner_id nulls first, name",
            id=card_id,
            default=card["is_default"],
        )
        if len(names) > MOST_NAMED:
            names[MOST_NAMED:] = [Phrase("widening.more_agents", n=len(names) - MOST_NAMED)]
        if card["is_default"]:
            raise Conflict(Phrase("widening.default_card_in_use", agents=names), code="IN_USE")
        if names:
            raise Conflict(Phrase("widening.card_in_use", agents=names), code="IN_USE")
        rows.delete(tx, "model_card", card_id, "model card")
    keys.discard(card["key_name"])
