"use strict";
// Findings come from images and machines, so they reach the page as text nodes and never as markup.

const SIGNS = { fail: "✕", error: "?", warn: "!", differs: "≠", pass: "✓", skip: "–" };
const report = JSON.parse(document.getElementById("data").textContent);
const machines = report.groups.flatMap((group) => group.members);
// Checks that every machine skipped go last, or they would push findings off the screen.
const ran = (column) => machines.some((machine) => machine.checks[column].status !== "skip");
const columns = [...(machines[0]?.checks ?? []).keys()].map((index) => ({ index, ran: ran(index) })).sort((a, b) => b.ran - a.ran);
const inColumns = (machine) => columns.map(({ index }) => machine.checks[index]);
const unfolded = new Set();
let filter = "all";

const find = (selector) => document.querySelector(selector);
const statusLabel = (status) => `${SIGNS[status]} ${status.toUpperCase()}`;
const count = (number) => `${number.toLocaleString("en")} machine${number === 1 ? "" : "s"}`;

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

function button(attributes, onClick, ...children) {
  const node = element("button", attributes, ...children);
  node.addEventListener("click", () => onClick(node));
  return node;
}

function has(group, status) {
  if (status === "differs") return group.differences.length > 0;
  if (status === "pass") return group.members[0].status === "pass";
  return status === "all" || group.members[0].checks.some((check) => check.status === status);
}

function showDetails(cell, machine, check, others) {
  find("[aria-current]")?.removeAttribute("aria-current");
  cell.setAttribute("aria-current", "true");
  const section = (title, tag, text) => (text ? [element("h3", {}, title), element(tag, {}, text)] : []);
  const where = machine.name + (others > 0 ? `, and likewise ${count(others)} more` : "");
  const versions = Object.entries(machine.versions ?? {}).map((pair) => pair.join(" "));
  find("#details").replaceChildren(
    element("h2", {}, `${statusLabel(check.status)} ${check.id}`),
    element("p", { class: "quiet" }, `${where} · ${check.stage} · ${check.seconds} s`),
    element("p", {}, check.summary),
    ...section("At fault", "p", check.blame && `The ${check.blame}`),
    ...section("Remedy", "p", check.remedy),
    ...section("Evidence", "pre", check.evidence),
    ...section("Versions", "pre", versions.join("\n")),
  );
}

function row(kind, title, notes, machine, others = 0) {
  const cells = inColumns(machine).map((check) => {
    const open = (cell) => showDetails(cell, machine, check, others);
    return element("td", {}, button({ class: check.status, title: check.summary }, open, statusLabel(check.status)));
  });
  const lines = notes.map((note) => element("small", { class: "differs" }, `${SIGNS.differs} ${note}`));
  return element("tr", { class: kind }, element("th", { scope: "row" }, title, ...lines), ...cells);
}

const nameOf = (group, machine) => (group.members.length === 1 ? group.label : machine.machine);

/** One row for machines with the same outcome, which unfolds into a row for each. */
function foldedRows(group) {
  let members = [];
  const list = () => (members = unfolded.has(group) ? group.members.map((each) => row("member", each.machine, [], each)) : []);
  const toggle = (control) => {
    if (!unfolded.delete(group)) unfolded.add(group);
    control.setAttribute("aria-expanded", unfolded.has(group));
    members.forEach((member) => member.remove());
    head.after(...list());
  };
  const label = group.label.length > 120 ? `${group.label.slice(0, 120)}…` : group.label;
  const size = element("small", { class: "quiet" }, count(group.members.length));
  const title = button({ "aria-expanded": unfolded.has(group) }, toggle, label, size);
  const head = row("group", title, group.differences, group.members[0], group.members.length - 1);
  return [head, ...list()];
}

function draw() {
  const wanted = find("#search").value.trim().toLowerCase();
  let shown = 0;
  const rows = report.groups.filter((group) => has(group, filter)).flatMap((group) => {
    const found = group.members.filter((each) => `${each.name} ${each.machine}`.toLowerCase().includes(wanted));
    shown += found.length;
    return wanted === "" && found.length > 1
      ? foldedRows(group)
      : found.map((each) => row("group", nameOf(group, each), group.differences, each));
  });
  find("tbody").replaceChildren(...rows);
  find("#shown").textContent = `${shown.toLocaleString("en")} of ${count(machines.length)}`;
}

function filterButton(status) {
  const total = report.groups.filter((group) => has(group, status)).reduce((sum, group) => sum + group.members.length, 0);
  const choose = (control) => {
    filter = status;
    [...find("#filters").children].forEach((each) => each.setAttribute("aria-pressed", each === control));
    draw();
  };
  const label = `${status === "all" ? "All" : statusLabel(status)} ${total.toLocaleString("en")}`;
  return total === 0 ? [] : [button({ "data-status": status, "aria-pressed": status === filter }, choose, label)];
}

find("h1").append(element("span", { class: report.status }, statusLabel(report.status)), report.subject);
find("#tally").textContent = report.tally;
find("#filters").append(...["all", ...Object.keys(SIGNS)].flatMap(filterButton));
find("#search").addEventListener("input", draw);
find("thead tr").append(
  element("th", { scope: "col" }, "Machine"),
  ...inColumns(machines[0]).map((check) =>
    element("th", { scope: "col" }, check.id, element("small", { class: "quiet" }, check.stage))),
);
draw();
find("header").hidden = find("main").hidden = false;
