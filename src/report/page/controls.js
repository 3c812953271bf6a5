
// Adds what needs a script to commands and inputs: copying, unfolding and saving.

const BYTES_IN_ROW = 16;
const UNFOLDED_BYTES = 64;

function action(name, perform) {
    return Object.assign(element("button", "action", name), {type: "button", onclick: perform});
}

function addCopyButton(command) {
    const button = action("Copy", async () => {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
    });
    button.ariaLive = "polite";
    button.onblur = () => (button.textContent = "Copy");
    command.replaceChildren(
        ...command.textContent.split(/( )/).map((word) => (word.trim() ? element("span", "", word) : word)));
    const frame = element("div", "copyable");
    command.replaceWith(frame);
    frame.append(command, button);
}

const bytesOf = (hex) => Uint8Array.from(hex.match(/../g), (digits) => parseInt(digits, 16));

// As in hexdump, a star stands for rows that repeat the one before. So an odd byte stands out.
function dump(hex) {
    const rows = hex.match(new RegExp(`.{1,${2 * BYTES_IN_ROW}}`, "g"));
    const character = (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".");
    return rows.flatMap((row, i) => {
        if (row === rows[i - 1] && i + 1 < rows.length)
            return row === rows[i - 2] ? [] : ["*"];
        return `${(BYTES_IN_ROW * i).toString(16).padStart(6, "0")}  ` +
            `${row.replace(/../g, "$& ").padEnd(3 * BYTES_IN_ROW)} ${Array.from(bytesOf(row), character).join("")}`;
    }).join("\n");
}

function addBytes(holder) {
    const {name, hex} = holder.dataset;
    const rows = Object.assign(element("pre", "hex"), {tabIndex: 0});
    const fold = element("details", "", element("summary", "", "All of it, in hex"), rows);
    const fill = () => (rows.textContent ||= dump(hex));
    fold.ontoggle = fill;
    fold.open = hex.length <= 2 * UNFOLDED_BYTES && fill();
    holder.append(action("Save", () => {
        const href = URL.createObjectURL(new Blob([bytesOf(hex)], {type: "application/octet-stream"}));
        Object.assign(element("a"), {href, download: name}).click();
    }), fold);
}

function addControls(root) {
    root.querySelectorAll(".command").forEach(addCopyButton);
    root.querySelectorAll("[data-hex]").forEach(addBytes);
    return root;
}

addControls(document);
