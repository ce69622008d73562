"""Where the corpus is kept."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class Options(BaseModel):
    """A section of the settings. A misspelt name is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DatabaseOptions(Options):
    url: SecretStr | None = Field(
        default=None, description="A PostgreSQL URL. The default is a SQLite file in the home."
    )


class ArchiveOptions(Options):
    url: str | None = Field(
        default=None, description="A folder or `s3://bucket/prefix`. The default is a folder in the home."
    )
    keep_days: float | None = Field(
        default=None, gt=0, description="Remove what was last fetched longer ago than this."
    )
    max_gb: float | None = Field(default=None, gt=0, description="Past this size, remove what was fetched longest ago.")


class CorpusSettings(Options):
    home: Path
    database: DatabaseOptions = DatabaseOptions()
    archive: ArchiveOptions = ArchiveOptions()
