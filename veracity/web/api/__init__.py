"""The HTTP API: a thin face of the operations."""

from fastapi import APIRouter

from veracity.web.api import corpus, health, jobs, scoring
from veracity.web.api.replies import ERRORS

router = APIRouter(prefix="/api", responses=ERRORS)
for _part in (scoring, jobs, corpus, health):
    router.include_router(_part.router)
