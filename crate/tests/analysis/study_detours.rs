//! Seeded studies of every aim, in which a plain search must agree on the kind of each move that works.

use crate::plain_search::{Count, Graph};
use crate::{after, ending, fen, legal, only, position, setup, tables};
use endgame_tablebase::analysis::AlternativeKind::{self, Cook, Dual, Rejoins, WastesTime};
use endgame_tablebase::analysis::{Aim, Stipulation, Study, StudyOptions, StudyReport};
use endgame_tablebase::notation::Pgn;
use endgame_tablebase::{Metric, Prober, TableFiles, Wdl};
use fastrand::Rng;
use shakmaty::{Chess, Color, Move, Position, Setup, san::SanPlus};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Task {
    Win,
    Draw,
    WinInFiftyMoves,
    DrawInFiftyMoves,
    Mate,
}

const STUDIES_OF_A_TASK: usize = 5;
const TASKS: [Task; 5] = [Task::Win, Task::Draw, Task::WinInFiftyMoves, Task::DrawInFiftyMoves, Task::Mate];

impl Task {
    fn is_to_draw(self) -> bool {
        matches!(self, Task::Draw | Task::DrawInFiftyMoves)
    }

    fn rule50(self) -> bool {
        matches!(self, Task::WinInFiftyMoves | Task::DrawInFiftyMoves)
    }
}

struct Case<'a> {
    graph: &'a Graph,
    task: Task,
    solver: Color,
    mate_in: u32,
    line: Vec<Chess>,
    moves: Vec<Move>,
}

impl<'a> Case<'a> {
    /// The plies in which the side that is playing for a win gets it, if the solver fails in each of `avoided`.
    fn plies(&self, avoided: &[Chess]) -> impl Fn(&Chess) -> Option<u32> + use<'a> {
        let count = if self.task.rule50() { Count::ToReset } else { Count::ToMate };
        self.graph.plies(self.solver ^ self.task.is_to_draw(), count, avoided, Some(!self.solver))
    }

    fn meets_aim(&self, plies: Option<u32>, position: &Chess, ply: usize) -> bool {
        let is_won = plies.is_some_and(|plies| match self.task {
            Task::Mate => ply as u32 + plies < 2 * self.mate_in,
            _ => !self.task.rule50() || position.halfmoves() + plies <= 100,
        });
        is_won != self.task.is_to_draw()
    }

    /// Plays a line from one of `starts`. It prefers positions in which the solver has few good moves, as a composer does.
    fn compose(&mut self, starts: &[&Chess], plies: &dyn Fn(&Chess) -> Option<u32>, rng: &mut Rng) -> Option<()> {
        let start = *rng.choice(starts).filter(|start| start.turn() == self.solver)?;
        let distance = plies(start);
        let clock = match distance {
            Some(plies) if self.task.rule50() => (102 - rng.u32(..6)).saturating_sub(plies).min(90),
            _ => rng.u32(70..90),
        };
        let halfmoves = if start.legal_ep_square().is_some() { 0 } else { clock };
        self.mate_in = distance.unwrap_or(0).div_ceil(2) + rng.u32(..2);
        (self.line, self.moves) = (vec![legal(Setup { halfmoves, ..setup(start) })?], Vec::new());
        for ply in 0..rng.usize(3..10) {
            let here = &self.line[ply];
            let mut choices: Vec<_> = here.legal_moves().into_iter().map(|m| (m, after(here, m))).collect();
            let all = choices.len();
            choices.retain(|(_, next)| self.meets_aim(plies(next), next, ply + 1) && !self.graph.is_cut_off(next));
            if ply == 0 && (choices.len() < 2 || (choices.len() == all && rng.u8(..30) > 0)) {
                return None;
            }
            rng.shuffle(&mut choices);
            let good_answers = |next: &Chess| {
                next.legal_moves()
                    .iter()
                    .filter(|&&m| self.meets_aim(plies(&after(next, m)), &after(next, m), ply + 2))
                    .count()
            };
            let prefers_reset = rng.u8(..3) == 0;
            let chosen = choices.into_iter().min_by_key(|(played, next)| {
                let is_forcing = here.turn() != self.solver && !next.is_game_over();
                let rank = if is_forcing { good_answers(next) } else { plies(next).unwrap_or(0) as usize };
                (next.legal_ep_square().is_none(), prefers_reset && !played.is_zeroing(), rank)
            });
            let Some((played, next)) = chosen else { break };
            let is_last = next.is_game_over() || next.halfmoves() >= 99;
            self.moves.push(played);
            self.line.push(next);
            if is_last {
                break;
            }
        }
        (self.moves.len() >= 2).then_some(())
    }

    fn pgn(&self) -> String {
        let san = |(position, &played): (&Chess, &Move)| SanPlus::from_move(position.clone(), played).to_string();
        let moves: Vec<_> = self.line.iter().zip(&self.moves).map(san).collect();
        format!("[FEN \"{}\"]\n{} *", fen(&self.line[0]), moves.join(" "))
    }

    fn check(&self, all: &mut TableFiles) -> StudyReport {
        let aim = Some(if self.task.is_to_draw() { Aim::Draw } else { Aim::Win });
        let mut given = Stipulation::default();
        (given.side, given.mate_in) = (Some(self.solver.into()), (self.task == Task::Mate).then_some(self.mate_in));
        let pgn = Pgn::new(&self.pgn()).unwrap();
        let study =
            Study::new(&pgn.game(0).unwrap(), &StudyOptions { aim, rule50: self.task.rule50() }, &given).unwrap();
        let mut needed = TableFiles::default();
        tables::ensure(all, &study.needs());
        for table in study.needs() {
            needed.insert(all.file(table).unwrap().to_vec()).unwrap();
        }
        study.check(&needed, &|_| {}).unwrap()
    }

    /// Each other move that works at this ply, with its kind.
    fn expected(&self, ply: usize, plain: &dyn Fn(&Chess) -> Option<u32>) -> Vec<(String, AlternativeKind)> {
        let here = &self.line[ply];
        let mut others: Vec<_> = here.legal_moves().into_iter().map(|other| (other, after(here, other))).collect();
        others.retain(|(other, next)| *other != self.moves[ply] && self.meets_aim(plain(next), next, ply + 1));
        if others.is_empty() {
            return Vec::new();
        }
        let forward = (!self.task.is_to_draw()).then(|| self.plies(&self.line[..=ply]));
        let off_the_line = self.plies(&self.line[if self.task.is_to_draw() { ply + 1 } else { 0 }..]);
        let kind = |next: &Chess| match () {
            _ if ply == 0 && self.task == Task::Mate => Cook,
            _ if forward.as_ref().is_some_and(|plies| !self.meets_aim(plies(next), next, ply + 1)) => WastesTime,
            _ if !self.meets_aim(off_the_line(next), next, ply + 1) => Rejoins,
            _ if ply == 0 => Cook,
            _ => Dual,
        };
        others.iter().map(|(other, next)| (SanPlus::from_move(here.clone(), *other).to_string(), kind(next))).collect()
    }
}

/// Checks studies of each task. They start where `is_start` accepts a position, given the first one of the graph too.
/// Returns how many moves of each task rejoin.
fn compare(graph: &Graph, is_start: fn(&Chess, &Chess) -> bool, tasks: &[Task], attacker: Color) -> Vec<usize> {
    let starts: Vec<_> = graph.positions.iter().filter(|start| is_start(&graph.positions[0], start)).collect();
    let (mut rng, mut files) = (Rng::with_seed(21), TableFiles::default());
    let rejoining = |&task: &Task| {
        let solver = attacker ^ task.is_to_draw();
        let mut case = Case { graph, task, solver, mate_in: 0, line: Vec::new(), moves: Vec::new() };
        let (plain, mut kinds) = (case.plies(&[]), Vec::new());
        for _ in 0..STUDIES_OF_A_TASK {
            while case.compose(&starts, &plain, &mut rng).is_none() {}
            let report = case.check(&mut files);
            assert_eq!(report.holds, Some(true), "{task:?} {}", case.pgn());
            for step in &report.moves {
                let found: Vec<_> = step.alternatives.iter().map(|other| (other.san.clone(), other.kind)).collect();
                assert_eq!(found, case.expected(step.ply, &plain), "{task:?}, at {} of {}", step.r#move, case.pgn());
                kinds.extend(found.into_iter().map(|(_, kind)| kind));
            }
        }
        assert!(kinds.contains(&Cook) || kinds.contains(&Dual), "{task:?}");
        kinds.into_iter().filter(|&kind| kind == Rejoins).count()
    };
    tasks.iter().map(rejoining).collect()
}

fn has_men_of(first: &Chess, other: &Chess) -> bool {
    first.board().material() == other.board().material()
}

#[test]
fn detours_across_pawn_moves_and_promotions() {
    let graph = Graph::from(&position("4k3/8/8/8/8/8/2P5/4K3 w"));
    let rejoining = compare(&graph, has_men_of, &TASKS, Color::White);
    assert!(rejoining.iter().sum::<usize>() > 0);
}

#[test]
fn detours_across_captures() {
    let graph = Graph::from(&position("4k3/8/1p6/8/1P6/8/8/4K3 w"));
    let rejoining = compare(&graph, has_men_of, &TASKS, Color::Black);
    assert!(!rejoining.contains(&0), "{rejoining:?}");
}

#[test]
fn detours_across_the_loss_of_a_castling_right() {
    let graph = Graph::from(&position("4k3/8/8/8/8/8/8/R3K3 w Q"));
    let tasks = [Task::Win, Task::WinInFiftyMoves, Task::Mate];
    let rejoining = compare(&graph, |_, start| start.castles().any(), &tasks, Color::White);
    assert!(rejoining.iter().sum::<usize>() > 0);
}

#[test]
fn detours_across_a_double_step_that_can_be_taken() {
    let table = ending("KPvKP").table(Metric::Wdl);
    let mut prober = Prober::over(&only(&[table.inputs(), table.needs()].concat()));
    // No line goes past a capture or a promotion here, so from there on the tables are right.
    let graph = Graph::until(&position("4k3/8/8/8/1p6/8/P7/4K3 w"), |position| {
        (position.board().pawns().count() < 2).then(|| match prober.wdl(position).unwrap() {
            Wdl::Draw => None,
            wdl => Some(position.turn() ^ (wdl < Wdl::Draw)),
        })
    });
    let has_pawns_of = |first: &Chess, start: &Chess| first.board().pawns() == start.board().pawns();
    let rejoining = Color::ALL.map(|attacker| compare(&graph, has_pawns_of, &TASKS[..4], attacker));
    assert!(rejoining.concat().iter().sum::<usize>() > 0);
}
