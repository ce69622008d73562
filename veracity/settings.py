"""Settings come from flags, then `VERACITY_*` variables, then a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from veracity.corpus.errors import VeracityError
from veracity.web.options import WebOptions
from veracity.workers.options import ServiceSettings

SETTINGS_FILE = "veracity.toml"


class Settings(ServiceSettings):
    web: WebOptions = WebOptions()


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
        def settings_customise_sources(
            cls,
            settings_cls: type[BaseSettings],
            init_settings: PydanticBaseSettingsSource,
            env_settings: PydanticBaseSettingsSource,
            dotenv_settings: PydanticBaseSettingsSource,
            file_secret_settings: PydanticBaseSettingsSource,
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            return init_settings, env_settings, InitSettingsSource(settings_cls, from_file)

    try:
        return Settings.model_construct(**dict(Layered(home=home, **flags)))
    except ValidationError as error:
        problem = error.errors()[0]
        cause = (
            "there is no such setting"
            if problem["type"] == "extra_forbidden"
            else problem["msg"].removeprefix("Value error, ")
        )
        raise VeracityError(f"setting {'.'.join(map(str, problem['loc']))}: {cause}") from None
    except SettingsError as error:
        raise VeracityError(f"bad VERACITY_* variable: {error}") from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise VeracityError(f"{path} is not valid TOML: {error}") from None
