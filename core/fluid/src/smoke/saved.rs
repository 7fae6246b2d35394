//! The hash and the file of smoke. Neither holds ghosts or padding.
//!
//! `postcard` does not name fields. So when any type in the file changes, its version goes up, and
//! the old type is kept under the old number.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::{FileFormat, StateHasher};

use super::layout::Layout;
use super::pressure::HIGHEST_SPEED;
use super::{Effector, Field, Smoke, SmokeSettings, State};
use crate::error::{check_length, check_sizes};
use crate::roster::SavedRoster;
use crate::{Error, MAX_VALUE, Solid};

const FORMAT: FileFormat = FileFormat::new("simulation of smoke", *b"SINEWSMK", 1);

#[derive(Serialize, Deserialize)]
struct Saved {
    settings: SmokeSettings,
    fields: Vec<Field>,
    solids: SavedRoster<Solid>,
    effectors: SavedRoster<Effector>,
    /// The faces across X, Y and Z, and then each field's cells, row by row.
    values: Vec<f32>,
}

impl State {
    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        let layout = self.layout;
        let faces = (0..3).map(|axis| (&self.velocity[axis], Some(axis)));
        let arrays = faces.chain(self.scalars.iter().map(|it| (&it.values, None)));
        arrays.flat_map(move |(array, across)| layout.rows(array, layout.extent(across)))
    }
}

impl Smoke {
    /// A hash of all that decides how it goes on.
    pub fn hash(&self) -> u64 {
        let (state, mut hasher) = (&self.state, StateHasher::new());
        hasher.write_serialized(&(state.settings, state.scalars.len() as u64));
        (state.scalars.iter()).for_each(|it| hasher.write_serialized(&it.field));
        state.solids.hash(&mut hasher);
        state.effectors.hash(&mut hasher);
        state.rows().for_each(|row| hasher.write_f32s(row));
        hasher.finish()
    }

    /// All of it as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// None is known: it can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let state = &self.state;
        Ok(FORMAT.write(&Saved {
            settings: state.settings,
            fields: state.scalars.iter().map(|it| it.field).collect(),
            solids: state.solids.save(),
            effectors: state.effectors.save(),
            values: state.rows().flatten().copied().collect(),
        })?)
    }

    /// What [`save`](Self::save) wrote. It goes on as that did, bit for bit.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid file of this kind.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let saved: Saved = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        // The length comes first, so that a short file cannot ask for a large grid.
        saved.settings.validate()?;
        let layout = Layout::new(saved.settings.cells.map(|it| it as usize));
        let count = |across| layout.extent(across).iter().product::<usize>();
        let faces: usize = (0..3).map(Some).map(count).sum();
        let cells = count(None).saturating_mul(saved.fields.len());
        check_length(saved.values.len(), faces.saturating_add(cells), "values")?;
        // Interpolation can round a little past a limit.
        check_sizes("a velocity", &saved.values[..faces], 2.0 * HIGHEST_SPEED)?;
        check_sizes("a field's value", &saved.values[faces..], 2.0 * MAX_VALUE)?;

        let mut smoke = Self::new(saved.settings)?;
        for field in saved.fields {
            smoke.add_field(field)?;
        }
        let state = &mut smoke.state;
        state.solids = saved.solids.open(Solid::validate)?;
        state.effectors = saved.effectors.open(|it| it.check(state))?;
        let faces = (0..3).map(Some).zip(&mut state.velocity);
        let mut values = &saved.values[..];
        for (across, array) in
            faces.chain(state.scalars.iter_mut().map(|it| (None, &mut it.values)))
        {
            let [width, height, depth] = layout.extent(across);
            for row in 0..height * depth {
                let start = layout.index([0, row % height, row / height]);
                array[start..][..width].copy_from_slice(&values[..width]);
                values = &values[width..];
            }
        }
        Ok(smoke)
    }
}
