//! The search itself.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Color, Move, MoveList, Position, Role};

use super::memory::Memory;
use super::{KNOWN_WIN, Key, LONGEST_MATE, MATE, PAWN, Score, Window, evaluate, worth};
use crate::Wdl;
use crate::chess::{after, has_only_pawns};

/// No line is followed further, so that the stack of a browser's thread is enough.
const MOST_PLIES: i32 = 64;
/// So many positions are searched between two looks at the clock.
const BETWEEN_LOOKS: usize = 4096;

/// What a search can ask of the world outside it.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The result of a position after a capture or a pawn move, if a table has it.
    pub result: &'a dyn Fn(&Chess) -> Option<Wdl>,
    pub is_time_up: &'a dyn Fn() -> bool,
}

impl Surroundings<'_> {
    pub const NONE: Surroundings<'static> = Surroundings { result: &|_| None, is_time_up: &|| false };
}

/// What the search thinks of a move, for the side that plays it.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    pub played: Move,
    pub score: Score,
}

pub struct Search {
    memory: Memory,
    /// How often a quiet move has refuted another, by its man and its square.
    refutations: Box<[[[i16; 64]; 6]; 2]>,
    /// The digests of the line that is being searched, after those of the positions that count as repeated.
    line: Vec<u64>,
    /// How many positions it has searched in all.
    pub nodes: usize,
    /// It breaks off at this count.
    last_node: usize,
    /// Whether a side has passed in the line, which is allowed once.
    has_passed: bool,
}

/// A position whose moves are about to be tried.
struct Turn<'a> {
    position: &'a Chess,
    moves: &'a MoveList,
    /// Its score at a glance.
    glance: Score,
    window: Window,
    /// Whether it is only asked if the score passes one mark, and no check or mate makes shortcuts unsafe.
    is_narrow: bool,
    depth: i32,
    /// How far it is from the root.
    ply: i32,
}

impl Search {
    /// It remembers so many positions, which must be a power of two.
    pub fn new(places: usize) -> Search {
        let refutations = Box::new([[[0; 64]; 6]; 2]);
        Search { memory: Memory::new(places), refutations, line: Vec::new(), nodes: 0, last_node: 0, has_passed: false }
    }

    /// From now on, a line that comes back to one of these positions is a draw.
    pub fn set_past(&mut self, past: &[Chess]) {
        self.line = past.iter().map(|position| Key::of(position).digest()).collect();
    }

    /// Judges these moves, for about so many `nodes`, and gives them best first. A move that is worse than the best by
    /// more than the `margin` is only known to be that.
    pub fn rank(
        &mut self,
        (position, moves): (&Chess, &[Move]),
        (nodes, margin): (usize, Score),
        world: Surroundings,
    ) -> Vec<Opinion> {
        let (start, digest) = (self.nodes, Key::of(position).digest());
        let first = self.memory.get(digest).and_then(|visit| visit.best);
        let mut opinions: Vec<_> = moves.iter().map(|&played| Opinion { played, score: -MATE }).collect();
        opinions.sort_by_key(|opinion| Some(opinion.played) != first);
        self.line.push(digest);
        for depth in 0..MOST_PLIES / 2 {
            // The first pass always ends, so that every move has a score.
            self.last_node = if depth == 0 { usize::MAX } else { start + 2 * nodes };
            let (mut deeper, mut best) = (Vec::with_capacity(opinions.len()), -MATE);
            for &Opinion { played, .. } in &opinions {
                let next = after(position, played);
                let mut search = |(alpha, beta): Window, depth| -self.search(&next, (-beta, -alpha), (depth, 1), world);
                // It takes far longer to say how bad a move is than that it is not the best, so that gets less depth.
                let score = match if deeper.is_empty() { MATE } else { search((best, best + 1), depth) } {
                    score if score > best => search((best, MATE), depth),
                    score => {
                        search(((best - margin).max(-MATE), best + 1), depth - i32::from(depth > 2) * (depth / 3 + 1))
                            .min(score)
                    }
                };
                best = best.max(score);
                deeper
                    .insert(deeper.partition_point(|other: &Opinion| other.score >= score), Opinion { played, score });
            }
            if self.is_spent() {
                break;
            }
            opinions = deeper;
            let has_seen_the_mate = MATE - best.abs() < depth;
            if 2 * (self.nodes - start) > nodes || has_seen_the_mate {
                break;
            }
        }
        self.line.pop();
        opinions
    }

    /// The score of a position and its best move, after about so many `nodes`. A score below the `floor` is rough.
    pub fn look(&mut self, position: &Chess, floor: Score, nodes: usize, world: Surroundings) -> (Score, Option<Move>) {
        let score = self.deepen(position, (floor - 1, MATE), nodes, world);
        (score, self.memory.get(Key::of(position).digest()).and_then(|visit| visit.best))
    }

    /// Whether a side seems to get at least this score, after about so many `nodes`.
    pub fn gets(&mut self, position: &Chess, (side, least): (Color, Score), nodes: usize, world: Surroundings) -> bool {
        let needed = if position.turn() == side { least } else { 1 - least };
        (self.deepen(position, (needed - 1, needed), nodes, world) >= needed) == (position.turn() == side)
    }

    fn deepen(&mut self, position: &Chess, window: Window, nodes: usize, world: Surroundings) -> Score {
        let (start, mut score) = (self.nodes, 0);
        for depth in 1..MOST_PLIES / 2 {
            self.last_node = if depth == 1 { usize::MAX } else { start + 3 * nodes };
            let deeper = self.search(position, window, (depth, 0), world);
            if self.is_spent() {
                break;
            }
            score = deeper;
            if self.nodes - start > nodes / 2 || (score > LONGEST_MATE && score > window.0) {
                break;
            }
        }
        score
    }

    fn is_spent(&self) -> bool {
        self.nodes >= self.last_node
    }

    /// The score if it lies within the window, and otherwise some score beyond the end that it passes.
    fn search(&mut self, position: &Chess, window: Window, (depth, ply): (i32, i32), world: Surroundings) -> Score {
        // No mate can come sooner than the line so far.
        let (alpha, beta) = (window.0.max(ply - MATE), window.1.min(MATE - ply));
        let is_check = position.is_check();
        if alpha >= beta || self.is_spent() {
            return alpha;
        } else if (depth <= 0 && !is_check) || ply >= MOST_PLIES {
            return self.exchanges(position, (alpha, beta), ply);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(BETWEEN_LOOKS) && (world.is_time_up)() {
            self.last_node = 0;
        }
        let digest = Key::of(position).digest();
        let mut since_the_last_reset = self.line.iter().rev().take(position.halfmoves() as usize + 1);
        if ply > 0 && since_the_last_reset.any(|&earlier| earlier == digest) {
            return 0;
        }
        let visit = self.memory.get(digest);
        if let Some(score) = visit.and_then(|visit| visit.score(window, (depth, ply))) {
            return score;
        }
        let moves = position.legal_moves();
        if moves.is_empty() || position.is_insufficient_material() {
            return if moves.is_empty() && is_check { ply - MATE } else { 0 };
        }
        let is_narrow = beta == alpha + 1 && beta.abs() < LONGEST_MATE && !is_check;
        let first = visit.and_then(|visit| visit.best);
        let turn =
            Turn { position, moves: &moves, glance: evaluate(position), window: (alpha, beta), is_narrow, depth, ply };
        if let Some(score) = self.shortcut(&turn, world) {
            return score;
        }
        // A position that has no best move yet is not worth its full depth.
        let depth = depth - i32::from(first.is_none() && depth > 3 && ply > 0);
        self.line.push(digest);
        let (score, best) = self.try_moves(&Turn { depth, ..turn }, first, world);
        self.line.pop();
        if !self.is_spent() {
            self.memory.put(digest, (score, window), (depth, ply), best);
        }
        score
    }

    /// The score of a position whose moves need not be tried: a table has it, or it is plainly good enough.
    fn shortcut(&mut self, turn: &Turn, world: Surroundings) -> Option<Score> {
        let &Turn { position, glance, window: (alpha, beta), depth, ply, .. } = turn;
        match (ply > 0 && position.halfmoves() == 0).then(|| (world.result)(position)).flatten() {
            Some(Wdl::Win) => return Some(KNOWN_WIN + glance.max(0) - ply),
            Some(Wdl::Loss) => return Some(-KNOWN_WIN + glance.min(0) + ply),
            Some(_) => return Some(0),
            None if !turn.is_narrow || ply == 0 || glance < beta => return None,
            None if depth <= 3 && glance - 2 * PAWN * depth >= beta && !faces_a_promotion(position) => {
                return Some(glance);
            }
            None => {}
        }
        // A side whose pieces have moves to spare is seldom in zugzwang. If passing is good enough, so is a move.
        let spare = turn.moves.iter().filter(|played| !matches!(played.role(), Role::King | Role::Pawn)).count();
        let passed = (depth >= 3 && spare >= 4 && !self.has_passed).then(|| position.clone().swap_turn().ok())??;
        self.has_passed = true;
        let score = -self.search(&passed, (-beta, -alpha), (depth - 3 - depth / 5, ply + 1), world);
        self.has_passed = false;
        (score >= beta).then_some(score.min(glance))
    }

    /// The best score of any move, and that move if its score is above alpha.
    fn try_moves(&mut self, turn: &Turn, first: Option<Move>, world: Surroundings) -> (Score, Option<Move>) {
        let &Turn { position, window: (mut alpha, beta), is_narrow, depth, ply, .. } = turn;
        let (is_check, mut waiting) = (position.is_check(), self.by_promise(position, turn.moves, first));
        let is_forced = is_check && turn.moves.len() <= 2 && ply <= MOST_PLIES / 2;
        let (mut best, mut best_move, mut tried) = (-MATE, None, 0);
        while let Some(played) = take_best(&mut waiting).filter(|_| alpha < beta) {
            let next = after(position, played);
            let is_calm = !played.is_zeroing() && !is_check && !next.is_check();
            tried += 1;
            let is_hopeless = depth <= 2 && (tried > 6 * depth || turn.glance + PAWN * depth < alpha);
            if is_calm && is_narrow && is_hopeless && best > -LONGEST_MATE {
                continue;
            }
            // A pawn ending has few moves and no second chances, so the trade that leads to it is looked into further.
            let is_last_trade = played.capture().is_some_and(|role| role != Role::Pawn) && has_only_pawns(&next);
            let below = depth - i32::from(!is_forced) + if is_last_trade && depth > 2 { 3 } else { 0 };
            let is_late = depth >= 2 && tried > 1 && !played.is_capture() && played.promotion() != Some(Role::Queen);
            let less = if is_late { reduction(tried, depth) - i32::from(!is_calm) - i32::from(!is_narrow) } else { 0 };

            // A later move only has to be shown to be no better, at first with less depth. If that fails it gets more.
            let mut search = |beta: Score, depth: i32| -self.search(&next, (-beta, -alpha), (depth, ply + 1), world);
            let mut score = if less > 0 { search(alpha + 1, (below - less).max(0)) } else { MATE };
            if score > alpha && tried > 1 && beta > alpha + 1 {
                score = search(alpha + 1, below);
            }
            if score > alpha {
                score = search(beta, below);
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(played));
            }
            let change = depth.clamp(1, 16) * if score >= beta { 32 } else { -2 };
            let count = self.refutations_by(position, played);
            *count += (change - i32::from(*count) * change.abs() / 8192) as i16;
        }
        (best, best_move)
    }

    /// Plays out the captures and promotions. Either side may stop when it likes.
    fn exchanges(&mut self, position: &Chess, (alpha, beta): Window, ply: i32) -> Score {
        self.nodes += 1;
        let glance = evaluate(position);
        if glance >= beta || ply >= MOST_PLIES {
            return glance;
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return if position.is_check() { ply - MATE } else { 0 };
        }
        moves.retain(|played| played.promotion().map_or(played.is_capture(), |role| role == Role::Queen));
        let (mut waiting, mut best) = (self.by_promise(position, &moves, None), glance);
        while let Some(played) = take_best(&mut waiting).filter(|_| best < beta) {
            best = best.max(-self.exchanges(&after(position, played), (-beta, -alpha.max(best)), ply + 1));
        }
        best
    }

    /// Gives each move a number that says how soon to try it.
    fn by_promise(&mut self, position: &Chess, moves: &MoveList, first: Option<Move>) -> Waiting {
        let promise = |&played: &Move| {
            let promise = match (played.capture(), played.promotion()) {
                _ if Some(played) == first => i16::MAX.into(),
                (_, Some(role)) if role != Role::Queen => i16::MIN.into(),
                (None, None) => (*self.refutations_by(position, played)).into(),
                (taken, made) => {
                    10_000 + 8 * taken.into_iter().chain(made).map(worth).sum::<Score>() - worth(played.role())
                }
            };
            (promise as i16, played)
        };
        moves.iter().map(promise).take(MOST_MOVES).collect()
    }

    fn refutations_by(&mut self, position: &Chess, played: Move) -> &mut i16 {
        &mut self.refutations[position.turn() as usize][played.role() as usize - 1][usize::from(played.to())]
    }
}

/// A position with more moves than this is no endgame, and the search leaves the rest out.
const MOST_MOVES: usize = 128;

type Waiting = ArrayVec<(i16, Move), MOST_MOVES>;

/// Mostly the first move settles a position, so the others are not sorted.
fn take_best(waiting: &mut Waiting) -> Option<Move> {
    let best = (0..waiting.len()).max_by_key(|&index| waiting[index].0)?;
    Some(waiting.swap_remove(best).1)
}

/// How many plies less a move gets that is tried so late.
fn reduction(tried: i32, depth: i32) -> i32 {
    (0.6 + (tried as f32).ln() * (depth as f32).ln() / 2.0) as i32
}

fn faces_a_promotion(position: &Chess) -> bool {
    let pawns = position.board().by_piece((!position.turn()).pawn());
    pawns.intersects(position.turn().relative_rank(shakmaty::Rank::Second))
}
