"""How the web server listens, and what it accepts."""

from ipaddress import ip_address
from typing import Annotated

from pydantic import Field, SecretStr, field_validator

from veracity.corpus.options import Options
from veracity.crawler.service_options import NAME_LIST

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
        if token is not None and len(token.get_secret_value()) < _SHORTEST_TOKEN:
            raise ValueError(f"give at least {_SHORTEST_TOKEN} characters")
        return token
