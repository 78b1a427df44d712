#!/bin/sh
# Makes one program in /s for each way in which a command can fail to start, and some that do start.
set -eu
mkdir -p /s/closed /s/directory /s/first /s/second
cd /s
script() {
  # shellcheck disable=SC2059
  printf "$2" >"$1"
  chmod "${3-755}" "$1"
}
script good '#!/bin/sh\ntouch /tmp/ran\n'
# shellcheck disable=SC2016
script wrapper '#!/bin/sh\n[ "$1" != migrate ] || exit 0\nexec "$@"\n'
script good-env '#! /usr/bin/env bash\n'
script good-split '#!/usr/bin/env -S bash -e\n'
script nested '#!/s/good\n'
script plain '#!/bin/sh\n' 644
script roots '#!/bin/sh\n' 744
script unreadable '#!/bin/sh\n' 711
script closed/run '#!/bin/sh\n'
chmod 700 closed
script crlf '#!/bin/sh\r\n'
script crlf-env '#!/usr/bin/env bash\r\n'
script bom '\357\273\277#!/bin/sh\n'
script bare 'echo hello\n'
script empty ''
script no-python '#!/usr/bin/python9\n'
script no-env '#!/usr/bin/env python9\n'
script two-words '#!/usr/bin/env bash -e\n'
script loop '#!/s/loop\n'
script first/tool '#!/bin/sh\n' 644
script second/tool '#!/bin/sh\n'
ln -s gone link
cp /bin/true foreign
printf '\026' | dd of=foreign bs=1 seek=18 conv=notrunc 2>/dev/null
LC_ALL=C sed 's/ld-linux/ld-other/' /bin/true >no-loader
LC_ALL=C sed 's/libtinfo/libtgone/' /bin/bash >no-library
head -c 64 /bin/true >./cut
chmod 755 no-loader no-library cut
