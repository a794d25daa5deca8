const NEAR_MISSES = 8;
const MOST_NAMED = 30;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const clock = (photo) => new Date(1000 * photo.at).toISOString().slice(0, 19).replace("T", " ");

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

// A reconstruction takes milliseconds, so it is drawn only when it scrolls near.
const drawWhenSeen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      drawWhenSeen.unobserve(target);
      imagine(target.latent, target);
    }
  },
  { rootMargin: "600px" },
);

function cardOf(photo) {
  if (photo.card) return photo.card;
  const card = (photo.card = document.importNode(byId("card").content.firstElementChild, true));
  for (const image of card.querySelectorAll("img")) image.src = photo.pictures[image.dataset.picture];
  card.querySelector("[data-picture=whole]").addEventListener("load", ({ target }) => {
    const aspect = `${target.naturalWidth} / ${target.naturalHeight}`;
    card.style.setProperty("--shape", aspect);
    const explorer = byId("imagined").style;
    if (!explorer.getPropertyValue("--shape")) explorer.setProperty("--shape", aspect);
  });
  card.querySelector("figcaption b").textContent = photo.file;
  card.querySelector("figcaption span").textContent = `score ${photo.score.toFixed(1)}`;
  drawWhenSeen.observe(Object.assign(card.querySelector("canvas"), { latent: photo.latent }));
  return card;
}

function visitsOf(keepers) {
  const visits = [];
  keepers.forEach((photo, place) => {
    if (!place || photo.at - keepers[place - 1].at > photo.gap) visits.push([]);
    visits.at(-1).push(photo);
  });
  return visits;
}

function visitSection(photos, index) {
  const about = element("span", "faint", `${clock(photos[0])} · ${counted(photos.length, "photo")}`);
  const cards = element("div", "cards", ...photos.filter((photo) => photo.pictures).map(cardOf));
  const section = element("section", "visit", element("h3", "", `Visit ${index + 1}`, about), cards);
  const names = photos.filter((photo) => !photo.pictures).map((photo) => photo.file);
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  if (names.length) section.append(element("p", "faint", `Kept, not pictured: ${names.slice(0, MOST_NAMED).join(", ")}${more}`));
  return section;
}

function showKeepers(keepers, threshold) {
  const visits = visitsOf(keepers);
  const near = data.photos.filter((photo) => photo.pictures && photo.score <= threshold);
  for (const [noun, { length }] of [["keeper", keepers], ["visit", visits]]) {
    const figure = byId(`${noun}-count`);
    [figure.textContent, figure.nextSibling.textContent] = counted(length, noun).split(" ");
  }
  byId("visits").replaceChildren(...(visits.length ? visits.map(visitSection) : ["No photo scores above the threshold."]));
  byId("near-misses").replaceChildren(...near.sort((a, b) => b.score - a.score).slice(0, NEAR_MISSES).map(cardOf));
}

function saveList(keepers) {
  const href = URL.createObjectURL(new Blob(keepers.map((photo) => `${photo.file}\n`), { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: "keepers.txt" }).click();
}
