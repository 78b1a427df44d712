# shellcheck shell=sh
# Follows each program as the kernel would, without running it. Arguments: pairs of HOW and NAME.
# HOW is "exec" (as an engine starts it), "shell" (as execvp does, which hands a file of no known
# format to sh) or "script" (an interpreter reads it). "wrapped" is the first argument of the program
# before it, and gives an "unwrapped" row if that is a script which would exec a missing program.
# Prints "user", "directory", each "closed" search path, a "program" or a "fault" row for each pair, and "end".
image_path=$PATH
PATH=/usr/bin:/bin:$PATH
export LC_ALL=C
set -f
cr=$(printf '\r')
for tool in head id od readlink sed; do
  command -v $tool >/dev/null || {
    echo "the image lacks $tool" >&2
    exit 1
  }
done

# Arguments: KIND FILE [DETAIL]. Ends the subshell of the current pair.
fault() {
  printf 'fault\t%s\t%s\t%s\t%s\n' "$1" "$2" "$needed_by" "${3-}"
  exit 0
}

# Prints an unsigned number. Arguments: FILE OFFSET LENGTH
number() {
  value=0 bits=0
  for byte in $(od -An -v -tu1 -j "$2" -N "$3" "$1" 2>/dev/null); do
    if [ "$byte_order" = 2 ]; then value=$((value << 8 | byte)); else value=$((value | byte << bits)); fi
    bits=$((bits + 8))
  done
  echo "$value"
}

# Sets file to the first executable match, or else to any, whose fault is then reported.
search_path() {
  file=$1
  case $1 in */*) return ;; esac
  file='' rest=$image_path:
  while [ -n "$rest" ]; do
    directory=${rest%%:*} rest=${rest#*:}
    candidate=${directory:-.}/$1
    if [ -f "$candidate" ] && [ -x "$candidate" ]; then
      file=$candidate
      return
    fi
    [ ! -e "$candidate" ] && [ ! -L "$candidate" ] || file=${file:-$candidate}
  done
  if [ -z "$file" ] && [ "$how" = shell ] && [ -n "${BASH_ENV-}" ]; then fault maybe-on-path "$1" "$BASH_ENV"; fi
  [ -n "$file" ] || fault not-on-path "$1" "$image_path"
}

# Prints the directory that keeps the user from a path, if there is one.
closed_directory() {
  directory=$1
  while [ ! -e "$directory" ] && [ "$directory" != "${directory%/*}" ]; do directory=${directory%/*}; done
  [ ! -d "$directory" ] || [ -x "$directory" ] || printf '%s\n' "$directory"
}

require_file() {
  [ ! -f "$1" ] || return 0
  [ ! -e "$1" ] || fault not-a-file "$1"
  target=$(readlink -m "$1" 2>/dev/null) || target=$1
  closed=$(closed_directory "$target")
  [ -z "$closed" ] || fault closed-directory "$1" "$closed"
  [ ! -L "$1" ] || fault broken-link "$1" "$(readlink "$1")"
  fault missing "$1"
}

inspect_elf() {
  byte_order=$(number "$1" 5 1)
  machine=$(number "$1" 18 2) native=$(number /bin/sh 18 2)
  # 64-bit x86 kernels also run 32-bit programs.
  [ "$machine" = "$native" ] || [ "$machine:$native" = 3:62 ] || fault architecture "$1" "$machine"
  case $(number "$1" 16 2) in 2 | 3) ;; *) fault damaged "$1" ;; esac
  word=4
  [ "$(number "$1" 4 1)" != 2 ] || word=8
  header=$(number "$1" $((24 + word)) $word)
  size=$(number "$1" $((30 + 3 * word)) 2) count=$(number "$1" $((32 + 3 * word)) 2)
  # PT_INTERP (3) names the loader, and precedes every PT_LOAD (1). A static program has none.
  while type=$(number "$1" "$header" 4) && [ "$type" != 3 ]; do
    [ "$type" != 1 ] || return 0
    header=$((header + size)) count=$((count - 1))
    [ "$count" -gt 0 ] || fault damaged "$1"
  done
  loader=$(od -An -v -c -j "$(number "$1" $((header + word)) $word)" -N 256 "$1" 2>/dev/null |
    sed -n 'H; ${ x; s/[[:space:]]//g; s/\\0.*//; p; }')
  [ -n "$loader" ] || fault damaged "$1"
  [ -x "$loader" ] || fault no-loader "$1" "$loader"
  # With --list, the loaders of glibc and musl map the program's libraries and run none of its code.
  case ${loader##*/} in ld-linux*.so.* | ld64.so.* | ld-musl-*) ;; *) return 0 ;; esac
  errors=$("$loader" --list "$(readlink -f "$1")" 2>&1 >/dev/null) ||
    fault not-loadable "$1" "$(printf '%s\n' "$errors" | head -n 1)"
}

inspect_script() {
  line=$(head -c 256 "$1" | head -n 1)
  case $line in
    *perl*" -"*"$cr") ;; # Perl ignores it after an option.
    *"$cr") fault crlf "$1" ;;
  esac
  read -r interpreter argument <<LINE
${line#??}
LINE
  [ -n "$interpreter" ] || fault no-format "$1"
  needed_by=$1
  # The kernel passes the rest of the line as one argument, which only env -S splits.
  case ${interpreter##*/}:$argument in
    env:-S*)
      # shellcheck disable=SC2086
      set -- ${argument#-S}
      case ${1-} in -* | *[=\$\'\"\\]*) set -- ;; esac
      ;;
    env:[!-]*) set -- "$argument" ;;
    *) set -- ;;
  esac
  inspect exec "$interpreter"
  [ $# -eq 0 ] || { search_path "$1" && inspect shell "$file"; }
}

inspect() {
  depth=$((depth + 1))
  [ "$depth" -le 12 ] || fault loop "$2"
  require_file "$2"
  [ -x "$2" ] || fault not-executable "$2"
  [ -r "$2" ] || fault unreadable "$2"
  case $(od -An -tx1 -N 5 "$2" | sed 's/ //g') in
    7f454c46*) inspect_elf "$2" ;;
    2321*) inspect_script "$2" ;;
    efbbbf2321 | fffe* | feff*) fault bom "$2" ;;
    *) [ "$1" = shell ] || fault no-format "$2" ;;
  esac
}

# Arguments: SCRIPT ARGUMENT. A script that names the argument may treat it as a word of its own.
inspect_wrapper() {
  [ "$(head -c 2 "$1")" = '#!' ] || return 0
  text=$(head -c 65536 "$1")
  case $text in *"$2"*) return 0 ;; *'exec "$@"'*) ;; *) return 0 ;; esac
  [ -f "$2" ] || (PATH=$image_path && command -v "$2" >/dev/null) || printf 'unwrapped\t%s\t%s\n' "$1" "$2"
}

printf 'user\t%s\n' "$(id -u):$(id -g)"
if [ -x . ]; then access=open; else access=closed; fi
printf 'directory\t%s\t%s\n' "$access" "$(pwd)"
rest=$image_path:${LD_LIBRARY_PATH-}:${PYTHONPATH-}:
while [ -n "$rest" ]; do
  entry=${rest%%:*} rest=${rest#*:}
  closed=$(closed_directory "$entry")
  [ -z "$closed" ] || printf 'closed\t%s\t%s\n' "$entry" "$closed"
done
while [ $# -ge 2 ]; do
  [ "$1" = wrapped ] || (
    how=$1 needed_by='' depth=0 byte_order=1
    if [ "$1" = script ]; then
      [ -d "$2" ] || require_file "$2"
      [ -r "$2" ] || fault unreadable-script "$2"
      found=$2
    else
      search_path "$2"
      found=$file
      inspect "$1" "$file"
      [ "${3-}" != wrapped ] || inspect_wrapper "$found" "$4"
    fi
    printf 'program\t%s\n' "$found"
  ) || exit
  shift 2
done
printf 'end\twhole\n'
