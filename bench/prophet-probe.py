"""Times Prophet's probe of each FEN on standard input. Node cannot call a C library, and Python can."""

import json
import sys
import time
from ctypes import CDLL, c_int, c_void_p

PIECES = ".PNBRQK..pnbrqk"
DRAW = 1000
NO_SQUARE = 64

prophet = CDLL(sys.argv[1])
prophet.prophet_tb_init()
prophet.prophet_tb_add_path(sys.argv[2].encode())
prophet.prophet_tb_create_decompress_ctx.restype = c_void_p
context = c_void_p(prophet.prophet_tb_create_decompress_ctx())


def probe(fen: str) -> dict[str, float]:
    board, turn = fen.split()[:2]
    ranks = "".join(reversed(board.split("/")))
    cells = "".join("." * int(cell) if cell.isdigit() else cell for cell in ranks)
    squares = [square for square, cell in enumerate(cells) if cell != "."]
    pieces = [PIECES.index(cells[square]) for square in squares]
    position = ((c_int * 6)(*pieces), (c_int * 6)(*squares), "wb".index(turn), NO_SQUARE)
    start = time.perf_counter()
    dtm = prophet.prophet_tb_probe_dtm_dctx(*position, context)
    milliseconds = 1000 * (time.perf_counter() - start)
    return {"dtm": 0 if dtm == DRAW else dtm, "milliseconds": milliseconds}


json.dump([probe(fen) for fen in sys.stdin], sys.stdout)
