"""The model file: a ZIP of NumPy arrays and one JSON header. Reading it never runs code."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError

FORMAT_VERSION = 1
LARGEST_FILE = 1 << 30
_HEADER = "header.json"

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class ModelFile:
    kind: str
    header: Mapping[str, Any]
    """Whatever the kind keeps beside its arrays. It must be plain JSON."""
    arrays: Arrays


def pack_model(content: ModelFile) -> bytes:
    """The same content gives the same bytes, and so the same id."""
    header = {"format": FORMAT_VERSION, "kind": content.kind, "header": content.header}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, sort_keys=True))
        for name, array in sorted(content.arrays.items()):
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def read_model_file(path: Path, data: bytes = b"") -> tuple[str, ModelFile]:
    """The file's id, which is a digest of its bytes, and its content. Given `data`, `path` is only a name."""
    try:
        if not data and path.stat().st_size > LARGEST_FILE:
            raise damaged(path, "it is larger than 1 GiB")
        data = data or path.read_bytes()
    except OSError as error:
        raise VeracityError(f"Cannot read the model {path}: {error.strerror}") from error
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise damaged(path, "it is a compressed archive")
            header = json.loads(archive.read(_HEADER))
            if header["format"] > FORMAT_VERSION:
                raise VeracityError(
                    f"The model {path} has format {header['format']}, and this version of Veracity reads "
                    f"format {FORMAT_VERSION}. Upgrade Veracity, or train the model again."
                )
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                for name in archive.namelist()
                if name != _HEADER
            }
            return sha256(data).hexdigest()[:12], ModelFile(str(header["kind"]), dict(header["header"]), arrays)
    except VeracityError:
        raise
    except Exception as error:  # ZIP, JSON and NumPy each have several ways to refuse bad bytes.
        raise damaged(path, "its content cannot be read") from error


def damaged(path: Path, cause: str) -> VeracityError:
    return VeracityError(f"{path} is damaged or is not a Veracity model: {cause}.")


def nest(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def part(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The reverse of `nest`."""
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
