version: 1
name: other
checks:
  users: {type: file, path: /etc/passwd}
