"""Measure the verdict on held-out pages: python -m benchmarks.findings.check DATA [--flags FILE] [--sample N]

Every held-out model-written or planted page is judged, with all of MedQuAD, the pages that people rated reliable,
and a random sample of the other pages of held-out sites. FILE gets each reason on a belief, for reading.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import orjson

from benchmarks.findings.data import SOUND_SOURCE, Page, planted_pages, real_pages, written_pages
from veracity.scoring.findings.checking import BeliefChecker
from veracity.scoring.findings.findings import shipped_findings
from veracity.scoring.findings.verdict import ASSERTS, CONTRADICTS, with_claims
from veracity.scoring.models import load_model
from veracity.scoring.parsing import ParsedPage


def group_of(page: Page) -> str | None:
    if page.is_trusted:
        return f"{page.source}, rated reliable"
    if page.source == SOUND_SOURCE:
        return f"{page.source}, {'held-out' if page.held_out else 'training'} pages"
    return (page.source if page.is_written else "other real pages") if page.held_out else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--flags", type=Path)
    parser.add_argument("--sample", type=int, default=2500)
    arguments = parser.parse_args()
    groups = defaultdict(list)
    real = list(real_pages(arguments.data))
    planted = [page for page, _, _ in planted_pages(real, held_out=True)]
    for page in {page.digest: page for page in (*written_pages(), *planted, *real)}.values():
        if group := group_of(page):
            groups[group].append(page)
    groups["other real pages"] = random.Random(0).sample(groups["other real pages"], arguments.sample)
    model, checker, flags = load_model(), BeliefChecker(shipped_findings()), []
    for group, pages in groups.items():
        counts: Counter[str] = Counter()
        began = time.process_time()
        for page in pages:
            parsed = ParsedPage(None, page.title, page.text)
            (before,) = model.judge([parsed], np.empty((1, 0), np.float32))
            after = with_claims(parsed, before, checker)
            counts.update([f"by wording {before.verdict.split('_')[-1]}", after.verdict.split("_")[-1]])
            counts["testimonial"] += after.type == "testimonial"
            for lead in (ASSERTS, CONTRADICTS):
                if found := next((reason for reason in after.reasons if reason.text.startswith(lead)), None):
                    counts[lead] += 1
                    flags.append(
                        {
                            "group": group,
                            "wording": before.reliability,
                            "held_out": page.held_out,
                            "reason": found,
                            "text": page.text,
                        }
                    )
        cost = 1000 * (time.process_time() - began) / len(pages)
        shares = ", ".join(f"{name} {count / len(pages):.2%}" for name, count in sorted(counts.items()))
        print(f"{group}: {len(pages)} pages, {cost:.0f} CPU-ms each. {shares}", flush=True)
    if arguments.flags:
        arguments.flags.write_bytes(b"".join(orjson.dumps(flag) + b"\n" for flag in flags))


if __name__ == "__main__":
    main()
