"""Describes every file in the tar on standard input, but for its time."""
import collections
import hashlib
import sys
import tarfile

files, names = {}, collections.defaultdict(list)
with tarfile.open(fileobj=sys.stdin.buffer, mode="r|") as tar:
    for entry in tar:
        names[entry.linkname if entry.islnk() else entry.name].append(entry.name)
        if not entry.islnk():
            content = tar.extractfile(entry).read() if entry.isfile() else b""
            attributes = sorted(it for it in entry.pax_headers.items() if "xattr" in it[0])
            digest = hashlib.sha256(content).hexdigest()[:12]
            files[entry.name] = (entry.type, oct(entry.mode), entry.uid, entry.gid, entry.linkname, digest, attributes)
for name in sorted(files):
    print(ascii((sorted(names[name]), files[name])))
