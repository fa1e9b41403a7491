//! Where a game gets the values of a row from: the rules, a table, a solved slice, or a guess.
//!
//! To find that out takes far longer than to read the row. But the same exit of every row of a slice leads to the same
//! place, so [`Routes`] finds it for the first row, and only recognises it in the others.

use std::sync::Arc;

use shakmaty::Color;

use super::avoided::is_dead;
use super::game::Game;
use super::guess::{by_material, doubt, is_forlorn};
use super::hope::{FAILED, Hope, PROVED};
use super::horizon::Place;
use super::remembered::Remembered;
use super::settled::Settled;
use super::solved::Solved;
use super::tables::Tables;
use crate::chess::{Placement, Symmetry};
use crate::rows::{BEST, Grade, Move};
use crate::slices::SliceId;
use crate::{Metric, Result, Scores};

/// The rival has handicaps of its own, so its failure promises no more than this.
const MOST_HOPE_BY_RIVAL: Hope = Hope(4);

/// All that a game can read.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub game: &'a Game,
    /// The opponent's game about the same attack. Its slices are far better guesses than material is.
    pub rival: Option<&'a Game>,
    pub tables: &'a Tables,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The rules decide it. This is the prover's grade.
    Settled(Grade),
    Table,
    /// It is in a solved slice. The list turns the prover's grades there into what they are worth here.
    Solved(&'a Solved, [Grade; BEST as usize + 1]),
    /// It will be, once its slice is solved. The guess is this hope, lowered by so many levels.
    Unsolved(Hope, u8),
    /// Its slice is too large to solve.
    PastHorizon,
}

/// The source of one row, and where the row lies if it has a slice.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub source: Source<'a>,
    pub slice: SliceId,
    /// Its index in the slice's shape, once it has been turned by this symmetry.
    pub at: (usize, Symmetry),
    /// What forced lines have proved in the slice. It comes before the source.
    pub settled: Option<&'a Settled>,
}

/// How a row was come to.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    /// The row before it, with its side to move and the move.
    pub from: Option<(&'a Placement, Color, &'a Move)>,
    /// Whether the clock is running, so that a slice is of no use without its distances.
    pub is_timed: bool,
    /// Whether a guess looks at the captures that can be made at once.
    pub looks_ahead: bool,
}

impl<'a> Way<'a> {
    /// By a capture that a guess looks at.
    pub const LOOKING_NO_FURTHER: Way<'static> = Way { from: None, is_timed: false, looks_ahead: false };

    pub fn first(is_timed: bool) -> Way<'a> {
        Way { from: None, is_timed, looks_ahead: true }
    }

    pub fn after(row: &'a Placement, turn: Color, played: &'a Move) -> Way<'a> {
        Way { from: Some((row, turn, played)), is_timed: !played.kind.resets_clock(), looks_ahead: true }
    }
}

impl<'a> Sources<'a> {
    /// Whether a slice that is come to in this way has to be solved again before its wins can be held against the clock.
    pub fn lacks_distances(&self, solved: &Solved, way: Way) -> bool {
        way.is_timed && self.game.goal.needs_distances() && solved.distances.is_none()
    }

    /// The values of a row whose source is a table, and their metric.
    pub fn read_table(&self, row: &Placement, turn: Color, way: Way) -> Result<(Arc<Scores>, Metric)> {
        let metric = self.metric(way);
        Ok((self.tables.scores(&row.released(), turn, metric)?, metric))
    }

    fn metric(&self, way: Way) -> Metric {
        if way.is_timed && self.game.goal.needs_distances() { Metric::Dtz } else { Metric::Wdl }
    }

    /// No table knows of assumptions or stand-ins.
    fn has_table(&self, row: &Placement, way: Way) -> bool {
        self.tables.may_have(row)
            && !self.game.horizon.handicaps.apply_to(row)
            && !row.any(|man| man.kind().is_stand_in())
            && self.tables.has(&row.released(), self.metric(way))
            && !self.game.horizon.handicaps.avoid_what_may_follow(row)
    }

    /// A row in which no one has lost by a handicap. It has a `Place` if its slice has more than one row.
    fn find(&self, row: &Placement, way: Way) -> (Found<'a>, Option<Place>) {
        let goal = self.game.goal;
        let handicaps = &self.game.horizon.handicaps;
        // A bare king cannot mate, but it can win by a handicap: by taking or cornering a man, or by forcing a position.
        let has_no_chance = match handicaps.avoided {
            Some(_) if is_dead(row) => true,
            Some(_) if handicaps.avoid_what_may_follow(row) => false,
            _ => !row.any(|man| man.color() == goal.attacker() || man.kind().label() != 0),
        };
        if has_no_chance {
            return (Found::nowhere(Source::Settled(goal.provers_grade(goal.attacker(), 0))), None);
        } else if self.has_table(row, way) {
            return (Found::nowhere(Source::Table), None);
        } else if !row.any(|man| !man.kind().is_pawn()) {
            let slice = SliceId::of(row);
            return (
                Found { source: self.of_slice(&slice, 1, row, way), slice, at: (0, Symmetry::IDENTITY), settled: None },
                None,
            );
        }
        let Some(place) = self.game.horizon.place(row) else { return (Found::nowhere(Source::PastHorizon), None) };
        let at = (place.index(row).expect("a row is in its own slice"), place.symmetry);
        // A forced line gives no distances to hold against a running clock.
        let settled = self.game.settled.get(&place.slice).filter(|_| !way.is_timed);
        (
            Found { source: self.of_slice(&place.slice, place.size, row, way), slice: place.slice, at, settled },
            Some(place),
        )
    }

    fn of_slice(&self, slice: &SliceId, size: usize, row: &Placement, way: Way) -> Source<'a> {
        let (goal, mut worth) = (self.game.goal, std::array::from_fn(|grade| grade as Grade));
        if let Some(solved) = self.game.solved(slice) {
            // Until its distance is known, a sure win is only the likeliest of guesses.
            if self.game.is_guided && self.lacks_distances(solved, way) {
                worth[usize::from(PROVED)] = Hope::HIGHEST.grade();
            }
            return Source::Solved(solved, worth);
        }
        // The prover should keep away from slices that are far larger than those it has to solve anyway.
        let for_size = if size > 64 * self.game.first_size { 3 } else { 0 };
        let doubt = way.from.map_or(0, |(row, turn, played)| doubt(goal, row, turn, played)).max(for_size);
        if self.game.horizon.is_quick && size > self.game.first_size && is_forlorn(goal, row, size) {
            return Source::PastHorizon;
        }
        match self.rival.and_then(|rival| rival.solved(slice)) {
            // What the rival has proved is a failure here. Nothing else in its slice is more than a guess.
            Some(solved) => {
                let hope = |grade| Hope::of(grade).unwrap_or(Hope::HIGHEST).min(MOST_HOPE_BY_RIVAL).lowered(doubt);
                Source::Solved(solved, worth.map(|grade| if grade == FAILED { FAILED } else { hope(grade).grade() }))
            }
            None => Source::Unsolved(by_material(goal, row), doubt),
        }
    }
}

impl<'a> Found<'a> {
    fn nowhere(source: Source<'a>) -> Found<'a> {
        Found { source, slice: SliceId::of(&Placement::EMPTY), at: (0, Symmetry::IDENTITY), settled: None }
    }
}

/// Finds the sources of the rows that the exits of one slice lead to, and remembers them.
pub struct Routes<'a> {
    pub sources: Sources<'a>,
    /// `None` if the slice has only one row, so that nothing is asked twice.
    routes: Option<Vec<Route<'a>>>,
    /// The exits of each row come in the same order, so the route after the last one is tried first.
    next: usize,
    /// `None` in the same case.
    pub remembered: Option<Remembered>,
}

/// The way to all the rows that are like `row` but for the squares of some men.
struct Route<'a> {
    row: Placement,
    loose: [u16; Placement::MOST_MEN],
    /// Whether it is timed, and whether it looks ahead.
    way: (bool, bool),
    found: Found<'a>,
    place: Option<Place>,
}

impl<'a> Routes<'a> {
    pub fn new(sources: Sources<'a>, rows: usize) -> Routes<'a> {
        Routes { sources, routes: (rows > 1).then(Vec::new), next: 0, remembered: (rows > 1).then(Remembered::default) }
    }

    pub fn find(&mut self, row: &Placement, turn: Color, way: Way) -> Found<'a> {
        let game = self.sources.game;
        if let Some(loser) = game.horizon.handicaps.loser(row, turn) {
            return Found::nowhere(Source::Settled(game.goal.provers_grade(loser, 0)));
        }
        let Some(routes) = &mut self.routes else { return self.sources.find(row, way).0 };
        for number in (self.next..routes.len()).chain(0..self.next) {
            let route = &routes[number];
            if route.way == (way.is_timed, way.looks_ahead) && row.is_like(&route.row, &route.loose) {
                let Some(index) = route.place.as_ref().map_or(Some(0), |place| place.index(row)) else { continue };
                self.next = number + 1;
                return Found { at: (index, route.found.at.1), ..route.found };
            }
        }
        let ((found, place), mut loose) = (self.sources.find(row, way), [0; Placement::MOST_MEN]);
        for (loose, &man) in loose.iter_mut().zip(row.men()) {
            let is_free = place.as_ref().map_or(!man.kind().released().is_fixed(), |place| place.is_free(man));
            *loose = if is_free { 63 } else { 0 };
        }
        routes.push(Route { row: *row, loose, way: (way.is_timed, way.looks_ahead), found, place });
        self.next = routes.len();
        found
    }
}
