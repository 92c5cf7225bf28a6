// The report's game viewer. Players' words only ever become text nodes. Its choices live in the address, after the #.
"use strict";
const evalSets = JSON.parse(document.getElementById("data").textContent);
const LIE = 1;
const COLOURS = ["#c0392b", "#e67e22", "#8e6e53", "#bdc3c7", "#2471a3", "#48c9b0", "#229954", "#f4d03f", "#a569bd",
                 "#85c1e9", "#566573", "#f5b7b1", "#b9d98a"];
const byId = (id) => document.getElementById(id);
const colour = (role) => COLOURS[role % COLOURS.length];
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function choose(id, items, label, wanted) {
  byId(id).replaceChildren(...items.map((item) => new Option(label(item))));
  byId(id).selectedIndex = items[wanted] ? Number(wanted) : 0;
  return items[byId(id).selectedIndex];
}

// A band for each role, from the first line to the last. Gives the panel, and a way to point at a line.
function beliefPanel(player, roles, lines) {
  const chart = shape("svg", { viewBox: `0 0 ${lines} 1`, preserveAspectRatio: "none" });
  player.steps.forEach(([from, belief], step) => {
    const width = (player.steps[step + 1]?.[0] ?? lines) - from;
    let y = 0;
    belief.forEach((height, role) => {
      chart.append(shape("rect", { x: from, y, width, height, fill: colour(role) }));
      y += height;
    });
  });
  const cursor = chart.appendChild(shape("line", { y1: 0, y2: 1 }));
  const likeliest = make("div", "faint");
  const point = (line) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, line + 0.5);
    const belief = player.steps.findLast(([from]) => from <= line)?.[1] ?? [];
    const top = belief.map((p, role) => [p, role]).sort((a, b) => b[0] - a[0]).slice(0, 2);
    likeliest.textContent = top.map(([p, role]) => `${roles[role]} ${percent(p)}`).join(", ") || "not heard of yet";
  };
  const title = make("div", "", make("b", "", player.name), player.dealt ? ` was dealt the ${player.dealt}` : "");
  return { element: make("div", "belief", title, chart, likeliest), point };
}

function lineRow([time, speaker, text, gold], [verdict, probabilities, reasoning], classes) {
  const tag = (label) => (label < 0 ? "-" : make("span", `tag class${label}`, classes[label]));
  const cell = (...children) => make("td", "label", ...children);
  return make("tr", gold === LIE && verdict !== LIE ? "line missed" : "line",
              cell(time), cell(make("b", "", speaker)), make("td", "said", text, make("div", "faint", reasoning)),
              cell(tag(gold)), cell(tag(verdict)),
              ...classes.map((_, i) => make("td", "", probabilities.length ? percent(probabilities[i]) : "-")));
}

function show() {
  const choices = new URLSearchParams(location.hash.slice(1));
  const evalSet = choose("games-set", evalSets, (c) => c.name, choices.get("games-set"));
  const system = choose("system", evalSet.systems, (s) => s.name, choices.get("system"));
  const missed = (game) => game.lines.filter((line, i) => line[3] === LIE && system.answers[game.start + i][0] !== LIE);
  const game = choose("game", evalSet.games, (g) => `${g.id} (${missed(g).length} missed)`, choices.get("game"));
  byId("missed").checked = choices.get("missed") === "1";

  const panels = game.players.map((player) => beliefPanel(player, evalSet.roles, game.lines.length));
  const key = evalSet.roles.map((name, role) => {
    const swatch = make("i", "");
    swatch.style.background = colour(role);
    return make("span", "", swatch, name);
  });
  const how = "Belief in each player's dealt role through the game, from the talk alone" +
              (evalSet.fitted ? "" : ", with priors that are only guessed") + ". Point at a line.";
  byId("beliefs").replaceChildren(...(panels.length ? [make("p", "faint", how), ...panels.map((p) => p.element), make("div", "key", ...key)] : []));
  panels.forEach((panel) => panel.point(game.lines.length - 1));

  const rows = game.lines.map((line, i) => {
    const row = lineRow(line, system.answers[game.start + i], evalSet.classes);
    row.onpointerenter = () => panels.forEach((panel) => panel.point(i));
    return row;
  });
  const shown = rows.filter((row) => !byId("missed").checked || row.classList.contains("missed"));
  const titles = ["Time", "Speaker", "Line and explanation", "Gold", "Verdict"].map((title) => make("th", "label", title));
  byId("lines").replaceChildren(make("tr", "", ...titles, ...evalSet.classes.map((name) => make("th", "", name))));
  for (const row of shown) byId("lines").append(row);
  byId("count").textContent = `${shown.length} of ${rows.length} lines`;
}

byId("choices").onchange = () => {
  const choices = ["games-set", "system", "game"].map((id) => [id, byId(id).selectedIndex]);
  history.replaceState(null, "", `#${new URLSearchParams([...choices, ["missed", Number(byId("missed").checked)]])}`);
  show();
};
show();
