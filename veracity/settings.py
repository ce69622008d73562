"""Settings come from flags, then `VERACITY_*` variables, then a TOML file."""

import os
import tomllib
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from veracity.corpus.errors import VeracityError
from veracity.corpus.options import Options
from veracity.crawler.provider_options import NAME_LIST
from veracity.scoring.findings.own import FindingList
from veracity.workers.options import ServiceSettings

SETTINGS_FILE = "veracity.toml"
_SHORTEST_TOKEN = 16


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class WebOptions(Options):
    host: str = Field(default="127.0.0.1", min_length=1, description="Where to listen. Beyond loopback, set `token`.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on. 0 picks a free one.")
    token: SecretStr | None = Field(default=None, description="A secret that every request must present.")
    allowed_hosts: Annotated[tuple[str, ...], NAME_LIST] | None = Field(
        default=None, description="Further host names to answer to on loopback, such as a reverse proxy's."
    )
    max_body_bytes: int = Field(default=10 * 2**20, ge=1, description="The size of a request's body.")

    @field_validator("token")
    @classmethod
    def _is_hard_to_guess(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and len(token.get_secret_value().strip()) < _SHORTEST_TOKEN:
            raise ValueError(f"give at least {_SHORTEST_TOKEN} characters")
        return token


class Settings(ServiceSettings):
    web: WebOptions = WebOptions()

    def findings(self) -> FindingList:
        from veracity.io.findings.files import findings_in_force

        return findings_in_force(self.scoring.findings)


def load_settings(home: Path | str | None = None, config: Path | str | None = None, **flags: Any) -> Settings:
    """The file is `config`, else `VERACITY_CONFIG`, else `veracity.toml` in the home if it exists."""
    home = home or os.environ.get("VERACITY_HOME")
    config = config or os.environ.get("VERACITY_CONFIG")
    default_home = user_data_path("veracity")
    in_home = Path(home or default_home).expanduser() / SETTINGS_FILE
    from_file = _read_file(Path(config or in_home)) if config or in_home.exists() else {}
    home = Path(home or str(from_file.get("home", default_home))).expanduser().absolute()

    class Layered(BaseSettings, Settings):
        model_config = SettingsConfigDict(
            env_prefix="VERACITY_", env_nested_delimiter="_", env_nested_max_split=1, env_ignore_empty=True
        )

        @classmethod
        def settings_customise_sources(cls, settings_cls: Any, **sources: Any) -> Any:  # type: ignore[override]
            return sources["init_settings"], sources["env_settings"], InitSettingsSource(settings_cls, from_file)

    try:
        return Settings.model_construct(**dict(Layered(home=home, **flags)))
    except ValidationError as error:
        problem = error.errors()[0]
        cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        name = ".".join(map(str, problem["loc"]))
        raise VeracityError(f"setting {name}: {cause.removeprefix('Value error, ')}") from None
    except SettingsError as error:
        raise VeracityError(f"bad VERACITY_* variable: {error}") from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise VeracityError(f"{path} is not valid TOML: {error}") from None
