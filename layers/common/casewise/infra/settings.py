"""Settings, read from the environment on first use. docs/settings.md describes each."""

import os
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError

from casewise.domain.errors import SetupError
from casewise.domain.extra_body import ExtraBody
from casewise.domain.validation import explain


class Settings(BaseModel):
    """A field `top_n` is the variable CASEWISE_TOP_N."""

    model_config = ConfigDict(alias_generator=lambda name: f"CASEWISE_{name.upper()}", frozen=True)

    app_database_url: str = Field(default="", repr=False)
    sql_database_url: str = Field(default="", repr=False)
    app_database_secret: str = ""
    sql_database_secret: str = ""
    owner_database_secret: str = ""
    database_host: str = ""
    connections: int = Field(default=20, ge=1)
    connect_seconds: int = Field(default=5, ge=2)

    oidc_issuer: str = ""
    oidc_audience: str = ""
    oidc_scope: str = "openid profile"
    user_claim: str = "sub"
    groups_claim: str = "cognito:groups"
    admin_group: str = "admin"

    data: Path | None = None
    public_url: str = ""
    frontend_origin: str = ""
    bucket: str = ""
    secret_prefix: str = ""
    private_hosts: str = ""
    map_tiles: str = Field(default="", pattern=r"^(https?://[A-Za-z0-9.-]+(:[0-9]+)?/([^\s{}]|\{(z|x|-?y)\})+)?$")

    model: str = ""
    model_url: str = Field(default="https://api.openai.com/v1", alias="OPENAI_BASE_URL")
    model_key: str = Field(default="", alias="OPENAI_API_KEY", repr=False)
    model_key_secret: str = ""
    model_window: int = Field(default=32768, ge=2048)
    max_output_tokens: int = Field(default=4096, ge=16)
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    replay_reasoning: bool = False
    model_reads_text: bool = False
    model_idle_seconds: float = Field(default=120, gt=0)
    model_extra_body: Json[ExtraBody] = Field(default={}, repr=False)

    top_n: int = Field(default=100, ge=1, le=1000)
    max_sessions_per_case: int = Field(default=500, ge=1)
    page_size: int = Field(default=20, ge=1)
    page_size_max: int = Field(default=100, ge=1)
    retention_days: int = Field(default=0, ge=0)
    lease_seconds: float = Field(default=15, gt=0)
    run_seconds: float = Field(default=600, gt=0)
    run_tokens: int = Field(default=500_000, ge=1)
    approval_seconds: float = Field(default=3600, gt=0)


@cache
def settings() -> Settings:
    try:
        return Settings.model_validate({name: value for name, value in os.environ.items() if value})
    except ValidationError as error:
        raise SetupError(explain(error)) from None
