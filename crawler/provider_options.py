"""The kinds of setting that outside services need."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, SecretStr

from veracity.corpus.urls import has_valid_host, normalise


def _check_address(text: str) -> str:
    url = normalise(text)
    if url is None or not has_valid_host(url):
        raise ValueError("it must be an address that starts with http:// or https://")
    if "@" in text:
        raise ValueError("it must not hold a user name or password")
    return url


def _check_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text and text.isascii() and text.isprintable()):
        raise ValueError("it must be one line of ASCII text")
    return SecretStr(text)


def _split_names(value: object) -> object:
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if isinstance(names, list | tuple):
        return tuple(dict.fromkeys(str(name).strip().lower() for name in names))
    return names


Address = Annotated[str, AfterValidator(_check_address)]
Key = Annotated[SecretStr, AfterValidator(_check_key)]
NAME_LIST = BeforeValidator(_split_names)
"""Lets a list of names be typed as `a,b`, in any letter case."""
