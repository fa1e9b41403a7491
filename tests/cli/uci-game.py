"""Has an engine analyse a position and play it out against itself. The arguments are a FEN and the engine's command."""

import sys

import chess
import chess.engine

board = chess.Board(sys.argv[1])
clocks = chess.engine.Limit(white_clock=9000, black_clock=9000)
with chess.engine.SimpleEngine.popen_uci(sys.argv[2:], timeout=200) as engine:
    print(*(line["score"].white() for line in engine.analyse(board, clocks, multipv=2)))
    while not board.is_game_over(claim_draw=True):
        board.push(engine.play(board, clocks, info=chess.engine.INFO_ALL, ponder=True).move)
print(board.result(claim_draw=True), "after", len(board.move_stack), "plies")
