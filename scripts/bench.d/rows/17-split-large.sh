# shellcheck shell=bash disable=SC2154
# One step makes copies of the payload, and then small files until there are 200,000.
ours() {
  timed "$ingot" build split.yaml --push "$split/bench"
}

once profiles
copies=$((large * 1000000 / $(stat -c %s payload.tar)))
cat >split.yaml <<YAML
version: 1
name: split
extends: image.yaml
run: |
  for copy in \$(seq 2 $copies); do cp -a /opt/usr /opt/usr\$copy; done
  mkdir /opt/small && cd /opt/small
  for file in \$(seq \$(find /opt -type f | wc -l) 200000); do
    [ -d \$((file % 1000)) ] || mkdir \$((file % 1000))
    echo \$file >\$((file % 1000))/a-file-with-a-name-of-usual-length-\$file
  done
YAML
empty_runner
quietly "$ingot" build split.yaml
start_registry split
repeats=1 compare "Split $large MB in 200,000 files by package, and push (one run)" ours
empty_runner
rm -rf "$work/split"
