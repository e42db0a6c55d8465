"""From an agent's model settings to the endpoint that a run calls."""

from dataclasses import dataclass
from typing import Any

from casewise.catalog import keys
from casewise.catalog.addresses import fault_now
from casewise.catalog.dialects import Stored, with_dialect
from casewise.domain.errors import Conflict
from casewise.domain.phrases import Phrase
from casewise.infra.secrets import default_model_key
from casewise.infra.settings import settings
from casewise.model.endpoint import Endpoint

SETTINGS = (
    "base_url",
    "window",
    "max_output_tokens",
    "max_tokens_field",
    "replay_reasoning",
    "reads_text",
    "idle_seconds",
    "extra_body",
)


def _broken(problem: Phrase) -> Conflict:
    return Conflict(problem, code="MODEL_CARD_BROKEN")


def endpoint_of(card: dict[str, Any], model: str, dialects: Stored) -> Endpoint:
    if problem := fault_now(card["base_url"]):
        raise _broken(Phrase("models.card_address", card=card["name"], fault=problem))
    if (key := keys.read(card["key_name"])) is None:
        raise _broken(Phrase("models.card_key_missing", card=card["name"]))
    return with_dialect(Endpoint(api_key=key, model=model, **{name: card[name] for name in SETTINGS}), dialects)


@dataclass(frozen=True)
class ModelChoice:
    card_id: int
    """0 for the endpoint of the environment."""
    name: str
    card: dict[str, Any] | None

    def endpoint(self, dialects: Stored) -> Endpoint | None:
        """A card that cannot be used is an error: no other provider may get what was meant for this one."""
        if self.card_id:
            if self.card is None:
                raise _broken(Phrase("models.card_deleted"))
            if not self.card["enabled"]:
                raise _broken(Phrase("models.card_disabled", card=self.card["name"]))
            return endpoint_of(self.card, self.name, dialects)
        config = settings()
        if not config.model:
            return None
        default = Endpoint(
            base_url=config.model_url,
            api_key=default_model_key(),
            model=self.name,
            window=config.model_window,
            max_output_tokens=_default_output_tokens(),
            max_tokens_field=config.max_tokens_field,
            replay_reasoning=config.replay_reasoning,
            reads_text=config.model_reads_text,
            idle_seconds=config.model_idle_seconds,
            extra_body=config.model_extra_body,
        )
        return with_dialect(default, dialects)


def _default_output_tokens() -> int:
    return min(settings().max_output_tokens, settings().model_window // 4)


def room_of(choice: ModelChoice | None) -> int:
    """The window less the reply. Without a model, that of the one which the environment may name later."""
    if choice and choice.card:
        return int(choice.card["window"] - choice.card["max_output_tokens"])
    return settings().model_window - _default_output_tokens()


def choose(card: dict[str, Any] | None, own_card_id: int | None, model_code: str | None) -> ModelChoice | None:
    """`card` is the agent's own, else the default one. With no default model there is none, whatever keys are set."""
    if card:
        return ModelChoice(card["id"], card["model"] if own_card_id else model_code or card["model"], card)
    return ModelChoice(0, model_code or settings().model, None) if settings().model else None


def session_columns(choice: ModelChoice | None) -> dict[str, Any]:
    return {"model_id": choice.card_id, "model_name": choice.name} if choice else {}
