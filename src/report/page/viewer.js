// Lays out one source file at a time, from the data that source.c writes.
// Whatever came from the program is added as text, never as markup.
"use strict";

const COVERED = -1;
const NO_INPUT = -1;
// A file is cut into blocks. All but the first few stay plain text, which the browser can search,
// until they come near the screen.
const LINES_IN_BLOCK = 100;
const EAGER_BLOCKS = 15;
const KEYWORDS = "break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|" +
    "return|sizeof|static|struct|switch|typedef|union|while";
const TOKEN = new RegExp(String.raw`(/\*.*?(?:\*/|$)|//.*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|` +
    String.raw`(^\s*#\s*\w+|\b(?:${KEYWORDS})\b)`, "g");
const LONGEST_COLOURED_LINE = 1000;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const listed = [...document.querySelectorAll(".files a")].map((a) => Number(a.hash.split("-")[1]));
data.files.forEach((file) => file.decisions.sort(([a], [b]) => a - b)); // Cases go to their labels.

// The file on display. It has a button for each branch of a block that has been dressed.
const view = {index: -1, file: null, text: [], states: null, blocks: [], buttons: []};
const watcher = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && dress(entry.target)),
    {rootMargin: "2000px"});

function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className)
        node.className = className;
    node.append(...children);
    return node;
}

// Branch b of a file is a side of its decision b / 2. Its id is its number in the whole program.
function branchOf(file, number) {
    const [line, column, owner, label, trueId, ...sides] = file.decisions[number >> 1];
    const [reason, input, lineAfter, cause = null, isProvisional] = sides[number % 2];
    return {id: trueId ^ number % 2, line, column, owner, label, isTrue: number % 2 === 0, reason, input,
            lineAfter, cause, isProvisional};
}

// The index of a branch's file and its number there, or nothing.
function placeOf(id) {
    for (const [index, {decisions}] of data.files.entries()) {
        const at = decisions.findIndex((decision) => decision[4] >> 1 === id >> 1);
        if (at >= 0)
            return {index, number: 2 * at + (decisions[at][4] ^ id)};
    }
}

function link(address, ...children) {
    return Object.assign(element("a", "", ...children), {href: `#${address}`});
}

function sideName(branch) {
    if (branch.label === null)
        return branch.isTrue ? "true" : "false";
    return `${branch.isTrue ? "case" : "not case"} ${branch.label}`;
}

function verdict(branch) {
    if (branch.reason === COVERED)
        return "covered";
    const {name, label} = data.reasons[branch.reason];
    return (name === "lost" ? `lost in ${branch.cause.split(" at ")[0]}` : label) +
        (branch.isProvisional ? " (provisional)" : "");
}

function kind(branch) {
    return branch.reason === COVERED ? "covered" : data.reasons[branch.reason].name;
}

// Laying out a file

function makeButton(number) {
    const branch = branchOf(view.file, number);
    const short = branch.label === null ? (branch.isTrue ? "T" : "F")
                                        : (branch.isTrue ? branch.label : "≠");
    const isPlain = branch.reason === COVERED || kind(branch) === "unreached";
    const button = element("button", kind(branch), isPlain ? short : `${short}: ${verdict(branch)}`);
    button.title = button.ariaLabel = `${sideName(branch)}: ${verdict(branch)}`;
    button.value = number;
    view.buttons[number] = button;
    return button;
}

// Cuts a line into [tag, text] pieces, and tells whether a comment is still open at its end.
function tokenise(text, isInComment) {
    const pieces = [];
    let done = 0;
    if (isInComment) {
        const end = text.indexOf("*/");
        done = end < 0 ? text.length : end + 2;
        pieces.push(["i", text.slice(0, done)]);
        isInComment = end < 0;
    }
    TOKEN.lastIndex = done;
    for (let match; text.length < LONGEST_COLOURED_LINE && (match = TOKEN.exec(text));) {
        const [token, comment, literal] = match;
        pieces.push([null, text.slice(done, match.index)], [comment ? "i" : literal ? "q" : "b", token]);
        done = TOKEN.lastIndex;
        isInComment = token.startsWith("/*") && !token.slice(2).endsWith("*/");
    }
    pieces.push([null, text.slice(done)]);
    return {pieces, isInComment};
}

const textOf = (number) => view.text[number - 1] ?? "";

// Replaces a block's plain text with numbered lines and their buttons.
function dress(block) {
    if (!block.plan)
        return;
    const {decisions} = view.file;
    let {numbers, decision, isInComment} = block.plan, pieces;
    block.plan = null;
    block.replaceChildren();
    for (const number of numbers) {
        ({pieces, isInComment} = tokenise(textOf(number), isInComment));
        const row = element("div", view.states.get(number),
                            ...pieces.map(([tag, text]) => (tag ? element(tag, "", text) : text)));
        row.setAttribute("data-line", number);
        for (; decisions[decision]?.[0] === number; decision++)
            row.append(element("span", "pill", makeButton(2 * decision), makeButton(2 * decision + 1)));
        for (const [file, line, address, heading] of data.faults) {
            if (file === view.index && line === number) {
                row.classList.add("fault");
                row.append(link(address, `${address}: ${heading}`));
            }
        }
        block.append(row);
    }
}

// The row of a line, if the file has it.
function rowOf(number) {
    const block = view.blocks.find((candidate) => candidate.lastLine >= number);
    if (block)
        dress(block);
    return block?.querySelector(`[data-line="${number}"]`);
}

// Those of the text, and any others that have code.
function lineNumbers() {
    const others = [...view.states.keys(), ...view.file.decisions.map(([line]) => line)]
        .filter((number) => number < 1 || number > view.text.length);
    return Uint32Array.from([...view.text.map((_, i) => i + 1), ...new Set(others)]).sort();
}

function makeBlocks() {
    const all = lineNumbers(), blocks = [];
    let decision = 0, isInComment = false;
    for (let start = 0; start < all.length; start += LINES_IN_BLOCK) {
        const numbers = [...all.subarray(start, start + LINES_IN_BLOCK)], lines = numbers.map(textOf);
        blocks.push(Object.assign(element("div", "block", lines.join("\n")),
                                  {plan: {numbers, decision, isInComment}, lastLine: numbers.at(-1)}));
        while (view.file.decisions[decision]?.[0] <= numbers.at(-1))
            decision++;
        for (const line of lines)
            if (isInComment || line.includes("/*"))
                ({isInComment} = tokenise(line, isInComment));
    }
    return blocks;
}

function showFile(index) {
    if (index === view.index)
        return;
    const file = data.files[index], states = new Map();
    const text = file.text?.replace(/^\ufeff/, "").trimEnd().split(/\r\n|\r|\n/) ?? [];
    for (const [state, numbers] of Object.entries(file.lines))
        numbers.forEach((number) => states.set(number, state));
    Object.assign(view, {index, file, text, states, buttons: []});
    view.blocks = makeBlocks();
    watcher.takeRecords();
    watcher.disconnect();
    view.blocks.forEach((block, i) => (i < EAGER_BLOCKS ? dress(block) : watcher.observe(block)));
    byId("file-name").textContent = file.name;
    byId("code").replaceChildren(...view.blocks);
    if (file.trouble)
        byId("code").prepend(element("p", "gap", `This file ${file.trouble}.`));
    byId("viewer").hidden = false;
}
