//! The kernel: which positions of a row have a quiet move into a given set?
//!
//! A move of the black king shifts bits within a word. A move of the white king goes to a neighbouring word.
//! A move of any other man goes to the same bit of another row, unless a king stands in its way.

use shakmaty::{Color, Square, attacks};

use super::position_set::Part;
use crate::chess::Symmetry;
use crate::rows::{
    FULL, Row, Words, WordsOfRow, keep_words, king_spread, live_ranks, live_words, squares, turned, zip_rows,
};

/// Up to this many words are quicker one by one than the whole row through SIMD.
const FEW_WORDS: u32 = 12;

/// So many moves are tried before looking which words are left.
const LINKS_AT_ONCE: usize = 3;

/// A quiet move of a man other than the king: the row it leads to, the symmetry by which the slice holds
/// that row, and the move's squares as they lie there. Sorts by symmetry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link(u32);

impl Link {
    pub fn new(number: u16, symmetry: Symmetry, from: Square, to: Square) -> Link {
        let [from, to] = [from, to].map(|square| u32::from(symmetry.square(square)));
        Link(u32::from(symmetry.bits()) << 28 | u32::from(number) << 12 | from << 6 | to)
    }

    fn symmetry(self) -> Symmetry {
        Symmetry::from_bits((self.0 >> 28) as u8)
    }

    pub fn number(self) -> usize {
        (self.0 >> 12 & 0xffff) as usize
    }

    /// The squares that both kings must be off.
    pub fn path(self) -> u64 {
        attacks::between(Square::new(self.0 >> 6 & 63), Square::new(self.0 & 63)).0
    }
}

/// The quiet moves of one side in one row.
pub struct QuietMoves<'a> {
    pub number: usize,
    pub turn: Color,
    pub links: &'a [Link],
}

impl QuietMoves<'_> {
    /// The words of this row that may have a move into `target`, judged by the masks alone.
    #[inline]
    pub fn words_near(&self, target: Part) -> u64 {
        let own = target.words[self.number];
        let near = if self.turn.is_white() { king_spread(own) } else { own };
        if self.links.last().is_none_or(|link| link.symmetry() == Symmetry::IDENTITY) {
            return self.links.iter().fold(near, |near, link| near | target.words[link.number()]);
        }
        let mut by_symmetry = [near, 0, 0, 0, 0, 0, 0, 0];
        for link in self.links {
            by_symmetry[usize::from(link.symmetry().bits() % 8)] |= target.words[link.number()];
        }
        // The masks are turned back one mirror at a time, which halves their number each time.
        for mirror in [4, 2, 1] {
            for low in 0..mirror {
                by_symmetry[low] |= Symmetry::from_bits(mirror as u8).squares(by_symmetry[low + mirror]);
            }
        }
        by_symmetry[0]
    }

    /// Finds the positions in these `words` of `among` that have a move into `target`. It returns the words that have
    /// any, and writes those words of `found`.
    #[inline]
    pub fn with_move_into(&self, target: Part, among: &Row, words: u64, found: &mut Row) -> u64 {
        if words == 0 {
            return 0;
        }
        self.begin(target, among, words, found);
        for links in self.links_by_symmetry() {
            strike_links(found, words, links, target);
        }
        ranks(words).fold(words, |live, rank| {
            let struck = among.rank(rank) ^ found.rank(rank);
            found.set_rank(rank, struck);
            live & !(u64::from(struck.simd_eq(Words::ZERO).to_bitmask()) << (8 * rank))
        })
    }

    /// The same for the positions that have no such move. Most words are soon empty, and the other moves are then not
    /// tried in them.
    pub fn without_move_into(&self, target: Part, among: &Row, words: u64, found: &mut Row) -> u64 {
        self.begin(target, among, words, found);
        let mut left = still_live(found, words);
        for links in self.links_by_symmetry() {
            let at_once = if links[0].symmetry() == Symmetry::IDENTITY { LINKS_AT_ONCE } else { links.len() };
            for links in links.chunks(at_once) {
                if left == 0 {
                    return 0;
                }
                strike_links(found, left, links, target);
                left = still_live(found, left);
            }
        }
        left
    }

    /// Copies the words, but for the positions in which the king can step into `target`. The sets are far larger than
    /// any cache, so no more of them is read than is needed.
    #[inline(always)]
    fn begin(&self, target: Part, among: &Row, words: u64, rest: &mut Row) {
        ranks(words).for_each(|rank| rest.set_rank(rank, among.rank(rank)));
        strike_king_moves(rest, words, self.turn, &target.rows[self.number], target.words[self.number]);
    }

    fn links_by_symmetry(&self) -> impl Iterator<Item = &[Link]> {
        self.links.chunk_by(|a, b| a.symmetry() == b.symmetry())
    }
}

/// The ranks that have any of these words.
#[inline(always)]
fn ranks(words: u64) -> impl Iterator<Item = usize> {
    squares(live_ranks(words)).map(|square| square / 8)
}

#[inline]
fn is_few(words: u64) -> bool {
    words.count_ones() <= FEW_WORDS
}

#[inline]
fn still_live(row: &Row, words: u64) -> u64 {
    if is_few(words) {
        squares(words).fold(0, |live, word| live | u64::from(row[word] != 0) << word)
    } else {
        words & live_words(row)
    }
}

/// Strikes from these `words` of `rest` every position in which one of these moves leads into `target`. The links must
/// share a symmetry. The other words may be changed too.
fn strike_links(rest: &mut Row, words: u64, links: &[Link], target: Part) {
    let symmetry = links[0].symmetry();
    if symmetry == Symmetry::IDENTITY {
        links.iter().for_each(|&link| _ = strike_link(rest, words, link, target));
        return;
    }
    // These moves lead to rows that the slice holds as mirror images. Their effect is gathered on the mirrored board,
    // and turned back once for all of them.
    let wanted = symmetry.squares(words);
    if links.iter().any(|link| target.words[link.number()] & wanted != 0) {
        let mut spared = FULL;
        let struck = links.iter().fold(0, |all, &link| all | strike_link(&mut spared, wanted, link, target));
        keep_turned(rest, &spared, struck, symmetry.inverse());
    }
}

/// Returns the words that it may have changed.
#[inline(always)]
fn strike_link(rest: &mut Row, words: u64, link: Link, target: Part) -> u64 {
    let words = words & target.words[link.number()];
    if words == 0 {
        return 0;
    }
    let (target, path) = (&target.rows[link.number()], link.path());
    let words = words & !path;
    if is_few(words) {
        squares(words).for_each(|word| rest[word] &= !target[word] | path);
    } else {
        let clear = Words::splat(!path);
        for rank in 0..8 {
            rest.set_rank(rank, rest.rank(rank) & !(target.rank(rank) & clear & keep_words(words, rank)));
        }
    }
    words
}

/// `rest` keeps what `spared` has, after turning it. Only these `words` of `spared` are not full.
fn keep_turned(rest: &mut Row, spared: &Row, words: u64, symmetry: Symmetry) {
    if words.count_ones() <= 2 * FEW_WORDS {
        squares(words).for_each(|word| rest[symmetry.index(word)] &= symmetry.squares(spared[word]));
    } else {
        *rest = zip_rows(rest, &turned(spared, symmetry), |rest, spared| rest & spared);
    }
}

fn strike_king_moves(rest: &mut Row, words: u64, turn: Color, target: &Row, target_words: u64) {
    match turn {
        Color::Black if is_few(words & target_words) => {
            squares(words & target_words).for_each(|word| rest[word] &= !king_spread(target[word]));
        }
        Color::Black => rest.iter_mut().zip(target).for_each(|(rest, &target)| *rest &= !king_spread(target)),
        Color::White if words & king_spread(target_words) == 0 => {}
        Color::White if target_words.count_ones() <= 2 => {
            for to in squares(target_words) {
                squares(king_spread(1 << to)).for_each(|word| rest[word] &= !target[to]);
            }
        }
        Color::White => {
            // First one step sideways, then one up or down.
            let sideways = |rank: usize| {
                let [a, b, c, d, e, f, g, h] = target.as_chunks::<8>().0[rank];
                Words::from([b, a, b, c, d, e, f, g]) | Words::from([b, c, d, e, f, g, h, g])
            };
            let (mut below, mut beside) = (Words::ZERO, sideways(0));
            for rank in 0..8 {
                let (next_beside, next) =
                    if rank < 7 { (sideways(rank + 1), target.rank(rank + 1)) } else { (Words::ZERO, Words::ZERO) };
                rest.set_rank(rank, rest.rank(rank) & !(below | beside | next_beside | next));
                (below, beside) = (beside | target.rank(rank), next_beside);
            }
        }
    }
}
