// What the viewer's other scripts share. Players' words only ever become text nodes.
"use strict";
const LIE = 1;
const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function link(text, follow) {
  return Object.assign(make("button", "link", text), { onclick: (event) => { event.stopPropagation(); follow(); } });
}
