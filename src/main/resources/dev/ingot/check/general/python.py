# Arguments: pin:REQUIREMENT... import:MODULE...
# Prints rows: "version"; "pin", met|broken, the requirement and what is there; "pip-check", its
# status and a line; "importing" and then "imported" for each module.
import sys

if sys.path[0] == "":
    del sys.path[0]  # Any subdirectory of the working directory would import as a package.

import importlib
import os
import platform
import re
import subprocess

rows = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)  # Modules print as they load.


def row(*fields):
    print(*fields, sep="\t", file=rows, flush=True)


def arguments(kind):
    return [word[len(kind) :] for word in sys.argv[1:] if word.startswith(kind)]


def examine(text):
    from importlib import metadata

    from pip._vendor.packaging.requirements import Requirement

    wanted = Requirement(text)
    if wanted.marker and not wanted.marker.evaluate():
        return "met", text, "not for this platform"
    try:
        package = metadata.distribution(wanted.name)
    except metadata.PackageNotFoundError:
        return "broken", text, "it is not installed"
    if not wanted.specifier.contains(package.version, prereleases=True):
        return "broken", text, "it is at " + package.version
    # Where two packages share files, as onnxruntime's builds do, removing one empties the other.
    modules = re.findall(r"(?m)^[\w/]+/__init__\.py(?=,)", package.read_text("RECORD") or "")
    files = (package.locate_file(module + end) for module in modules for end in ("", "c"))
    if modules and not any(file.exists() for file in files):
        return "broken", text, "its files are gone"
    # pip only warns of an extra that does not exist, and pip check looks at none.
    for extra in sorted(wanted.extras):
        if normal(extra) not in extras_of(package):
            return "broken", text, "it has no extra " + extra
    for need in unmet(package, wanted.extras, set()):
        return "broken", text, "it needs %s%s" % (need.name, need.specifier)
    return "met", text, "it is at " + package.version


def unmet(package, extras, seen):
    """Yields what these extras lack. One extra may ask for others, as "all" often does."""
    from importlib import metadata

    from pip._vendor.packaging.requirements import Requirement

    offered = extras_of(package)
    for extra in sorted(offered.keys() & map(normal, extras)):
        if (package.metadata["Name"], extra) in seen:
            continue
        seen.add((package.metadata["Name"], extra))
        for need in map(Requirement, package.requires or []):
            if need.marker and need.marker.evaluate({"extra": offered[extra]}):
                try:
                    other = metadata.distribution(need.name)
                except metadata.PackageNotFoundError:
                    other = None
                if other and need.specifier.contains(other.version, prereleases=True):
                    yield from unmet(other, need.extras, seen)
                else:
                    yield need


def extras_of(package):
    return {normal(extra): extra for extra in package.metadata.get_all("Provides-Extra", [])}


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def load(name):
    """Any directory imports as a namespace, even an empty one left by a removed package."""
    module = importlib.import_module(name)
    if getattr(module, "__file__", None) or not getattr(module, "__path__", None):
        return
    for top in module.__path__:
        if not os.path.isdir(top):  # An archive, or an editable package's hook.
            return
        for directory, _, files in os.walk(top, followlinks=True):
            if files and os.path.basename(directory) != "__pycache__":
                return
    raise ImportError("only an empty directory is left of it")


def pip_check():
    command = [sys.executable, "-B", "-m", "pip", "--disable-pip-version-check", "check"]
    done = subprocess.run(command, cwd="/", stdout=subprocess.PIPE, encoding="utf-8")
    for line in done.stdout.splitlines():  # A pip that crashed says nothing here.
        row("pip-check", done.returncode, line)


row("version", platform.python_version())
for pin in arguments("pin:"):
    row("pin", *examine(pin))
if arguments("pin:"):
    pip_check()
for module in arguments("import:"):
    row("importing", module)
    load(module)
    row("imported", module)
