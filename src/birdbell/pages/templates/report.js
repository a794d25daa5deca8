"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const itemsOf = (cards, isGroup = false) =>
  cards.map(([subjects, pictures, camera, when, guess, detail]) => (
    { subjects, pictures, camera, when, guess, detail, isGroup }
  ));
const [groups, singles, blanks] = [itemsOf(data.groups, true), itemsOf(data.singles), itemsOf(data.blanks)];
// A subject is a file, a box and a photo id. A card is remembered under one key, however many it has.
const keyOf = (subject) => JSON.stringify(subject);
const draftKeyOf = (item) => (item.subjects.length > 1 ? "all " : "") + keyOf(item.subjects[0]);
// Earlier corrections are saved again with the new ones, also those whose bird is not on this page.
const answers = new Map(data.corrections.map(([subject, truth]) => [keyOf(subject), truth]));
// A review takes days. The browser keeps its changes until a report is made from other corrections.
const DRAFT = `birdbell review ${location.pathname}`;
const draft = JSON.parse(localStorage.getItem(DRAFT));
const changes = new Map(draft?.base === data.base ? draft.changes : []);
const ofSeveral = groups.concat(singles).filter((item) => item.subjects.length > 1);
const subjectsByKey = new Map(ofSeveral.map((item) => [draftKeyOf(item), item.subjects]));
changes.forEach((truth, key) =>
  setAnswers(key.startsWith("all ") ? subjectsByKey.get(key) ?? [] : [JSON.parse(key)], truth));
let page = 0;
let shown = [];
let unsaved = changes.size > 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function setAnswers(subjects, truth) {
  for (const subject of subjects) {
    if (truth) answers.set(keyOf(subject), truth);
    else answers.delete(keyOf(subject));
  }
}

function answerTo(item) {
  const [first, ...others] = item.subjects.map((subject) => answers.get(keyOf(subject)));
  return others.every((truth) => truth === first) ? first : undefined;
}

function answer(said) {
  for (const [item, truth] of said) {
    setAnswers(item.subjects, truth);
    changes.set(draftKeyOf(item), truth);
  }
  unsaved = true;
  showAnswers();
  localStorage.setItem(DRAFT, JSON.stringify({ base: data.base, changes: [...changes] }));
}

function card(item) {
  const buttons = Object.entries(data.choices).map(([truth, label]) => {
    const isGuess = truth === item.guess && !item.isGroup;
    const button = element("button", { value: truth, className: isGuess ? "guess" : "" }, label);
    button.onclick = () => answer([[item, button.ariaPressed === "true" ? null : truth]]);
    return button;
  });
  const alt = "No picture: run the report again with --photos and the folder that holds this photo";
  const links = item.pictures.map((name) => data.folder + name).map((src) =>
    element("a", { href: src, target: "_blank" }, element("img", { src, alt, loading: "lazy" })));
  const caption = element(
    "figcaption", {},
    element("b", {}, item.camera), ` ${item.when}`,
    element("div", { className: "faint" }, item.detail, element("br"), item.isGroup ? "" : item.subjects[0][0]),
    element("div", { className: "choices" }, ...buttons),
  );
  const pictures = element("div", { className: "pictures" }, ...links);
  return element("figure", { className: item.isGroup ? "card group" : "card" }, pictures, caption);
}

function showAnswers() {
  shown.forEach((item, index) => {
    const truth = answerTo(item);
    for (const button of byId("cards").children[index].querySelectorAll("button")) {
      button.ariaPressed = truth === button.value;
    }
  });
  byId("reviewed").textContent = `${answers.size} reviewed${unsaved ? ", not saved" : ""}`;
}

function showPage(number) {
  const kind = byId("kind").value;
  const camera = byId("camera").value;
  const size = kind === "none" ? 10 : 48;
  const ofKind = { birds: groups.concat(singles), groups, none: blanks }[kind]
    ?? singles.filter((item) => item.guess === kind);
  const chosen = ofKind.filter((item) => !camera || item.camera === camera);
  page = number;
  shown = chosen.slice(page * size, (page + 1) * size);
  byId("cards").classList.toggle("blanks", kind === "none");
  byId("cards").replaceChildren(...shown.map(card));
  const range = `${page * size + 1} to ${page * size + shown.length} of ${chosen.length}`;
  byId("position").textContent = chosen.length ? range : "None";
  byId("previous").disabled = page === 0;
  byId("next").disabled = (page + 1) * size >= chosen.length;
  showAnswers();
}

function turnTo(number) {
  showPage(number);
  byId("review").scrollIntoView();
}

function save() {
  const asText = (cell) => `"${cell.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = [...answers].map(([key, truth]) => {
    const [file, box, id] = JSON.parse(key);
    return [asText(file), ...(box ?? ["", "", "", ""]), truth, asText(id)].join(",");
  });
  const csv = `\ufeff${["file,x1,y1,x2,y2,truth,photo_id", ...rows.sort()].join("\r\n")}\r\n`;
  element("a", { href: URL.createObjectURL(new Blob([csv], { type: "text/csv" })), download: "corrections.csv" }).click();
  unsaved = false;
  showAnswers();
}

const cameras = new Set(groups.concat(singles, blanks).map((item) => item.camera));
byId("camera").append(...[...cameras].sort().map((name) => new Option(name, name)));
if (!groups.length) document.querySelector("#kind [value=groups]").remove();
if (!blanks.length) document.querySelector("#kind [value=none]").remove();
byId("kind").onchange = byId("camera").onchange = () => turnTo(0);
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
byId("confirm").onclick = () => {
  // A group stands for too many photos to be answered in passing.
  const open = shown.filter((item) => !item.isGroup && !item.subjects.some((each) => answers.has(keyOf(each))));
  answer(open.map((item) => [item, item.guess]));
};
byId("save").onclick = save;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
showPage(0);
