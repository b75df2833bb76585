//! What is known of a variable between two nodes. Sets of places are interned, so a fact is three words.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::cells::Cell;
use super::program::FormulaId;

/// The places that hold a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Places {
    /// No path gives the variable a value, so any place will do.
    Any,
    One(Cell),
    /// An entry of [`PlaceSets`].
    Several(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fact {
    pub places: Places,
    /// A formula that would give the variable, and which part of the result it would be.
    pub recipe: Option<(FormulaId, u32)>,
}

impl Fact {
    pub const UNDEFINED: Fact = Fact { places: Places::Any, recipe: None };
}

#[derive(Default)]
pub struct PlaceSets {
    sets: IndexSet<Box<[Cell]>, FxBuildHasher>,
    intersections: FxHashMap<(Places, Places), Places>,
    /// The cells that have been stored since this was last reset.
    pub growth: usize,
}

impl PlaceSets {
    /// The set of `cells`, which are in order.
    pub fn intern(&mut self, cells: &[Cell]) -> Places {
        if let [only] = cells {
            return Places::One(*only);
        }
        let index = self.sets.get_index_of(cells).unwrap_or_else(|| {
            self.growth += cells.len();
            self.sets.insert_full(cells.into()).0
        });
        Places::Several(index as u32)
    }

    pub fn cells<'a>(&'a self, places: &'a Places) -> &'a [Cell] {
        match places {
            Places::Any => &[],
            Places::One(cell) => std::slice::from_ref(cell),
            Places::Several(index) => &self.sets[*index as usize],
        }
    }

    pub fn filter(&mut self, places: Places, keep: impl Fn(Cell) -> bool) -> Places {
        if self.cells(&places).iter().all(|cell| keep(*cell)) {
            return places;
        }
        let kept: SmallVec<[Cell; 16]> = self.cells(&places).iter().copied().filter(|cell| keep(*cell)).collect();
        self.intern(&kept)
    }

    /// What holds on both of two paths.
    pub fn meet(&mut self, a: Fact, b: Fact) -> Fact {
        match (a.places, b.places) {
            (Places::Any, _) => b,
            (_, Places::Any) => a,
            (ours, theirs) => Fact {
                places: if ours == theirs { ours } else { self.intersect(ours, theirs) },
                recipe: a.recipe.filter(|_| a.recipe == b.recipe),
            },
        }
    }

    fn intersect(&mut self, a: Places, b: Places) -> Places {
        self.intersections.get(&(a, b)).copied().unwrap_or_else(|| {
            let (ours, theirs) = (self.cells(&a), self.cells(&b));
            let (few, many) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
            let common: SmallVec<[Cell; 16]> =
                few.iter().copied().filter(|cell| many.binary_search(cell).is_ok()).collect();
            let common = self.intern(&common);
            self.intersections.insert((a, b), common);
            self.growth += 8;
            common
        })
    }
}
