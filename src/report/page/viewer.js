// The list of lines, and the choices above it. Those live in the address, after the #.
const evalSets = JSON.parse(byId("data").textContent);
const ROWS_AT_ONCE = 300;
const FILTERS = ["show", "strategy", "speaker", "words"];
const CHOICES = ["games-set", "game", "system", ...FILTERS];

// Gives names to the data's short lists, once, when a set is first shown.
function unpack(evalSet) {
  if (evalSet.lines) return evalSet;
  let place = 0;
  evalSet.games.forEach((game, number) => {
    game.number = number;
    game.lines = game.lines.map(([time, speaker, text, gold, strategies, player], at) =>
      ({ game, at, place: place++, time, speaker, text, gold, strategies, player }));
  });
  for (const system of evalSet.systems) {
    system.answers = system.answers.map(([verdict, probabilities, reasoning, strategies]) => ({ verdict, probabilities, reasoning, strategies }));
    system.explains = system.answers.some((answer) => answer.reasoning.includes("towards a lie: "));
  }
  evalSet.lines = evalSet.games.flatMap((game) => game.lines);
  evalSet.hasGold = evalSet.lines.some((line) => line.gold >= 0);
  evalSet.speakers = [...new Set(evalSet.lines.map((line) => line.speaker))].sort();
  return evalSet;
}

// `options` are pairs of a value and its label. A choice that has only one is hidden.
function choose(id, options, wanted, usual = options[0][0]) {
  const select = byId(id);
  select.replaceChildren();
  for (const [value, label] of options) select.add(new Option(label, value));
  select.value = options.some(([value]) => String(value) === wanted) ? wanted : usual;
  select.parentElement.hidden = options.length < 2;
  return select.value;
}

function kindsOfLine(evalSet, system) {
  const verdict = (line, of = system) => of.answers[line.place].verdict;
  return [
    ["", "all lines", () => true],
    ["lies", "lines called lies", (line) => verdict(line) === LIE],
    evalSet.hasGold && ["missed", "missed lies", (line) => line.gold === LIE && verdict(line) !== LIE],
    evalSet.hasGold && ["alarms", "false alarms", (line) => line.gold >= 0 && line.gold !== LIE && verdict(line) === LIE],
    evalSet.systems.length > 1 && ["disagreements", "disagreements", (line) => evalSet.systems.some((other) => verdict(line, other) !== verdict(line))],
  ].filter(Boolean);
}

function lineRow(line, evalSet, system, goTo) {
  const tag = (label) => (label < 0 ? "-" : make("span", `tag class${label}`, evalSet.classes[label]));
  const verdictCell = (title, label, ...more) => {
    const cell = make("td", "verdict", tag(label), ...more);
    cell.dataset.title = title;
    return cell;
  };
  const { verdict, reasoning } = system.answers[line.place];
  const where = [`${line.at + 1}`, line.time].filter(Boolean).join(" · ");
  const row = make("tr", line.gold === LIE && verdict !== LIE ? "line missed" : "line",
    make("td", "who", make("b", "", line.speaker), " ", make("div", "faint", goTo ? link(where, () => goTo(line)) : where)),
    make("td", "said", line.text, make("div", "faint", reasoning)),
    ...(evalSet.hasGold ? [verdictCell("Gold", line.gold)] : []),
    ...evalSet.systems.map((each) => {
      const { verdict, probabilities } = each.answers[line.place];
      const cell = verdictCell(each.name, verdict, " ", make("div", "faint", probabilities.length ? `${percent(probabilities[LIE])} lie` : ""));
      cell.title = probabilities.map((p, i) => `${evalSet.classes[i]} ${percent(p)}`).join(", ");
      return cell;
    }));
  return row;
}

function remember(choices) {
  for (const [name, value] of [...choices]) if (!value) choices.delete(name);
  history.replaceState(null, "", `#${choices}`);
  show();
}

function show() {
  const choices = new URLSearchParams(location.hash.slice(1));
  const numbered = (items, label) => items.map((item, number) => [number, label(item)]);
  const evalSet = unpack(evalSets[choose("games-set", numbered(evalSets, (set) => set.name), choices.get("games-set"))]);
  const system = evalSet.systems[choose("system", numbered(evalSet.systems, (each) => each.title), choices.get("system"))];
  const kinds = kindsOfLine(evalSet, system);
  const kind = choose("show", kinds, choices.get("show"));
  const strategy = choose("strategy", [["", "any"], ...numbered(evalSet.strategies, String)], choices.get("strategy"));
  const speaker = choose("speaker", [["", "anyone"], ...evalSet.speakers.map((name) => [name, name])], choices.get("speaker"));
  if (document.activeElement !== byId("words")) byId("words").value = choices.get("words") ?? "";
  const words = (choices.get("words") ?? "").trim().toLowerCase();
  const isFiltered = Boolean(kind || strategy || speaker || words);
  const games = [...(evalSet.games.length > 1 ? [["all", "all games"]] : []), ...numbered(evalSet.games, (each) => each.id)];
  const game = evalSet.games[choose("game", games, choices.get("game"), isFiltered ? games[0][0] : 0)];

  const isOfKind = kinds.find(([name]) => name === kind)[2];
  const all = (game ?? evalSet).lines;
  const found = all.filter((line) => isOfKind(line) && (!speaker || line.speaker === speaker) &&
    (!strategy || (line.strategies ?? system.answers[line.place].strategies)?.includes(Number(strategy))) &&
    (!words || line.text.toLowerCase().includes(words)));
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${all.length.toLocaleString("en")} lines` +
    (game ? "" : ". Click a line's number to see it in its game.");

  const goTo = (line) => remember(new URLSearchParams({
    "games-set": byId("games-set").value, system: byId("system").value, game: line.game.number, line: line.at + 1 }));
  byId("beliefs").replaceChildren();
  const point = game ? showPlayers(game, evalSet, system, goTo) : () => {};
  const titles = [["who", "Speaker"], ["said", "Line and explanation"], ...(evalSet.hasGold ? [["verdict", "Gold"]] : []),
    ...evalSet.systems.map((each) => ["verdict", each.name])];
  byId("lines").replaceChildren(make("tr", "titles", ...titles.map(([kind, title]) => make("th", kind, title))));
  byId("list").scrollTop = 0;

  const rows = [];  // by line of the game, if there is one
  let listed = 0;
  const list = (count) => {
    for (const line of found.slice(listed, count)) {
      if (!game && line.game !== found[listed - 1]?.game) {
        byId("lines").append(make("tr", "game", Object.assign(make("td", "", line.game.id), { colSpan: titles.length })));
      }
      const row = lineRow(line, evalSet, system, (isFiltered || !game) && goTo);
      row.onpointerenter = () => point(line.at);
      byId("lines").append(rows[line.at] = row);
      ++listed;
    }
    byId("more").hidden = listed === found.length;
  };
  const sought = game ? Number(choices.get("line")) - 1 : -1;
  list(game?.video ? Infinity : Math.max(0, sought) + ROWS_AT_ONCE);
  byId("more").onclick = () => list(listed + ROWS_AT_ONCE);
  playAlong(game?.video, rows, point);
  if (!rows[sought]) return;
  rows[sought].classList.add("sought");
  rows[sought].scrollIntoView({ block: "center" });
  point(sought);
}

byId("choices").oninput = (event) => {
  const before = new URLSearchParams(location.hash.slice(1));
  const choices = new URLSearchParams(CHOICES.map((id) => [id, byId(id).value]));
  // The first filter searches all games, and another set starts at its own first game.
  const startsFilter = FILTERS.includes(event.target.id) && FILTERS.every((id) => !before.get(id));
  if (startsFilter || event.target.id === "games-set") choices.delete("game");
  remember(choices);
};
window.onhashchange = show;
byId("viewer").hidden = !evalSets.length;
if (evalSets.length) show();
