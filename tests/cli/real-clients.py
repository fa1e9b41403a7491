"""Has lichess-bot and cdblib ask our server. Nothing in lichess-bot is changed but what a recipe says.

The arguments are a folder with a checkout of each, the server's address, the address of a stand-in for lichess.org, the
recipe as a JSON list of old and new texts, and FENs. It prints what the clients made of the answers.
"""

import asyncio
import datetime
import json
import logging
import pathlib
import sys
import types

import chess

folder, (address, lichess_address, recipe, *fens) = pathlib.Path(sys.argv[1]), sys.argv[2:]
sys.dont_write_bytecode = True
sys.path.insert(0, str(folder / "lichess-bot"))


def load(path, changes):
    source = (folder / path).read_text()
    for old, new in changes:
        assert old in source, f"{path} no longer has the text {old}"
        source = source.replace(old, new)
    module = types.ModuleType(path)
    exec(compile(source, path, "exec"), module.__dict__)
    return module


bot = load("lichess-bot/lib/engine_wrapper.py", json.loads(recipe))
cdblib = load("cdblib/cdblib.py", [("http://www.chessdb.cn", address)])

lichess = bot.lichess.Lichess("made-up-token", lichess_address, "test", logging.INFO, 30)
game = types.SimpleNamespace(id="", state={"wtime": 60_000, "btime": 60_000}, clock_initial=datetime.timedelta())


def bot_move(board, source, quality):
    settings = dict(enabled=True, source=source, move_quality=quality, min_time=0, max_time=60, max_pieces=7)
    return bot.get_online_egtb_move(lichess, board, game, bot.Configuration(settings))[:2]


def bot_game(fen, source):
    board = chess.Board(fen)
    while not board.is_game_over(claim_draw=True):
        board.push_uci(bot_move(board, source, "best")[0])
    return board.result(claim_draw=True)


async def ask_cdblib(fen):
    api = cdblib.cdbAPI(1)
    calls = [api.queryall, api.showall, api.querybest, api.queryscore, api.querypv, api.queue]
    replies = {call.__name__: await call(fen) for call in calls}
    return {"statuses": [reply["status"] for reply in replies.values()], "eval": cdblib.json2eval(replies["queryall"])}


def ask_all(fen):
    report = {"cdblib": asyncio.run(ask_cdblib(fen))}
    for source in ["lichess", "chessdb"] if not chess.Board(fen).is_game_over() else []:
        best, wdl = bot_move(chess.Board(fen), source, "best")
        suggested = bot_move(chess.Board(fen), source, "suggest")[0]
        suggested = sorted(suggested) if isinstance(suggested, list) else [suggested]
        report[source] = {"best": best, "wdl": wdl, "suggested": suggested, "result": bot_game(fen, source)}
    return report


print(json.dumps([ask_all(fen) for fen in fens]))
