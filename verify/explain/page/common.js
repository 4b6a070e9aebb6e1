// What every script uses. The build joins the scripts into one, with this first and main.js last.
// Text only ever enters the page as text nodes, so a name cannot become markup.
"use strict";

// A number that JSON cannot hold comes as a string, which Number() reads.
const data = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const element = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawing = (width, height, description, ...children) =>
  shape("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": description }, ...children);

// Drawings are made at the size at which they are shown, so their text never shrinks.
const widthOf = (id) => Math.max(280, Math.floor(byId(id).clientWidth));

const replace = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

function rounded(value, digits) {
  const number = Number(value);
  if (Number.isNaN(number)) return "unknown";
  if (!Number.isFinite(number)) return number > 0 ? "∞" : "−∞";
  const short = Number(number.toPrecision(digits));
  const size = Math.abs(short);
  const plain = size === 0 || (size >= 1e-4 && size < 1e10);
  return (plain ? String(short) : short.toExponential()).replace(/^-/, "−");
}

// The same digits as in the terminal.
const entryText = (value) => rounded(value, 6);
const totalText = (value) => rounded(value, 10);
const signedText = (value) => (value > 0 ? "+" : "") + entryText(value);
const vectorText = (values) => `[${values.map(entryText).join(", ")}]`;

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const inGreek = (sentences) => sentences.replace(/\bphi\b/g, "φ").replaceAll("\n", " ");

const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

const range = (count) => Array.from({ length: count }, (_, k) => k);
const sum = (values) => values.reduce((a, b) => a + b, 0);

// Several labelings are on the page, so each sentence says whose it means.
const about = (whose, sentences) => inGreek(sentences).replaceAll("The labeling", whose);

const legendItem = (sample, text) => element("li", {}, sample, text);
