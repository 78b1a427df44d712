# shellcheck shell=sh disable=SC1090
for variables in /etc/profile.d/ingot-*.sh; do
  [ ! -r "$variables" ] || . "$variables"
done
