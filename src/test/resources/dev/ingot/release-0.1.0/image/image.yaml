version: 1
name: tiny
vars: {case: plain}
base: {from: "oci:layout:base"}
files:
  /lib/tiny.conf: {text: "tiny\n"}
labels: {com.example.case: "${{ case }}"}
checks:
  sound: {type: command, run: "test ! -e /bin/broken || { echo broken; exit 1; }"}
  advice: {type: file, path: /missing, level: warn}
  cache: {type: mount, path: /cache, default: false}
  hangs: {type: command, run: sleep 9, timeout: 1s, default: false}
  after: {type: command, run: "true", needs: [hangs], default: false}
