//! Checks and converts what JavaScript hands in.

use serde::de::DeserializeOwned;
use sinew_physics::{DVec3, Pose, Rotation, Vec3};
use sinew_state::{Handle, MAX_HANDLES};
use wasm_bindgen::JsError;

use crate::Result;

/// Reads JSON that is in one of Sinew's file formats.
pub fn parse_verbatim<T: DeserializeOwned>(json: &str) -> Result<T> {
    read(json).map_err(|message| JsError::new(&message))
}

/// Reads options whose keys the TypeScript has put in snake case, and names them as the user did.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    read(json).map_err(|message| JsError::new(&camel_case(&message)))
}

fn read<T: DeserializeOwned>(json: &str) -> std::result::Result<T, String> {
    let mut reader = serde_json::Deserializer::from_str(json);
    serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        // The user never saw this JSON, so a column of it is no help.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ");
        cause.map_or(&*message, |it| it.0).to_owned()
    })
}

fn camel_case(text: &str) -> String {
    let mut words = text.split('_');
    let mut joined = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        joined.extend(letters.next().map(|it| it.to_ascii_uppercase()));
        joined.extend(letters);
    }
    joined
}

/// A count, an index or an id. JavaScript would turn a NaN or a fraction into some other one.
pub fn whole<T: TryFrom<u64>>(value: f64) -> Result<T> {
    let whole = value as u64;
    let fitting = T::try_from(whole).ok().filter(|_| whole as f64 == value);
    fitting.ok_or_else(|| JsError::new(&format!("{value} is not an id, an index or a count")))
}

/// A handle as a number, which is exact for its first 2³¹ generations.
pub fn number<T>(handle: Handle<T>) -> f64 {
    f64::from(handle.generation()) * f64::from(MAX_HANDLES) + f64::from(handle.index())
}

/// Undoes [`number`].
pub fn handle<T>(number: f64) -> Result<Handle<T>> {
    let (bits, indices) = (whole::<u64>(number)?, u64::from(MAX_HANDLES));
    let generation = whole((bits / indices) as f64)?;
    Ok(Handle::new((bits % indices) as u32, generation))
}

/// A flat array as points or as triangles.
pub fn triples<'a, T>(name: &str, flat: &'a [T]) -> Result<&'a [[T; 3]]> {
    match flat.as_chunks() {
        (triples, []) => Ok(triples),
        _ => Err(JsError::new(&format!(
            "{name} has {} numbers, which is no multiple of 3",
            flat.len()
        ))),
    }
}

/// A call's vectors, one after another. One that is missing reads as NaN, which every part refuses.
#[derive(Debug)]
pub struct Numbers<'a>(pub &'a [f64]);

impl Numbers<'_> {
    pub fn wide(&mut self) -> f64 {
        self.0.split_off_first().copied().unwrap_or(f64::NAN)
    }

    pub fn scalar(&mut self) -> f32 {
        self.wide() as f32
    }

    pub fn position(&mut self) -> DVec3 {
        DVec3::new(self.wide(), self.wide(), self.wide())
    }

    pub fn vector(&mut self) -> Vec3 {
        self.position().as_vec3()
    }

    pub fn rotation(&mut self) -> Rotation {
        [(); 4].map(|()| self.scalar()).into()
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.position(), self.rotation())
    }
}
