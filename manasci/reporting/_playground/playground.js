// Reads the controls, asks the solver, and fills in the page.
"use strict";

const NOBODY_WINS = "Nobody wins: neither mage can hurt the other.";
const TOP_SHOWN = 10;
// Safari refuses to change the address as often as a dragged slider would.
const MILLISECONDS_BETWEEN_SAVES = 350;
// After such a pause, the player has seen the value that the page took.
const MILLISECONDS_THAT_END_A_NUMBER = 1000;

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const world = JSON.parse(byId("world").textContent);
const publishedDay = new Day(world, world.today);
const arena = new Arena();
const spellBoxes = all("input[name=spell]");
const rivalMenus = all("select[name=rival]");
const manaInputs = all("input[data-element]");
const state = { ...startingState(world), spoiled: false };
// Text that cannot be used stays in its box, by element, until it is mended.
let refused = new Map();
// How things stood before the number that is being typed, and what its last key did.
let typing = null;
let saveTimer = null;
let lastSaved = "";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A chance as a percentage, with its unrounded value kept for programs. */
function percent(chance, digits = 2) {
  return element("data", { value: chance }, `${(100 * chance).toFixed(digits)}%`);
}

/** A table row. Each cell is aligned as its column's header is. */
function fillTable(id, rows) {
  const headers = byId(id).tHead.rows[0].cells;
  const cell = (content, at) => element("td", { className: headers[at].className }, content);
  byId(id).tBodies[0].replaceChildren(
    ...rows.map(({ cells, yours }) =>
      element("tr", { className: yours ? "yours" : "" }, ...cells.map(cell)),
    ),
  );
}

const sameSpells = (a, b) => a.length === b.length && a.every((name) => b.includes(name));
const withNote = (text, note) => element("span", {}, text, element("small", {}, note));

function showControls(day, rival) {
  const rivalAttacks = day.ofKind(rival, "attack");
  for (const box of spellBoxes) {
    box.checked = state.spells.includes(box.value);
    const powers =
      world.spells[box.value].kind === "attack"
        ? [day.attackPower(box.value)]
        : rivalAttacks.map((attack) => day.defensePower(box.value, attack));
    box.closest("label").querySelector(".power").textContent = powers.join(" · ") || "–";
  }
  byId("defense-note").textContent = rivalAttacks.length
    ? `Defense powers are against ${rivalAttacks.join(", then ")}.`
    : "The rival has no attack to defend against.";
  rivalMenus.forEach((menu, slot) => {
    menu.value = state.rival[slot] ?? "";
    for (const option of menu.options) {
      option.disabled = option.value !== menu.value && rival.includes(option.value);
    }
  });
}

function showMana(mana) {
  for (const input of manaInputs) {
    const name = input.dataset.element;
    if (input.type === "range") {
      input.value = mana[name];
      continue;
    }
    input.setAttribute("aria-invalid", refused.has(name));
    if (refused.has(name)) input.value = refused.get(name);
    else if (strengthIn(input.value) !== mana[name]) input.value = mana[name];
    byId(`${name}-problem`).textContent = refused.has(name)
      ? `${problemWith(name, refused.get(name), state.given)} ` +
        `The page is still using ${mana[name]} for ${titled(name)}.`
      : "";
  }
  const [total, hidden] = [sum(Object.values(mana)), titled(world.hidden)];
  byId("total").textContent =
    world.hidden in state.given
      ? `You have set ${hidden}, and the total is ${total}. In the log it is always ${world.total}.`
      : `Until you set it, ${hidden} takes what is left of the total of ${world.total}.`;
}

function showScore(day, rival, ranking, chance, rank) {
  const picked = state.spells.length > 0;
  byId("win-rate").replaceChildren(picked ? percent(chance) : "–");
  byId("rank").textContent = picked ? rank : "–";
  let remark = state.spells.join(", ") + ".";
  if (!picked) remark = "Pick one to three spells.";
  else if (day.isStalemate(state.spells, rival)) remark = NOBODY_WINS;
  else if (!day.ofKind(state.spells, "attack").length) remark = "With no attack, you cannot win.";
  byId("remark").textContent = remark;
  byId("summary").replaceChildren(
    ...(picked ? ["Win rate ", percent(chance), `, rank ${rank} of ${ranking.length}`] : [remark]),
  );

  const steps = ranking.map((entry, place) => `V${1 - entry.chance}H${place + 1}`);
  byId("curve").setAttribute("d", `M0 1${steps.join("")}V1Z`);
  const marker = byId("marker");
  marker.hidden = !picked;
  marker.style.left = `${(100 * Math.min(rank - 0.5, ranking.length)) / ranking.length}%`;
  marker.style.bottom = `${100 * chance}%`;
}

/** Nothing secret is in the document until it is asked for, so a search cannot stumble on it. */
function showSpoilers(day, ranking, chance) {
  byId("spoil").textContent = state.spoiled ? "Hide the optimum" : "Spoiler: show the optimum";
  byId("spoil").setAttribute("aria-expanded", state.spoiled);
  byId("spoilers").hidden = !state.spoiled;
  const top = state.spoiled ? ranking.slice(0, TOP_SHOWN) : [];
  fillTable(
    "top",
    top.map((entry) => ({
      cells: [day.rank(entry.chance, ranking), entry.spells.join(", "), percent(entry.chance)],
      yours: sameSpells(entry.spells, state.spells),
    })),
  );
  const gap = ranking[0].chance - chance;
  const points = `${(100 * Math.abs(gap)).toFixed(2)} points`;
  let verdict = "No three spells do better than yours.";
  if (gap > world.tie) verdict = `You are ${points} short of the optimum.`;
  if (gap < -world.tie) verdict = `With fewer spells, you beat the best three by ${points}.`;
  byId("gap").textContent = state.spoiled && state.spells.length ? verdict : "";
}

function showLeaderboard() {
  const entries = world.leaderboard.filter((entry) => state.spoiled || !entry.optimum);
  if (state.spells.length) {
    const exact = publishedDay.winChance(state.spells, world.rival);
    entries.push({ entry: "You", spells: state.spells, exact, yours: true });
  }
  fillTable(
    "leaderboard",
    entries
      .sort((a, b) => (Math.abs(a.exact - b.exact) > world.tie ? b.exact - a.exact : 0))
      .map(({ entry, spells, published, exact, yours }) => ({
        cells: [
          withNote(entry, state.spoiled || yours ? spells.join(", ") : ""),
          yours ? "" : percent(published, 1),
          percent(exact),
        ],
        yours,
      })),
  );
}

function showBlows(id, assault) {
  const mean = (damage) => sum(damage.map((chance, dealt) => chance * dealt)).toFixed(1);
  const rows = (assault?.pairings ?? []).map(({ attack, power, defense, guard, chance, damage }) => ({
    cells: [
      withNote(attack, `against ${defense ?? "no defense"}`),
      `${power} v ${guard}`,
      percent(chance, 0),
      mean(damage),
    ],
  }));
  fillTable(id, rows);
  byId(id).hidden = !rows.length;
  let note = assault ? "None: there is no attack spell." : "Pick your spells first.";
  if (rows.length) {
    const hits = (100 * assault.hitChance).toFixed(1);
    note = `${hits}% of blows land. The mean damage, misses included, is ${mean(assault.damage)}.`;
  }
  byId(`${id}-note`).textContent = note;
}

function render({ sameDuel = false } = {}) {
  const { spells } = state;
  const rival = state.rival.filter(Boolean);
  const day = new Day(world, completeMana(world, state.given));
  const ranking = day.ranking(rival);
  const chance = day.winChance(spells, rival);
  const sameMana = Object.keys(world.today).every((name) => world.today[name] === day.mana[name]);
  const published = sameMana && sameSpells(rival, world.rival);
  byId("which-duel").textContent = published ? "In today’s duel" : "In the duel that you set up";
  byId("changed-note").hidden = published;
  showControls(day, rival);
  showMana(day.mana);
  showScore(day, rival, ranking, chance, day.rank(chance, ranking));
  showSpoilers(day, ranking, chance);
  showLeaderboard();
  showBlows("your-blows", spells.length ? day.assault(spells, rival) : null);
  showBlows("rival-blows", spells.length ? day.assault(rival, spells) : null);
  if (!sameDuel) arena.setUp(day, spells, rival);
}

function update(changes, options) {
  Object.assign(state, changes);
  byId("address-problem").textContent = "";
  render(options);
  if (!saveTimer) saveInAddress();
}

/** Saves at once, and looks again after a pause for changes that came in the meantime. */
function saveInAddress() {
  saveTimer = null;
  const text = stateAsText(world, state);
  if (text === lastSaved) return;
  lastSaved = text;
  history.replaceState(null, "", location.href.split("#")[0] + (text && `#${text}`));
  saveTimer = setTimeout(saveInAddress, MILLISECONDS_BETWEEN_SAVES);
}

function loadFromAddress() {
  const found = stateFromText(world, location.hash.slice(1));
  Object.assign(state, found.state);
  lastSaved = stateAsText(world, state);
  refused.clear();
  typing = null;
  render();
  byId("address-problem").textContent = found.problems.length
    ? `Part of this page’s address was not used. ${found.problems.join(" ")}`
    : "";
}

/**
 * Typing a number is some deleting, and then digits with no pause between them.
 * Any other key starts afresh, so a stray one cannot undo the value that the page has taken.
 */
function noteEdit({ target, inputType, data, timeStamp }) {
  const deletes = inputType.startsWith("delete");
  const isDigit = /^[\d.,]$/.test(data ?? "");
  const appends = isDigit && target.selectionStart === target.selectionEnd;
  const isPrompt = timeStamp - typing?.lastDigit < MILLISECONDS_THAT_END_A_NUMBER;
  const goesOn = typing?.deleting ? deletes || isDigit : appends && isPrompt;
  if (!goesOn) typing = { given: state.given, refused };
  typing.deleting = deletes;
  typing.lastDigit = isDigit ? timeStamp : -Infinity;
}

/**
 * Use each typed strength that can be used. One that was too much may fit after another.
 * Each keystroke starts again from before the number, so that a refused 60 leaves no 6 behind.
 */
function setStrength(name, text) {
  const before = state.given;
  const given = { ...(typing?.given ?? before) };
  refused = new Map(typing?.refused ?? refused);
  refused.delete(name);
  for (const [each, typed] of [[name, text], ...refused]) {
    if (problemWith(each, typed, given)) {
      refused.set(each, typed);
    } else {
      given[each] = strengthIn(typed);
      refused.delete(each);
    }
  }
  update({ given }, { sameDuel: JSON.stringify(given) === JSON.stringify(before) });
}

function problemWith(name, text, given) {
  const wanted = { ...given, [name]: strengthIn(text) };
  return strengthProblem(world, name, text) || totalProblem(world, wanted);
}

for (const box of spellBoxes) {
  box.addEventListener("change", () => {
    const others = state.spells.filter((name) => name !== box.value);
    update({ spells: box.checked ? [...others, box.value].slice(-LOADOUT_SIZE) : others });
  });
}
for (const input of manaInputs) {
  input.addEventListener("input", () => setStrength(input.dataset.element, input.value));
  input.addEventListener("beforeinput", noteEdit);
  for (const end of ["change", "blur"]) input.addEventListener(end, () => (typing = null));
}
for (const menu of rivalMenus) {
  menu.addEventListener("change", () => update({ rival: rivalMenus.map(({ value }) => value) }));
}
byId("clear").addEventListener("click", () => update({ spells: [] }));
byId("reset").addEventListener("click", () => {
  refused.clear();
  update({ given: {}, rival: world.rival });
});
byId("spoil").addEventListener("click", () => update({ spoiled: !state.spoiled }, { sameDuel: true }));
addEventListener("hashchange", loadFromAddress);
loadFromAddress();
