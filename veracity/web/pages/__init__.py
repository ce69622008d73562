"""The web pages: HTML rendered on the server, with a little script that keeps it current."""

from fastapi import APIRouter

from veracity.web.pages import dashboard, facts, rendering, searches, sites, stored

router = APIRouter(include_in_schema=False)
for part in (searches, stored, sites, facts, dashboard, rendering):
    router.include_router(part.router)
