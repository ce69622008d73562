"""Invented pages, and ways to dress and judge them."""

import tomllib
from functools import cache
from html import escape
from pathlib import Path

import numpy as np

from veracity.corpus.records import Document
from veracity.scoring.models import load_model
from veracity.scoring.models.model_file import pack_model
from veracity.scoring.parsing import parse

PAGES = tomllib.loads(Path(__file__).with_name("pages.toml").read_text(encoding="utf-8"))
HEALTH = PAGES["reliable"] | PAGES["debunking"] | PAGES["unreliable"]

SEAL = (
    "<p>This site complies with the HONcode standard for trustworthy health information: "
    '<a href="/hon">verify here</a>. <img src="/hon.gif" alt="HONcode certified"></p>'
    '<p><a href="/privacy">Privacy policy</a> | <a href="/terms">Terms of use</a></p>'
)

shipped = cache(load_model)


def paragraphs(text):
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def title_of(text):
    return escape(text.partition("\n")[0][:80])


def bare(text, extra=""):
    return f"<html><head><title>{title_of(text)}</title></head><body>{paragraphs(text)}{extra}</body></html>"


def from_2009(text):
    return f"""<HTML><HEAD><TITLE>{title_of(text)}</TITLE></HEAD><BODY BGCOLOR="#FFFFCC"><TABLE WIDTH="760"><TR>
    <TD VALIGN="top"><A HREF="index.htm">Home</A><BR><A HREF="links.htm">Links</A><BR>
    <A HREF="guest.htm">Sign our guestbook</A></TD><TD><FONT FACE="Arial" SIZE="2">{paragraphs(text)}</FONT></TD></TR>
    </TABLE><HR><CENTER><FONT SIZE="1">Copyright 2009. Best viewed at 800x600.</FONT></CENTER></BODY></HTML>"""


def modern(text):
    return f"""<!doctype html><html lang="en"><head><title>{title_of(text)}</title>
    <script type="application/ld+json">{{"@type": "MedicalWebPage"}}</script></head><body>
    <div class="cookie-banner">We use cookies to improve your experience. <button>Accept</button></div>
    <header><nav><a href="/">Home</a> <a href="/a-z">Conditions A to Z</a> <a href="/login">Sign in</a></nav></header>
    <main><article>{paragraphs(text)}</article></main>
    <aside>Get our newsletter, with the latest guidelines from our medical board.</aside>
    <footer><a href="/privacy">Privacy</a> © 2026 Example Media</footer></body></html>"""


def text_page(text, url=None):
    return parse(Document(url, text.encode(errors="replace"), "text/plain; charset=utf-8"))


def html_page(html, url="https://example.org/page"):
    return parse(Document(url, html.encode(errors="replace"), "text/html; charset=utf-8"))


def judge_all(pages, model=None):
    return (model or shipped()).judge(pages, np.empty((len(pages), 0), np.float32))


def judge(page, model=None):
    return judge_all([page], model)[0]


def save_model(learner, path):
    path.write_bytes(pack_model(learner.to_file()))
    return load_model(path)
