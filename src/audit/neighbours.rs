//! Facts that are about the same thing, and so may repeat or contradict each other. Pure.

use super::index::Index;
use super::terms::{Query, Term};
use crate::store::{Record, Scope};

/// Facts of one sitting describe one state of the code, so neither corrects the other.
const SITTING_SECONDS: i64 = 3600;
/// Pairs that are less alike are seldom about the same claim.
const PAIR_LIKENESS: f32 = 0.3;

/// Another fact, by position, and its likeness from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub fact: usize,
    pub likeness: f32,
}

pub struct Neighbours<'a> {
    records: &'a [&'a Record],
    index: Index,
    /// The length of each fact's vector of terms, weighted by rarity.
    norms: Vec<f32>,
}

impl<'a> Neighbours<'a> {
    pub fn new(records: &'a [&'a Record], terms: &[Vec<Term>]) -> Self {
        let mut index = Index::default();
        for own in terms {
            index.push(own.clone());
        }
        let norm = |own: &Vec<Term>| Query::new(own, |term| index.rarity(term)).total().sqrt();
        let norms = terms.iter().map(norm).collect();
        Self {
            records,
            index,
            norms,
        }
    }

    /// The facts closest to `fact` by cosine, among those that `counts`.
    fn closest(&self, fact: usize, count: usize, counts: impl Fn(usize) -> bool) -> Vec<Neighbour> {
        let query = Query::new(self.index.terms(fact), |term| self.index.rarity(term));
        let prior = |other: usize| {
            if other != fact && counts(other) {
                1.0 / (self.norms[fact] * self.norms[other])
            } else {
                0.0
            }
        };
        let hits = self.index.best(&query, count, prior).into_iter();
        hits.map(|hit| Neighbour {
            fact: hit.passage,
            likeness: hit.score,
        })
        .collect()
    }

    pub fn closest_later(&self, fact: usize) -> Option<Neighbour> {
        let own = self.records[fact];
        let written = own.fact.written()?.seconds();
        let counts = |other: usize| {
            let other = self.records[other];
            // A packet may be quoted in a proposal, which must not publish a local fact.
            (other.scope == Scope::Shared || own.scope == Scope::Local)
                && other
                    .fact
                    .written()
                    .is_some_and(|time| time.seconds() > written + SITTING_SECONDS)
        };
        self.closest(fact, 1, counts).pop()
    }

    /// The pairs that are much alike, the closest first, each with the earlier position first.
    pub fn pairs(&self) -> Vec<(usize, Neighbour)> {
        let mut pairs = Vec::new();
        for fact in 0..self.records.len() {
            for neighbour in self.closest(fact, 2, |other| other > fact) {
                if neighbour.likeness >= PAIR_LIKENESS {
                    pairs.push((fact, neighbour));
                }
            }
        }
        pairs.sort_by(|(_, one), (_, other)| other.likeness.total_cmp(&one.likeness));
        pairs
    }
}
