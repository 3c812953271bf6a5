"""Chromium, driven over its pipe as a reader would drive it: by keys and by the mouse."""

import json
import os
import subprocess
import time

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         *["--no-sandbox"][:os.geteuid() == 0], "--remote-debugging-pipe"]
KEYS = {"Tab": 9, "Enter": 13, "Escape": 27}


class Browser:
    def __init__(self, folder, width=390, height=800):
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *FLAGS,
             f"--user-data-dir={folder}/profile"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.count, self.session, self.errors = b"", 0, {}, []
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=f"{folder}/saved")
        self.send("Browser.grantPermissions",
                  permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Runtime.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def close(self):
        self.process.terminate()
        self.process.communicate()

    def send(self, method, **params):
        self.count += 1
        request = {"id": self.count, "method": method, "params": params, **self.session}
        os.write(self.process.stdin.fileno(), json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.process.stdout.fileno(), 1 << 20)
                assert more, "the browser has ended"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"])
            if message.get("id") == self.count:
                assert "result" in message, message
                return message["result"]

    def value(self, expression):
        result = self.send("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True, includeCommandLineAPI=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def wait(self, condition):
        deadline = time.monotonic() + 20
        while not self.value(f"Boolean({condition})"):
            assert time.monotonic() < deadline, f"never true: {condition}"
            time.sleep(0.01)

    def open(self, page, address=""):
        for url in "about:blank", page.as_uri() + address:
            self.send("Page.navigate", url=url)
            self.wait(f"location.protocol == '{url.split(':')[0]}:' && "
                      "document.readyState == 'complete'")

    def texts(self, selector):
        return self.value(f"$$({selector!r}).map((node) => node.textContent)")

    def focus(self, selector):
        self.value(f"$({selector!r}).focus()")

    def press(self, key, shift=False):
        for kind in "keyDown", "keyUp":
            self.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * shift,
                      windowsVirtualKeyCode=KEYS.get(key) or ord(key.upper()),
                      text={"Enter": "\r"}.get(key, "" if key in KEYS else key))

    def drag(self, start, end):
        for kind, (x, y) in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
