#!/usr/bin/env python3
"""Builds the release archive for this system, and prints its path."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import playground
from notices import ROOT, output, third_party_notices

COMPLETIONS = {
    "bash": "warplab.bash",
    "elvish": "warplab.elv",
    "fish": "warplab.fish",
    "powershell": "warplab.ps1",
    "zsh": "_warplab",
}


def build() -> Path:
    options = ["--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, output("cargo", "build", "-p", "host", *options).splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def fill(folder: Path, binary: Path, page: Path | None) -> None:
    (folder / "completions").mkdir(parents=True)
    shutil.copy(binary, folder)
    if page:
        shutil.copy(page, folder / playground.NAME)
    else:
        playground.build(folder / playground.NAME)
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(output(binary, "completions", shell).encode())
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, folder)
    (folder / "THIRD-PARTY.txt").write_bytes(third_party_notices().encode())
    sysroot = Path(output("rustc", "--print", "sysroot").strip())
    shutil.copy(sysroot / "share/doc/rust/COPYRIGHT-library.html", folder / "THIRD-PARTY-RUST.html")


def archive(destination: Path, page: Path | None) -> Path:
    binary = build()
    version = output(binary, "--version").split()[-1]
    system = output("rustc", "--print", "host-tuple").strip()
    name = f"warplab-{version}-{system}"
    kind = "zip" if "windows" in system else "gztar"
    with tempfile.TemporaryDirectory() as stage:
        fill(Path(stage, name), binary, page)
        base = str(destination / name)
        path = Path(shutil.make_archive(base, kind, stage, name, owner="root", group="root"))
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    Path(f"{path}.sha256").write_bytes(f"{digest}  {path.name}\n".encode())
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=ROOT / "target/dist", help="default: target/dist"
    )
    parser.add_argument("--playground", type=Path, help="one that is built already")
    options = parser.parse_args()
    try:
        print(archive(options.folder.resolve(), options.playground))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
