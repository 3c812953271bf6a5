"""Fetches Debian's packages. The list of sources is private, so the machine's stays as it is."""

from pathlib import Path

from common import call

ARCHIVE = ("[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
           "http://deb.debian.org/debian {suite} main")
SUITE = "bookworm"


def apt_get(verb: str, package: str, folder: Path, suite: str = SUITE) -> None:
    settings = [f"-oDir::Etc::sourcelist={folder}/list", "-oDir::Etc::sourceparts=-",
                f"-oDir::State::lists={folder}/lists", f"-oDir::Cache={folder}/cache"]
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    (folder / "list").write_text(
        f"{'deb-src' if verb == 'source' else 'deb'} {ARCHIVE.format(suite=suite)}\n")
    call(["apt-get", *settings, "update"], folder)
    call(["apt-get", *settings, verb, package], folder)


def source(package: str, home: Path, suite: str = SUITE) -> Path:
    """The unpacked source package."""
    folder = home / ("sources" if suite == SUITE else f"sources.{suite}")
    if not any(path.is_dir() for path in folder.glob(f"{package}-*")):
        apt_get("source", package, folder, suite)
    return next(path for path in folder.glob(f"{package}-*") if path.is_dir())


def upstream(package: str, home: Path) -> Path:
    """The same without Debian's patches."""
    folder = source(package, home).parent
    tree = folder / f"upstream.{package}"
    if not tree.exists():
        call(["dpkg-source", "--skip-patches", "--no-copy", "--extract",
              next(folder.glob(f"{package}_*.dsc")), tree], folder)
    return tree


def binary(package: str, home: Path) -> Path:
    """The files of a binary package, which is unpacked and not installed."""
    folder = home / "binaries"
    if not (folder / package).exists():
        apt_get("download", package, folder)
        call(["dpkg-deb", "--extract", next(folder.glob(f"{package}_*.deb")), package], folder)
    return folder / package
