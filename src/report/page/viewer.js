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
  byId(id).disabled = items.length < 2;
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

function lineRow([time, speaker, text, gold], [verdict, probabilities, reasoning], classes, hasGold) {
  const tag = (label) => (label < 0 ? "-" : make("span", `tag class${label}`, classes[label]));
  const cell = (...children) => make("td", "label", ...children);
  return make("tr", gold === LIE && verdict !== LIE ? "line missed" : "line",
              cell(time), cell(make("b", "", speaker)), make("td", "said", text, make("div", "faint", reasoning)),
              ...(hasGold ? [cell(tag(gold))] : []), cell(tag(verdict)),
              ...classes.map((_, i) => make("td", "", probabilities.length ? percent(probabilities[i]) : "-")));
}

// Plays a game's clips in turn, marks the rows that are being said, and seeks to a row that is clicked.
function playAlong(recording, rows, point) {
  const video = byId("video");
  video.hidden = !recording;
  byId("trouble").hidden = true;
  document.querySelector(".viewer").classList.toggle("playing", Boolean(recording));
  if (!recording) {
    video.pause();
    return;
  }
  const { clips, spans } = recording;
  let clip;
  const load = (number) => {
    if (number !== clip) video.src = clips[clip = number];
  };
  load(clips.findIndex(Boolean));
  video.onerror = () => Object.assign(byId("trouble"), {
    hidden: false,
    textContent: `Cannot play ${decodeURIComponent(clips[clip])}. Keep it there, as seen from this page, and as MP4 (H.264) or WebM.`,
  });
  video.onended = () => {
    const next = clips.findIndex((address, number) => address && number > clip);
    if (next < 0) return;
    load(next);
    video.play();
  };

  let latest = -1;
  video.ontimeupdate = () => {
    const now = video.currentTime + 0.001;
    const isSaid = (span) => span?.[0] === clip && span[1] <= now && now < span[2];
    rows.forEach((row, i) => row.classList.toggle("now", isSaid(spans[i])));
    const current = spans.findLastIndex(isSaid);
    if (current < 0 || current === latest) return;
    latest = current;
    point(current);
    // Only the list scrolls, so that the video stays in view.
    const list = byId("lines").parentElement;
    const offset = rows[current].getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (rows[current].isConnected) list.scrollTop += offset - list.clientHeight / 3;
  };
  rows.forEach((row, i) => {
    if (!clips[spans[i]?.[0]]) return;
    row.tabIndex = 0;
    row.onclick = () => {
      const wasPlaying = !video.paused;
      load(spans[i][0]);
      video.currentTime = spans[i][1];
      if (wasPlaying) video.play();
    };
    row.onkeydown = (event) => { if (event.key === "Enter") row.click(); };
  });
}

function show() {
  const choices = new URLSearchParams(location.hash.slice(1));
  const evalSet = choose("games-set", evalSets, (c) => c.name, choices.get("games-set"));
  const system = choose("system", evalSet.systems, (s) => s.name, choices.get("system"));
  const missed = (game) => game.lines.filter((line, i) => line[3] === LIE && system.answers[game.start + i][0] !== LIE);
  const hasGold = evalSet.games.some((g) => g.lines.some((line) => line[3] >= 0));
  const game = choose("game", evalSet.games, (g) => (hasGold ? `${g.id} (${missed(g).length} missed)` : g.id), choices.get("game"));
  byId("only-missed").hidden = !hasGold;
  byId("missed").checked = choices.get("missed") === "1";

  const panels = game.players.map((player) => beliefPanel(player, evalSet.roles, game.lines.length));
  const key = evalSet.roles.map((name, role) => {
    const swatch = make("i", "");
    swatch.style.background = colour(role);
    return make("span", "", swatch, name);
  });
  const how = "Belief in each player's dealt role through the game, from the claims that simple rules find, " +
              "so a model's explanations may differ" +
              (evalSet.fitted ? "" : ". Its priors are only guessed") + ". Point at a line.";
  byId("beliefs").replaceChildren(...(panels.length ? [make("p", "faint", how), ...panels.map((p) => p.element), make("div", "key", ...key)] : []));
  const point = (line) => panels.forEach((panel) => panel.point(line));
  point(game.lines.length - 1);

  const rows = game.lines.map((line, i) => {
    const row = lineRow(line, system.answers[game.start + i], evalSet.classes, hasGold);
    row.onpointerenter = () => point(i);
    return row;
  });
  const shown = rows.filter((row) => !byId("missed").checked || row.classList.contains("missed"));
  const titles = ["Time", "Speaker", "Line and explanation", ...(hasGold ? ["Gold"] : []), "Verdict"]
    .map((title) => make("th", "label", title));
  byId("lines").replaceChildren(make("tr", "", ...titles, ...evalSet.classes.map((name) => make("th", "", name))));
  for (const row of shown) byId("lines").append(row);
  byId("count").textContent = `${shown.length} of ${rows.length} lines`;
  playAlong(game.video, rows, point);
}

byId("choices").onchange = () => {
  const choices = ["games-set", "system", "game"].map((id) => [id, byId(id).selectedIndex]);
  history.replaceState(null, "", `#${new URLSearchParams([...choices, ["missed", Number(byId("missed").checked)]])}`);
  show();
};
show();
