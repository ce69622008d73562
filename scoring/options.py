"""How pages are judged."""

from pathlib import Path

from pydantic import Field, field_validator

from veracity.corpus.options import Options


class ScoringOptions(Options):
    model: str | None = Field(
        default=None, description="Pin a model, by id or file. The default is the home's active model."
    )
    findings: Path | None = Field(
        default=None, description="A table or ClaimReview file, or a folder of them, that changes the shipped findings."
    )
    subjects: Path | None = Field(
        default=None, description="A folder of TOML subject schemas, added to the shipped ones."
    )
    treatments: bool = Field(
        default=True, description="Find and read claims about treatments. False saves much time on health pages."
    )
    word_lists: Path | None = Field(default=None, description="A folder of word lists that replace the shipped ones.")

    @field_validator("findings")
    @classmethod
    def _from_anywhere(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()
