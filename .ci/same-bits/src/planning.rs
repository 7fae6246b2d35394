//! Runs each planner in slices, with a rewind and a saved file on the way.

use sinew_math::Random;
use sinew_planning::{Auction, Costs, Error, Game, SearchSettings, Tour, TourSettings, TreeSearch};
use sinew_state::StateHasher;

/// Three players take from heaps in turn, and whoever empties one goes again and scores.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Heaps {
    sizes: [u8; 4],
    scores: [u8; 3],
    turn: u8,
}

impl Game for Heaps {
    type Move = (u8, u8);

    fn players(&self) -> usize {
        self.scores.len()
    }

    fn player(&self) -> usize {
        self.turn.into()
    }

    fn moves(&self, moves: &mut Vec<Self::Move>) {
        for (heap, size) in (0..).zip(self.sizes) {
            moves.extend((1..=size.min(3)).map(|taken| (heap, taken)));
        }
    }

    fn play(&mut self, (heap, taken): Self::Move) {
        self.sizes[usize::from(heap)] -= taken;
        if self.sizes[usize::from(heap)] == 0 {
            self.scores[self.player()] += 1;
        } else {
            self.turn = (self.turn + 1) % 3;
        }
    }

    fn reward(&self, player: usize) -> f32 {
        f32::from(self.scores[player]) / 4.3
    }
}

/// The planners have these methods by name, and no trait.
macro_rules! slices {
    ($hasher:ident, $kind:ident, $planner:ident, $slice:expr) => {
        for _ in 0..4 {
            let snapshot = $planner.clone();
            $slice;
            $hasher.write($planner.hash());
            $planner.clone_from(&snapshot);
            $slice;
            let file = $planner.save()?;
            $hasher.write_bytes(&file);
            $planner = $kind::load(&file)?;
        }
    };
}

pub fn hash() -> Result<u64, Error> {
    let (mut hasher, mut random) = (StateHasher::new(), Random::new(3));

    // On a coarse grid, so that many points and distances tie.
    let points: Vec<_> = (0..300)
        .map(|_| random.in_cube(6.0).round().as_dvec3())
        .collect();
    let uphill =
        |a: usize, b: usize| points[a].distance(points[b]) * f64::from(random.range(1.0, 1.3));
    for costs in [Costs::from_fn(80, uphill)?, Costs::from_points(points)?] {
        let mut tour = Tour::new(&costs, TourSettings::default());
        slices!(hasher, Tour, tour, tour.run(500));
        hasher.write_f64s(&[tour.length()]);
    }

    let mut auction = Auction::new();
    auction.set_pool(&[(0, 300), (1, 200), (2, 400), (3, 100)])?;
    for bid in 0..120_u32 {
        let bundle = [(); 3].map(|()| (random.below(4), random.below(30)));
        auction.bid(bid, random.range(1.0, 9.0).into(), &bundle)?;
    }
    slices!(hasher, Auction, auction, auction.run(9000));
    hasher.write_f64s(&[auction.value()]);

    let game = Heaps {
        sizes: [5, 7, 8, 9],
        scores: [0; 3],
        turn: 0,
    };
    let mut search = TreeSearch::new(game, SearchSettings::default().with_max_nodes(3000))?;
    for _ in 0..3 {
        slices!(hasher, TreeSearch, search, search.run(300)?);
        search.play(search.best_move().ok_or(Error::IllegalMove)?)?;
    }
    Ok(hasher.finish())
}
