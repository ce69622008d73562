// Keeps the #live part of a page current. The server renders it, so every page also works without this file.
"use strict";

const RETRY_SECONDS = 5;
const live = () => document.getElementById("live");
let timer;
let latest = 0;
let shown = live()?.outerHTML;

function schedule(seconds = Number(live()?.dataset.refresh)) {
  clearTimeout(timer);
  if (seconds) timer = setTimeout(() => (isInUse() ? schedule(seconds) : refresh()), seconds * 1000);
}

function isInUse() {
  const selection = getSelection();
  return document.hidden || (!selection.isCollapsed && live().contains(selection.anchorNode));
}

async function refresh() {
  const turn = ++latest;
  let fresh = null;
  try {
    const response = await fetch(location.origin + location.pathname + location.search, { cache: "no-store" });
    fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  } catch {
    // The notice below says so, and the next try follows.
  }
  if (turn !== latest) return;
  document.getElementById("offline").hidden = Boolean(fresh);
  if (!fresh) return schedule(RETRY_SECONDS);
  if (fresh.outerHTML !== shown) show(fresh);
  schedule();
}

function show(fresh) {
  shown = fresh.outerHTML;
  const focused = live().contains(document.activeElement) ? document.activeElement : null;
  const twins = (root) => [...root.querySelectorAll(focused.tagName)].filter((one) => one.href === focused.href);
  const place = focused && twins(live()).indexOf(focused);
  for (const open of live().querySelectorAll("details[open][id]")) {
    fresh.querySelector(`#${open.id}`)?.setAttribute("open", "");
  }
  live().replaceWith(fresh);
  if (focused) twins(fresh)[place]?.focus({ preventScroll: true });
  const status = fresh.querySelector("[data-status]");
  if (status) document.getElementById("announcer").textContent = status.textContent;
}

for (const form of document.querySelectorAll("form[data-filters]")) {
  const apply = (event) => {
    event.preventDefault();
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(chosen)}`);
    refresh();
  };
  form.addEventListener("submit", apply);
  // A text field changes when it loses focus, which may be in the middle of a click on a result.
  form.addEventListener("change", (event) => event.target.type !== "search" && apply(event));
}

// Search engines take a moment to answer, and a second press would start a second search.
for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") event.preventDefault();
    form.ariaBusy = "true";
    button.textContent = form.dataset.busy;
  });
  addEventListener("pageshow", () => {
    form.ariaBusy = null;
    button.textContent = label;
  });
}

schedule();
