"""The list of facts, one fact with its rivals, and checking a statement."""

from fastapi import APIRouter, HTTPException, Request, Response

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.facts.listing import FactFilter, cursor_of, get_fact, list_facts
from veracity.operations.verify import search_query, verify, with_finding
from veracity.scoring.claims.treatment import Treatment
from veracity.web.dependencies import CurrentRuntime
from veracity.web.pages.forms import Text
from veracity.web.pages.rendering import render
from veracity.workers.services.runtime import UNAVAILABLE

router = APIRouter()

PER_SCREEN = 50
_EXAMPLES = 3


@router.get("/facts")
def fact_list(
    request: Request, runtime: CurrentRuntime, q: Text = "", site: Text = "", disputed: bool = False, after: str = ""
) -> Response:
    where = FactFilter(text=q, sites=[site] if site else (), disputed=disputed)
    found = runtime.corpus.database.ask(list_facts, where, after=after or None, limit=PER_SCREEN + 1)
    later = cursor_of(found[PER_SCREEN - 1]) if len(found) > PER_SCREEN else None
    return render(
        request, "facts.html", facts=found[:PER_SCREEN], q=q, site=site, disputed=disputed, after=after, later=later
    )


@router.get("/facts/{fact_id:id}")
def one_fact(request: Request, runtime: CurrentRuntime, fact_id: int) -> Response:
    fact = runtime.corpus.database.ask(get_fact, fact_id)
    if fact is None:
        raise HTTPException(404, "the corpus has no such fact")
    return render(request, "fact.html", fact=fact)


@router.get("/verify")
def verify_page(request: Request, runtime: CurrentRuntime, q: Text = "") -> Response:
    if not q:
        treatments = runtime.corpus.database.ask(list_facts, FactFilter(kinds=["treatment"]), limit=_EXAMPLES)
        examples = [Treatment.of(fact["object"], fact["attribute"]).statement for fact in treatments]
        return render(request, "verify.html", q=q, examples=examples)
    try:
        result = with_finding(verify(runtime.corpus, q), runtime.settings.findings())
        return render(request, "verify.html", q=q, result=result, search_words=search_query(q))
    except UNAVAILABLE:
        raise
    except VeracityError as error:
        return render(request, "verify.html", 422, q=q, problem=describe(error))
