//! The chance of a yes in each context, fitted to one section of a table and stored with it.
//!
//! A context is 16 bits, the most telling first. The model is a binary tree over those bits that splits only
//! where the split saves more than it costs to store. All sums are in integers, so that every machine
//! writes the same bytes.

use super::bytes::Cursor;

pub const CONTEXTS: usize = 1 << 16;

/// In the stored tree, this byte is a node with two children. Any other is a leaf with that level.
const SPLIT: u8 = 0;
const EVEN: usize = 128;

/// The chance of a yes at each level, out of 65536. Each level away from even makes the rarer answer
/// 15/16 as likely.
const CHANCES: [u16; 256] = {
    let (mut chances, mut rarer, mut step) = ([0; 256], 1u64 << 47, 0);
    while step < EVEN {
        chances[EVEN - step] = (rarer >> 32) as u16;
        chances[EVEN + step] = (65536 - (rarer >> 32)) as u16;
        (rarer, step) = (rarer * 15 / 16, step + 1);
    }
    chances
};

/// Costs are in these parts of a bit.
const BIT: u64 = 1 << 16;

/// The cost of a yes at each level: −log₂ of its chance, by repeated squaring.
const COSTS: [u32; 256] = {
    let (mut costs, mut level) = ([0; 256], 1);
    while level < 256 {
        let mut log = CHANCES[level].ilog2();
        let mut rest = (CHANCES[level] as u64) << (30 - log);
        let mut digits = 0;
        while digits < 16 {
            rest = (rest * rest) >> 30;
            let digit = rest >> 31;
            log = log << 1 | digit as u32;
            rest >>= digit;
            digits += 1;
        }
        costs[level] = 16 * BIT as u32 - log;
        level += 1;
    }
    costs
};

pub struct Model(Box<[u16; CONTEXTS]>);

impl Model {
    pub fn read(tree: &[u8]) -> Option<Model> {
        fn fill(chances: &mut [u16], tree: &mut Cursor) -> Option<()> {
            match tree.byte()? {
                SPLIT if chances.len() == 1 => None,
                SPLIT => chances.chunks_mut(chances.len() / 2).try_for_each(|half| fill(half, tree)),
                level => {
                    chances.fill(CHANCES[usize::from(level)]);
                    Some(())
                }
            }
        }
        let mut chances = vec![0; CONTEXTS];
        fill(&mut chances, &mut Cursor(tree))?;
        chances.try_into().ok().map(Model)
    }

    #[inline(always)]
    pub fn chance_of_yes(&self, context: usize) -> u16 {
        self.0[context % CONTEXTS]
    }
}

/// How often each context was answered no and yes.
pub struct Counts(pub Box<[[u32; 2]; CONTEXTS]>);

impl Counts {
    pub fn new() -> Counts {
        Counts(vec![[0; 2]; CONTEXTS].try_into().expect("the length is right"))
    }

    pub fn add(&mut self, other: &Counts) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(count, more)| *count += more);
    }

    /// The best tree, and the bits that the counted answers would take with it. They were counted in one of
    /// every `sampling` rows.
    pub fn fit(&self, sampling: usize) -> (Vec<u8>, u64) {
        // A leaf takes two bytes, and a few bits more keep it from fitting the sample's noise.
        let leaf_cost = 16 * BIT / sampling as u64 + 3 * BIT;
        let mut tree = Vec::new();
        let (_, cost) = prune(&self.0[..], leaf_cost, &mut tree);
        (tree, cost / BIT)
    }
}

/// Appends the cheapest tree for these contexts. Returns their total counts and its cost.
fn prune(contexts: &[[u32; 2]], leaf_cost: u64, tree: &mut Vec<u8>) -> ([u64; 2], u64) {
    let start = tree.len();
    let (counts, split_cost) = if contexts.len() == 1 || contexts.as_flattened().iter().all(|&count| count == 0) {
        (contexts[0].map(u64::from), u64::MAX)
    } else {
        tree.push(SPLIT);
        let (low, high) = contexts.split_at(contexts.len() / 2);
        let ((low, low_cost), (high, high_cost)) = (prune(low, leaf_cost, tree), prune(high, leaf_cost, tree));
        ([low[0] + high[0], low[1] + high[1]], low_cost + high_cost)
    };
    let [noes, yeses] = counts;
    let chance = ((3 * yeses + 1) << 16) / (3 * (noes + yeses) + 2);
    let level = CHANCES.partition_point(|&lower| u64::from(lower) < chance).clamp(1, 255);
    let cost = leaf_cost + yeses * u64::from(COSTS[level]) + noes * u64::from(COSTS[256 - level]);
    if cost <= split_cost {
        tree.truncate(start);
        tree.push(level as u8);
    }
    (counts, cost.min(split_cost))
}
