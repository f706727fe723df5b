// Keeps a served page up to date where it stands, and shows times in the reader's own zone.
function showLocalTimes() {
  const style = { day: "numeric", month: "long", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString([], style);
}

async function fetchFresh(address) {
  const answer = await fetch(`${address}?at=${Date.now()}`, { cache: "no-store", signal: AbortSignal.timeout(15000) });
  if (!answer.ok) throw Object.assign(new Error(answer.statusText), { status: answer.status });
  return answer.text();
}

async function fetchPage() {
  return new DOMParser().parseFromString(await fetchFresh(location.pathname), "text/html");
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

// Says why the page may be out of date, or takes that back.
function showStale(words) {
  let banner = document.getElementById("stale");
  if (!words) return banner?.remove();
  if (!banner) {
    banner = Object.assign(document.createElement("p"), { id: "stale", className: "warning", role: "alert" });
    document.querySelector("main").before(banner);
  }
  if (banner.textContent !== words) banner.textContent = words;
}

// `gone` is what to say if the server no longer has this page.
async function keepFresh(refresh, gone) {
  showLocalTimes();
  const stopped = "The server does not answer, so this page may be out of date. It goes on trying.";
  const explain = (error) => (error.status === 404 ? gone : stopped);
  while (location.protocol.startsWith("http")) {
    if (!document.hidden) showStale(await refresh().then(() => "", explain));
    await new Promise((go) => setTimeout(go, 1500));
  }
}
