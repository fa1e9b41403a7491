"""Runs one statement of lichess-bot, with stand-ins for the names that it uses.

The arguments are a FEN and the statement.
As in the bot, the token goes with a request only if the call says `authenticated=True`.
"""

import json
import sys
import types
import urllib.parse
import urllib.request

headers = {}


def online_book_get(path, params, *, authenticated=False):
    if authenticated:
        headers["Authorization"] = "Bearer made-up-token"
    request = urllib.request.Request(f"{path}?{urllib.parse.urlencode(params)}", headers=headers)
    return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))


names = {
    "li": types.SimpleNamespace(online_book_get=online_book_get),
    "board": types.SimpleNamespace(fen=lambda: sys.argv[1]),
    "variant": "standard",
}
exec(sys.argv[2].strip(), names)
print(names["data"]["moves"][0]["uci"], "with a token" if headers else "without a token")
