from collections import Counter

from veracity.scoring.findings.findings import MOST_GROUPS, Finding, Harm, shipped_findings, version_of
from veracity.scoring.findings.terms import shared_terms


def test_the_list_is_broad():
    topics = Counter(finding.topic for finding in shipped_findings())
    assert topics.total() >= 1000
    for topic in (
        *("vaccines", "cancer", "infection", "heart", "diabetes", "pregnancy", "infants", "mental health", "diet"),
        *("first aid", "teeth", "technology"),
    ):
        assert topics[topic] >= 40


def test_every_finding_is_whole_and_its_own():
    findings = shipped_findings()
    assert len({one.id for one in findings}) == len({one.belief.lower() for one in findings}) == len(findings)
    for finding in findings:
        groups = [[name.strip() for name in group.split("|")] for group in finding.terms.split(";")]
        assert len(groups) <= MOST_GROUPS
        assert all(name and (name in shared_terms() or "@" not in name) for group in groups for name in group)
        assert finding.correction.endswith(".")
        assert "http" not in finding.correction


def test_the_version_follows_the_content_and_not_the_order():
    one, other = (Finding(name, "own", Harm.LOW, name, "No.") for name in "ab")
    assert version_of([one, other]) == version_of([other, one]) != version_of([one])
