use endgame_tablebase::ErrorCode;
use endgame_tablebase::answer::describe;
use endgame_tablebase::notation::{MAX_FEN_LENGTH, read_fen, write_fen};

use crate::support::position;

const BOARD: &str = "1K1k4/1P6/8/8/8/8/r7/2R5";

fn clean(pasted: &str) -> String {
    write_fen(&position(&pasted.replace('@', BOARD))).replace(BOARD, "@")
}

#[test]
fn every_way_of_pasting_gives_the_same_position() {
    for pasted in [
        "@ b - - 7 31",
        "  @   b\t-  - 7 31\r\n",
        "@/ B - - 7 31",
        "@_b_-_-_7_31",
        "\u{feff}@\u{a0}b\u{202f}– — 7\u{200b} 31",
        "@\u{3000}ｂ - - ７ 31",
        "\"@ b - - 7 31\",",
        "'@ b - - 7 31'",
        "“@ b - - 7 31”.",
        "`@ b - - 7 31`",
        "[FEN \"@ b - - 7 31\"]",
        "FEN: @ b - - 7 31",
        "position fen @ b - - 7 31",
        "@ b KQkq e3 7 31",
        "@ b HAha - 007 31;",
        "@ b - - hmvc 7; fmvn 31;",
        "@ b - - bm Ra1; id \"hmvc 50; a_b\"; hmvc 7; c0 \"100%\"; fmvn 31",
        "@ b - - 7 31 bm Ra1",
        "@ b - - 7 31 ;D1 17 ;D2 200",
        "@%20b%20-%20-%207%2031",
        "1K1k4%2F1P6%2f8%2F8%2F8%2F8%2Fr7%2F2R5+b+-+-+7+31",
        "https://lichess.org/analysis/@_b_-_-_7_31",
        "https://lichess.org/analysis/standard/@_b_-_-_7_31?color=black#0",
        "lichess.org/analysis/fromPosition/@%20b%20-%20-%207%2031",
        "<https://lichess.org/editor/@_b_-_-_7_31?color=white>",
        "https://lichess.org/editor?color=white&fen=@+b+-+-+7+31&variant=standard",
        "https://syzygy-tables.info/?fen=@_b_-_-_7_31",
        "https://example.org/#/explore?fen=@_b_-_-_7_31&edit=1",
        "https://www.chess.com/analysis?tab=analysis&fen=@+b+-+-+7+31",
        "https://www.chessdb.cn/queryc_en/?@_b_-_-_7_31",
        "https://example.org/board/1#position=@_b_-_-_7_31",
        "https://example.org/redirect?to=https%3A%2F%2Flichess.org%2Fanalysis%2F@%2520b%2520-%2520-%25207%252031&id=1",
        "@ b - - c0 \"Black's turn\"; hmvc 7; fmvn 31;",
        "@ b - - c0 “Black’s moves”; hmvc 7; fmvn 31;",
        "@ b - - c0 \"a 5\" board; \\\"x\\\" hmvc 9\"; hmvc 7; c1 \"\"; fmvn 31;",
        "position fen 1K1k4/1P6/8/8/8/8/r7/R7 w - - 6 31 moves a1c1",
        "position fen @ b - - 3 29 moves a2a3 c1c2 a3a2 c2c1",
        "position fen @ b - - 7 31 moves",
        "https://tablebase.lichess.ovh/standard?fen=@ b - - 7 31",
    ] {
        assert_eq!(clean(pasted), "@ b - - 7 31", "{pasted}");
    }
}

#[test]
fn missing_fields_get_their_defaults() {
    for pasted in ["@", "@ w", "@ w -", "@ w - -", "@ w - - 0", "@ w - - 0 0", "@ w - - - -", "@ w bm Rd1+;"] {
        assert_eq!(clean(pasted), "@ w - - 0 1", "{pasted}");
    }
    assert_eq!(clean("@ w - - 99999999999 1"), "@ w - - 4294967295 1");
    assert_eq!(clean("position startpos moves e2e4"), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
}

#[test]
fn rights_are_kept_exactly_when_they_apply() {
    for (pasted, expected) in [
        ("r3k3/8/8/8/8/8/8/4K2R w KQkq -", "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"),
        ("r3k3/8/8/8/8/8/8/4K2R w Ha -", "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1"),
        ("4k3/8/8/8/8/8/8/RR2K3 w QK -", "4k3/8/8/8/8/8/8/RR2K3 w Q - 0 1"),
        ("4k3/8/8/8/8/8/8/R2K4 w Q -", "4k3/8/8/8/8/8/8/R2K4 w - - 0 1"),
        ("4k3/8/8/8/3Pp3/8/8/4K3 b - D3", "4k3/8/8/8/3Pp3/8/8/4K3 b - d3 0 1"),
        ("4k3/8/8/8/3P4/8/8/4K3 b - d3", "4k3/8/8/8/3P4/8/8/4K3 b - - 0 1"),
        ("8/8/8/8/k2Pp2R/8/8/4K3 b - d3", "8/8/8/8/k2Pp2R/8/8/4K3 b - - 0 1"),
    ] {
        assert_eq!(clean(pasted), expected);
    }
}

#[test]
fn positions_that_no_game_reaches_are_read() {
    // Two knights giving check, three checkers, and nine pawns.
    for fen in [
        "4k3/2N3N1/8/8/8/8/8/4K3 b - - 0 1",
        "R3k2R/8/8/8/8/8/4R3/4K3 b - - 0 1",
        "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1",
    ] {
        assert_eq!(clean(fen), fen);
    }
}

#[test]
fn errors_name_the_cause() {
    use ErrorCode::*;
    for (pasted, code, cause) in [
        (" \n", InvalidFen, "empty"),
        ("hello", InvalidFen, "8 ranks"),
        ("8/8/8/8/8/8/K6k w", InvalidFen, "has 7"),
        ("8/8/8/8/8/8/8/K7k w", InvalidFen, "Rank 1, \"K7k\", has 9 squares"),
        ("8/8/8/7/8/8/8/K6k w", InvalidFen, "Rank 5, \"7\", has 7 squares"),
        ("8/8/8/8/8/8/T7/K6k w", InvalidFen, "Rank 2 has \"T\""),
        ("8/8/8/8/8/8/\u{1b}7/K6k w", InvalidFen, "has \"\u{fffd}\""),
        ("8/8/8/8/8/8/ő7/K6k w", InvalidFen, "Rank 2 has \"ő\""),
        ("@ x", InvalidFen, "side to move"),
        ("@ w 0 1", InvalidFen, "castling"),
        ("@ w - e9", InvalidFen, "en passant"),
        ("@ w - - -1 1", InvalidFen, "halfmove clock"),
        ("@ w - - x 1", InvalidFen, "halfmove clock"),
        ("@ w - - hmvc x;", InvalidFen, "halfmove clock"),
        ("@ w - - 0 1.5", InvalidFen, "move number"),
        ("@ w - - 0 1\n@ b - - 0 1", InvalidFen, "goes on"),
        ("position fen @ w - - 0 1 moves c1d2", InvalidFen, "\"c1d2\" does not name"),
        ("https://lichess.org/abcdefgh", InvalidFen, "no FEN"),
        ("https://lichess.org/analysis/pgn/e4_e5", InvalidFen, "no FEN"),
        ("https://lichess.org/analysis/atomic/@_w", InvalidFen, "atomic"),
        ("4k3/8/8/8/8/8/8/1R1K4 w B", Unsupported, "Chess960"),
        ("8/8/8/8/8/8/8/8 w", IllegalPosition, "White has no king"),
        ("8/8/8/8/8/8/8/K7 w", IllegalPosition, "Black has no king"),
        ("k7/8/8/8/8/8/8/K6K w", IllegalPosition, "White has more than one king"),
        ("k6P/8/8/8/8/8/8/K7 w", IllegalPosition, "pawn on h8"),
        ("k7/8/8/8/8/8/8/K6p w", IllegalPosition, "pawn on h1"),
        ("k6R/8/8/8/8/8/8/K7 w", IllegalPosition, "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/8/Kk6 b", IllegalPosition, "kings stand next to each other"),
        ("kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w", TooManyMen, "29 men"),
    ] {
        let error = read_fen(&pasted.replace('@', BOARD)).expect_err(pasted);
        assert!(error.code == code && error.message.contains(cause), "{pasted}: {error:?}");
    }
}

#[test]
fn the_length_limit_counts_characters() {
    let padded = |length| format!("{BOARD}{}", "\u{a0}".repeat(length - BOARD.len()));
    assert!(read_fen(&padded(MAX_FEN_LENGTH)).is_ok());
    assert!(read_fen(&padded(MAX_FEN_LENGTH + 1)).unwrap_err().message.contains("20000 characters"));
}

#[test]
fn a_mangled_fen_is_refused_or_reads_back_the_same() {
    let noise: Vec<char> = "KkQqRrPp0189/ _-;\"%+?#=.:é♔\u{feff}\u{a0}wbace".chars().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..30_000 {
        let start = ["r3k2r/8/8/8/3Pp3/8/8/R3K2R b KQkq d3 0 1", "a.org/editor/k7/8/8/8/8/8/P7/K7%20w_-_-_hmvc_3;"];
        let mut text: Vec<char> = rng.choice(start).unwrap().chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            let inserted = rng.choice(&noise).copied().filter(|_| rng.bool());
            text.splice(at..at + rng.usize(..2), inserted);
        }
        if let Ok(read) = read_fen(&String::from_iter(text)) {
            let description = describe(&read);
            assert_eq!(describe(&position(&description.fen)), description);
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
