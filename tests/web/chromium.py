"""The machine's Chromium. `python -m tests.web.chromium` installs it, and a Chinese font, where they are missing."""

import os
import shutil
import subprocess
import sys

NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
PACKAGES = {"apt-get": ("chromium", "fonts-noto-cjk"), "dnf": ("chromium", "google-noto-sans-cjk-fonts")}
# Left to itself, Chromium calls its maker's hosts.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def executable():
    return next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *NAMES])), None)


def has_chinese_font():
    return shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh"], capture_output=True).stdout


def install():
    manager = next(filter(shutil.which, PACKAGES), None)
    present = [executable(), has_chinese_font()]
    if manager and not all(present):
        command = ["sudo", manager] if os.geteuid() else [manager]
        if manager == "apt-get":
            subprocess.run([*command, "update"])
        missing = [package for package, found in zip(PACKAGES[manager], present, strict=True) if not found]
        subprocess.run([*command, "install", "-y", *missing])
    if not executable():
        sys.exit("Install Chromium or Google Chrome, or set CHROMIUM to its path.")


if __name__ == "__main__":
    install()
