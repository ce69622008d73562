from collections.abc import Iterator, Mapping
from typing import Any

from veracity.commands.common import FormatOption, current_settings
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell


def status(form: FormatOption = Format.TABLE) -> None:
    """Show what the corpus holds, and why URLs were not stored."""
    from veracity.operations.upkeep.status import status
    from veracity.workers.services.runtime import Runtime

    with Runtime.open(current_settings()) as runtime:
        report = status(runtime)
    write_rows([report] if form is Format.JSONL else _rows(report), form)
    if report["pages_to_rescore"]:
        tell("Other findings or an earlier release judged some pages. `veracity rescore --outdated` judges them anew.")


def _rows(report: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for section, content in report.items():
        if section == "jobs":
            for job in content:
                counts = f"{job['stored']} stored, {job['dropped']} not, {job['waiting']} waiting"
                yield {
                    "section": section,
                    "name": f"{job['id']} {job['kind']} {job['label']}",
                    "value": f"{job['state']}: {counts}",
                }
        elif isinstance(content, dict):
            yield from ({"section": section, "name": name, "value": value} for name, value in content.items())
        else:
            yield {"section": "corpus", "name": section, "value": content}
