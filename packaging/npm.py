"""Packs programs that are already built as npm packages: one for each platform, and one that users name.

    python3 packaging/npm.py OUT x86_64-unknown-linux-musl=path/to/git-memory ...

The package that users name depends on the others as optional, so npm installs only the one that fits.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "packaging/npm"
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
NAME = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["name"]

# Node's words for the parts of a Rust target.
SYSTEMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}
PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Build:
    system: str
    processor: str
    program: Path

    @property
    def package(self) -> str:
        return f"{NAME}-{self.system}-{self.processor}"


def parse_build(argument: str) -> Build:
    target, _, program = argument.partition("=")
    processor, *rest = target.split("-")
    systems = [SYSTEMS[part] for part in rest if part in SYSTEMS]
    if not systems or processor not in PROCESSORS:
        raise argparse.ArgumentTypeError(f"{target} is not a Rust target for Linux, macOS or Windows on x64 or Arm")
    if not Path(program).is_file():
        raise argparse.ArgumentTypeError(f"there is no program at '{program}'; build it first")
    return Build(systems[0], PROCESSORS[processor], Path(program))


def pack(out: Path, manifest: Mapping[str, object], files: Mapping[str, Path]) -> None:
    """Writes one package's tarball. `files` maps its paths to their sources; those in bin/ can be run."""
    shared = {key: CRATE[key] for key in ("version", "description", "license", "repository") if key in CRATE}
    licences = {path.name: path for path in ROOT.glob("LICENSE-*")}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "bin").mkdir()
        for name, source in {**licences, **files}.items():
            shutil.copyfile(source, folder / name)
            (folder / name).chmod(0o755 if name.startswith("bin/") else 0o644)
        (folder / "package.json").write_text(json.dumps({**shared, **manifest}, indent=2) + "\n", encoding="utf-8")
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "pack", "--loglevel=error", "--pack-destination", out], cwd=folder, check=True)


def pack_platform(out: Path, build: Build) -> None:
    is_windows = build.system == "win32"
    manifest = {
        "name": build.package,
        "description": f"The git-memory program for {build.system} {build.processor}. Install {NAME} instead.",
        "os": [build.system],
        "cpu": [build.processor, "arm64"] if is_windows else [build.processor],
        # Yarn would otherwise keep the program in a zip file, where it can't be run.
        "preferUnplugged": True,
    }
    pack(out, manifest, {"bin/git-memory.exe" if is_windows else "bin/git-memory": build.program})


def pack_launcher(out: Path, builds: list[Build]) -> None:
    manifest = {
        "name": NAME,
        "keywords": CRATE["keywords"],
        "bin": {"git-memory": "bin/git-memory"},
        "scripts": {"postinstall": "node link.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {build.package: CRATE["version"] for build in builds},
    }
    files = {
        "bin/git-memory": SCRIPTS / "bin/launcher.js",
        "link.js": SCRIPTS / "link.js",
        "native.js": SCRIPTS / "native.js",
        "README.md": ROOT / "README.md",
    }
    pack(out, manifest, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="the folder for the tarballs")
    parser.add_argument("builds", type=parse_build, nargs="+", metavar="TARGET=PROGRAM")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for build in arguments.builds:
        pack_platform(out, build)
    pack_launcher(out, arguments.builds)


if __name__ == "__main__":
    main()
