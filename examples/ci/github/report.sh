#!/bin/sh
# report.sh NAME    Adds NAME.md to the job summary, and annotates each problem in NAME.json.
set -eu
[ -f "$1.json" ] || exit 0
cat "$1.md" >>"$GITHUB_STEP_SUMMARY"
jq --raw-output '
  def escaped: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A");
  .targets[] | .machine as $machine | .checks[]
  | {fail: "error", error: "error", warn: "warning"}[.status] as $level | select($level)
  | ["On \($machine): \(.summary)", (.blame // empty | "The \(.) is at fault."), .remedy // empty] as $lines
  | "::\($level) title=\(.id)::\($lines | join("\n") | escaped)"
' "$1.json"
