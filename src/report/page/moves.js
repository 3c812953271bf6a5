
// Where the reader is. Each move is a change of the address, so a place can be shared, and Back works:
//
//     #file-INDEX[-LINE]   a file, or a line      #branch-ID     a branch, in the dialog
//     #at-ID               a branch's button      #show-INPUT    an input, in the dialog
//     #why-REASON          the next such branch

const hasDialog = (hash) => /^#(branch|show)-/.test(hash);
const toolbarBottom = () => document.querySelector(".toolbar").getBoundingClientRect().bottom;

// What the reader has last gone to: a row, and perhaps the number of a branch in it.
let here = {};

function isInView(node) {
    const {top, bottom} = node.getBoundingClientRect();
    return node.isConnected && top >= toolbarBottom() && bottom <= innerHeight;
}

function goToLine(index, line, number) {
    showFile(index);
    here.row?.classList.remove("here");
    here = {row: rowOf(line), number};
    const node = view.buttons[number] ?? here.row ?? byId("file-name");
    here.row?.classList.add("here");
    here.row?.setAttribute("tabindex", -1);
    node.focus({preventScroll: true});
    if (!here.row)
        byId("viewer").scrollIntoView();
    else if (!isInView(node))
        node.scrollIntoView({block: "center"});
}

function goToBranch(id, opens) {
    const {index, number} = placeOf(id) ?? {};
    if (index === undefined)
        return;
    const branch = branchOf(data.files[index], number);
    goToLine(index, branch.line, number);
    if (opens)
        openDialog(...describeBranch(branch));
}

function follow() {
    const [, what, first, second] = /^#(file|at|branch|show|why)-(\w+)(?:-(\d+))?$/.exec(location.hash) ?? [];
    dialog.close();
    if (what === "why") {
        byId("wanted").value = first;
        step(1);
    } else if (what === "file" && data.files[first]) {
        goToLine(Number(first), Number(second));
    } else if (what === "show" && byId(`input-${first}`)) {
        openDialog(inputOf(first));
    } else if (what === "at" || what === "branch") {
        goToBranch(Number(first), what === "branch");
    }
}

// Small moves within the source replace each other in the history.
function move(address, isSmall) {
    const replaces = isSmall && (history.state?.isSmall || location.hash.startsWith("#why-"));
    history[replaces ? "replaceState" : "pushState"]({isSmall, opens: !isSmall}, "", `#${address}`);
    follow();
}

function leaveDialog() {
    if (dialog.open || !hasDialog(location.hash))
        return;
    if (history.state?.opens)
        history.back();
    else
        history.replaceState(null, "", location.hash.replace(/^#show-.*/, "#findings").replace("#branch", "#at"));
}

// Going from branch to branch

function isWanted(branch) {
    const wanted = byId("wanted").value;
    return wanted ? kind(branch) === wanted : !["covered", "unreached"].includes(kind(branch));
}

function topLine() {
    const isBelowToolbar = (node) => node.getBoundingClientRect().bottom > toolbarBottom();
    const block = view.blocks.find(isBelowToolbar) ?? view.blocks.at(-1);
    dress(block);
    return Number([...block.children].find(isBelowToolbar)?.dataset.line ?? block.lastLine + 1);
}

// The first branch to look at: from the reader's place if that is still in view, else from the top.
function firstCandidate(direction) {
    const isThere = here.row && isInView(view.buttons[here.number] ?? here.row);
    if (isThere && here.number !== undefined)
        return here.number + direction;
    const start = isThere ? Number(here.row.dataset.line) : topLine();
    const before = view.file.decisions.filter(([line]) => line < start).length;
    return 2 * before - (direction < 0);
}

// Goes to the next wanted branch in `direction`, through all files and round again.
function step(direction) {
    let place = listed.indexOf(view.index), number = firstCandidate(direction);
    for (let visited = 0; visited <= listed.length; visited++) {
        const file = data.files[listed[place]];
        for (; number >= 0 && number < 2 * file.decisions.length; number += direction)
            if (isWanted(branchOf(file, number)))
                return move(`at-${branchOf(file, number).id}`, true);
        place = (place + direction + listed.length) % listed.length;
        number = direction > 0 ? 0 : 2 * data.files[listed[place]].decisions.length - 1;
    }
}

function onCodeClick({target}) {
    const row = target.closest("[data-line]");
    if (target.matches("button")) {
        const {id} = branchOf(view.file, Number(target.value));
        move(`at-${id}`, true);
        move(`branch-${id}`, false);
    } else if (row && !target.matches("a") && getSelection().isCollapsed) {
        move(`file-${view.index}-${row.dataset.line}`, true);
    }
}

function listen() {
    byId("next").onclick = () => step(1);
    byId("previous").onclick = () => step(-1);
    byId("code").onclick = onCodeClick;
    dialog.onclose = leaveDialog;
    addEventListener("hashchange", follow);
    addEventListener("click", (event) => {
        const {hash} = event.target;
        if (hash?.startsWith("#show-")) {
            event.preventDefault();
            move(hash.slice(1), false);
        } else if (hash && hash === location.hash) { // That is no change, and so no event.
            follow();
        }
    });
    addEventListener("keydown", (event) => {
        const direction = {n: 1, p: -1}[event.key];
        const isBusy = dialog.open || event.target.matches("select");
        if (direction && !isBusy && !event.ctrlKey && !event.metaKey && !event.altKey)
            step(direction);
    });
}

if (listed.length) {
    const present = data.reasons.filter(({name}) => document.querySelector(`.reasons .${name}`));
    byId("wanted").append(new Option("reached, but uncovered", ""),
                          ...present.reverse().map(({name, label}) => new Option(label, name)));
    const runLines = (index) => data.files[index].lines.run.length;
    showFile(listed.reduce((best, index) => (runLines(index) > runLines(best) ? index : best)));
    listen();
    follow();
}
