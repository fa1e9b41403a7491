//! Past the tables, the first move of a solution is one that a strong player would make.

use endgame_tablebase::TableFiles;
use endgame_tablebase::answer::{BestMoveOptions, Category, Solution};
use endgame_tablebase::notation::{read_move, write_fen};
use endgame_tablebase::prove::{Finish, Prover, SolveOptions};
use shakmaty::san::San;
use shakmaty::{Chess, Color, Position, Role};

use crate::positions::{after, position};

struct Game {
    prover: Prover,
    position: Chess,
    options: BestMoveOptions,
    /// Whether each move is asked of a new prover that is told nothing of the game.
    forgets: bool,
    moves: Vec<String>,
}

impl Game {
    fn new(fen: &str) -> Game {
        let options = BestMoveOptions { finish: Finish::Play, ..BestMoveOptions::default() };
        Game {
            prover: Prover::new(TableFiles::default()),
            position: position(fen),
            options,
            forgets: false,
            moves: Vec::new(),
        }
    }

    fn solve(&mut self) -> Solution {
        if self.forgets {
            (self.prover, self.options.history) = (Prover::new(TableFiles::default()), Vec::new());
        }
        let mut asked = SolveOptions::default();
        asked.all_moves = false;
        self.prover.start(&self.position, &asked.knowing(&self.position, None, &self.options).unwrap()).unwrap();
        while self.prover.step(&|| false).unwrap() {}
        Solution::proved(&self.prover, None, &self.options).unwrap()
    }

    fn play(&mut self, text: &str) {
        let played = read_move(&self.position, text).unwrap();
        self.moves.push(San::from_move(&self.position, played).to_string());
        self.options.history.push(write_fen(&self.position));
        self.position = after(&self.position, played);
    }

    fn play_best(&mut self) -> String {
        let best = self.solve().moves.remove(0).san;
        self.play(&best);
        best
    }

    fn count(&self, color: Color, role: Role) -> usize {
        self.position.board().by_piece(role.of(color)).count()
    }

    /// Plays both sides to mate. No position comes twice, and the winner loses no queen.
    fn assert_mates(&mut self, winner: Color) {
        let mut seen = Vec::new();
        while !self.position.is_checkmate() {
            assert!(!seen.contains(&self.position) && self.position.halfmoves() < 100, "{:?}", self.moves);
            seen.push(self.position.clone());
            let queens = self.count(winner, Role::Queen);
            self.play_best();
            assert!(self.count(winner, Role::Queen) >= queens, "{:?}", self.moves);
        }
        assert_eq!(self.position.turn(), !winner);
    }
}

#[test]
fn a_mate_in_two_is_found_among_many_pieces() {
    let solution = Game::new("3R4/r4kpp/3P1p2/2P5/1P2R3/8/1r4PP/6K1 b - - 2 30").solve();
    let (first, distances) = (&*solution.moves[0].san, solution.distances);
    assert_eq!(
        (solution.category, first, distances.dtm, distances.mate_within),
        (Category::Win, "Ra1+", Some(3), Some(3))
    );
}

#[test]
fn the_loser_makes_the_winner_find_the_second_sacrifice() {
    assert!(Game::new("7k/ppp5/1P6/P1P5/8/8/8/7K b").play_best().ends_with("xb6"));
}

#[test]
fn the_winner_keeps_his_queen_and_heads_for_the_mate() {
    let mut game = Game::new("8/k7/3Q4/p2P4/P2PK3/8/8/8 w");
    let promised = game.solve().distances.mate_within.unwrap();
    game.assert_mates(Color::White);
    assert!(game.moves.len() <= promised as usize && promised <= 11, "{:?}", game.moves);
}

#[test]
fn fines_position_is_won_without_giving_up_a_queen() {
    let mut game = Game::new("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w");
    game.options.finish = Finish::Bound;
    game.assert_mates(Color::White);
}

#[test]
fn the_loser_takes_a_free_pawn_and_races() {
    let mut game = Game::new("8/8/4k3/2p4p/2P1K3/8/7P/8 w");
    game.play("h4");
    while game.count(Color::White, Role::Queen) == 0 {
        game.play_best();
    }
    assert!(game.moves.iter().skip(1).step_by(2).any(|san| san.contains('x')), "{:?}", game.moves);

    // Here White has gone for the h-pawn, and Black's king has come round.
    let mut game = Game::new("8/8/8/2p3KP/1kP5/8/8/8 b");
    assert_eq!(game.play_best(), "Kxc4");
    for white in ["h6", "h7", "h8=Q"] {
        game.play(white);
        game.play_best();
    }
    assert!(game.moves.contains(&"c4".into()), "{:?}", game.moves);
}

#[test]
fn the_attacker_tries_what_he_can_against_philidors_defence() {
    let mut game = Game::new("4k3/7R/r7/3KP3/8/8/8/8 b");
    for black in ["Rb6", "Ra6"].into_iter().cycle().take(6) {
        game.play(black);
        if game.play_best() == "e6" {
            game.play("Ra1".replace('a', &black[1..2]).as_str());
            assert_eq!(game.play_best(), "Kd6");
            return;
        }
    }
    panic!("{:?}", game.moves);
}

#[test]
fn the_attacker_keeps_his_pawn_and_brings_up_his_king_in_vancuras_position() {
    let (mut game, mut furthest) = (Game::new("R7/6k1/P4r2/8/2K5/8/8/8 w"), 0);
    for _ in 0..12 {
        game.play_best();
        furthest = furthest.max(game.position.board().king_of(Color::White).unwrap().rank() as usize + 1);
    }
    assert!(game.count(Color::White, Role::Pawn) == 1 && furthest >= 5, "{:?}", game.moves);
}

#[test]
fn a_win_goes_on_after_a_promotion_among_many_pawns() {
    Game::new("k7/8/1p1p1p2/1P1P1P2/8/7P/7P/4K1B1 w").assert_mates(Color::White);
}

#[test]
fn a_new_prover_for_each_move_makes_progress() {
    let mut game = Game::new("8/8/2k5/5KPp/7P/8/8/4B3 w - - 3 9");
    (game.forgets, game.options.finish) = (true, Finish::Quick);
    game.assert_mates(Color::White);
    assert!(game.moves[0] == "g6" && game.moves.len() < 30, "{:?}", game.moves);
}

#[test]
fn a_mate_decides_a_race_of_pawns() {
    let mut game = Game::new("6k1/8/5KP1/pp1p3P/8/1P6/8/8 b");
    game.options.finish = Finish::Verdict;
    assert_eq!(game.solve().category, Category::Loss);
}

#[test]
fn a_wall_of_pawns_holds_against_a_queen() {
    assert_eq!(Game::new("3kb3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2BQK3 w").solve().category, Category::Draw);
}
