//! Smoke and wind, on a staggered grid.

mod access;
mod advect;
mod draw;
mod effectors;
mod forces;
mod ghosts;
mod layout;
mod multigrid;
mod obstacles;
mod pockets;
mod pressure;
mod saved;
mod scroll;
mod settings;
mod step;

use alloc::vec::Vec;
use core::fmt;

use sinew_jobs::Crew;
use sinew_math::SimdLevel;

pub use self::access::FieldView;
pub use self::draw::Slice;
pub use self::effectors::{Effect, Effector, EffectorId};
use self::layout::{Array, Layout};
pub use self::settings::{Advection, Field, FieldId, SmokeCounters, SmokeSettings, Wall};
use self::step::Scratch;
use crate::error::check_count;
use crate::roster::Roster;
use crate::solid::solid_methods;
use crate::{Error, MAX_FIELDS, Solid};

struct Scalar {
    field: Field,
    values: Array,
}

sinew_state::reusing_clone!(Scalar { field, values });

/// All that decides how smoke goes on.
struct State {
    settings: SmokeSettings,
    layout: Layout,
    /// Along each axis, at the faces across it.
    velocity: [Array; 3],
    scalars: Vec<Scalar>,
    solids: Roster<Solid>,
    effectors: Roster<Effector>,
}

sinew_state::reusing_clone!(State {
    settings,
    layout,
    velocity,
    scalars,
    solids,
    effectors,
});

impl State {
    fn scalar(&self, id: FieldId) -> Result<&Scalar, Error> {
        self.scalars.get(id.0 as usize).ok_or(Error::Unknown {
            what: "field",
            index: id.0,
        })
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_struct("State"))
            .field("settings", &self.settings)
            .field("fields", &self.scalars.len())
            .finish_non_exhaustive()
    }
}

/// All of a [`Smoke`] at one moment.
#[derive(Debug)]
pub struct SmokeSnapshot {
    state: State,
}

sinew_state::reusing_clone!(SmokeSnapshot { state });

/// A box of air that carries any number of scalar fields.
///
/// ```
/// use sinew_fluid::{Effect, Effector, Field, Shape, Side, Smoke, SmokeSettings, Wall};
///
/// let settings = SmokeSettings::new([16, 32, 16], 0.1).with_wall(Side::Top, Wall::Open);
/// let mut smoke = Smoke::new(settings)?;
/// let field = smoke.add_field(Field::default().with_buoyancy([0.0, 3.0, 0.0]))?;
/// let emitter = Effector::new(Effect::Emitter { field, rate: 4.0 }, [0.8, 0.3, 0.8]);
/// smoke.add_effector(&Shape::sphere(0.2), emitter)?;
/// for _ in 0..90 {
///     smoke.step(1.0 / 60.0)?;
/// }
/// assert!(smoke.value_at(field, [0.8, 1.0, 0.8])? > 0.1);
/// assert!(smoke.velocity_at([0.8, 1.0, 0.8])?.y > 0.5);
/// # Ok::<(), sinew_fluid::Error>(())
/// ```
pub struct Smoke {
    state: State,
    level: SimdLevel,
    counters: SmokeCounters,
    scratch: Option<Scratch>,
    crew: Crew,
}

solid_methods!(Smoke);

impl Smoke {
    /// Clean air that moves with the wind.
    ///
    /// # Errors
    ///
    /// If a setting is NaN or out of range, or there are too many cells.
    pub fn new(settings: SmokeSettings) -> Result<Self, Error> {
        settings.validate()?;
        let layout = Layout::new(settings.cells.map(|it| it as usize));
        let faces = |speed: f32| {
            let mut faces = layout.array();
            faces.fill(speed);
            faces
        };
        Ok(Self::of(State {
            settings,
            layout,
            velocity: settings.wind.to_array().map(faces),
            scalars: Vec::new(),
            solids: Roster::new(),
            effectors: Roster::new(),
        }))
    }

    fn of(state: State) -> Self {
        Self {
            state,
            level: SimdLevel::best(),
            counters: SmokeCounters::default(),
            scratch: None,
            crew: Crew::new(),
        }
    }

    /// Its settings, with the origin where scrolling has taken it.
    pub fn settings(&self) -> SmokeSettings {
        self.state.settings
    }

    /// Changes the walls, the wind or how it is solved.
    ///
    /// # Errors
    ///
    /// If a setting is NaN or out of range, or the cells, their size or the origin differ.
    pub fn set_settings(&mut self, settings: SmokeSettings) -> Result<(), Error> {
        settings.validate()?;
        let grid = |it: &SmokeSettings| (it.cells, it.cell_size, it.origin);
        if grid(&settings) != grid(&self.state.settings) {
            return Err(Error::Resized);
        }
        self.state.settings = settings;
        Ok(())
    }

    /// Picks the instruction set. No result changes.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// Adds a scalar field, which is zero everywhere.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range, or there are too many.
    pub fn add_field(&mut self, field: Field) -> Result<FieldId, Error> {
        field.validate()?;
        let (scalars, layout) = (&mut self.state.scalars, self.state.layout);
        check_count(scalars.len() as u64 + 1, MAX_FIELDS, "fields")?;
        let values = layout.array();
        scalars.push(Scalar { field, values });
        Ok(FieldId(scalars.len() as u32 - 1))
    }

    /// Changes how a field lifts and fades.
    ///
    /// # Errors
    ///
    /// If it is unknown, or a number is NaN or out of range.
    pub fn set_field(&mut self, id: FieldId, field: Field) -> Result<(), Error> {
        self.state.scalar(id).and(field.validate())?;
        self.state.scalars[id.0 as usize].field = field;
        Ok(())
    }

    /// The fields, in the order of their ids.
    pub fn fields(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        ((0..).map(FieldId)).zip(self.state.scalars.iter().map(|it| &it.field))
    }

    /// What the last step or projection did.
    pub fn counters(&self) -> SmokeCounters {
        self.counters
    }

    /// A copy of all its state.
    pub fn snapshot(&self) -> SmokeSnapshot {
        SmokeSnapshot {
            state: self.state.clone(),
        }
    }

    /// As [`snapshot`](Self::snapshot), into the memory of an earlier one.
    pub fn snapshot_into(&self, snapshot: &mut SmokeSnapshot) {
        snapshot.state.clone_from(&self.state);
    }

    /// Goes back to a snapshot, and forgets the last step's counters.
    pub fn restore(&mut self, snapshot: &SmokeSnapshot) {
        self.state.clone_from(&snapshot.state);
        self.counters = SmokeCounters::default();
    }
}

impl Clone for Smoke {
    fn clone(&self) -> Self {
        Self {
            level: self.level,
            counters: self.counters,
            ..Self::of(self.state.clone())
        }
    }
}

impl fmt::Debug for Smoke {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_tuple("Smoke").field(&self.state)).finish_non_exhaustive()
    }
}
