"""Writes 0.tar to 4.tar: layers of random changes to many small trees. Arguments: SEED DIRECTORY"""
import io
import random
import sys
import tarfile

rng = random.Random(int(sys.argv[1]))
NAMES = ["a", "a.b", "a-b", "caf\udce9", "n" * 120]
# cap_net_raw and cap_setuid. The second makes it invalid as UTF-8.
CAPABILITIES = bytes([1, 0, 0, 2, 0x80, 0x20] + [0] * 14).decode(errors="surrogateescape")
kinds = {}


def put(layer, path, kind, content=b"", target=""):
    entry = tarfile.TarInfo(path)
    entry.type, entry.size, entry.linkname = kind, len(content), target
    entry.mode = rng.choice([0o755, 0o700, 0o644, 0o4755, 0o2750, 0o1777])
    entry.uid, entry.gid = rng.choice([0, 0, 1000, 3000000]), rng.choice([0, 42])
    entry.mtime = rng.randrange(10**9, 17 * 10**8)
    if content and rng.random() < 0.3:
        entry.pax_headers["SCHILY.xattr.security.capability"] = CAPABILITIES
        entry.pax_headers["SCHILY.xattr.user.note"] = "line\n=%d" % rng.randrange(9)
    layer[path] = (entry, content)
    if "/.wh." not in path:
        if kind != tarfile.DIRTYPE:
            forget_below(path)
        kinds[path] = kind
    return entry


def forget_below(path):
    for other in [it for it in kinds if it.startswith(path + "/")]:
        del kinds[other]


def put_parents(layer, path):
    names = path.split("/")
    for depth in range(1, len(names)):
        if "/".join(names[:depth]) not in layer:
            put(layer, "/".join(names[:depth]), tarfile.DIRTYPE)


def change(layer, tree, path):
    put_parents(layer, path)
    parent, _, name = path.rpartition("/")
    action = rng.choice(["file", "file", "hard link", "link", "pipe", "directory", "opaque", "remove", "remove"])
    if action == "remove" and path in kinds:
        put(layer, parent + "/.wh." + name, tarfile.REGTYPE)
        forget_below(path)
        del kinds[path]
    elif action == "opaque" and kinds.get(path) == tarfile.DIRTYPE:
        forget_below(path)
        put(layer, path, tarfile.DIRTYPE)
        put(layer, path + "/.wh..wh..opq", tarfile.REGTYPE)
        put(layer, path + "/a", tarfile.REGTYPE, b"new")
    elif action == "directory":
        put(layer, path, tarfile.DIRTYPE)
    elif action == "link":
        put(layer, path, tarfile.SYMTYPE, target="missing/" + rng.choice(NAMES))
    elif action == "pipe":
        put(layer, path, tarfile.FIFOTYPE)
    else:
        file = put(layer, path, tarfile.REGTYPE, rng.randbytes(rng.choice([0, 5, 512, 40000])))
        if action == "hard link":
            link = put(layer, "%s/link%d" % (tree, len(layer)), tarfile.LNKTYPE, target=path)
            link.mode, link.uid, link.gid, link.pax_headers = file.mode, file.uid, file.gid, file.pax_headers


for number in range(5):
    layer = {}
    for tree in ["opt/%d" % i for i in range(60)]:
        changed = []
        for _ in range(5):
            path = "/".join([tree] + rng.choices(NAMES, weights=[6, 2, 1, 1, 1], k=rng.randint(1, 4)))
            if not any((path + "/").startswith(it + "/") or it.startswith(path + "/") for it in changed):
                changed.append(path)
                change(layer, tree, path)
    for package in range(10):
        path = "var/lib/dpkg/info/p%d-%d.list" % (number, package)
        put_parents(layer, path)
        listed = "".join("/%s\n" % it for it in rng.sample(sorted(kinds), 30))
        put(layer, path, tarfile.REGTYPE, listed.encode(errors="surrogateescape"))
    with tarfile.open("%s/%d.tar" % (sys.argv[2], number), "w", format=tarfile.PAX_FORMAT) as tar:
        for entry, content in layer.values():
            tar.addfile(entry, io.BytesIO(content))
