"""What a page claims, and which claims of different sites are about the same thing."""

from corpus.records import Claim
from scoring.claims.subjects import Subjects, load_subjects
from scoring.parsing.page import ParsedPage

__all__ = ["Subjects", "extract_claims", "load_subjects"]


def extract_claims(page: ParsedPage, subjects: Subjects) -> list[Claim]:
    claims = []
    for item in page.json_ld:
        for subject in subjects.all:
            if item.get("@type") not in subject.schema_types or not isinstance(item.get("name"), str):
                continue
            identifier = f"isbn:{item['isbn']}" if "isbn" in item else None
            for name, attribute in subject.attributes.items():
                found = item.get(attribute.properties[0], [])
                parts = [
                    p.get("name") if isinstance(p, dict) else p for p in (found if isinstance(found, list) else [found])
                ]
                if value := "; ".join(part for part in parts if isinstance(part, str)):
                    claims.append(Claim(subject.kind, item["name"], name, value, f"{name}: {value}", identifier))
    return claims
