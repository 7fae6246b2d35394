//! A game in which each player has a tally, and the world has an age.

use std::collections::BTreeMap;

use sinew_replicate::{Field, Fields, NetId, Registry, Replicated, Simulation};
use sinew_replicate::{StateReader, StateWriter, Step};
use sinew_server::Game;

/// Both a player's tally, and by how much it wants that to rise in each tick.
#[derive(Clone, Default)]
pub struct Count<const IS_INPUT: bool>(pub u32);
pub type Tally = Count<false>;
pub type Rise = Count<true>;

impl<const IS_INPUT: bool> Replicated for Count<IS_INPUT> {
    const NAME: &'static str = if IS_INPUT { "rise" } else { "tally" };

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("count", &mut self.0, Field::exact());
    }
}

#[derive(Clone, Debug, Default)]
pub struct Toy {
    /// Ticks, those of earlier runs included.
    pub age: u64,
    pub tallies: BTreeMap<NetId, u32>,
}

impl Simulation for Toy {
    type Snapshot = Self;

    fn register(registry: &mut Registry) {
        registry.component::<Tally>();
        registry.input::<Rise>();
    }

    fn load(&mut self, level: &[u8]) -> bool {
        level == b"field"
    }

    /// A state is its age, once or many times over.
    fn resume(&mut self, state: &[u8]) -> bool {
        let (ages, rest) = state.as_chunks();
        self.age = ages.first().copied().map_or(0, u64::from_le_bytes);
        rest.is_empty() && !ages.is_empty() && ages.iter().all(|age| *age == ages[0])
    }

    fn step(&mut self, step: &mut Step<'_>) {
        self.age += 1;
        for client in step.joined() {
            (self.tallies).extend(step.spawn(Some(client)).map(|id| (id, 0)));
        }
        for (id, rise) in step.inputs::<Rise>() {
            self.tallies.entry(id).and_modify(|tally| *tally += rise.0);
        }
    }

    fn snapshot_into(&self, snapshot: &mut Self) {
        snapshot.clone_from(self);
    }

    fn restore(&mut self, snapshot: &Self) {
        self.clone_from(snapshot);
    }

    fn read(&self, id: NetId, state: &mut StateWriter<'_>) {
        state.put::<Tally>(&Count(self.tallies[&id]));
    }

    fn write(&mut self, id: NetId, state: &StateReader<'_>) {
        (self.tallies).insert(id, state.get::<Tally>().unwrap_or_default().0);
    }

    fn remove(&mut self, id: NetId) {
        self.tallies.remove(&id);
    }

    fn hash(&self, part: &mut dyn FnMut(&'static str, u64)) {
        part("age", self.age);
    }
}

pub fn game() -> Game<Toy> {
    heavy_game(1)
}

/// One whose saves hold its age so many times.
pub fn heavy_game(times: usize) -> Game<Toy> {
    (Game::new("toy", Toy::default(), b"field").with_level_name("field"))
        .with_saving(move |toy| Ok::<_, String>(toy.age.to_le_bytes().repeat(times)))
}
