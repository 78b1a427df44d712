"""Arguments: PORT PATH BODY SECONDS FILE. Writes the answer to the file, and prints its status."""

import http.client
import os
import signal
import sys

port, path, body, seconds, file = sys.argv[1:]
signal.alarm(int(seconds))
connection = http.client.HTTPConnection("localhost", int(port))
if body:
    connection.request("POST", path, os.fsencode(body), {"Content-Type": "application/json"})
else:
    connection.request("GET", path)
response = connection.getresponse()
with open(file, "wb") as answer:
    answer.write(response.read())
print(response.status)
