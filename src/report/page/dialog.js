
// One branch, or one input, in detail.

const dialog = byId("detail");
const BEHIND_POINTER = -1;

// The line, with the word or operator at the decision's column marked. Columns count bytes.
function excerpt({line, column}) {
    const text = textOf(line);
    if (!column)
        return element("pre", "wrap", text.trim());
    const at = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, column - 1)).length;
    const [token] = /^(\w+|[=!<>&|]+|.?)/.exec(text.slice(at));
    return element("pre", "wrap", text.slice(0, at).trimStart(), element("mark", "", token),
                   text.slice(at + token.length));
}

function blockerOf({cause}) {
    if (cause === null)
        return ["No code that has run leads to it."];
    if (cause === BEHIND_POINTER)
        return ["It is behind a call through a pointer, which went elsewhere."];
    const {index, number} = placeOf(cause), blocker = branchOf(data.files[index], number);
    return ["It is blocked by ", link(`branch-${cause}`, `${data.files[index].name}:${blocker.line}`),
            `, ${sideName(blocker)}: ${verdict(blocker)}.`];
}

function explanation(branch) {
    const parts = [element("p", "", data.reasons[branch.reason].meaning)];
    if (kind(branch) === "unreached")
        parts.push(element("p", "", ...blockerOf(branch)));
    if (kind(branch) === "lost")
        parts.push(element("p", "", "The call: ", element("code", "", branch.cause)));
    if (branch.isProvisional)
        parts.push(element("p", "gap", "Time ran out, and a path that was not tried may say otherwise. " +
                                       "The top of the page has the command that completes this."));
    return parts;
}

function inputOf(number, lead = "") {
    const input = addControls(byId(`input-${number}`).content.cloneNode(true));
    input.firstChild.prepend(lead);
    return input;
}

function describeBranch(branch) {
    const parts = [
        element("h3", "", element("span", `tag ${kind(branch)}`, verdict(branch)),
                ` ${sideName(branch)}`),
        element("p", "", `${view.file.name}:${branch.line} in ${data.functions[branch.owner]}`),
    ];
    if (textOf(branch.line))
        parts.push(excerpt(branch));
    if (textOf(branch.lineAfter))
        parts.push(element("h4", "", `Leads to line ${branch.lineAfter}`),
                   element("pre", "wrap", textOf(branch.lineAfter).trim()));
    if (branch.reason !== COVERED)
        parts.push(...explanation(branch));
    if (branch.input !== NO_INPUT)
        parts.push(inputOf(branch.input, branch.reason === COVERED
            ? "Taken by " : "No input takes it. This one comes here, and goes the other way: "));
    else if (branch.reason === COVERED)
        parts.push(element("p", "", "The input that takes it is not known. It may be a finding."));
    return parts;
}

function openDialog(...parts) {
    dialog.lastChild.replaceChildren(...parts);
    dialog.showModal();
}

// A drag that selects text may end on the backdrop too, so it is the press that counts.
dialog.onpointerdown = ({target, clientX, clientY}) => {
    const {left, right, top, bottom} = dialog.getBoundingClientRect();
    if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom))
        dialog.close();
};
