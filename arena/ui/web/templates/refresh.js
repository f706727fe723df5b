// Keeps a served page up to date where it stands, and shows times in the reader's own zone.
function showLocalTimes() {
  const style = { day: "numeric", month: "long", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString([], style);
}

async function fetchFresh(address) {
  const answer = await fetch(`${address}?at=${Date.now()}`, { cache: "no-store" }).catch(() => null);
  return answer?.ok ? answer.text() : "";
}

async function fetchPage() {
  const text = await fetchFresh(location.pathname);
  return text ? new DOMParser().parseFromString(text, "text/html") : null;
}

// Replaces these parts by those of a newer page, and keeps the reader's place in them.
function swap(page, selectors) {
  const open = new Map([...document.querySelectorAll("details[id]")].map((each) => [each.id, each.open]));
  const { scrollX, scrollY } = window;
  for (const selector of selectors) document.querySelector(selector).replaceWith(page.querySelector(selector));
  for (const each of document.querySelectorAll("details[id]")) each.open = open.get(each.id) ?? each.open;
  showLocalTimes();
  fitTables();
  scrollTo(scrollX, scrollY);
}

async function keepFresh(refresh) {
  showLocalTimes();
  while (location.protocol.startsWith("http")) {
    if (!document.hidden) await refresh().catch(() => null);
    await new Promise((go) => setTimeout(go, 1500));
  }
}
