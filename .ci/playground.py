#!/usr/bin/env python3
"""Builds the playground, one HTML file, and prints its path."""

import argparse
import base64
import gzip
import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from notices import ROOT, licence_texts, output

TARGET = "wasm32-unknown-unknown"
NAME = "warplab-playground.html"
MOST_BYTES = 2_000_000

WEB = ROOT / "crates/playground/web/src"
PICTURE = ROOT / "crates/picture/web/src"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def standard_library() -> list[str]:
    """Cargo's options for it: none if the target is installed, or else a build from source."""
    if Path(output("rustc", "--print", "target-libdir", "--target", TARGET).strip()).is_dir():
        return []
    source = Path(output("rustc", "--print", "sysroot").strip(), "lib/rustlib/src")
    if not source.is_dir() and "__CARGO_TESTS_ONLY_SRC_ROOT" not in os.environ:
        sys.exit(f"error: Rust lacks the browser's target. Run `rustup target add {TARGET}`")
    os.environ["RUSTC_BOOTSTRAP"] = "1"
    return ["-Zbuild-std=std,panic_abort"]


def compile_wasm() -> bytes:
    options = ["--locked", "--profile=playground", f"--target={TARGET}", *standard_library()]
    options += ["--crate-type=cdylib", "--message-format=json-render-diagnostics"]
    lines = output("cargo", "rustc", "-p", "warplab-playground", *options).splitlines()
    files = (file for line in lines for file in json.loads(line).get("filenames", []))
    ours = next(file for file in files if file.endswith("warplab_playground.wasm"))
    return Path(ours).read_bytes()


def bundle(entry: Path) -> str:
    """A module and all that it imports as one script, each in a scope of its own."""
    names: dict[Path, str] = {}
    scopes: list[str] = []

    def include(file: Path) -> str:
        if file not in names:
            names[file] = f"module{len(names)}"
            text = IMPORT.sub(
                lambda it: f"const {it[1]} = {include((file.parent / it[2]).resolve())};",
                file.read_text(encoding="utf-8"),
            )
            body, exports = EXPORT.sub("", text), ", ".join(EXPORT.findall(text))
            scopes.append(f"const {names[file]} = (() => {{\n{body}return {{ {exports} }};\n}})();")
        return names[file]

    include(entry)
    return "\n".join(['"use strict";', *scopes])


def notices() -> str:
    own = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8")
    apache = (ROOT / "LICENSE-APACHE").read_text(encoding="utf-8")
    introduction = (
        "Warplab is licensed as MIT OR Apache-2.0. This file also holds code of Rust's standard\n"
        "library (MIT OR Apache-2.0, by the Rust Project Developers) and of the crates below.\n"
    )
    crates = licence_texts(["warplab-playground", "kernels-gpu"], TARGET)
    return "\n".join([introduction, "LICENSE-MIT\n", own, "LICENSE-APACHE\n", apache, *crates])


def style() -> str:
    """The theme, the launch's rules, and then the playground's. page.css frames only `--html`."""
    theme, frame = PICTURE / "theme.css", PICTURE / "page.css"
    launch = sorted(set(PICTURE.glob("*.css")) - {theme, frame})
    files = [theme, *launch, *sorted(WEB.glob("*.css"))]
    return "".join(file.read_text(encoding="utf-8") for file in files)


def page() -> bytes:
    slots = {
        "style": f"<style>{style()}</style>",
        "notices": html.escape(notices(), quote=False),
        "wasm": base64.b64encode(gzip.compress(compile_wasm(), mtime=0)).decode(),
        "worker": f'<script type="text/plain" id="worker">{bundle(WEB / "worker.js")}</script>',
        "script": f"<script>{bundle(WEB / 'main.js')}</script>",
    }
    pieces = (WEB / "playground.html").read_text(encoding="utf-8").split("@@")
    return "".join(slots[it] if place % 2 else it for place, it in enumerate(pieces)).encode()


def build(path: Path) -> None:
    text = page()
    if len(text) > MOST_BYTES:
        sys.exit(f"error: the playground has {len(text):,} bytes, over its limit of {MOST_BYTES:,}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=ROOT / "docs",
        help="default: docs, where the guide's links look for it",
    )
    path = parser.parse_args().folder.resolve() / NAME
    try:
        build(path)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    print(path)


if __name__ == "__main__":
    main()
