"""Packs an installed light compiler as a distribution that rustup can install from.

Usage: rustup_dist.py SYSROOT OUT, and then RUSTUP_DIST_SERVER=file://OUT
"""

import hashlib
import io
import re
import subprocess
import sys
import tarfile
from pathlib import Path

GPU = "nvptx64-nvidia-cuda"
LLVM_TOOLS = ("llvm-link", "opt", "llc")

# Where each file is now, by its path in a toolchain.
Files = dict[str, Path]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def matching(sysroot: Path, *patterns: str) -> Files:
    paths = (path for pattern in patterns for path in sysroot.glob(pattern) if path.is_file())
    return {path.relative_to(sysroot).as_posix(): path for path in paths}


def llvm_tools(sysroot: Path, host: str) -> Files:
    """The programs, and those of their libraries that came with the compiler."""
    files = matching(sysroot, *(f"lib/rustlib/{host}/bin/{tool}" for tool in LLVM_TOOLS))
    for program in list(files.values()):
        for name, found in re.findall(r"(\S+) => (/.*) \(", output("ldd", program.resolve())):
            if Path(found).resolve().is_relative_to(sysroot.parent):
                files[f"lib/rustlib/{host}/lib/{name}"] = Path(found)
    return files


def components(sysroot: Path, host: str) -> dict[tuple[str, str], Files]:
    tools = llvm_tools(sysroot, host)
    own = f"lib/rustlib/{host}"
    return {
        ("rustc", host): matching(
            sysroot, "bin/rustc", "lib/lib*", f"{own}/bin/rust-*", f"{own}/bin/gcc-ld/*"
        ),
        ("cargo", host): matching(sysroot, "bin/cargo"),
        ("rust-std", host): {
            name: path
            for name, path in matching(sysroot, f"{own}/lib/*").items()
            if name not in tools
        },
        ("rust-std", GPU): matching(sysroot, f"lib/rustlib/{GPU}/lib/*"),
        ("llvm-tools-preview", host): tools,
    }


def pack(archive: Path, package: str, files: Files) -> str:
    """Writes rust-installer's layout, and gives the archive's sum."""
    top = archive.name.removesuffix(".tar.gz")
    notes = {
        "rust-installer-version": "3\n",
        "components": f"{package}\n",
        f"{package}/manifest.in": "".join(f"file:{name}\n" for name in files),
    }
    with tarfile.open(archive, "w:gz", compresslevel=0, dereference=True) as tar:
        for name, text in notes.items():
            note = tarfile.TarInfo(f"{top}/{name}")
            note.size = len(text)
            tar.addfile(note, io.BytesIO(text.encode()))
        for name, path in files.items():
            tar.add(path, f"{top}/{package}/{name}")
    return sha256(archive)


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def main(sysroot: Path, out: Path) -> None:
    rust = dict(re.findall(r"(\S+): (.*)", output(sysroot / "bin/rustc", "-vV")))
    host, release = rust["host"], rust["release"]
    dist = out / "dist"
    dist.mkdir(parents=True)
    packed = components(sysroot, host)

    lines = [
        'manifest-version = "2"',
        f'date = "{rust["commit-date"]}"',
        'profiles.minimal = ["rustc", "cargo", "rust-std"]',
        'renames.llvm-tools.to = "llvm-tools-preview"',
    ]
    lines += [f'pkg.{name}.version = "{release}"' for name in {"rust", *dict(packed.keys())}]
    members: dict[str, list[str]] = {"components": [], "extensions": []}
    for (package, target), files in packed.items():
        archive = dist / f"{package}-{release}-{target}.tar.gz"
        source = f'url = "{archive.as_uri()}", hash = "{pack(archive, package, files)}"'
        lines.append(f"pkg.{package}.target.{target} = {{ available = true, {source} }}")
        is_optional = target == GPU or package.startswith("llvm")
        kind = "extensions" if is_optional else "components"
        members[kind].append(f'{{ pkg = "{package}", target = "{target}" }}')
    # rustup reads the parts of this package, and never downloads the whole.
    lines += [f"[pkg.rust.target.{host}]", "available = true", 'url = ""', 'hash = ""']
    lines += [f"{kind} = [{', '.join(names)}]" for kind, names in members.items()]

    manifest = dist / f"channel-rust-{release}.toml"
    manifest.write_text("\n".join(lines) + "\n")
    manifest.with_suffix(".toml.sha256").write_text(f"{sha256(manifest)}  {manifest.name}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
